// A colour's repertoire: adding chapters, practising them, and where the games left them.

import * as api from "./api.js";
import { close } from "./dialogs.js";
import { byId, counted, find, html } from "./dom.js";
import { showGamesAt } from "./games.js";
import { DIALOG, button, leaveFor, on, redraw, say } from "./library.js";
import { drawSurvey, lineItem, percent, side } from "./openings.js";
import { beginRound } from "./practice.js";
import { accountOf } from "./transfer.js";

const GAPS_SHOWN = 8;
const file = find("repertoire-file", HTMLInputElement);

/** @param {Departure} departure */
function story({ left_by, move, expected, transposes_back }) {
  if (!move) return "It ended within the repertoire.";
  const back = transposes_back ? " The game came back to it." : "";
  if (left_by === "nobody") return `The line ends before ${move}.${back}`;
  return `The ${left_by} left it with ${move}; it has ${expected.join(" or ")}.${back}`;
}

/** @param {Survey["departures"][0]} game */
function departureItem([{ id, title, date }, departure]) {
  const open = () => leaveFor(id, departure.ply + Number(departure.move !== null), side);
  const heading = html("b", {}, [title, date].filter(Boolean).join(", "));
  return html(
    "li",
    {},
    button({ class: "branch" }, open, heading, html("small", {}, story(departure))),
  );
}

/** @param {Survey} survey */
export function drawRepertoire({ chapters, gaps, leftBy: [player, opponent, nobody], departures }) {
  byId("repertoire-text").textContent =
    chapters === 0
      ? `Add a PGN file with variations, such as a study's export, to see where the games as ${side} left it.`
      : `Left first by the player in ${counted(player, "game")}, by the opponent in ${opponent}, and by neither in ${nobody}.`;
  for (const id of ["show-chapters", "practise-repertoire", "repertoire-lists"])
    byId(id).hidden = chapters === 0;
  byId("show-chapters").textContent = counted(chapters, "chapter");
  byId("gaps").replaceChildren(
    ...gaps
      .slice(0, GAPS_SHOWN)
      .map((gap) => lineItem(gap, `${counted(gap.games, "game")}, ${percent(gap)}`)),
  );
  byId("departures").replaceChildren(...departures.map(departureItem));
  byId("more-departures").hidden = departures.length === player + opponent + nobody;
}

async function addChapters() {
  const chosen = file.files?.[0];
  if (!chosen) return;
  const imported = await api.importGames(chosen, side).finally(() => (file.value = ""));
  say([accountOf(imported, "chapter"), ...imported.faults].join("\n"));
  await redraw();
}

on("add-repertoire", "click", () => file.click());
on("repertoire-file", "change", addChapters);
on("show-chapters", "click", () => showGamesAt(`${side}'s repertoire`, { repertoire: side }));
on("practise-repertoire", "click", () =>
  beginRound({ repertoire: side }).then(() => close(DIALOG)),
);
on("more-departures", "click", () => drawSurvey(byId("departures").children.length + 200));
