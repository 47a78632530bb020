// The buttons and keys: what each does, and when it can be used.

import { askComment } from "./dialogs.js";
import { byId, find } from "./dom.js";
import { showLibrary } from "./library.js";
import { askNewGame } from "./new-game.js";
import { advise, canMove, movesTyped, playChosen, resign } from "./play.js";
import { leaveExercise, nextExercise, tryAgain, tryMove } from "./practice.js";
import { attempt, set, state, step, watch } from "./state.js";
import * as study from "./study.js";
import { askTransfer } from "./transfer.js";
import {
  BETTER,
  REFUTATION,
  isAtEnd,
  isLive,
  isMistake,
  lineBeside,
  mistakeFrom,
  rivalsOf,
} from "./tree.js";

/** @typedef {{run: () => unknown, isShown?: () => unknown, isEnabled?: () => unknown}} Control */

const shownNode = () => state.study.nodes[state.position.node];
const isOnTree = () => !state.preview && !state.exercise;
const isAtStage = (/** @type {Exercise["stage"][]} */ ...stages) =>
  stages.some((stage) => stage === state.exercise?.stage);
const canGoBack = () =>
  state.preview ? state.preview.shown > 0 : isOnTree() && state.position.node > 0;
const canGoOn = () =>
  state.preview
    ? state.preview.shown < state.preview.line.uci.length
    : isOnTree() && shownNode().children.length > 0;
const canAdvise = () => !state.exercise && canMove(state) && state.position.legal.length > 0;
const beside = (/** @type {string} */ line) =>
  isOnTree() ? lineBeside(state.study, state.position.node, line) : undefined;

/** @type {(direction: 1 | -1) => Control} */
const mistakeControl = (direction) => ({
  run: () => study.goToMistake(direction),
  isEnabled: () => !state.exercise && mistakeFrom(state.study, state.position.node, direction),
});

/** The engine may reply while the dialog is open, and the comment must stay with its move. */
function comment() {
  const {
    study: { nodes },
    position,
  } = state;
  /** @type {number[]} */
  const turnings = [];
  for (
    let id = position.node, { parent } = nodes[id];
    parent !== null;
    id = parent, { parent } = nodes[id]
  )
    turnings.unshift(nodes[parent].children.indexOf(id));
  const node = () => turnings.reduce((id, turning) => state.study.nodes[id].children[turning], 0);
  return askComment(shownNode(), (edit) => step(() => study.editing(edit, node())));
}

/** @type {Record<string, Control>} */
const CONTROLS = {
  "open-library": { run: () => void showLibrary("games") },
  "open-openings": { run: () => void showLibrary("openings") },
  "open-transfer": { run: askTransfer },
  "open-new": { run: askNewGame },
  first: { run: () => study.advance(-Infinity), isEnabled: canGoBack },
  previous: { run: () => study.advance(-1), isEnabled: canGoBack },
  next: { run: () => study.advance(1), isEnabled: canGoOn },
  last: { run: () => study.advance(Infinity), isEnabled: canGoOn },
  "previous-mistake": mistakeControl(-1),
  "next-mistake": mistakeControl(1),
  "next-variation": {
    run: () => study.goToVariation(1),
    isEnabled: () => isOnTree() && rivalsOf(state.study, state.position.node).length > 1,
  },
  flip: { run: () => set({ isFlipped: !state.isFlipped }) },

  resume: {
    run: () => step(async () => ({ ...(await study.visiting(state.study.end)), isPaused: false })),
    isShown: () => isLive(state.study) && !state.exercise && (state.isPaused || !isAtEnd(state)),
  },
  "try-again": {
    run: tryAgain,
    isShown: () => isAtStage("wrong") || (isOnTree() && isMistake(shownNode())),
  },
  better: {
    run: () => study.goTo(() => beside(BETTER)),
    isShown: () => isMistake(shownNode()) && beside(BETTER),
  },
  refutation: {
    run: () => study.goTo(() => state.study.nodes[beside(REFUTATION) ?? 0].children[0]),
    isShown: () => isMistake(shownNode()) && beside(REFUTATION),
  },
  "keep-line": { run: study.keepPreview, isShown: () => state.preview && !state.exercise },
  "leave-line": {
    run: () => study.goTo(() => state.position.node),
    isShown: () => state.preview && !state.exercise,
  },
  reveal: { run: () => tryMove(null), isShown: () => isAtStage("asking", "wrong") },
  "next-exercise": {
    run: nextExercise,
    isShown: () => state.round && isAtStage("solved", "revealed"),
  },
  "leave-exercise": { run: leaveExercise, isShown: () => state.exercise },

  takeback: {
    run: () => study.edit({ kind: "take_back" }),
    isShown: () => state.study.play,
    isEnabled: () => isOnTree() && isAtEnd(state) && state.study.play?.canTakeBack,
  },
  hint: { run: () => advise("hint"), isEnabled: canAdvise },
  threat: { run: () => advise("threat"), isEnabled: () => canAdvise() && !state.position.check },
  resign: { run: resign, isShown: () => isLive(state.study), isEnabled: () => !state.exercise },
  analyse: {
    run: () => set({ isAnalysing: !state.isAnalysing }),
    isEnabled: () => !isAtStage("asking", "judging", "wrong"),
  },
  review: { run: study.toggleReview, isEnabled: () => !state.exercise && state.study.end > 0 },

  comment: { run: comment, isEnabled: isOnTree },
  promote: {
    run: study.promoteLine,
    isEnabled: () => isOnTree() && state.position.node > state.study.end,
  },
  delete: { run: study.deleteMove, isEnabled: () => isOnTree() && state.position.node > 0 },
  undo: { run: study.undo, isEnabled: () => !state.exercise && state.undo.length > 0 },
  redo: { run: study.redo, isEnabled: () => !state.exercise && state.redo.length > 0 },
};

