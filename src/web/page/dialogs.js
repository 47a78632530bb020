// The three dialogs: a new game, FEN and PGN, and the choice of a promotion.

import * as api from "./api.js";
import { byId, find, html, pieceImage } from "./dom.js";
import { fresh } from "./saved.js";

/** @typedef {import("./saved.js").Saved} Saved */

/** @type {Record<string, string>} */
const NAMES = { Q: "Queen", R: "Rook", B: "Bishop", N: "Knight" };

/**
 * Shows a dialog, and gives the value of the button that closed it.
 * @param {string} id
 * @returns {Promise<string>}
 */
function ask(id) {
  const dialog = find(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

/**
 * @param {api.Move[]} moves
 * @param {api.Color} color
 */
export async function askPromotion(moves, color) {
  const buttons = Object.entries(NAMES).map(([value, name]) =>
    html("button", { value, "aria-label": name }, pieceImage(color, value)),
  );
  byId("promotions").replaceChildren(...buttons);
  const letter = await ask("promotion-dialog");
  return moves.find(({ promotion }) => promotion === letter);
}

/**
 * @param {number} lastLevel
 * @param {string | null} shownFen
 * @returns {Promise<Saved | null>}
 */
export async function askNewGame(lastLevel, shownFen) {
  const field = (/** @type {string} */ id) => find(id, HTMLSelectElement);
  field("level").value = String(lastLevel);
  if ((await ask("new-dialog")) !== "start") return null;
  const side =
    field("side").value === "random"
      ? ["White", "Black"][Math.round(Math.random())]
      : field("side").value;
  const [engine, start] = [
    side === "both" ? null : side === "White" ? "Black" : "White",
    field("start").value,
  ];
  const game =
    start === "chess960"
      ? await api.chess960()
      : { ...fresh().game, fen: start === "here" ? shownFen : null };
  const [level, [minutes, seconds]] = [
    Number(field("level").value),
    field("time").value.split("+").map(Number),
  ];
  if (engine) game.tags = [[engine, `Caponier, level ${level}`]];
  const clocks = minutes
    ? { left: { White: 60_000 * minutes, Black: 60_000 * minutes }, increment: 1000 * seconds }
    : null;
  return {
    ...fresh(),
    game,
    engine: /** @type {api.Color | null} */ (engine),
    level,
    flipped: engine === "White",
    clocks,
  };
}

/**
 * Offers the game for copying, and gives an imported one if the user brings one.
 * @param {string} fen
 * @param {string} pgn
 * @returns {Promise<api.Game | null>}
 */
export async function askTransfer(fen, pgn) {
  const [pasted, file] = [find("pasted", HTMLTextAreaElement), find("file", HTMLInputElement)];
  find("fen", HTMLInputElement).value = fen;
  find("pgn", HTMLTextAreaElement).value = pgn;
  find("download", HTMLAnchorElement).href =
    `data:application/x-chess-pgn,${encodeURIComponent(pgn)}`;
  pasted.value = file.value = byId("import-error").textContent = "";
  /** @type {api.Game | null} */
  let imported = null;
  // A fault is shown inside the dialog, so that what was pasted is not lost.
  byId("import").onclick = async () => {
    try {
      imported = await api.importGame(file.files?.[0] ?? pasted.value);
      find("transfer-dialog", HTMLDialogElement).close();
    } catch (error) {
      byId("import-error").textContent = error instanceof Error ? error.message : String(error);
    }
  };
  await ask("transfer-dialog");
  return imported;
}
