// The list of moves: the main line in two columns, with comments and variations between its rows.

import { clockText } from "./clock.js";
import { byId, html } from "./dom.js";
import { attempt, state, watch } from "./state.js";
import { goTo } from "./study.js";
import { markOf, marksOf } from "./tree.js";

const list = byId("moves");

/** @type {(nodes: TreeNode[], id: number, lead: string) => HTMLElement} */
function moveButton(nodes, id, lead) {
  const node = nodes[id];
  const text = [lead + node.san + marksOf(node), ...node.glyphs].join(" ");
  return html(
    "button",
    { class: "move", "data-node": id, "data-mark": markOf(node) || null, tabindex: -1 },
    text,
  );
}

/** @param {string} text */
const prose = (text) => (text ? [html("span", { class: "comment" }, text)] : []);

/** @type {(nodes: TreeNode[], id: number) => number[]} The moves that could be played in place of a line's next. */
const alternatives = (nodes, id) => nodes[nodes[id].parent ?? 0].children.slice(1);

/** @type {(nodes: TreeNode[], first: number) => HTMLElement[]} */
function variation(nodes, first) {
  const parts = [];
  for (let id = first, isInterrupted = true; id !== undefined; id = nodes[id].children[0]) {
    const { number, color, introduction, comment } = nodes[id];
    const inner =
      id === first ? [] : alternatives(nodes, id).flatMap((rival) => variation(nodes, rival));
    const lead = isInterrupted || color === "White" ? `${number} ` : "";
    parts.push(...prose(introduction), moveButton(nodes, id, lead), ...prose(comment), ...inner);
    isInterrupted = comment !== "" || inner.length > 0;
  }
  const isReviews = nodes[first].line !== null;
  const line = html("div", { class: isReviews ? "variation folded" : "variation" }, ...parts);
  return [line, ...prose(nodes[first].epilogue)];
}

/** @type {(nodes: TreeNode[], id: number) => HTMLElement[]} */
function notesAfter(nodes, id) {
  const { comment, remark } = nodes[id];
  const lines = id === 0 ? [] : alternatives(nodes, id).flatMap((first) => variation(nodes, first));
  const parts = [...prose(comment), ...prose(remark ?? ""), ...lines];
  return parts.length > 0 ? [html("div", { class: "notes" }, ...parts)] : [];
}

/** @param {Study} study */
function rows({ nodes, end }) {
  const cells = notesAfter(nodes, 0);
  for (let id = 1, isInterrupted = true; id <= end; id++) {
    const [{ number, color, clock }, button, notes] = [
      nodes[id],
      moveButton(nodes, id, ""),
      notesAfter(nodes, id),
    ];
    button.classList.add("main", color);
    if (clock !== null) button.dataset.clock = clockText(clock);
    if (color === "White" || isInterrupted) cells.push(html("span", { class: "number" }, number));
    cells.push(button, ...notes);
    isInterrupted = notes.length > 0;
  }
  return cells;
}

function markCurrent() {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = /** @type {HTMLElement | null} */ (
    list.querySelector(`[data-node="${state.position.node}"]`)
  );
  current?.setAttribute("aria-current", "step");
  list.scrollTop = current ? current.offsetTop + (current.offsetHeight - list.clientHeight) / 2 : 0;
}

export function watchMoves() {
  // In an exercise the list would give the answer away.
  watch(
    ({ study, exercise }) => [study, exercise === null],
    () => list.replaceChildren(...(state.exercise ? [] : rows(state.study))),
  );
  watch(({ study, position, exercise }) => [study, position.node, exercise === null], markCurrent);
  // The list gives way when the analysis or the review appears.
  new ResizeObserver(markCurrent).observe(list);
  list.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) attempt(() => goTo(() => Number(target.dataset.node)));
  });
}
