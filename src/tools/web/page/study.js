// The steps that open a game, move about in it and change it.

import * as api from "./api.js";
import { confirm } from "./dialogs.js";
import { recall, withChange } from "./history.js";
import { choices } from "./memory.js";
import { notice, set, state, step, watch } from "./state.js";
import { endOfLine, isLive, mistakeFrom, nameOf, rivalsOf } from "./tree.js";

/** What belongs to one position, and goes when the board changes. */
const CLEARED = { preview: null, advice: null, message: null };

/** @type {(answer: Answer) => Partial<State>} */
export const showing = ({ study, position, saveFailure, notice: text }) => ({
  ...CLEARED,
  study,
  position,
  saveFailure,
  message: text ? notice(text) : null,
});

/** @param {Answer} answer */
function isSeenFromBlack({ study: { play, players }, side }) {
  if (play) return play.engine === "White";
  if (side) return side === "Black";
  const { player, name } = choices();
  return [player, name].some((own) => own?.toLowerCase() === players.Black.toLowerCase());
}

/**
 * A game in play may be open in another tab too, so it waits until it is resumed.
 * @type {(answer: Answer) => Promise<Partial<State>>}
 */
export const opening = async (answer) => ({
  ...showing(answer),
  ...(await recall(answer.study)),
  opened: (state?.opened ?? 0) + 1,
  isFlipped: isSeenFromBlack(answer),
  isPaused: isLive(answer.study) && answer.study.stored !== null,
  exercise: null,
  round: null,
});

export const mayLeave = async () =>
  !state.saveFailure ||
  confirm("This game is not saved. Copy it out with Export, or it will be lost.", "Leave it");

/** @type {(fetch: () => Promise<Answer | null>) => Promise<void>} */
export async function openWith(fetch) {
  if (!(await mayLeave())) return;
  await step(async () => {
    const answer = await fetch();
    return answer && opening(answer);
  });
}

/** @type {(id: string, node?: number, side?: Color) => Promise<void>} */
export const openGame = (id, node, side) =>
  openWith(async () => {
    const answer = await api.open(id, node);
    return answer && { ...answer, side: side ?? answer.side };
  });

/** @type {(node: number) => Promise<Partial<State>>} */
export const visiting = async (node) => ({
  ...CLEARED,
  position: await api.position(state.study.pgn, node),
});

/** @type {(node: number, preview: Preview) => Promise<Partial<State>>} */
export const previewing = async (node, preview) => ({
  ...CLEARED,
  preview,
  position: await api.position(state.study.pgn, node, preview.line.uci.slice(0, preview.shown)),
});

/** @param {() => number | null | undefined} choose It is asked when the earlier steps are done. */
export const goTo = (choose) =>
  step(async () => {
    const node = choose();
    return node === null || node === undefined ? null : visiting(node);
  });

/** @type {(line: Moves, shown: number) => Promise<void>} */
export function preview(line, shown) {
  const { position, preview: earlier } = state;
  // A line that was found in a preview goes on from the moves shown.
  const lead = (/** @type {"uci" | "san"} */ form) =>
    earlier?.line[form].slice(0, earlier.shown) ?? [];
  const whole = { ...line, uci: [...lead("uci"), ...line.uci], san: [...lead("san"), ...line.san] };
  return step(async () =>
    state.position === position
      ? previewing(position.node, { line: whole, shown: (earlier?.shown ?? 0) + shown })
      : null,
  );
}

/** @param {number} plies Forward or back, along a preview or the line on the board. */
export const advance = (plies) =>
  step(async () => {
    const { study, position, preview: current, exercise } = state;
    if (current) {
      const shown = Math.max(0, Math.min(current.shown + plies, current.line.uci.length));
      return shown > 0 || exercise
        ? previewing(position.node, { ...current, shown })
        : visiting(position.node);
    }
    const { parent, children } = study.nodes[position.node];
    const next =
      plies === -Infinity
        ? 0
        : plies === Infinity
          ? endOfLine(study, position.node)
          : plies > 0
            ? children[0]
            : parent;
    return exercise || next === null || next === undefined ? null : visiting(next);
  });

/** @param {1 | -1} direction */
export const goToMistake = (direction) =>
  goTo(() => mistakeFrom(state.study, state.position.node, direction));

/** @param {1 | -1} direction Round the moves that could be played in place of the one shown. */
export const goToVariation = (direction) =>
  goTo(() => {
    const { study, position, preview: current, exercise } = state;
    const all = rivalsOf(study, position.node);
    return current || exercise
      ? null
      : all.at((all.indexOf(position.node) + direction) % all.length);
  });

