// Chooses the terms of a new game, and remembers them.

import * as api from "./api.js";
import { askUntilDone } from "./dialogs.js";
import { byId, find } from "./dom.js";
import { choices, rememberChoices } from "./memory.js";
import { askSetup } from "./setup.js";
import { state } from "./state.js";
import { openWith } from "./study.js";

const DEFAULTS = { side: "White", level: "5", time: "", name: "You", opponent: "" };

/** By the player's own calendar, as PGN writes it. */
function today() {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()]
    .map((part) => String(part).padStart(2, "0"))
    .join(".");
}

/** @type {(start?: {fen?: string, chess960?: boolean}) => Terms} */
export function chosenTerms({ fen, chess960 } = {}) {
  const { side, level, time, name, opponent } = { ...DEFAULTS, ...choices() };
  const [minutes, seconds] = time.split("+").map(Number);
  const isBlack = side === "random" ? Math.random() < 0.5 : side === "Black";
  return {
    engine: side === "both" ? null : isBlack ? "White" : "Black",
    level: Number(level),
    clock: minutes ? [60 * minutes, seconds] : null,
    fen: fen ?? null,
    chess960: chess960 ?? false,
    name: side === "both" ? name : name.trim() || DEFAULTS.name,
    opponent: side === "both" ? opponent : "",
    date: today(),
  };
}

function showFields() {
  const isBoth = find("side", HTMLSelectElement).value === "both";
  byId("level-label").hidden = isBoth;
  byId("opponent-label").hidden = !isBoth;
  byId("name-label").textContent = isBoth ? "White's name" : "Your name";
}

byId("side").addEventListener("change", showFields);

export async function askNewGame() {
  const [form, start] = [find("new-form", HTMLFormElement), find("start", HTMLSelectElement)];
  const field = (/** @type {string} */ id) =>
    /** @type {HTMLInputElement} */ (form.elements.namedItem(id));
  for (const [id, value] of Object.entries(DEFAULTS)) field(id).value = choices()[id] ?? value;
  start.value = "standard";
  showFields();
  /** @param {{fen?: string, chess960?: boolean}} from */
  const begin = (from) => openWith(() => api.begin(chosenTerms(from)));
  await askUntilDone("new-dialog", async () => {
    rememberChoices(Object.fromEntries(Object.keys(DEFAULTS).map((id) => [id, field(id).value])));
    if (start.value === "setup") await askSetup(state.position.fen, (fen) => begin({ fen }));
    else
      await begin({
        fen: start.value === "here" ? state.position.fen : undefined,
        chess960: start.value === "chess960",
      });
  });
}
