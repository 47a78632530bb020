// Shows the review of many games, which runs in the server.

import * as api from "./api.js";
import { byId, counted, find } from "./dom.js";
import { DIALOG, on, redraw, tab } from "./library.js";

/** @type {ReviewProgress} */
let shown = { done: 0, total: 0, isRunning: false, failure: null };

/** @param {ReviewProgress} progress */
async function draw(progress) {
  const { done, total, isRunning, failure } = progress;
  const hasNews = done !== shown.done || isRunning !== shown.isRunning;
  shown = progress;
  Object.assign(find("bulk-bar", HTMLProgressElement), {
    max: total || 1,
    value: done,
    hidden: !isRunning,
  });
  byId("bulk-review").hidden = !isRunning && !failure;
  byId("stop-reviews").hidden = !isRunning;
  byId("bulk-text").textContent = [
    isRunning &&
      `Reviewed ${done.toLocaleString("en")} of ${counted(total, "game")}. It goes on if you leave the page.`,
    failure && `A review could not be saved: ${failure}`,
  ]
    .filter(Boolean)
    .join(" ");
  byId("open-library").toggleAttribute("data-busy", isRunning);
  if (hasNews && tab === "games" && find(DIALOG, HTMLDialogElement).open) await redraw();
}

export const checkReviews = async () => draw(await api.reviewProgress());

/** @param {Filter} filter */
export const startReviews = async (filter) => draw(await api.startReviews(filter));

on("stop-reviews", "click", async () => draw(await api.stopReviews()));
