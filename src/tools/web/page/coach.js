// The coach's summary of the library, and the way into practice.

import * as api from "./api.js";
import { close } from "./dialogs.js";
import { byId, counted, html } from "./dom.js";
import { DIALOG, addTab, button, leaveFor, on } from "./library.js";
import { drawPeople, student } from "./people.js";
import { beginRound } from "./practice.js";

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
  const links = positions.map(({ game, ply, move, players }) =>
    button({ title: players }, () => leaveFor(game, ply), move),
  );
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

async function draw() {
  const player = student();
  const [summary] = await Promise.all([api.summary(player), drawPeople()]);
  if (player === student()) byId("summary").replaceChildren(...sections(summary));
}

addTab("coach", "coach-pane", draw);
on("practise", "click", () => beginRound({ mistakes: student() }).then(() => close(DIALOG)));
