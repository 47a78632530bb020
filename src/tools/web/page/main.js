// Finds the game to start with, and sets the parts of the page to watch the state.

import { watchAnalysis } from "./analysis.js";
import * as api from "./api.js";
import { stopwatch } from "./clock.js";
import "./coach.js";
import { keepInTouch } from "./connection.js";
import { watchControls } from "./controls.js";
import { byId } from "./dom.js";
import * as history from "./history.js";
import * as memory from "./memory.js";
import { watchMoves } from "./moves.js";
import { chosenTerms } from "./new-game.js";
import { watchNote } from "./note.js";
import "./openings.js";
import { watchPlay } from "./play.js";
import { watchReport } from "./report.js";
import { drawPlayers, watchBoard } from "./table.js";
import { set, state, textOf, watch } from "./state.js";
import { opening, watchReviews } from "./study.js";

/** @typedef {Partial<State> & {spent?: number}} Start */

/** @type {string[]} */
const troubles = [];

/** @param {unknown} error */
function noted(error) {
  if (error instanceof api.Unreachable || error instanceof api.Unauthorised) throw error;
  troubles.push(textOf(error));
  return null;
}

/** @returns {Promise<Start | null>} A saved game is forgotten only when the library has it. */
async function adoptSavedGames() {
  let start = null;
  for (const { text, forget } of memory.savedGames()) {
    const adopt = async () => {
      const saved = JSON.parse(text);
      const answer = await api.adopt(saved);
      if (!answer.saveFailure) forget();
      const { play } = answer.study;
      const spent =
        play && saved.clocks ? (play.clocks[play.turn] ?? 0) - saved.clocks.left[play.turn] : 0;
      return { ...(await opening(answer)), isFlipped: saved.flipped, spent: Math.max(0, spent) };
    };
    start = (await adopt().catch(noted)) ?? start;
  }
  return start;
}

/** @returns {Promise<Start | null>} */
async function reopenTab() {
  const tab = memory.tab();
  if (!tab) return null;
  const { stored, pgn, node, isSaved, isFlipped, isPaused, spent } = tab;
  const saved = () => (stored ? api.open(stored.id, node) : api.show(pgn));
  const answer = await (isSaved ? saved() : api.edit(tab, node, { kind: "keep" }));
  if (!answer) return null;
  const isAsItWas = answer.study.pgn === tab.pgn;
  return { ...(await opening(answer)), isFlipped, ...(isAsItWas && { isPaused, spent }) };
}

/** @returns {Promise<Start>} */
async function findStart() {
  const kept = (await adoptSavedGames()) ?? (await reopenTab().catch(noted));
  if (kept) return kept;
  return opening((await api.open(null).catch(noted)) ?? (await api.begin(chosenTerms())));
}

/** @returns {Promise<Start>} */
async function awaitStart() {
  for (;;) {
    try {
      return await findStart();
    } catch (error) {
      byId("refusal").textContent = textOf(error);
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

const { spent, ...start } = await awaitStart();
byId("refusal").textContent = "";
set({ isOnline: true, isAnalysing: false, analysis: null, reviewed: null, ...start });
if (troubles.length > 0) set({ message: { text: troubles.join(" "), isError: true } });
watchPlay(spent ?? 0, drawPlayers);
for (const watchPart of [
  watchBoard,
  watchMoves,
  watchNote,
  watchReport,
  watchAnalysis,
  watchReviews,
  watchControls,
])
  watchPart();

const remember = () => memory.rememberTab(state, stopwatch.spent);
watch((now) => [now.study, now.isFlipped, now.isPaused], remember);
watch(
  (now) => [now.study],
  () => history.remember(state),
);
addEventListener("pagehide", remember);
addEventListener("beforeunload", (event) => state.saveFailure && event.preventDefault());
keepInTouch();
