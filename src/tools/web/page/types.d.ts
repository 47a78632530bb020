// What the server sends, and the page's state. Times are in milliseconds.

type Color = "White" | "Black";
type BySide<T> = Record<Color, T>;
type Move = { uci: string; from: string; targets: string[]; promotion: string | null };
type Piece = { square: string; color: Color; letter: string; name: string };
type Score = { text: string; expectation: number };
/** A node of a game, or with none its end, and moves from there that are not in the game. */
type Spot = { pgn: string; node?: number; moves?: string[] };
type Line = { score: Score; text: string; uci: string[]; san: string[]; move: Move };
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

type Diagram = { pieces: Piece[]; check: string | null; last: Move | null; legal: Move[] };

type Position = Diagram & {
  node: number;
  fen: string;
  turn: Color;
  opening: string | null;
  clocks: BySide<number | null>;
  moves: string[];
  typed: Move[];
};

type Answer = {
  study: Study;
  position: Position;
  notice: string | null;
  saveFailure: string | null;
};

type Edit =
  | { kind: "keep" | "take_back" | "promote" | "delete" | "add_review" }
  | { kind: "play" | "reply"; uci: string; spent: number }
  | { kind: "explore"; moves: string[] }
  | { kind: "lose"; defeat: "resignation" | "time" }
  | { kind: "comment"; text: string; mark: number | null };

type Terms = {
  engine: Color | null;
  level: number;
  clock: number[] | null;
  fen: string | null;
  chess960: boolean;
  name: string;
  date: string;
};

type Verdict = { isGood: boolean; explanation: string | null; tried: Line; best: Line };
type Filter = { words: string; result: string; count: number };

type Entry = Record<"id" | "white" | "black" | "result" | "date" | "event" | "opening", string> & {
  plies: number;
  isReviewed: boolean;
};

type Listing = {
  folder: string;
  total: number;
  matches: number;
  games: Entry[];
  unreviewed: string[];
  damaged: string[];
};

type Imported = Record<"added" | "known" | "skipped", number> &
  Record<"firstId" | "firstPgn" | "saveFailure", string | null> & { faults: string[] };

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

type Task = { id: string; node: number };
type Arrow = { move: Move; kind: "better" | "played" };

/** A line that is looked at and is not in the game. `shown` of its moves are on the board. */
type Preview = { line: Line; shown: number };

type Exercise = {
  /** The mistake, which stays hidden. */
  node: number;
  fen: string;
  stage: "asking" | "judging" | "wrong" | "solved" | "revealed";
  text: string;
  hasFailed: boolean;
};

type Round = { waiting: Task[]; length: number; done: number; solved: number; isRetry: boolean };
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
