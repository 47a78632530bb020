// Sets up a position: by placing and dragging pieces, by the keyboard, or as a FEN.

import { mountBoard } from "./board.js";
import { ROLES, askUntilDone, pieceImage } from "./dialogs.js";
import { byId, find, html } from "./dom.js";

/** @import { Key, Piece } from "@lichess-org/chessground/types" */

const FILES = [..."abcdefgh"];
const RIGHTS = [..."KQkq"];
const USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const [HAND, ERASER] = ["hand", ""];

const [text, turn] = [find("setup-fen", HTMLInputElement), find("setup-turn", HTMLSelectElement)];
/** A piece's letter, which is a capital for White, or another tool. */
let tool = HAND;
/** @type {Record<string, string | undefined>} In Chess960, the file of the rook that each right was given for. */
let rookFiles = {};

/** @type {(letter: string) => Color} */
const colorOf = (letter) => (letter === letter.toUpperCase() ? "White" : "Black");
/** @type {(letter: string) => Piece} */
const pieceOf = (letter) => ({
  role: ROLES[letter.toUpperCase()],
  color: colorOf(letter) === "White" ? "white" : "black",
});
/** @param {string} right */
const checkbox = (right) =>
  find(`castle-${colorOf(right)}-${right.toUpperCase()}`, HTMLInputElement);

/** @type {(square: Key, key: string) => boolean} */
function press(square, key) {
  const letter = { Enter: tool, Delete: ERASER, Backspace: ERASER }[key] ?? key;
  if (letter === HAND) ground.selectSquare(square);
  else if (letter === ERASER || letter.toUpperCase() in ROLES) place(square, letter);
  else return false;
  return true;
}

const { ground, describe } = mountBoard(
  byId("setup-board"),
  {
    autoCastle: false,
    highlight: { lastMove: false },
    movable: { free: true, color: "both" },
    draggable: { deleteOnDropOff: true },
    premovable: { enabled: false },
    drawable: { enabled: false },
    events: { select: (square) => tool !== HAND && place(square, tool), change: () => changed() },
  },
  press,
);

/** @type {(right: string, role: Piece["role"]) => string[]} The files of such pieces on that side's first rank. */
const filesOf = (right, role) =>
  FILES.filter((file) => {
    const piece = ground.state.pieces.get(
      /** @type {Key} */ (file + (colorOf(right) === "White" ? 1 : 8)),
    );
    return piece?.role === role && piece.color === pieceOf(right).color;
  });

/** @type {(right: string) => string | undefined} The file of the rook that would castle. */
function rookFor(right) {
  const [[king], isShort] = [filesOf(right, "king"), right.toUpperCase() === "K"];
  const rooks = filesOf(right, "rook").filter((file) => king && file > king === isShort);
  return rooks.find((file) => file === rookFiles[right]) ?? rooks.at(isShort ? -1 : 0);
}

/** @type {(right: string) => boolean} */
const isOrthodox = (right) =>
  filesOf(right, "king")[0] === "e" && "ah".includes(rookFor(right) ?? "-");

function changed() {
  for (const right of RIGHTS) {
    // A king that leaves its square loses its rights, unless they are then ticked for Chess960.
    const arrangement = `${filesOf(right, "king")}${rookFor(right)}`;
    if (checkbox(right).dataset.arrangement !== arrangement)
      checkbox(right).checked = isOrthodox(right);
    checkbox(right).dataset.arrangement = arrangement;
    checkbox(right).disabled = !rookFor(right);
  }
  const held = RIGHTS.filter((right) => checkbox(right).checked && rookFor(right));
  const byFile = (/** @type {string} */ right) =>
    colorOf(right) === "White" ? rookFor(right)?.toUpperCase() : rookFor(right);
  const rights = held.every(isOrthodox) ? held : held.map(byFile);
  text.value = `${ground.getFen()} ${turn.value} ${rights.join("") || "-"} - 0 1`;
  describe();
}

/** @param {string} fen The text stays as it is, with its en-passant square and counters, until something is changed. */
function load(fen) {
  const [placement, side = "w", rights = "-"] = fen.trim().split(/\s+/);
  ground.set({ fen: placement || "8/8/8/8/8/8/8/8" });
  turn.value = side === "b" ? "b" : "w";
  rookFiles = {};
  for (const letter of rights.match(/[a-h]/gi) ?? []) {
    const [short, long] = colorOf(letter) === "White" ? "KQ" : "kq";
    rookFiles[letter.toLowerCase() > filesOf(short, "king")[0] ? short : long] =
      letter.toLowerCase();
  }
  changed();
  for (const right of RIGHTS)
    checkbox(right).checked = Boolean(
      rookFor(right) && (rights.includes(right) || rookFiles[right]),
    );
  text.value = fen;
}

/** @type {(square: Key, letter: string) => void} A second click takes the piece off again, and a king has only one place. */
function place(square, letter) {
  const piece = letter ? pieceOf(letter) : undefined;
  const alike = [...ground.state.pieces].filter(
    ([, { role, color }]) => role === piece?.role && color === piece.color,
  );
  /** @type {Map<Key, Piece | undefined>} */
  const changes = new Map(piece?.role === "king" ? alike.map(([key]) => [key, undefined]) : []);
  ground.setPieces(changes.set(square, alike.some(([key]) => key === square) ? undefined : piece));
  changed();
}

/** @param {string} chosen */
function choose(chosen) {
  tool = chosen;
  ground.cancelMove();
  ground.set({ movable: { color: tool === HAND ? "both" : undefined } });
  for (const button of byId("palette").children)
    button.ariaPressed = String(button.getAttribute("value") === tool);
}

/** @param {string} value */
function paletteButton(value) {
  const [label, face] = { [HAND]: ["Move pieces", "✥"], [ERASER]: ["Eraser", "✕"] }[value] ?? [
    `${colorOf(value)} ${pieceOf(value).role}`,
    pieceImage(colorOf(value), value.toUpperCase()),
  ];
  const button = html("button", { type: "button", value, "aria-label": label, title: label }, face);
  button.addEventListener("click", () => choose(value));
  return button;
}

byId("palette").replaceChildren(...[..."KQRBNP", HAND, ..."kqrbnp", ERASER].map(paletteButton));
byId("setup-clear").addEventListener("click", () => load("8/8/8/8/8/8/8/8 w - - 0 1"));
byId("setup-usual").addEventListener("click", () => load(USUAL));
for (const control of [turn, ...RIGHTS.map(checkbox)]) control.addEventListener("change", changed);
text.addEventListener("input", () => load(text.value));

/** @type {(fen: string, begin: (fen: string) => Promise<unknown>) => Promise<string>} */
export function askSetup(fen, begin) {
  const asked = askUntilDone("setup-dialog", () => begin(text.value));
  ground.redrawAll();
  choose(HAND);
  load(fen);
  return asked;
}
