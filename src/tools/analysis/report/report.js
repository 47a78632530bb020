// Gives a game of the report its board when it is opened. Text only ever goes in as text.

import { Chessground } from "../../../../vendor/chessground/chessground.min.js";
import { Graph } from "../../../../src/tools/board/graph.js";
import { badgeOf, shapeOf } from "../../../../src/tools/board/shapes.js";

/** @import { Key } from "@lichess-org/chessground/types" */
/** @typedef {{name: string, squares: string, placement: string, score?: string, expectation?: number, mark?: string, own?: string, shapes?: string}} Step */

/** @type {Record<string, string>} */
const LABELS = {
  book: " (book)",
  only_move: "! (the only good move)",
  sacrifice: "! (a sound sacrifice)",
};

/** @type {(tag: string, attributes: Record<string, string>, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @type {(text: string, label: string, action: () => void) => Element} */
function button(text, label, action) {
  const element = make("button", { "aria-label": label }, text);
  element.addEventListener("click", action);
  return element;
}

/** @type {(element: Element, name: string) => Step[]} */
const stepsOf = (element, name) =>
  (element.getAttribute(`data-${name}`)?.split(" ") ?? []).filter(Boolean).map((text) => {
    const [name, squares, placement, score, share, mark, own, shapes] = text.split(",");
    return {
      name,
      squares,
      placement,
      score,
      expectation: share ? Number(share) / 100 : undefined,
      mark,
      own,
      shapes,
    };
  });

/** @type {(step: Step) => import("@lichess-org/chessground/config").Config} */
function drawing({ name, squares, placement, mark = "", shapes = "" }) {
  const lastMove = /** @type {Key[]} */ (squares.match(/../g) ?? []);
  const badge = mark.startsWith("?") ? [badgeOf(mark, lastMove[1])] : [];
  const autoShapes = [...shapes.split("+").filter(Boolean).map(shapeOf), ...badge];
  const check = /[+#]$/.test(name) && (name.includes("...") ? "white" : "black");
  return { fen: placement, lastMove, check, drawable: { autoShapes } };
}

class Viewer {
  #board = make("div", { role: "img" });
  #ground;
  #caption = make("span", { role: "status" });
  #graph = new Graph((ply) => this.showPly(ply));
  #game;
  #main;
  /** The game up to some ply, and then perhaps a line of the review. */
  #line;
  #at = 0;
  #ply = 0;

  /** @param {Element} game */
  constructor(game) {
    this.#game = game;
    this.#line = this.#main = stepsOf(game, "steps");
    const controls = make(
      "div",
      { class: "controls" },
      button("«", "Start of the game", () => this.showPly(0)),
      button("‹", "Previous move", () => this.step(-1)),
      this.#caption,
      button("›", "Next move", () => this.step(1)),
      button("»", "End of the game", () => this.showPly(Infinity)),
    );
    game.querySelector(".viewer")?.append(this.#board, controls, this.#graph.element);
    const orientation = game.getAttribute("data-side") === "Black" ? "black" : "white";
    this.#ground = Chessground(this.#board, {
      orientation,
      viewOnly: true,
      animation: { duration: 150 },
    });
    this.#graph.draw(this.#main);
    game.querySelector(".moves")?.append(...this.#moveList());
    this.showPly(0);
  }

  /** The file's own mark stands with its move, and ours beside it. */
  #moveList() {
    return this.#main.slice(1).map((step, index) => {
      const { name, own = "", mark = "" } = step;
      const ours = mark.includes("?") ? mark : ["", "book"].includes(mark) ? "" : "!";
      const marks = own && ours && own !== ours ? `${own} (${ours})` : own || ours;
      const text = (index > 0 ? name.replace(/^\d+\.\.\./, "") : name) + marks;
      const element = button(text, name + marks, () => this.showPly(index + 1));
      element.setAttribute("data-mark", ours);
      buttons.set(step, element);
      return element;
    });
  }

  /** @param {number} wanted */
  showPly(wanted) {
    this.#ply = Math.max(0, Math.min(wanted, this.#main.length - 1));
    for (const line of this.#game.querySelectorAll(".line")) line.remove();
    for (const item of this.#game.querySelectorAll("li")) {
      item.toggleAttribute("aria-current", Number(item.dataset.ply) === this.#ply);
      if (item.hasAttribute("aria-current"))
        item.append(
          this.#offer(item, "refutation", this.#ply),
          this.#offer(item, "better", this.#ply - 1),
        );
    }
    this.#graph.pointAt(this.#ply);
    this.#show(this.#main, this.#ply);
  }

  /** @type {(item: Element, name: string, from: number) => Element} */
  #offer(item, name, from) {
    const steps = stepsOf(item, name);
    const line = [...this.#main.slice(0, from + 1), ...steps];
    const moves = steps.map((step, index) => {
      const element = button(
        index > 0 ? step.name.replace(/^\d+\.\.\./, "") : step.name,
        step.name,
        () => this.#show(line, from + 1 + index),
      );
      buttons.set(step, element);
      return element;
    });
    return make(
      "p",
      { class: "line" },
      ...(moves.length ? [name === "better" ? "Better: " : "Refutation: ", ...moves] : []),
    );
  }

  /** @param {number} plies */
  step(plies) {
    const at = Math.max(0, Math.min(this.#at + plies, this.#line.length - 1));
    if (this.#line[at] === this.#main[at]) this.showPly(at);
    else this.#show(this.#line, at);
  }

  /** @type {(line: Step[], at: number) => void} */
  #show(line, at) {
    [this.#line, this.#at] = [line, at];
    const { name, score, mark } = line[at];
    this.#ground.set(drawing(line[at]));
    this.#board.setAttribute("aria-label", line[at].placement);
    this.#caption.textContent = `${name}${LABELS[mark ?? ""] ?? mark ?? ""}  ${score ?? ""}`;
    this.#caption.setAttribute("data-mark", mark ?? "");
    for (const move of this.#game.querySelectorAll(".line button, .moves button"))
      move.toggleAttribute("aria-current", move === buttons.get(line[at]));
    const current = this.#game.querySelector(".moves [aria-current]");
    if (current instanceof HTMLElement) current.parentElement?.scrollTo(0, current.offsetTop - 70);
    latest = this.#game;
  }
}

/** @type {WeakMap<Step, Element>} */
const buttons = new WeakMap();
/** @type {Map<Element, Viewer>} */
const viewers = new Map();
/** @type {Element | null} The game that the arrow keys move through. */
let latest = null;

/** @param {Element} game */
function viewerOf(game) {
  const viewer = viewers.get(game) ?? new Viewer(game);
  viewers.set(game, viewer);
  return viewer;
}

/** @param {string} link */
function follow(link) {
  const [, id, ply] = link.match(/^#(game-\d+)-(\d+)$/) ?? [];
  const game = document.getElementById(id);
  if (!(game instanceof HTMLDetailsElement)) return;
  game.open = true;
  viewerOf(game).showPly(Number(ply));
  game.querySelector(".viewer")?.scrollIntoView({ block: "nearest" });
}

document.addEventListener(
  "toggle",
  ({ target }) => target instanceof HTMLDetailsElement && viewerOf(target),
  true,
);
document.addEventListener(
  "click",
  ({ target }) => target instanceof HTMLAnchorElement && follow(target.hash),
);
document.addEventListener("keydown", ({ key }) => {
  const plies = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (plies && latest) viewerOf(latest).step(plies);
});
const games = document.querySelectorAll("details");
if (games.length === 1) games[0].open = true;
follow(location.hash);
