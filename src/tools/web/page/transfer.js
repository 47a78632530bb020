// Import and export. The page holds the game's text, so export works with no server.

import * as api from "./api.js";
import { ask, attemptIn, close } from "./dialogs.js";
import { byId, counted, download, find } from "./dom.js";
import { showImport } from "./games.js";
import { notice, set, state } from "./state.js";
import { openGame, openWith } from "./study.js";

const [pasted, file] = [find("pasted", HTMLTextAreaElement), find("file", HTMLInputElement)];

/** @type {(imported: Imported, noun: string) => string} */
export function accountOf({ added, known, merged, skipped, saveFailure }, noun) {
  return [
    `Imported ${counted(added, noun)}.`,
    known > 0 && `The library already had ${counted(known, noun)} of the file.`,
    merged > 0 && `New notes or moves were added to ${merged}.`,
    skipped > 0 && `${counted(skipped, noun)} could not be read.`,
    saveFailure && `The rest could not be saved: ${saveFailure}`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function importChosen() {
  const source = file.files?.[0] ?? new Blob([pasted.value]);
  const imported = await api.importGames(source);
  const { added, known, merged, skipped, faults, firstId, firstPgn, saveFailure } = imported;
  close("transfer-dialog");
  if (added + known + skipped > 1 && firstId)
    return showImport(accountOf(imported, "game"), faults);
  const wasSaved = state.study.stored && state.study.stored.id !== firstId;
  if (firstId) await openGame(firstId);
  else await openWith(() => api.edit({ stored: null, pgn: firstPgn ?? "" }, 0, { kind: "keep" }));
  const remarks = [
    known > 0 && "This game was in the library already.",
    merged > 0 && "What it lacked has been added.",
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
  Object.assign(button, { disabled: true, textContent: "Importing…" });
  await attemptIn("transfer-dialog", importChosen);
  Object.assign(button, { disabled: false, textContent: "Import" });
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
