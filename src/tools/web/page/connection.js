// Asks the server every second whether it is there, and whether the game on disk has changed.

import * as api from "./api.js";
import { checkReviews } from "./bulk-review.js";
import { stopwatch } from "./clock.js";
import { withChange } from "./history.js";
import { attempt, notice, set, state, step } from "./state.js";
import { showing, snapshot } from "./study.js";
import { isLive } from "./tree.js";

const BEAT = 1000;
const BEATS_BETWEEN_SAVES = 5;

/** Says whether the server answered. */
export async function checkConnection() {
  const { stored } = state.study;
  try {
    const revision = await api.revision(stored?.id ?? null);
    stopwatch.confirm();
    if (!state.isOnline) set({ isOnline: true, message: null });
    if (stored && revision !== null && revision !== stored.revision) attempt(() => follow(stored));
    return true;
  } catch (error) {
    if (error instanceof api.Unauthorised) set({ message: { text: error.message, isError: true } });
    stopwatch.refund();
    if (state.isOnline) set({ isOnline: false });
    return false;
  }
}

/**
 * Takes in what another tab has done. A change of our own may be the cause, and is done by now.
 * @param {Stored} stale
 */
const follow = (stale) =>
  step(async () => {
    if (state.study.stored !== stale || state.saveFailure || state.exercise) return null;
    if (document.querySelector("dialog[open]:not(#library-dialog)")) return null;
    const { node } = state.position;
    const answer = await api.open(stale.id, node < state.study.end ? node : undefined);
    const message = notice("This game was changed elsewhere, and is shown as it now stands.");
    return (
      answer && {
        ...showing(answer),
        ...withChange(state, snapshot()),
        isPaused: isLive(answer.study),
        message,
      }
    );
  });

const saveAgain = () =>
  step(async () => {
    if (!state.saveFailure) return null;
    const { study, saveFailure, notice: text } = await api.edit(state.study, 0, { kind: "keep" });
    return saveFailure
      ? null
      : { study, saveFailure, message: notice(text ?? "The game is saved again.") };
  });

export async function keepInTouch() {
  for (let beat = 1; ; beat++) {
    await new Promise((resolve) => setTimeout(resolve, BEAT));
    if (!(await checkConnection())) continue;
    // A failure here is the next beat's to report.
    checkReviews().catch(() => {});
    if (beat % BEATS_BETWEEN_SAVES === 0) attempt(saveAgain);
  }
}
