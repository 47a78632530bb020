// The list of games, and of deleted ones: searching, choosing several, and what can be done with them.

import * as api from "./api.js";
import { startReviews } from "./bulk-review.js";
import { confirm } from "./dialogs.js";
import { byId, counted, download, find, html } from "./dom.js";
import { addTab, button, leaveFor, on, say, showLibrary, showTab, tab } from "./library.js";
import { drawPeople } from "./people.js";
import { state } from "./state.js";

const PAGE = 100;
const FIELDS = { words: "words", name: "exact-name", from: "from", to: "to", result: "result" };

let count = PAGE;
/** @type {{label: string, filter: Filter} | null} A position, perhaps with a player's side and a move. */
let place = null;
/** @type {Set<string> | "all"} */
let selected = new Set();
/** @type {Listing | null} */
let listing = null;
/** Only the answer to the last search is drawn. */
let searches = 0;

const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
const isDeleted = () => tab === "deleted";
const selectedCount = () => (selected === "all" ? (listing?.matches ?? 0) : selected.size);

/** @returns {Filter} */
const search = () => ({
  ...Object.fromEntries(Object.entries(FIELDS).map(([key, id]) => [key, field(id).value])),
  ...place?.filter,
  deleted: isDeleted(),
  byDate: field("order").value === "date",
  count,
});

/** @returns {Filter} The selected games, or with none all that match. */
const chosen = () =>
  selected === "all" || selected.size === 0 ? search() : { ...search(), ids: [...selected] };

/** @type {(filter: Filter, what: string) => Promise<void>} Deletes games, or brings deleted ones back. */
async function relocate(filter, what) {
  const ids = await api.relocate(filter);
  const undo = () => relocate({ ids, deleted: true }, what);
  if (ids.length > 0)
    say(
      ...(filter.deleted ? [`Restored ${what}.`] : [`Deleted ${what}. `, button({}, undo, "Undo")]),
    );
  await anew();
}

async function relocateSelected() {
  const what = counted(selectedCount(), "game");
  const question = `Delete ${what}? They can be brought back under Deleted.`;
  if (isDeleted() || selectedCount() === 1 || (await confirm(question, "Delete")))
    await relocate(chosen(), what);
}

/** @type {(id: string, isTicked: boolean) => void} */
function tick(id, isTicked) {
  if (selected === "all") selected = new Set(listing?.games.map((game) => game.id));
  selected[isTicked ? "add" : "delete"](id);
  drawActions();
}

/** @param {Caption & {ply: number | null}} game */
function row({ id, title, result, date, event, opening, plies, isReviewed, repertoire, ply }) {
  const facts = [
    repertoire && `${repertoire}'s repertoire`,
    date,
    event,
    opening,
    counted(Math.ceil(plies / 2), "move"),
    isReviewed && "reviewed",
  ];
  const parts = [
    html("b", {}, title),
    html("span", { class: "result" }, result.replaceAll("1/2", "½")),
    html("small", {}, facts.filter(Boolean).join(" · ")),
  ];
  const box = Object.assign(document.createElement("input"), {
    type: "checkbox",
    ariaLabel: `Select ${title}`,
  });
  box.checked = selected === "all" || selected.has(id);
  box.addEventListener("change", () => tick(id, box.checked));
  const move = () => relocate({ ids: [id], deleted: isDeleted() }, title);
  const [entry, action] = isDeleted()
    ? [
        html("div", { class: "entry" }, ...parts),
        button({ class: "restore", "aria-label": `Restore ${title}` }, move, "Restore"),
      ]
    : [
        button(
          { class: "entry" },
          () => leaveFor(id, ply ?? undefined, place?.filter.side),
          ...parts,
        ),
        button({ class: "remove", "aria-label": `Delete ${title}`, title: "Delete" }, move, "✕"),
      ];
  const isOnBoard = !isDeleted() && id === state.study.stored?.id;
  return html(
    "li",
    { "aria-current": isOnBoard ? "true" : null },
    html("label", {}, box),
    entry,
    action,
  );
}

