// The board for the keyboard and for screen readers: a grid of named squares, unseen, over chessground's.

import { html } from "./dom.js";

/** @import { Key, Pieces } from "@lichess-org/chessground/types" */

const FILES = "abcdefgh";
/** @type {Record<string, [number, number] | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Squares {
  #cells = Array.from({ length: 64 }, (_, place) =>
    html("div", { role: "gridcell", tabindex: place === 52 ? 0 : -1 }),
  );
  element = html(
    "div",
    {
      class: "squares",
      role: "grid",
      "aria-label": "Squares. Arrows move about, and Enter chooses.",
    },
    ...Array.from(FILES, (_, row) =>
      html("div", { role: "row" }, ...this.#cells.slice(8 * row, 8 * row + 8)),
    ),
  );

  /** @param {(square: Key, key: string) => boolean} onKey Says whether it has used the key. */
  constructor(onKey) {
    this.#cells.forEach((cell, place) => {
      const square = () => /** @type {Key} */ (cell.dataset.square);
      // Only a screen reader can click here, since the pointer goes through to the board.
      cell.addEventListener("click", () => onKey(square(), "Enter"));
      cell.addEventListener("keydown", (event) => {
        const step = event.shiftKey ? undefined : STEPS[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        if (step) this.#focus(place, step);
        else if (!onKey(square(), event.key === " " ? "Enter" : event.key)) return;
        event.preventDefault();
        event.stopPropagation();
      });
    });
  }

  /** @type {(place: number, step: [number, number]) => void} */
  #focus(place, [across, down]) {
    const [column, row] = [(place % 8) + across, (place >> 3) + down].map((at) =>
      Math.max(0, Math.min(at, 7)),
    );
    for (const cell of this.#cells) cell.tabIndex = -1;
    this.#cells[8 * row + column].tabIndex = 0;
    this.#cells[8 * row + column].focus();
  }

  /** @type {(pieces: Pieces, isFlipped: boolean, selected?: Key) => void} */
  describe(pieces, isFlipped, selected) {
    this.#cells.forEach((cell, place) => {
      const at = isFlipped ? 63 - place : place;
      const square = /** @type {Key} */ (`${FILES[at % 8]}${8 - (at >> 3)}`);
      const piece = pieces.get(square);
      const owner = piece?.color === "white" ? "White" : "Black";
      cell.dataset.square = square;
      cell.ariaLabel = piece ? `${square}, ${owner} ${piece.role}` : square;
      cell.ariaSelected = String(square === selected);
    });
  }
}
