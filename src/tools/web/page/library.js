// The library's dialog, and what its tabs share.

import { ask, attemptIn, close } from "./dialogs.js";
import { byId, html } from "./dom.js";
import { attempt } from "./state.js";
import { openGame } from "./study.js";

/** @typedef {"games" | "openings" | "coach" | "deleted"} Tab */

export const DIALOG = "library-dialog";

/** @type {Map<Tab, {pane: string, draw: () => Promise<unknown>}>} */
const tabs = new Map();
/** @type {Tab} */
export let tab = "games";

/** @param {() => unknown} action Its failure is shown in the dialog. */
export const inLibrary = (action) => attemptIn(DIALOG, action);

/** @type {(id: string, event: string, action: () => unknown) => void} */
export const on = (id, event, action) => byId(id).addEventListener(event, () => inLibrary(action));

/** @type {(attributes: Record<string, string | null>, action: () => unknown, ...children: (Node | string)[]) => HTMLElement} */
export function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => inLibrary(action));
  return element;
}

/** @param {(Node | string)[]} parts */
export const say = (...parts) => byId("library-notice").replaceChildren(...parts);

/** @type {(id: string, node?: number, side?: Color) => Promise<void>} */
export async function leaveFor(id, node, side) {
  await openGame(id, node, side);
  close(DIALOG);
}

/** @type {(name: Tab, pane: string, draw: () => Promise<unknown>) => void} */
export function addTab(name, pane, draw) {
  tabs.set(name, { pane, draw });
  on(`${name}-tab`, "click", () => (say(), showTab(name)));
}

export const redraw = async () => tabs.get(tab)?.draw();

/** @param {Tab} name */
export function showTab(name) {
  tab = name;
  for (const [other, { pane }] of tabs) {
    byId(`${other}-tab`).ariaPressed = String(other === name);
    byId(pane).hidden = pane !== tabs.get(name)?.pane;
  }
  byId("people").hidden = name !== "openings" && name !== "coach";
  return redraw();
}

/** @param {Tab} name */
export function showLibrary(name) {
  say();
  byId("faults").replaceChildren();
  attempt(() => ask(DIALOG));
  return inLibrary(() => showTab(name));
}

on("close-library", "click", () => close(DIALOG));
