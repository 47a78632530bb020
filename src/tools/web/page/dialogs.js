// The small dialogs, and what all dialogs share.

import { byId, find, html } from "./dom.js";
import { textOf } from "./state.js";
import { nameOf } from "./tree.js";

/** @type {Record<string, import("@lichess-org/chessground/types").Role>} */
export const ROLES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };

/** @type {(color: Color, letter: string) => HTMLElement} Chessground's styles draw it. */
export const pieceImage = (color, letter) =>
  html("piece", { class: `${color.toLowerCase()} ${ROLES[letter]}` });

/**
 * Shows a dialog, and gives the value of the button that closed it.
 * @type {(id: string) => Promise<string>}
 */
export function ask(id) {
  const dialog = find(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.querySelector(".error")?.replaceChildren();
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

/** @param {string} id */
export const close = (id) => find(id, HTMLDialogElement).close();

/**
 * A failure is shown inside the dialog, so that what was entered is not lost.
 * @type {(id: string, action: () => unknown) => Promise<void>}
 */
export async function attemptIn(id, action) {
  const place = byId(id).querySelector(".error");
  place?.replaceChildren();
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error && error.name === "AbortError"))
      place?.replaceChildren(textOf(error));
  }
}

/**
 * Shows a dialog whose button `ok` closes it only when `action` has succeeded.
 * @type {(id: string, action: () => Promise<unknown>) => Promise<string>}
 */
export function askUntilDone(id, action) {
  let isBusy = false;
  byId(id).onsubmit = async (event) => {
    if (event.submitter?.getAttribute("value") !== "ok") return;
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await attemptIn(id, () => action().then(() => close(id)));
    isBusy = false;
  };
  return ask(id);
}

/** @type {(question: string, verb: string) => Promise<boolean>} */
export async function confirm(question, verb) {
  byId("question").textContent = question;
  byId("confirm").textContent = verb;
  return (await ask("confirm-dialog")) === "ok";
}

/** @type {(moves: Move[], color: Color) => Promise<Move | undefined>} */
export async function askPromotion(moves, color) {
  const buttons = [..."QRBN"].map((value) =>
    html("button", { value, "aria-label": ROLES[value] }, pieceImage(color, value)),
  );
  byId("promotions").replaceChildren(...buttons);
  const letter = await ask("promotion-dialog");
  return moves.find(({ promotion }) => promotion === letter);
}

/** @type {(node: TreeNode, save: (edit: Edit) => Promise<void>) => Promise<string>} */
export function askComment(node, save) {
  const [text, mark] = [
    find("comment-text", HTMLTextAreaElement),
    find("comment-mark", HTMLSelectElement),
  ];
  byId("comment-title").textContent = node.parent === null ? "Before the first move" : nameOf(node);
  [text.value, mark.value, mark.disabled] = [
    node.comment,
    String(node.mark ?? 0),
    node.parent === null,
  ];
  return askUntilDone("comment-dialog", () =>
    save({ kind: "comment", text: text.value, mark: Number(mark.value) || null }),
  );
}
