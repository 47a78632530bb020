// What the server sends, and the page's state. Times are in milliseconds.

type Color = "White" | "Black";
type BySide<T> = Record<Color, T>;
type Move = { uci: string; from: string; targets: string[]; promotion: string | null };
type Score = { text: string; expectation: number };
/** A node of a game, or with none its end, and moves from there that are not in the game. */
type Spot = { pgn: string; node?: number; moves?: string[] };
type Moves = { uci: string[]; san: string[] };
type Line = Moves & { score: Score; text: string; move: Move };
type Analysis = { depth: number; lines: Line[] };
type Stored = { id: string; revision: number };
type StudyDocument = { stored: Stored | null; pgn: string };

/** A move of the game. Nodes are named by their place in `Study.nodes`, and 0 is the start. */
type TreeNode = {
  parent: number | null;
  children: number[];
  number: string;
  color: Color;
  san: string;
  move: Move | null;
  mark: number | null;
  glyphs: string[];
  shapes: string[];
  verdict: number | null;
  line: { kind: string; uci: string } | null;
  introduction: string;
  comment: string;
  epilogue: string;
  remark: string | null;
  clock: number | null;
  score: Score | null;
};

type Play = {
  engine: Color | null;
  level: number;
  turn: Color;
  clocks: BySide<number | null>;
  increment: number;
  canTakeBack: boolean;
};

type Study = StudyDocument & {
  players: BySide<string>;
  ratings: BySide<string | null>;
  accuracy: BySide<string | null>;
  facts: string[];
  ending: string | null;
  isReviewed: boolean;
  play: Play | null;
  /** The main line's nodes are 0 to this. */
  end: number;
  nodes: TreeNode[];
};

type Diagram = {
  fen: string;
  turn: Color;
  check: boolean;
  outcome: string | null;
  opening: string | null;
  last: Move | null;
  legal: Move[];
};

type Position = Diagram & {
  node: number;
  clocks: BySide<number | null>;
  moves: string[];
  typed: Move[];
};

type Answer = {
  study: Study;
  position: Position;
  side: Color | null;
  notice: string | null;
  saveFailure: string | null;
};

type Edit =
  | { kind: "keep" | "take_back" | "promote" | "delete" | "add_review" }
  | { kind: "play" | "reply"; uci: string; spent: number }
  | { kind: "explore"; moves: string[] }
  | { kind: "draw"; shapes: string[] }
  | { kind: "lose"; defeat: "resignation" | "time" }
  | { kind: "comment"; text: string; mark: number | null };

type Terms = {
  engine: Color | null;
  level: number;
  clock: number[] | null;
  fen: string | null;
  chess960: boolean;
  name: string;
  opponent: string;
  date: string;
};

/** A repertoire's lines have no score. */
type Verdict = {
  isGood: boolean;
  explanation?: string | null;
  tried: Moves;
  best: Moves & { score?: Score };
};

type Filter = Partial<
  Record<"words" | "name" | "result" | "from" | "to" | "fen" | "uci", string> &
    Record<"deleted" | "byDate", boolean> &
    Record<"side" | "repertoire", Color> & { student: string | null; ids: string[]; count: number }
>;

type Caption = Record<"id" | "title" | "result" | "date" | "event" | "opening", string> & {
  plies: number;
  isReviewed: boolean;
  awaitsReview: boolean;
  repertoire: Color | null;
};

type Listing = {
  folder: string;
  total: number;
  matches: number;
  games: (Caption & { ply: number | null })[];
  unreviewed: number;
  damaged: string[];
};

type Imported = Record<"added" | "known" | "merged" | "skipped", number> &
  Record<"firstId" | "firstPgn" | "saveFailure", string | null> & { faults: string[] };

type People = { user: string[]; players: [name: string, games: number][] };
type ReviewProgress = { done: number; total: number; isRunning: boolean; failure: string | null };

type Tally = Record<"games" | "wins" | "draws" | "losses", number> & { score: number | null };
type NamedLine = Tally & { line: string; uci: string[]; fen: string; opening: string | null };
type Branch = Tally & { san: string; uci: string; opening: string | null };
type TreeStep = NamedLine & {
  moves: Branch[];
  diagram: Diagram;
  sans: string[];
  prepared: string[];
};
type MoveVerdict = { score: Score; mark: string | null; better: string | null };

type Departure = {
  left_by: "player" | "opponent" | "nobody";
  ply: number;
  move: string | null;
  expected: string[];
  transposes_back: boolean;
};

type Survey = {
  costliest: (NamedLine & { points_lost: number })[];
  chapters: number;
  gaps: NamedLine[];
  leftBy: [player: number, opponent: number, nobody: number];
  departures: [Caption, Departure][];
};

type SummaryRow = { name: string; moves: number; accuracy: number | null; points_lost: number };
type Place = { game: string; players: string; ply: number; move: string };
type MistakeKind = { name: string; count: number; points_lost: number; positions: Place[] };

type Summary = {
  player: string;
  games: number;
  all: SummaryRow;
  tables: { by: string; rows: SummaryRow[] }[];
  kinds: MistakeKind[];
  habits: MistakeKind[];
};

/** The mistakes of a player or of the user, or a colour's repertoire. */
type Subject = { mistakes: string | null } | { repertoire: Color };
type Task = { id: string; node: number };
type Arrow = { move: Move; kind: "better" | "played" };

/** A line that is looked at and is not in the game. `shown` of its moves are on the board. */
type Preview = { line: Moves; shown: number };

type Exercise = {
  /** The mistake or the repertoire's move, which stays hidden. */
  node: number;
  isRepertoire: boolean;
  fen: string;
  stage: "asking" | "judging" | "wrong" | "solved" | "revealed";
  text: string;
  hasFailed: boolean;
};

type Round = {
  waiting: Task[];
  length: number;
  done: number;
  solved: number;
  isRetry: boolean;
  isRepertoire: boolean;
};
type Snapshot = { pgn: string; node: number };

type State = {
  study: Study;
  position: Position;
  /** Goes up whenever another game is opened. */
  opened: number;
  preview: Preview | null;
  undo: Snapshot[];
  redo: Snapshot[];
  saveFailure: string | null;
  isFlipped: boolean;
  /** The clocks and the engine wait. */
  isPaused: boolean;
  isOnline: boolean;
  isAnalysing: boolean;
  analysis: Analysis | null;
  advice: Arrow | null;
  /** How many moves of a review are done, while one runs. */
  reviewed: number | null;
  exercise: Exercise | null;
  round: Round | null;
  message: { text: string; isError: boolean } | null;
};
