// The engine's lines for the position on the board, and lines as buttons.

import * as api from "./api.js";
import { byId, html } from "./dom.js";
import { attempt, set, state, watch } from "./state.js";
import { preview } from "./study.js";
import { spotShown } from "./tree.js";

/**
 * A button for each move of a line.
 * @param {Moves} line
 * @param {{number: number, turn: Color}} start
 * @param {(shown: number) => unknown} onChoice
 * @param {number} [current]
 */
export function lineButtons({ san }, { number, turn }, onChoice, current) {
  return san.map((text, index) => {
    const ply = index + Number(turn === "Black");
    const lead = ply % 2 === 0 ? `${number + ply / 2}. ` : index === 0 ? `${number}... ` : "";
    const button = html(
      "button",
      { class: "move", "aria-current": index + 1 === current ? "step" : null },
      lead + text,
    );
    // The lines are redrawn so often that a press and its release may not meet the same button.
    button.addEventListener("pointerdown", () => attempt(() => onChoice(index + 1)));
    button.addEventListener(
      "click",
      ({ detail }) => detail === 0 && attempt(() => onChoice(index + 1)),
    );
    return button;
  });
}

function drawAnalysis() {
  const { analysis, isAnalysing, position } = state;
  const start = { number: Number(position.fen.split(" ")[5]), turn: position.turn };
  const waiting = position.legal.length > 0 ? "Thinking…" : "No moves to analyse";
  byId("analysis").hidden = !isAnalysing;
  byId("analyse").setAttribute("aria-pressed", String(isAnalysing));
  byId("depth").textContent = analysis ? `Depth ${analysis.depth}` : waiting;
  const rows = analysis?.lines.map((line) =>
    html(
      "p",
      {},
      html("b", {}, line.score.text),
      ...lineButtons(line, start, (shown) => preview(line, shown)),
    ),
  );
  byId("lines").replaceChildren(...(rows ?? []));
}

/** @param {AbortSignal} signal */
async function analyse(signal) {
  const { isAnalysing, isOnline, position } = state;
  set({ analysis: null });
  if (!isAnalysing || !isOnline || position.legal.length === 0) return;
  for await (const analysis of api.search(spotShown(state), { purpose: "analysis" }, signal))
    set({ analysis });
}

export function watchAnalysis() {
  watch(({ isAnalysing, isOnline, position }) => [isAnalysing, isOnline, position.fen], analyse);
  watch(
    ({ isAnalysing, analysis, position }) => [isAnalysing, analysis, position.fen],
    drawAnalysis,
  );
}