/** @type {Record<string, (() => unknown) | undefined>} */
const KEYS = {
  ArrowLeft: CONTROLS.previous.run,
  ArrowRight: CONTROLS.next.run,
  ArrowUp: CONTROLS.first.run,
  ArrowDown: CONTROLS.last.run,
  "Shift+ArrowLeft": () => state.exercise || study.goToMistake(-1),
  "Shift+ArrowRight": () => state.exercise || study.goToMistake(1),
  "Shift+ArrowUp": () => study.goToVariation(-1),
  "Shift+ArrowDown": () => study.goToVariation(1),
  "Control+z": study.undo,
  "Control+Shift+z": study.redo,
  "Control+y": study.redo,
};

/** @type {Set<string>} The controls whose last press is still at work. */
const busy = new Set();

/** @param {string} id */
async function press(id) {
  if (busy.has(id)) return;
  if (!byId(id).hasAttribute("data-repeats")) busy.add(id);
  await attempt(CONTROLS[id].run);
  busy.delete(id);
}

/** @param {MouseEvent} event The second click may land on another button, which the first has put there. */
function dropDoubleClick(event) {
  const button = event.target instanceof Element && event.target.closest("button");
  if (event.detail < 2 || !button || button.hasAttribute("data-repeats")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function drawControls() {
  for (const [id, { isShown, isEnabled }] of Object.entries(CONTROLS)) {
    const button = find(id, HTMLButtonElement);
    button.hidden = isShown !== undefined && !isShown();
    button.disabled = isEnabled !== undefined && !isEnabled();
  }
  byId("review").setAttribute("aria-pressed", String(state.reviewed !== null));
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const { key, altKey, ctrlKey, metaKey, shiftKey, target } = event;
  const name = key.length === 1 ? key.toLowerCase() : key;
  const action = KEYS[`${ctrlKey || metaKey ? "Control+" : ""}${shiftKey ? "Shift+" : ""}${name}`];
  const isTyping = target instanceof HTMLInputElement && target.value !== "";
  if (!action || altKey || isTyping || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  attempt(action);
}

async function playTyped() {
  const field = find("typed", HTMLInputElement);
  // The move is read in the position that the earlier steps leave.
  await step(async () => null);
  const { position } = state;
  const moves = await movesTyped(field.value);
  field.value = "";
  if (state.position.fen === position.fen) await playChosen(moves);
}

export function watchControls() {
  for (const id of Object.keys(CONTROLS)) byId(id).addEventListener("click", () => press(id));
  addEventListener("click", dropDoubleClick, { capture: true });
  addEventListener("keydown", pressKey);
  byId("move-form").addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(playTyped);
  });
  watch((now) => [now], drawControls);
}
