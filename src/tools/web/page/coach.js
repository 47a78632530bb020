// The coach's summary of the library, and the way into practice.

import * as api from "./api.js";
import { attemptIn, close } from "./dialogs.js";
import { byId, counted, find, html } from "./dom.js";
import { choices, rememberChoices } from "./memory.js";
import { beginRound } from "./practice.js";
import { openGame } from "./study.js";

const DIALOG = "library-dialog";
const player = find("student", HTMLSelectElement);

/** @param {SummaryRow} row */
const accuracyText = ({ accuracy }) => (accuracy === null ? "too few" : `${accuracy.toFixed(1)}%`);

/** @type {(heads: string[], rows: (string | number)[][]) => HTMLElement} */
function table(heads, rows) {
  /** @type {(tag: string, cells: (string | number)[]) => HTMLElement} */
  const line = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, String(cell))));
  return html("table", {}, line("th", heads), ...rows.map((cells) => line("td", cells)));
}

/** @param {MistakeKind} habit */
function habitItem({ name, count, points_lost, positions }) {
  const links = positions.map(({ game, ply, move, players }) => {
    const link = html("button", { type: "button", title: players }, move);
    link.addEventListener("click", () =>
      attemptIn(DIALOG, () => openGame(game, ply).then(() => close(DIALOG))),
    );
    return link;
  });
  const cost = html("small", {}, ` ${count} times, ${points_lost.toFixed(2)} points`);
  return html("li", {}, html("b", {}, name), cost, html("div", { class: "links" }, ...links));
}

/** @param {Summary} summary */
function sections({ games, all, habits, kinds, tables }) {
  if (games === 0)
    return [
      html("p", {}, "No game of this player has been reviewed yet. Review some under Games."),
    ];
  const overall = `${counted(games, "reviewed game")} · accuracy ${accuracyText(all)} · ${all.points_lost.toFixed(2)} points lost`;
  const byKind = kinds.map(({ name, count, points_lost }) => [name, count, points_lost.toFixed(2)]);
  const byTopic = tables.map(({ by, rows }) =>
    table(
      [by, "Moves", "Accuracy", "Lost"],
      rows.map((row) => [row.name, row.moves, accuracyText(row), row.points_lost.toFixed(2)]),
    ),
  );
  return [
    html("p", { class: "faint" }, overall),
    html(
      "h3",
      {},
      habits.length > 0
        ? "The costliest habits"
        : "No kind of mistake recurs often enough to be a habit.",
    ),
    html("ol", {}, ...habits.map(habitItem)),
    html(
      "div",
      { class: "tables" },
      table(["Kind of mistake", "Moves", "Lost"], byKind),
      ...byTopic,
    ),
  ];
}

export async function drawCoach() {
  const { names, summary } = await api.summary(choices().player ?? null);
  player.replaceChildren(
    ...[...new Set([...names, summary.player])].map((name) =>
      html("option", { value: name }, name),
    ),
  );
  player.value = summary.player;
  byId("summary").replaceChildren(...sections(summary));
}

player.addEventListener("change", () => {
  rememberChoices({ player: player.value });
  attemptIn(DIALOG, drawCoach);
});
byId("practise").addEventListener("click", () =>
  attemptIn(DIALOG, () => beginRound(choices().player ?? null).then(() => close(DIALOG))),
);
