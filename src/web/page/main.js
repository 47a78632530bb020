// Holds the game and ties the page together. Every change ends in `show`, which asks the server
// what to draw and then starts whatever search is due.

import * as api from "./api.js";
import { Board } from "./board.js";
import { Clock } from "./clock.js";
import { askNewGame, askPromotion, askTransfer } from "./dialogs.js";
import { byId, find } from "./dom.js";
import * as panels from "./panels.js";
import { fresh, load, save } from "./saved.js";

/** A reply that came at once would be easy to miss. */
const SHORTEST_THOUGHT = 350;

let saved = fresh();
/** How many moves lie behind the position on the board. */
let ply = 0;
/** @type {api.View | null} Absent while a changed game has not been drawn. */
let view = null;
/** @type {api.ReviewUpdate | null} */
let reviewed = null;
let isAnalysing = false;
let isEngineThinking = false;
/** Ends the searches that belong to the game as it stands. */
let gameWork = new AbortController();
/** Ends those that belong to the position on the board. */
let viewWork = new AbortController();

const board = new Board((moves) => attempt(() => playChosen(moves)));
const clock = new Clock(
  () => panels.drawPlayers(saved, clock.side),
  (side) => attempt(() => change({ ending: `${side.toLowerCase()}_flags` })),
);

/**
 * @param {string} text
 * @param {boolean} [isError]
 */
function say(text, isError = false) {
  byId("message").textContent = text;
  byId("message").classList.toggle("error", isError);
}

/** @param {() => Promise<unknown>} action */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (error instanceof Error && error.name !== "AbortError") say(error.message, true);
  }
}

const shownGame = () => ({ ...saved.game, moves: saved.game.moves.slice(0, ply) });

/** Against the engine, earlier positions are only for looking at. */
function canMove() {
  if (!saved.engine) return true;
  return ply === saved.game.moves.length && !view?.verdict && view?.turn !== saved.engine;
}

/** @param {Partial<api.Game>} changes */
function change(changes) {
  gameWork.abort();
  [gameWork, isEngineThinking, reviewed, view] = [new AbortController(), false, null, null];
  saved.game = { ...saved.game, ...changes };
  save(saved);
  return show(saved.game.moves.length);
}

/** @param {number} wanted */
async function show(wanted) {
  viewWork.abort();
  const { signal } = (viewWork = new AbortController());
  ply = Math.max(0, Math.min(wanted, saved.game.moves.length));
  const answer = await api.view(saved.game, ply);
  signal.throwIfAborted();
  view = answer;
  clock.run(saved.clocks, view.verdict || saved.game.moves.length === 0 ? null : view.finalTurn);
  draw(view);
  if (!view.verdict && view.finalTurn === saved.engine && !isEngineThinking)
    attempt(playEngineMove);
  if (isAnalysing && view.legal.length > 0) attempt(() => analyse(signal));
}

/** @param {api.View} shown */
function draw(shown) {
  const [step, length] = [reviewed?.review?.moves[ply - 1], saved.game.moves.length];
  board.draw(shown, { flipped: saved.flipped, canMove: canMove(), mark: step?.mark });
  board.point(step?.better ? [{ move: step.better.move, kind: "better" }] : []);
  panels.drawPlayers(saved, clock.side);
  panels.drawBar(step?.score);
  panels.drawReview(reviewed?.review, ply);
  byId("analysis").hidden = !isAnalysing;
  byId("analyse").setAttribute("aria-pressed", String(isAnalysing));
  if (shown.legal.length === 0) panels.drawAnalysis(null);
  panels.drawMoves(shown, ply, reviewed?.review);
  const turn = saved.engine
    ? shown.finalTurn === saved.engine
      ? "Caponier is thinking…"
      : "Your move"
    : `${shown.turn} to move`;
  byId("status").textContent = shown.verdict
    ? `${shown.verdict.result} · ${shown.verdict.reason}`
    : turn;
  byId("opening").textContent = shown.opening;
  say("");
  const [isStuck, atStart, atEnd] = [shown.legal.length === 0, ply === 0, ply === length];
  const disabled = {
    takeback: length === 0,
    review: length === 0,
    resign: Boolean(shown.verdict),
    hint: isStuck,
    threat: isStuck,
  };
  for (const [id, isDisabled] of Object.entries({
    ...disabled,
    first: atStart,
    previous: atStart,
    next: atEnd,
    last: atEnd,
  })) {
    find(id, HTMLButtonElement).disabled = isDisabled;
  }
}

/**
 * @param {api.Move} move
 * @param {api.Color} mover
 * @param {number} after How many of the game's moves stay in front of it.
 */
function play(move, mover, after) {
  if (saved.game.moves[after] === move.uci) return show(after + 1);
  if (saved.clocks && clock.side) saved.clocks.left[mover] += saved.clocks.increment;
  return change({ moves: [...saved.game.moves.slice(0, after), move.uci], ending: null });
}

