// Import and export. The page holds the game's text, so export works with no server.

import * as api from "./api.js";
import { ask, attemptIn, close } from "./dialogs.js";
import { byId, counted, download, find } from "./dom.js";
import { showLibrary } from "./library.js";
import { notice, set, state } from "./state.js";
import { openGame, openWith } from "./study.js";

const [pasted, file] = [find("pasted", HTMLTextAreaElement), find("file", HTMLInputElement)];

/** @param {Imported} imported */
function account({ added, known, skipped, saveFailure }) {
  return [
    `Imported ${counted(added, "game")}.`,
    known > 0 && `The library already had ${counted(known, "game")} of the file.`,
    skipped > 0 && `${counted(skipped, "game")} could not be read.`,
    saveFailure && `The rest could not be saved: ${saveFailure}`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function importChosen() {
  const source = file.files?.[0] ?? new Blob([pasted.value]);
  if (source.size > api.LARGEST_IMPORT)
    throw new Error("That is over the limit of 64 MiB. Import it in parts.");
  const imported = await api.importGames(source);
  const { added, known, skipped, faults, firstId, firstPgn, saveFailure } = imported;
  close("transfer-dialog");
  if (added + known + skipped > 1 && firstId) return showLibrary(account(imported), faults);
  const wasSaved = state.study.stored && state.study.stored.id !== firstId;
  if (firstId) await openGame(firstId);
  else await openWith(() => api.edit({ stored: null, pgn: firstPgn ?? "" }, 0, { kind: "keep" }));
  const remarks = [
    known > 0 && "This game was in the library already.",
    saveFailure
      ? "Only the first game is opened."
      : wasSaved && "The game that was on the board is in the library.",
    ...faults,
  ];
  set({ message: notice(remarks.filter(Boolean).join(" ")) });
}

// Whichever was given last is imported.
pasted.addEventListener("input", () => (file.value = ""));
file.addEventListener("change", () => (pasted.value = ""));
byId("import").addEventListener("click", async () => {
  const button = find("import", HTMLButtonElement);
  button.disabled = true;
  await attemptIn("transfer-dialog", importChosen);
  button.disabled = false;
});
byId("download").addEventListener("click", () =>
  download(state.study.pgn, state.study.stored?.id ?? "game.pgn"),
);

export function askTransfer() {
  find("fen", HTMLInputElement).value = state.position.fen;
  find("pgn", HTMLTextAreaElement).value = state.study.pgn;
  pasted.value = file.value = "";
  return ask("transfer-dialog");
}
