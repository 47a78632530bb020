// The course of a reviewed game, and each player's mistakes.

import { Graph } from "../../board/graph.js";
import { byId, html } from "./dom.js";
import { attempt, state, watch } from "./state.js";
import { goTo } from "./study.js";
import { markOf } from "./tree.js";

const COUNTED = ["?!", "?", "??"];
const graph = new Graph((ply) => attempt(() => goTo(() => Math.min(ply, state.study.end))));

/** @type {(study: Study, shown: number) => void} */
function drawGraph({ nodes, end }, shown) {
  graph.draw(
    nodes
      .slice(0, end + 1)
      .map((node) => ({ expectation: node.score?.expectation, mark: markOf(node) })),
  );
  while (shown > end) shown = nodes[shown].parent ?? 0;
  graph.pointAt(shown);
}

/** @param {Study} study */
function drawCounts({ nodes, end, players, accuracy }) {
  const heads = ["", "Accuracy", ...COUNTED].map((text) => html("th", { "data-mark": text }, text));
  const rows = /** @type {Color[]} */ (["White", "Black"]).map((color) => {
    const marks = nodes
      .slice(1, end + 1)
      .filter((node) => node.color === color)
      .map(markOf);
    const counts = COUNTED.map((symbol) => String(marks.filter((mark) => mark === symbol).length));
    const cells = [players[color], accuracy[color] ? `${accuracy[color]}%` : "–", ...counts];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  });
  byId("accuracy").replaceChildren(html("tr", {}, ...heads), ...rows);
}

function draw() {
  const { study, position, exercise } = state;
  const hasScores = study.nodes.slice(1, study.end).some(({ score }) => score);
  byId("report").hidden = !hasScores || exercise !== null;
  if (!hasScores) return;
  drawGraph(study, position.node);
  drawCounts(study);
}

export function watchReport() {
  byId("report").prepend(graph.element);
  watch(({ study, position, exercise }) => [study, position.node, exercise === null], draw);
}