/** @returns {Snapshot} */
export const snapshot = () => ({ pgn: state.study.pgn, node: state.position.node });

/** @type {(change: Edit, node?: number) => Promise<Partial<State>>} */
export async function editing(change, node = state.position.node) {
  const answer = await api.edit(state.study, node, change);
  // The engine's reply is undone with the move that it answers, or it would only be played again.
  const isUndoable = answer.study.pgn !== state.study.pgn && change.kind !== "reply";
  return { ...showing(answer), ...(isUndoable && withChange(state, snapshot())) };
}

/** @param {Edit} change */
export const edit = (change) => step(() => editing(change));

/** @type {(from: "undo" | "redo", to: "undo" | "redo") => Promise<void>} */
const travel = (from, to) =>
  step(async () => {
    const target = state[from].at(-1);
    if (!target || state.exercise) return null;
    const answer = await api.edit({ stored: state.study.stored, pgn: target.pgn }, target.node, {
      kind: "keep",
    });
    return {
      ...showing(answer),
      [from]: state[from].slice(0, -1),
      [to]: [...state[to], snapshot()],
    };
  });

export const undo = () => travel("undo", "redo");
export const redo = () => travel("redo", "undo");

/**
 * Changes the tree at the move shown. The moves of a game that was played are replaced only after a `question`.
 * @type {(kind: "delete" | "promote", question: string | null, done: string) => Promise<void>}
 */
async function reshape(kind, question, done) {
  const { study, position } = state;
  const loss = study.ending ? " The game then has no result." : "";
  const isPlayed = study.ending || study.play || study.isReviewed;
  if (
    question &&
    isPlayed &&
    !(await confirm(question + loss, kind === "delete" ? "Delete" : "Promote"))
  )
    return;
  await step(async () => {
    if (state.position.fen !== position.fen || state.position.node !== position.node) return null;
    const changes = await editing({ kind });
    const isPaused = state.isPaused || question !== null;
    return { ...changes, isPaused, message: notice(`${done} Undo brings it back.`) };
  });
}

export function deleteMove() {
  const { study, position } = state;
  const question = `Delete ${nameOf(study.nodes[position.node])} and all later moves of the game?`;
  return reshape("delete", position.node <= study.end ? question : null, "Deleted.");
}

export function promoteLine() {
  const { nodes, end } = state.study;
  let first = state.position.node;
  while (first > 0 && nodes[nodes[first].parent ?? 0].children[0] === first)
    first = nodes[first].parent ?? 0;
  const question = `Put the line with ${nameOf(nodes[first])} in place of the game's own moves?`;
  return reshape(
    "promote",
    (nodes[first].parent ?? 0) <= end ? question : null,
    "The other line is now a variation.",
  );
}

/** @param {string} shape It replaces one of another colour, and takes away its like. */
export function toggleShape(shape) {
  const { fen } = state.position;
  return step(async () => {
    const { shapes } = state.study.nodes[state.position.node];
    const others = shapes.filter((other) => other.slice(1) !== shape.slice(1));
    if (state.position.fen !== fen) return null;
    return editing({ kind: "draw", shapes: shapes.includes(shape) ? others : [...others, shape] });
  });
}

export const keepPreview = () =>
  step(async () => state.preview && editing({ kind: "explore", moves: state.preview.line.uci }));

/**
 * Waits for the server to review a game, which can then be added to it.
 * @type {(pgn: string, signal: AbortSignal, onProgress: (done: number) => void) => Promise<void>}
 */
export async function awaitReview(pgn, signal, onProgress) {
  for await (const { done, isReady } of api.review(pgn, signal)) {
    if (isReady) return;
    onProgress(done);
  }
  throw new Error("The review could not be finished.");
}

export const toggleReview = () => set({ reviewed: state.reviewed === null ? 0 : null });

/** @param {AbortSignal} signal */
async function review(signal) {
  const { opened, study } = state;
  try {
    await awaitReview(study.pgn, signal, (done) => set({ reviewed: done }));
    await step(async () => (state.opened === opened ? editing({ kind: "add_review" }) : null));
    if (!isLive(state.study) && !state.exercise) await goTo(() => mistakeFrom(state.study, 0, 1));
  } finally {
    if (!signal.aborted) set({ reviewed: null });
  }
}

export function watchReviews() {
  watch(
    ({ opened }) => [opened],
    () => state.reviewed !== null && set({ reviewed: null }),
  );
  watch(
    ({ reviewed }) => [reviewed === null],
    (signal) => state.reviewed !== null && review(signal),
  );
}