/** @param {api.Move[]} moves */
async function playChosen(moves) {
  const before = view;
  const move = before && moves.length > 1 ? await askPromotion(moves, before.turn) : moves[0];
  // The game may have moved on, or a flag fallen, while the dialog was open.
  if (move && before && view === before) await play(move, before.turn, ply);
}

async function playTyped() {
  const field = find("typed", HTMLInputElement);
  if (!canMove())
    throw new Error(view?.verdict ? "The game is over." : "You cannot move in this position now.");
  const [before, { typed }] = [view, await api.view(saved.game, ply, field.value)];
  field.value = "";
  if (typed && view === before) await playChosen([typed]);
}

async function playEngineMove() {
  const [{ signal }, { engine, clocks, level, game }] = [gameWork, saved];
  if (!engine) return;
  isEngineThinking = true;
  const time = clocks && [Math.floor(clocks.left[engine]), clocks.increment];
  const pause = new Promise((resolve) =>
    setTimeout(resolve, Math.min(SHORTEST_THOUGHT, (time?.[0] ?? Infinity) / 100)),
  );
  try {
    for await (const { lines } of api.search(
      game,
      { purpose: "move", level, clock: time },
      signal,
    )) {
      await pause;
      signal.throwIfAborted();
      return await play(lines[0].move, engine, game.moves.length);
    }
  } finally {
    // After a failure, the next redraw tries again.
    if (!signal.aborted) isEngineThinking = false;
  }
}

/** @param {AbortSignal} signal */
async function analyse(signal) {
  for await (const analysis of api.search(shownGame(), { purpose: "analysis" }, signal)) {
    panels.drawAnalysis(analysis);
    panels.drawBar(analysis.lines[0].score);
    board.point([{ move: analysis.lines[0].move, kind: "better" }]);
  }
}

/** @param {"hint" | "threat"} purpose */
async function advise(purpose) {
  say("Thinking…");
  for await (const { lines } of api.search(shownGame(), { purpose }, viewWork.signal)) {
    board.point([{ move: lines[0].move, kind: purpose === "hint" ? "better" : "played" }]);
    say(
      purpose === "hint"
        ? `Try ${lines[0].san[0]}.`
        : `With a free move, the other side would play ${lines[0].san[0]}.`,
    );
  }
}

async function review() {
  for await (const update of api.review(saved.game, gameWork.signal)) {
    find("review", HTMLButtonElement).disabled = true;
    say(`Reviewing move ${update.done} of ${saved.game.moves.length}…`);
    if (!update.review) continue;
    reviewed = update;
    await show(update.review.moves.findIndex(({ mark }) => mark) + 1 || ply);
  }
}

/** Against the engine, this goes back to the user's last turn. */
async function takeBack() {
  const plies = saved.engine && view?.finalTurn !== saved.engine ? 2 : 1;
  await change({ moves: saved.game.moves.slice(0, -plies), ending: null });
}

async function resign() {
  const loser = saved.engine ? (saved.engine === "White" ? "Black" : "White") : view?.finalTurn;
  if (loser) await change({ ending: `${loser.toLowerCase()}_resigns` });
}

/** @param {import("./saved.js").Saved | null} next */
async function begin(next) {
  if (!next) return;
  saved = next;
  await change({});
}

async function transfer() {
  const game = await askTransfer(view?.fen ?? "", reviewed?.pgn ?? view?.pgn ?? "");
  await begin(game && { ...fresh(), game, engine: null, level: saved.level });
}

/** @type {Record<string, () => Promise<unknown>>} */
const BUTTONS = {
  "open-new": async () => begin(await askNewGame(saved.level, view?.fen ?? null)),
  "open-transfer": transfer,
  takeback: takeBack,
  hint: () => advise("hint"),
  threat: () => advise("threat"),
  flip: () => ((saved.flipped = !saved.flipped), save(saved), show(ply)),
  resign,
  first: () => show(0),
  previous: () => show(ply - 1),
  next: () => show(ply + 1),
  last: () => show(Infinity),
  analyse: () => ((isAnalysing = !isAnalysing), show(ply)),
  review,
};

/** @type {Record<string, string>} */
const KEYS = { ArrowLeft: "previous", ArrowRight: "next", ArrowUp: "first", ArrowDown: "last" };

for (const [id, action] of Object.entries(BUTTONS))
  byId(id).addEventListener("click", () => attempt(action));

byId("move-form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(playTyped);
});

byId("moves").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) attempt(() => show(Number(target.dataset.ply)));
});

find("graph", SVGElement).addEventListener("click", ({ clientX }) => {
  const { left, width } = find("graph", SVGElement).getBoundingClientRect();
  attempt(() => show(Math.round((saved.game.moves.length * (clientX - left)) / width)));
});

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement && event.target.value !== "";
  if (
    !(event.key in KEYS) ||
    event.altKey ||
    event.metaKey ||
    isTyping ||
    document.querySelector("dialog[open]")
  )
    return;
  event.preventDefault();
  attempt(BUTTONS[KEYS[event.key]]);
});

// The clocks have run since the last move was saved.
addEventListener("pagehide", () => saved.clocks && save(saved));

attempt(async () => {
  saved = load();
  await show(Infinity);
});
