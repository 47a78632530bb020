// Sets up a position by placing pieces.

import { Board } from "./board.js";
import { PIECE_NAMES, askUntilDone } from "./dialogs.js";
import { byId, find, html, pieceImage } from "./dom.js";

const FILES = [..."abcdefgh"];
/** Each right with what must stand where. Capitals are White's, as in a FEN. */
const CASTLINGS = {
  K: { e1: "K", h1: "R" },
  Q: { e1: "K", a1: "R" },
  k: { e8: "k", h8: "r" },
  q: { e8: "k", a8: "r" },
};

const board = new Board(byId("setup-board"), () => {});
/** @type {Map<string, string>} The letter on each square that has one. */
let letters = new Map();
/** The letter that a click places. The empty one erases. */
let chosen = "K";

/** @type {(letter: string) => Color} */
const colorOf = (letter) => (letter === letter.toUpperCase() ? "White" : "Black");

/** @type {(square: string, letter: string) => Piece} */
function pieceOn(square, letter) {
  const kind = letter.toUpperCase();
  return { square, color: colorOf(letter), letter: kind, name: PIECE_NAMES[kind].toLowerCase() };
}

function usualStart() {
  const rows = { 1: "RNBQKBNR", 2: "PPPPPPPP", 7: "pppppppp", 8: "rnbqkbnr" };
  return new Map(
    Object.entries(rows).flatMap(([rank, row]) =>
      FILES.map((file, index) => [file + rank, row[index]]),
    ),
  );
}

/** @param {string} right */
const checkbox = (right) =>
  find(`castle-${colorOf(right)}-${right.toUpperCase()}`, HTMLInputElement);

function draw() {
  const pieces = [...letters].map(([square, letter]) => pieceOn(square, letter));
  board.draw({ pieces, check: null, last: null, legal: [] }, { flipped: false, canMove: false });
  for (const [right, homes] of Object.entries(CASTLINGS))
    checkbox(right).disabled = !Object.entries(homes).every(
      ([square, letter]) => letters.get(square) === letter,
    );
  for (const button of byId("palette").children)
    button.setAttribute("aria-pressed", String(button.getAttribute("value") === chosen));
}

function fen() {
  const rows = [..."87654321"].map((rank) =>
    FILES.map((file) => letters.get(file + rank) ?? "1").join(""),
  );
  const placement = rows.join("/").replace(/1+/g, (run) => String(run.length));
  const rights = Object.keys(CASTLINGS).filter(
    (right) => checkbox(right).checked && !checkbox(right).disabled,
  );
  return `${placement} ${find("setup-turn", HTMLSelectElement).value} ${rights.join("") || "-"} - 0 1`;
}

/** @param {string} square A second click takes the piece off again, and a king has only one place. */
function place(square) {
  const isThere = letters.get(square) === chosen;
  if (chosen.toUpperCase() === "K")
    letters = new Map([...letters].filter(([, letter]) => letter !== chosen));
  if (isThere || !chosen) letters.delete(square);
  else letters.set(square, chosen);
  draw();
}

/** @param {string} letter */
function paletteButton(letter) {
  const label = letter
    ? `${colorOf(letter)} ${PIECE_NAMES[letter.toUpperCase()].toLowerCase()}`
    : "Eraser";
  const face = letter ? pieceImage(colorOf(letter), letter.toUpperCase()) : "✕";
  const button = html("button", { type: "button", value: letter, "aria-label": label }, face);
  button.addEventListener("click", () => {
    chosen = letter;
    draw();
  });
  return button;
}

byId("palette").replaceChildren(...[..."KQRBNP", "", ..."kqrbnp"].map(paletteButton));
byId("setup-board").addEventListener("pointerdown", ({ target }) => {
  const square =
    target instanceof Element && target.closest(".square")?.getAttribute("data-square");
  if (square) place(square);
});
for (const [id, fill] of Object.entries({
  "setup-clear": () => new Map(),
  "setup-usual": usualStart,
})) {
  byId(id).addEventListener("click", () => {
    letters = fill();
    draw();
  });
}

/** @type {(from: Position, begin: (fen: string) => Promise<unknown>) => Promise<string>} */
export function askSetup({ pieces, turn }, begin) {
  letters = new Map(
    pieces.map(({ square, color, letter }) => [
      square,
      color === "White" ? letter : letter.toLowerCase(),
    ]),
  );
  find("setup-turn", HTMLSelectElement).value = turn[0].toLowerCase();
  draw();
  return askUntilDone("setup-dialog", () => begin(fen()));
}
