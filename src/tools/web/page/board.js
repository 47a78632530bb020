// Draws the board, and turns clicks and drags into moves from the server's list of legal ones.

import { html, pieceImage, svg } from "./dom.js";

const FILES = "abcdefgh";
/** A pointer that moves fewer pixels than this has clicked, not dragged. */
const DRAG_DISTANCE = 5;

export class Board {
  #element;
  /** @type {Move[]} */
  #legal = [];
  /** @type {string | null} */
  #selected = null;
  #flipped = false;
  /** @type {{x: number, y: number, image: SVGElement | null, wasSelected: boolean} | null} */
  #grip = null;
  #onMoves;

  /**
   * @param {HTMLElement} element
   * @param {(moves: Move[]) => void} onMoves Gets several moves for a promotion.
   */
  constructor(element, onMoves) {
    this.#element = element;
    this.#onMoves = onMoves;
    // Or the tap would end as a click on whatever has appeared under the finger.
    this.#element.addEventListener("touchstart", (event) => event.preventDefault(), {
      passive: false,
    });
    this.#element.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => this.#letGo());
  }

  /**
   * @param {Diagram} view
   * @param {{flipped: boolean, canMove: boolean, mark?: string | null}} options
   */
  draw(view, { flipped, canMove, mark }) {
    [this.#flipped, this.#legal, this.#selected, this.#grip] = [
      flipped,
      canMove ? view.legal : [],
      null,
      null,
    ];
    const squares = Array.from({ length: 64 }, (_, place) => {
      const [column, row] = [place % 8, Math.floor(place / 8)];
      const name = this.#nameAt(column, row);
      const piece = view.pieces.find(({ square }) => square === name);
      const label = piece ? `${name}, ${piece.color} ${piece.name}` : name;
      const square = html("div", {
        class: "square",
        "data-square": name,
        role: "img",
        "aria-label": label,
      });
      square.classList.toggle("dark", (column + row) % 2 === 1);
      square.classList.toggle("last", name === view.last?.from || name === view.last?.targets[0]);
      square.classList.toggle("check", name === view.check);
      square.classList.toggle(
        "movable",
        this.#legal.some(({ from }) => from === name),
      );
      if (column === 0) square.append(html("small", {}, name[1]));
      if (row === 7) square.append(html("small", { class: "file" }, name[0]));
      if (piece) square.append(pieceImage(piece.color, piece.letter));
      if (mark && name === view.last?.targets[0])
        square.append(html("span", { class: "badge", "data-mark": mark }, mark));
      return square;
    });
    this.#element.replaceChildren(...squares);
  }

  /** @param {Arrow[]} arrows */
  arrowsFor(arrows) {
    /** @param {string} name */
    const centre = (name) => {
      const [column, row] = [FILES.indexOf(name[0]), 8 - Number(name[1])];
      return this.#flipped ? `${7.5 - column} ${7.5 - row}` : `${column + 0.5} ${row + 0.5}`;
    };
    return arrows.map(({ move, kind }) =>
      svg("path", {
        class: kind,
        d: `M${centre(move.from)}L${centre(move.targets[0])}`,
        "marker-end": `url(#${kind}-tip)`,
      }),
    );
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #nameAt(column, row) {
    return this.#flipped ? `${FILES[7 - column]}${row + 1}` : `${FILES[column]}${8 - row}`;
  }

  /** @param {PointerEvent} event */
  #nameUnder({ clientX, clientY }) {
    const { left, top, width } = this.#element.getBoundingClientRect();
    const [column, row] = [clientX - left, clientY - top].map((offset) =>
      Math.floor((8 * offset) / width),
    );
    return this.#nameAt(column, row);
  }

  /** @param {string | null} from */
  #select(from) {
    this.#selected = from;
    const targets = this.#legal
      .filter((move) => move.from === from)
      .flatMap((move) => move.targets);
    for (const square of this.#element.children) {
      const name = square.getAttribute("data-square") ?? "";
      square.classList.toggle("selected", name === from);
      square.classList.toggle("target", targets.includes(name));
    }
  }

  /** @param {string} target */
  #tryMove(target) {
    const moves = this.#legal.filter(
      (move) => move.from === this.#selected && move.targets.includes(target),
    );
    if (moves.length === 0) return false;
    this.#select(null);
    this.#onMoves(moves);
    return true;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const name = this.#nameUnder(event);
    if (event.button !== 0 || this.#tryMove(name)) return;
    const wasSelected = name === this.#selected;
    this.#select(this.#legal.some(({ from }) => from === name) ? name : null);
    /** @type {SVGElement | null} */
    const image = this.#element.querySelector(".selected svg");
    this.#grip = { x: event.clientX, y: event.clientY, image, wasSelected };
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#grip?.image) return;
    const [across, down] = [event.clientX - this.#grip.x, event.clientY - this.#grip.y];
    if (Math.hypot(across, down) < DRAG_DISTANCE) return;
    this.#grip.image.classList.add("dragged");
    this.#grip.image.style.translate = `${across}px ${down}px`;
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const [grip, name] = [this.#letGo(), this.#nameUnder(event)];
    if (grip && !this.#tryMove(name) && (grip.wasSelected || name !== this.#selected))
      this.#select(null);
  }

  #letGo() {
    const grip = this.#grip;
    this.#grip = null;
    grip?.image?.classList.remove("dragged");
    grip?.image?.style.removeProperty("translate");
    return grip;
  }
}
