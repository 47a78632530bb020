// The board with what stands round it: the names, the clocks, the arrows and the bar.

import { Board } from "./board.js";
import { clockText, stopwatch } from "./clock.js";
import { byId, find } from "./dom.js";
import { canMove, playChosen, timeLeft } from "./play.js";
import { attempt, state, watch } from "./state.js";
import { BETTER, isLive, lineBeside, markOf } from "./tree.js";

const board = new Board(byId("board"), (moves) => attempt(() => playChosen(moves)));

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

function drawBoard() {
  const { study, position, preview, isFlipped } = state;
  const mark = preview ? null : markOf(study.nodes[position.node]);
  board.draw(position, { flipped: isFlipped, canMove: canMove(state), mark });
}

/** @returns {Arrow[]} A mistake and the better move are drawn on the position in which they were the choice. */
function arrows() {
  const { study, position, preview, exercise, advice, analysis } = state;
  const [next] = study.nodes[position.node].children;
  if (advice) return [advice];
  if (analysis) return [{ move: analysis.lines[0].move, kind: "better" }];
  if (preview || (next === undefined && !exercise)) return [];
  const better = exercise ? undefined : lineBeside(study, next, BETTER);
  /** @type {(id: number | undefined, kind: Arrow["kind"]) => Arrow[]} */
  const arrow = (id, kind) => {
    const move = id === undefined ? null : study.nodes[id].move;
    return move ? [{ move, kind }] : [];
  };
  return [...arrow(exercise?.node ?? (better && next), "played"), ...arrow(better, "better")];
}

function drawOverlay() {
  const { study, position, preview, exercise, analysis, isFlipped } = state;
  const known = exercise || preview ? null : study.nodes[position.node].score;
  const score = analysis?.lines[0].score ?? known;
  find("arrows", SVGElement).replaceChildren(...board.arrowsFor(arrows()));
  byId("bar").classList.toggle("flipped", isFlipped);
  byId("bar").style.visibility = score || state.isAnalysing ? "visible" : "hidden";
  if (score) byId("bar-white").style.height = `${100 * score.expectation}%`;
}

export function watchBoard() {
  watch((now) => [now.position, now.isFlipped, canMove(now)], drawBoard);
  watch((now) => [now.position, now.study, now.isFlipped, now.isPaused, now.isOnline], drawPlayers);
  watch(
    (now) => [now.position, now.isFlipped, now.advice, now.analysis, now.exercise],
    drawOverlay,
  );
}
