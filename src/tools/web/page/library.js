// The list of saved games: searching, opening, deleting, and reviewing many at once.

import * as api from "./api.js";
import { drawCoach } from "./coach.js";
import { ask, attemptIn, close } from "./dialogs.js";
import { byId, counted, download, find, html } from "./dom.js";
import { attempt, state, step } from "./state.js";
import { awaitReview, editing, openGame } from "./study.js";

const DIALOG = "library-dialog";
const PAGE = 100;

let count = PAGE;
/** @type {Promise<Listing> | null} Only the answer to the last search is drawn. */
let latest = null;
/** @type {AbortController | null} Present while games are being reviewed. */
let reviewing = null;

/** @returns {Filter} */
const filter = () => ({
  words: find("words", HTMLInputElement).value,
  result: find("result", HTMLSelectElement).value,
  count,
});

/** @type {(attributes: Record<string, string>, action: () => unknown, ...children: (Node | string)[]) => HTMLElement} */
function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => attemptIn(DIALOG, action));
  return element;
}

/** @param {(Node | string)[]} parts */
const say = (...parts) => byId("library-notice").replaceChildren(...parts);

/** @param {Entry} entry */
async function remove({ id, white, black }) {
  const deleted = await api.remove(id);
  const restore = async () => {
    await api.restore(deleted);
    say();
    await refresh();
  };
  say(`Deleted ${white} – ${black}. `, button({}, restore, "Undo"));
  await refresh();
}

/** @param {Entry} entry */
function row(entry) {
  const { id, white, black, result, date, opening, plies, isReviewed } = entry;
  const facts = [
    date,
    opening,
    counted(Math.ceil(plies / 2), "move"),
    isReviewed && "reviewed",
  ].filter(Boolean);
  const open = async () => {
    await openGame(id);
    close(DIALOG);
  };
  const parts = [
    html("b", {}, `${white} – ${black}`),
    html("span", { class: "result" }, result.replaceAll("1/2", "½")),
    html("small", {}, facts.join(" · ")),
  ];
  return html(
    "li",
    { "aria-current": id === state.study.stored?.id ? "true" : null },
    button({ class: "entry" }, open, ...parts),
    button(
      { class: "remove", "aria-label": `Delete ${white} – ${black}`, title: "Delete" },
      () => remove(entry),
      "✕",
    ),
  );
}

async function refresh() {
  const request = (latest = api.list(filter()));
  const { folder, total, matches, games, unreviewed, damaged } = await request;
  if (request !== latest) return;
  const tally =
    matches === total
      ? counted(total, "game")
      : `${matches.toLocaleString("en")} of ${counted(total, "game")}`;
  byId("library-count").textContent =
    total > 0 ? `${tally} in ${folder}` : "Games that you play or import are kept here.";
  byId("games").replaceChildren(...games.map(row));
  byId("damaged").replaceChildren(
    ...damaged.map((cause) => html("li", {}, `Left alone: ${cause}`)),
  );
  byId("more").hidden = games.length === matches;
  find("export-all", HTMLButtonElement).disabled = matches === 0;
  find("review-all", HTMLButtonElement).disabled = !reviewing && unreviewed.length === 0;
  byId("review-all").textContent = reviewing
    ? "Stop reviewing"
    : `Review ${counted(unreviewed.length, "game")}`;
}

/** @type {(id: string, signal: AbortSignal) => Promise<void>} */
async function reviewStored(id, signal) {
  await awaitReview((await api.open(id))?.study.pgn ?? "", signal, () => {});
  await step(async () => {
    if (id === state.study.stored?.id && !state.exercise) return editing({ kind: "add_review" });
    const current = await api.open(id);
    const failure =
      current && (await api.edit(current.study, 0, { kind: "add_review" })).saveFailure;
    if (failure) throw new Error(`The review could not be saved: ${failure}`);
    return null;
  });
}

/** It goes on when the dialog is closed. */
async function reviewAll() {
  if (reviewing) return reviewing.abort();
  const { unreviewed } = await api.list(filter());
  const { signal } = (reviewing = new AbortController());
  try {
    for (const [index, id] of unreviewed.entries()) {
      say(`Reviewing game ${index + 1} of ${unreviewed.length}…`);
      await refresh();
      await reviewStored(id, signal);
    }
  } finally {
    reviewing = null;
    say();
    await refresh();
  }
}

/** @param {"games" | "coach"} name */
function showTab(name) {
  for (const tab of ["games", "coach"]) {
    byId(`${tab}-tab`).setAttribute("aria-pressed", String(tab === name));
    byId(`${tab}-pane`).hidden = tab !== name;
  }
  return name === "games" ? refresh() : drawCoach();
}

/** @type {[string, string, () => unknown][]} */
const CONTROLS = [
  ["words", "input", () => ((count = PAGE), refresh())],
  ["result", "change", () => ((count = PAGE), refresh())],
  ["more", "click", () => ((count += 5 * PAGE), refresh())],
  ["review-all", "click", reviewAll],
  ["export-all", "click", async () => download(await api.exportGames(filter()), "library.pgn")],
  ["games-tab", "click", () => showTab("games")],
  ["coach-tab", "click", () => showTab("coach")],
  ["close-library", "click", () => close(DIALOG)],
];
for (const [id, event, action] of CONTROLS)
  byId(id).addEventListener(event, () => attemptIn(DIALOG, action));

/** @type {(text?: string, faults?: string[]) => void} */
export function showLibrary(text, faults = []) {
  if (text) find("words", HTMLInputElement).value = find("result", HTMLSelectElement).value = "";
  if (text || !reviewing) say(text ?? "");
  byId("faults").replaceChildren(...faults.map((fault) => html("li", {}, fault)));
  attempt(() => ask(DIALOG));
  attemptIn(DIALOG, () => showTab("games"));
}
