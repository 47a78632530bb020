// The card that says how the game stands, and what there is to say about the move on the board.

import { lineButtons } from "./analysis.js";
import { byId, html } from "./dom.js";
import { attempt, state, step, watch } from "./state.js";
import { goTo, previewing } from "./study.js";
import { isAtEnd, isEnginesTurn, isLive, markOf, nameOf, rivalsOf } from "./tree.js";

function status() {
  const { study, position, preview, exercise, round, isPaused } = state;
  if (round)
    return round.isRetry ? "Practice: once more" : `Practice: ${round.done} of ${round.length}`;
  if (exercise) return "Try again";
  const here = position.outcome ?? `${position.turn} to move`;
  if (preview) return position.outcome ?? "An engine's line";
  if (!isLive(study) && !study.ending) return here;
  if (study.ending)
    return position.node <= study.end
      ? study.ending
      : `${here} in a variation of the game (${study.ending})`;
  if (!isAtEnd(state) && position.outcome) return `${position.outcome} in a variation`;
  if (!isAtEnd(state)) return position.node > study.end ? "A variation" : "An earlier position";
  if (isPaused) return "Paused";
  if (isEnginesTurn(study)) return "Caponier is thinking…";
  return study.play?.engine ? "Your move" : `${position.turn} to move`;
}

/** @returns {(Node | string)[]} */
function remark() {
  const { study, position, preview, exercise } = state;
  const node = study.nodes[position.node];
  if (exercise) return [html("span", { "data-stage": exercise.stage }, exercise.text)];
  if (preview) return [];
  if (position.node === 0) return [[...study.facts, node.comment].filter(Boolean).join(" · ")];
  if (!node.score && !node.comment && !markOf(node)) return [];
  const words = [node.score && `(${node.score.text})`, node.remark, node.comment].filter(Boolean);
  return [html("b", { "data-mark": markOf(node) }, nameOf(node)), ` ${words.join(" ")}`];
}

/** The other moves that the game has in this one's place, but for a review's, which have buttons of their own. */
function rivalButtons() {
  const { study, position, preview, exercise } = state;
  const others = rivalsOf(study, position.node).filter(
    (id) => id !== position.node && !study.nodes[id].line,
  );
  const buttons = others.map((id) => {
    const button = html(
      "button",
      { class: "move", "data-mark": markOf(study.nodes[id]) || null },
      nameOf(study.nodes[id]),
    );
    button.addEventListener("click", () => attempt(() => goTo(() => id)));
    return button;
  });
  return preview || exercise || others.length === 0 ? [] : ["Or: ", ...buttons];
}

/** For a screen reader, which cannot see the board change. */
function spoken() {
  const { study, position, preview } = state;
  if (preview) return preview.line.san[preview.shown - 1] ?? "";
  const [node, others] = [study.nodes[position.node], rivalsOf(study, position.node).length - 1];
  if (node.parent === null) return "The start";
  const said = state.exercise
    ? []
    : [node.remark, node.comment, others > 0 && "Shift and down goes to another move here"];
  return [nameOf(node), position.node > study.end && "In a variation", ...said]
    .filter(Boolean)
    .join(". ");
}

function previewButtons() {
  const { position, preview } = state;
  if (!preview) return [];
  const plies =
    2 * Number(position.fen.split(" ")[5]) + Number(position.turn === "Black") - preview.shown;
  /** @type {{number: number, turn: Color}} */
  const start = { number: Math.floor(plies / 2), turn: plies % 2 === 0 ? "White" : "Black" };
  const show = (/** @type {number} */ shown) =>
    step(() => previewing(position.node, { ...preview, shown }));
  return lineButtons(preview.line, start, show, preview.shown);
}

function trouble() {
  const { isOnline, saveFailure } = state;
  if (!isOnline)
    return "Caponier cannot be reached. The clocks are stopped, and this page goes on when it is back. Export still works.";
  return saveFailure && `This game is not saved: ${saveFailure}. Export can copy it out.`;
}

function drawMessages() {
  const { message, reviewed, study } = state;
  byId("trouble").textContent = trouble();
  byId("message").textContent =
    reviewed === null ? (message?.text ?? "") : `Reviewing move ${reviewed} of ${study.end}…`;
  byId("message").classList.toggle("error", reviewed === null && message?.isError === true);
}

function drawNote() {
  byId("status").textContent = status();
  byId("opening").textContent = state.position.opening;
  byId("remark").replaceChildren(...remark());
  byId("rivals").replaceChildren(...rivalButtons());
  if (byId("spoken").textContent !== spoken()) byId("spoken").textContent = spoken();
  byId("preview").replaceChildren(...previewButtons());
}

export function watchNote() {
  watch((now) => [now.study, now.position, now.exercise, now.round, now.isPaused], drawNote);
  watch((now) => [now.message, now.reviewed, now.isOnline, now.saveFailure], drawMessages);
}
