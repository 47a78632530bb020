// The course of a reviewed game, and each player's mistakes.

import { byId, find, html, svg } from "./dom.js";
import { attempt, state, watch } from "./state.js";
import { goTo } from "./study.js";
import { isMistake, markOf } from "./tree.js";

const [WIDTH, HEIGHT] = [360, 60];
const COUNTED = ["?!", "?", "??"];
const graph = find("graph", SVGElement);

/** @type {(study: Study, shown: number) => void} */
function drawGraph({ nodes, end }, shown) {
  const points = nodes
    .slice(0, end + 1)
    .flatMap((node, id) =>
      node.score ? [{ x: (WIDTH * id) / end, y: HEIGHT * (1 - node.score.expectation), node }] : [],
    );
  const outline = points.map(({ x, y }) => `${x},${y}`).join(" ");
  while (shown > end) shown = nodes[shown].parent ?? 0;
  graph.replaceChildren(
    svg("polygon", {
      points: `0,${HEIGHT} 0,${HEIGHT / 2} ${outline} ${points.at(-1)?.x},${HEIGHT}`,
    }),
    svg("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    svg("path", { class: "cursor", d: `M${(WIDTH * shown) / end} 0V${HEIGHT}` }),
    ...points
      .filter(({ node }) => isMistake(node))
      .map(({ x, y, node }) => svg("circle", { cx: x, cy: y, r: 3.5, "data-mark": markOf(node) })),
  );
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

export function watchGraph() {
  watch(({ study, position, exercise }) => [study, position.node, exercise === null], draw);
  graph.addEventListener("click", ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    const share = Math.max(0, Math.min((clientX - left) / width, 1));
    attempt(() => goTo(() => Math.round(state.study.end * share)));
  });
}
