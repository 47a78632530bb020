// The board with what stands round it: the names, the clocks, the arrows and the bar.

import { badgeOf, shapeOf } from "../../board/shapes.js";
import { Board } from "./board.js";
import { clockText, stopwatch } from "./clock.js";
import { byId } from "./dom.js";
import { canMove, playChosen, timeLeft } from "./play.js";
import { attempt, state, watch } from "./state.js";
import { toggleShape } from "./study.js";
import { BETTER, isAtEnd, isEnginesTurn, isLive, lineBeside, markOf } from "./tree.js";

/** @param {string} shape Off the game's own moves there is nowhere to keep it. */
function onShape(shape) {
  const isKept = !state.preview && !state.exercise;
  if (isKept) attempt(() => toggleShape(shape));
  return isKept;
}

const board = new Board(byId("board"), {
  onMoves: (moves) => attempt(() => playChosen(moves)),
  onShape,
});

export function drawPlayers() {
  const { study, position, isFlipped } = state;
  for (const color of /** @type {Color[]} */ (["White", "Black"])) {
    const [name, rating, clock] = byId(
      (color === "White") === isFlipped ? "top" : "bottom",
    ).children;
    const left = isLive(study) ? timeLeft(color) : position.clocks[color];
    name.textContent = study.players[color];
    rating.textContent = study.ratings[color];
    clock.textContent = left === null ? "" : clockText(left);
    clock.classList.toggle("running", stopwatch.isRunning && color === study.play?.turn);
  }
}

/** @type {(now: State) => import("./board.js").Mode} */
function modeOf(now) {
  if (canMove(now)) return "move";
  return !now.exercise && !now.isPaused && isAtEnd(now) && isEnginesTurn(now.study)
    ? "premove"
    : "look";
}

/** @returns {Arrow[]} A mistake and the better move are drawn on the position in which they were the choice. */
function arrows() {
  const { study, position, preview, exercise, advice, analysis } = state;
  const [next] = study.nodes[position.node].children;
  if (advice) return [advice];
  if (analysis) return [{ move: analysis.lines[0].move, kind: "better" }];
  if (preview || exercise?.isRepertoire || (next === undefined && !exercise)) return [];
  const better = exercise ? undefined : lineBeside(study, next, BETTER);
  /** @type {(id: number | undefined, kind: Arrow["kind"]) => Arrow[]} */
  const arrow = (id, kind) => {
    const move = id === undefined ? null : study.nodes[id].move;
    return move ? [{ move, kind }] : [];
  };
  return [...arrow(exercise?.node ?? (better && next), "played"), ...arrow(better, "better")];
}

function drawShapes() {
  const { study, position, preview, exercise } = state;
  // In an exercise the game's own arrows could give the answer away.
  const node = preview || exercise ? null : study.nodes[position.node];
  const ours = arrows().map(
    ({ move, kind }) => `${kind === "better" ? "G" : "R"}${move.from}${move.targets[0]}`,
  );
  const badge = node?.move && markOf(node) ? [badgeOf(markOf(node), node.move.targets[0])] : [];
  board.mark([...[...ours, ...(node?.shapes ?? [])].map(shapeOf), ...badge]);
}

function drawBar() {
  const { study, position, preview, exercise, analysis, isFlipped } = state;
  const known = exercise || preview ? null : study.nodes[position.node].score;
  const score = analysis?.lines[0].score ?? known;
  byId("bar").classList.toggle("flipped", isFlipped);
  byId("bar").style.visibility = score || state.isAnalysing ? "visible" : "hidden";
  if (score) byId("bar-white").style.height = `${100 * score.expectation}%`;
}

export function watchBoard() {
  watch(
    (now) => [now.position, now.isFlipped, modeOf(now)],
    () => board.draw(state.position, state.isFlipped, modeOf(state)),
  );
  watch((now) => [now.position, now.study, now.isFlipped, now.isPaused, now.isOnline], drawPlayers);
  watch((now) => [now.position, now.advice, now.analysis, now.exercise], drawShapes);
  watch(
    (now) => [now.position, now.isFlipped, now.analysis, now.isAnalysing, now.exercise],
    drawBar,
  );
}
