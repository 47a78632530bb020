// The tree of a player's games with one colour, on a board of its own, and the lines that cost them points.

import * as api from "./api.js";
import { Board } from "./board.js";
import { askPromotion } from "./dialogs.js";
import { byId, counted, html } from "./dom.js";
import { showGamesAt } from "./games.js";
import { DIALOG, addTab, button, inLibrary, on } from "./library.js";
import { choices, rememberChoices } from "./memory.js";
import { drawPeople, student } from "./people.js";
import { drawRepertoire } from "./repertoire.js";

/** The engine is asked about this many of a position's moves. */
const MAX_VERDICTS = 20;

/** @type {Color} */
export let side = choices().colour === "Black" ? "Black" : "White";
/** @type {string[]} */
let moves = [];
/** @type {TreeStep | null} */
let shown = null;
/** Ends the requests for the position before. */
let work = new AbortController();

/** @param {Move[]} fits */
async function play(fits) {
  const move = fits.length > 1 ? await askPromotion(fits, shown?.diagram.turn ?? side) : fits[0];
  if (move) await goAlong([...moves, move.uci]);
}

const board = new Board(byId("tree-board"), { onMoves: (fits) => inLibrary(() => play(fits)) });

/** @param {Tally} tally */
export const percent = ({ score }) => (score === null ? "–" : `${Math.round(100 * score)}%`);

/** @param {Tally} tally */
function resultBar(tally) {
  const { wins, draws, losses } = tally;
  const parts = Object.entries({ wins, draws, losses }).map(([name, games]) =>
    html("i", { class: name, style: `flex: ${games}` }),
  );
  const title = `Won ${wins}, drawn ${draws}, lost ${losses}`;
  return [
    percent(tally),
    html("span", { class: "results", role: "img", title, "aria-label": title }, ...parts),
  ];
}

/** @type {(step: TreeStep, branch?: Branch) => Promise<unknown>} */
function showGames({ line, fen }, branch) {
  const label = `As ${side}: ${[line, branch?.san].filter(Boolean).join(" ") || "all"}`;
  return showGamesAt(label, { fen, uci: branch?.uci, side, student: student() });
}

/** @type {(step: TreeStep, branch: Branch) => HTMLElement} */
function branchRow(step, branch) {
  const { san, uci, games, opening } = branch;
  const star = step.prepared.includes(san)
    ? [html("span", { title: "In the repertoire" }, " ★")]
    : [];
  const name = opening && opening !== step.opening ? [html("small", {}, opening)] : [];
  const label = `Show ${counted(games, "game")} with ${san}`;
  return html(
    "tr",
    { "data-uci": uci },
    html(
      "td",
      {},
      button(
        { class: "branch" },
        () => goAlong([...step.uci, uci]),
        html("b", {}, san, ...star),
        ...name,
      ),
    ),
    html(
      "td",
      {},
      button(
        { class: "link", "aria-label": label },
        () => showGames(step, branch),
        games.toLocaleString("en"),
      ),
    ),
    html("td", {}, ...resultBar(branch)),
    html("td", { class: "verdict" }),
  );
}

/** @param {TreeStep} step */
function drawStep(step) {
  const { sans, uci, games, opening, prepared, diagram } = step;
  const crumb = (/** @type {string} */ san, /** @type {number} */ ply) =>
    button(
      { class: "move" },
      () => goAlong(uci.slice(0, ply + 1)),
      ply % 2 === 0 ? `${ply / 2 + 1}. ${san}` : san,
    );
  const heads = ["Move", "Games", "Score", "Engine"].map((text) => html("th", {}, text));
  board.draw(diagram, side === "Black", "move");
  byId("tree-line").replaceChildren(...sans.map(crumb));
  byId("tree-name").textContent = opening ?? "";
  byId("tree-prepared").textContent =
    prepared.length > 0 ? `★ The repertoire has ${prepared.join(", ")}` : "";
  byId("tree").replaceChildren(
    html("tr", {}, ...heads),
    ...step.moves.map((branch) => branchRow(step, branch)),
  );
  byId("tree").hidden = step.moves.length === 0;
  Object.assign(byId("tree-games"), {
    textContent: games > 0 ? `${counted(games, "game")}, ${percent(step)}` : `No games as ${side}`,
    disabled: games === 0,
  });
  for (const id of ["tree-start", "tree-back"])
    byId(id).toggleAttribute("disabled", sans.length === 0);
}

/** @type {(step: TreeStep, signal: AbortSignal) => Promise<void>} */
async function drawVerdicts(step, signal) {
  const candidates = step.moves.slice(0, MAX_VERDICTS).map(({ uci }) => uci);
  for await (const { uci, verdict } of api.verdicts(step.uci, candidates, signal)) {
    const { score, mark, better } = verdict;
    const advice = mark
      ? [html("small", { "data-mark": mark }, better ? `${mark} try ${better}` : mark)]
      : [];
    byId("tree")
      .querySelector(`[data-uci="${uci}"] .verdict`)
      ?.replaceChildren(score.text, ...advice);
  }
}

/** @param {string[]} line */
export async function goAlong(line) {
  work.abort();
  const { signal } = (work = new AbortController());
  const [step, hadFocus] = [
    await api.treeStep(student(), side, line, signal),
    byId("tree").matches(":focus-within"),
  ];
  [moves, shown] = [line, step];
  drawStep(step);
  if (hadFocus)
    (byId("tree").querySelector("button") ?? byId("tree-back")).focus({ preventScroll: true });
  if (step.moves.length > 0) inLibrary(() => drawVerdicts(step, signal));
}

/** @type {(line: NamedLine, figures: string) => HTMLElement} */
export function lineItem({ line, uci, opening }, figures) {
  const show = () => (byId("openings-pane").scrollTo(0, 0), goAlong(uci));
  const facts = html("small", {}, [figures, opening].filter(Boolean).join(" · "));
  return html("li", {}, button({ class: "branch" }, show, html("b", {}, line), facts));
}

/** @param {Survey["costliest"]} lines */
function drawCostliest(lines) {
  const figures = (/** @type {(typeof lines)[0]} */ line) =>
    `${line.points_lost.toFixed(1)} points below average in ${counted(line.games, "game")}, ${percent(line)}`;
  byId("costliest").replaceChildren(...lines.map((line) => lineItem(line, figures(line))));
  byId("no-costliest").hidden = lines.length > 0;
}

/** @param {number} departures How many games to list under the repertoire. */
export async function drawSurvey(departures = 20) {
  const [player, colour] = [student(), side];
  const survey = await api.survey(player, colour, departures);
  if (player !== student() || colour !== side) return;
  drawCostliest(survey.costliest);
  drawRepertoire(survey);
}

function draw() {
  for (const colour of ["White", "Black"])
    byId(`as-${colour}`).ariaPressed = String(colour === side);
  return Promise.all([goAlong(moves), drawPeople(), drawSurvey()]);
}

addTab("openings", "openings-pane", draw);
for (const colour of /** @type {Color[]} */ (["White", "Black"]))
  on(
    `as-${colour}`,
    "click",
    () => (([side, moves] = [colour, []]), rememberChoices({ colour }), draw()),
  );
on("tree-start", "click", () => goAlong([]));
on("tree-back", "click", () => goAlong(moves.slice(0, -1)));
on("tree-games", "click", () => shown && showGames(shown));
byId(DIALOG).addEventListener("close", () => work.abort());
