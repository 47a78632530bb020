// What stands round the board: the players, the move list, the analysis and the review.

import { clockText } from "./clock.js";
import { byId, find, html, svg } from "./dom.js";

/**
 * @typedef {import("./api.js").Color} Color
 * @typedef {import("./api.js").Review} Review
 */

const [GRAPH_WIDTH, GRAPH_HEIGHT] = [360, 70];

/**
 * @param {import("./saved.js").Saved} saved
 * @param {Color | undefined} running
 */
export function drawPlayers({ game, engine, level, flipped, clocks }, running) {
  for (const color of /** @type {Color[]} */ (["White", "Black"])) {
    const [name, clock] = byId((color === "White") === flipped ? "top" : "bottom").children;
    const tagged = game.tags.find(([tag, value]) => tag === color && value !== "?")?.[1];
    name.textContent =
      color === engine ? `Caponier, level ${level}` : engine ? "You" : (tagged ?? color);
    clock.textContent = clocks ? clockText(clocks.left[color]) : "";
    clock.classList.toggle("running", color === running);
  }
  byId("bar").classList.toggle("flipped", flipped);
}

/**
 * @param {import("./api.js").View} view
 * @param {number} ply
 * @param {Review | undefined} review
 */
export function drawMoves(view, ply, review) {
  const cells = view.moves.flatMap(({ san, number, color }, index) => {
    const [mark, isCurrent] = [review?.moves[index]?.mark, index + 1 === ply];
    const state = { "data-mark": mark, "aria-current": isCurrent ? "step" : null };
    const button = html(
      "button",
      { class: color, "data-ply": index + 1, tabindex: -1, ...state },
      san + (mark ?? ""),
    );
    return color === "White" || index === 0
      ? [html("span", { class: "number" }, `${number}.`), button]
      : [button];
  });
  byId("moves").replaceChildren(...cells);
  centreCurrentMove();
}

function centreCurrentMove() {
  const list = byId("moves");
  const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  list.scrollTop = current ? current.offsetTop + (current.offsetHeight - list.clientHeight) / 2 : 0;
}

// The list gives way when the analysis or the review appears.
new ResizeObserver(centreCurrentMove).observe(byId("moves"));

/** @param {import("./api.js").Score | undefined} score */
export function drawBar(score) {
  byId("bar").style.visibility = score ? "visible" : "hidden";
  if (score) byId("bar-white").style.height = `${100 * score.expectation}%`;
}

/** @param {import("./api.js").Analysis | null} analysis */
export function drawAnalysis(analysis) {
  byId("depth").textContent = analysis ? `Depth ${analysis.depth}` : "No moves to analyse";
  const rows = analysis?.lines.map(({ score, text }) =>
    html("p", { title: text }, html("b", {}, score.text), text),
  );
  byId("lines").replaceChildren(...(rows ?? []));
}

/**
 * @param {Review | undefined} review
 * @param {number} ply
 */
export function drawReview(review, ply) {
  byId("report").hidden = !review;
  if (!review) return;
  drawGraph(review, ply);
  const move = review.moves[ply - 1];
  const better = move?.better ? ` ${move.sentence} Better was ${move.better.text}` : "";
  byId("remark").textContent = move
    ? move.score.text + better
    : "Step through the game, or click the graph.";
  const heads = ["", "Accuracy", "?!", "?", "??"].map((text) =>
    html("th", { "data-mark": text }, text),
  );
  const rows = Object.entries({ White: review.white, Black: review.black }).map(([name, tally]) => {
    const accuracy = tally.accuracy === null ? "–" : `${tally.accuracy.toFixed(1)}%`;
    const cells = [name, accuracy, tally.inaccuracies, tally.mistakes, tally.blunders];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, String(cell))));
  });
  byId("accuracy").replaceChildren(html("tr", {}, ...heads), ...rows);
}

/**
 * @param {Review} review
 * @param {number} ply
 */
function drawGraph({ moves }, ply) {
  const step = GRAPH_WIDTH / moves.length;
  const points = moves.map(({ score, mark }, index) => ({
    x: step * (index + 1),
    y: GRAPH_HEIGHT * (1 - score.expectation),
    mark,
  }));
  const outline = points.map(({ x, y }) => `${x},${y}`).join(" ");
  find("graph", SVGElement).replaceChildren(
    svg("polygon", {
      points: `0,${GRAPH_HEIGHT} 0,${GRAPH_HEIGHT / 2} ${outline} ${GRAPH_WIDTH},${GRAPH_HEIGHT}`,
    }),
    svg("path", { d: `M0 ${GRAPH_HEIGHT / 2}H${GRAPH_WIDTH}` }),
    svg("path", { class: "cursor", d: `M${step * ply} 0V${GRAPH_HEIGHT}` }),
    ...points
      .filter(({ mark }) => mark)
      .map(({ x, y, mark }) => svg("circle", { cx: x, cy: y, r: 3.5, "data-mark": mark })),
  );
}