function drawActions() {
  if (!listing) return;
  const [{ matches, unreviewed, games }, ticked] = [listing, selectedCount()];
  const isChosen = (/** @type {Caption} */ game) => selected !== "all" && selected.has(game.id);
  const waiting =
    selected === "all" || ticked === 0
      ? unreviewed
      : games.filter((game) => isChosen(game) && game.awaitsReview).length;
  /** @type {[string, string, boolean][]} */
  const actions = [
    ["review-all", `Review ${counted(waiting, "game")}`, waiting > 0],
    ["export-all", ticked > 0 ? `Export ${ticked}` : "Export", matches > 0],
    ["relocate", `${isDeleted() ? "Restore" : "Delete"} ${ticked || ""}`.trim(), ticked > 0],
  ];
  for (const [id, textContent, isEnabled] of actions)
    Object.assign(byId(id), { textContent, disabled: !isEnabled });
  byId("review-all").hidden = isDeleted();
  Object.assign(field("select-all"), {
    checked: selected === "all",
    indeterminate: selected !== "all" && ticked > 0,
  });
}

/** @param {Listing} found */
function tally({ folder, total, matches }) {
  if (total === 0)
    return isDeleted()
      ? "No game has been deleted."
      : "Games that you play or import are kept here.";
  return `${matches === total ? "" : `${matches.toLocaleString("en")} of `}${counted(total, "game")} in ${folder}`;
}

async function refresh() {
  const number = ++searches;
  const found = await api.list(search());
  if (number !== searches) return;
  // A review that ends draws the list again, which must not cost a reader their place.
  const controls = () => [...byId("games").querySelectorAll("button, input")];
  const focused = controls().findIndex((control) => control === document.activeElement);
  listing = found;
  byId("library-count").textContent = byId("library-count").title = tally(found);
  byId("games").replaceChildren(...found.games.map(row));
  /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus({ preventScroll: true });
  byId("damaged").replaceChildren(
    ...found.damaged.map((cause) => html("li", {}, `Left alone: ${cause}`)),
  );
  byId("more").hidden = found.games.length === found.matches;
  Object.assign(byId("place"), { hidden: !place, textContent: `${place?.label} ✕` });
  drawActions();
}

function anew() {
  [count, selected] = [PAGE, new Set()];
  return refresh();
}

function clearSearch() {
  for (const id of Object.values(FIELDS)) field(id).value = "";
  [count, selected, place] = [PAGE, new Set(), null];
}

/** @type {(label: string, filter: Filter) => Promise<unknown>} */
export function showGamesAt(label, filter) {
  clearSearch();
  place = { label, filter };
  return showTab("games");
}

/** @type {(text: string, faults: string[]) => Promise<void>} */
export function showImport(text, faults) {
  clearSearch();
  const shown = showLibrary("games");
  say(text);
  byId("faults").replaceChildren(...faults.map((fault) => html("li", {}, fault)));
  return shown;
}

for (const name of /** @type {const} */ (["games", "deleted"])) {
  byId(`${name}-tab`).addEventListener("click", () => tab !== name && clearSearch());
  addTab(name, "games-pane", () => Promise.all([refresh(), drawPeople()]));
}
for (const id of [...Object.values(FIELDS), "order"]) on(id, "input", anew);
on(
  "by-position",
  "click",
  () => (
    (place = { label: "The position on the board", filter: { fen: state.position.fen } }),
    anew()
  ),
);
on("place", "click", () => ((place = null), anew()));
on("more", "click", () => ((count += 5 * PAGE), refresh()));
on(
  "select-all",
  "change",
  () => ((selected = field("select-all").checked ? "all" : new Set()), refresh()),
);
on("review-all", "click", () => startReviews(chosen()));
on("export-all", "click", async () => download(await api.exportGames(chosen()), "library.pgn"));
on("relocate", "click", relocateSelected);
find("filters", HTMLDetailsElement).open = matchMedia(
  "(min-width: 52rem) and (min-height: 44rem)",
).matches;
