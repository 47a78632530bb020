// What can be undone and redone in each game. The browser's database keeps it over reloads and closed tabs.

const STORE = "games";
const LONGEST_UNDO = 200;
const MAX_GAMES = 300;

/** @typedef {Pick<State, "undo" | "redo">} Steps */
/** @typedef {Steps & {id: string, present: Snapshot, changed: number}} Kept */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });

async function openDatabase() {
  const request = indexedDB.open("caponier-history", 1);
  request.addEventListener("upgradeneeded", () =>
    request.result.createObjectStore(STORE, { keyPath: "id" }).createIndex("changed", "changed"),
  );
  const opened = await resultOf(request);
  const store = opened.transaction(STORE, "readwrite").objectStore(STORE);
  const oldestFirst = await resultOf(store.index("changed").getAllKeys());
  for (const id of oldestFirst.slice(0, -MAX_GAMES)) store.delete(id);
  return opened;
}

/** A browser that forbids it has the history of the game on the board, for as long as that is there. */
const database = await openDatabase().catch(() => null);

/** @type {(steps: Steps, before: Snapshot) => Steps} The steps after a change. */
export const withChange = ({ undo }, before) => ({
  undo: [...undo, before].slice(-LONGEST_UNDO),
  redo: [],
});

/** @type {(study: Study) => Promise<Steps>} What has changed the game since it was last seen is a step too. */
export async function recall({ stored, pgn }) {
  const read = async () =>
    stored && database && resultOf(database.transaction(STORE).objectStore(STORE).get(stored.id));
  /** @type {Kept | null} */
  const kept = await read().catch(() => null);
  if (!kept) return { undo: [], redo: [] };
  return kept.present.pgn === pgn
    ? { undo: kept.undo, redo: kept.redo }
    : withChange(kept, kept.present);
}

/** @param {State} now */
export function remember({ study: { stored, pgn }, position: { node }, undo, redo, saveFailure }) {
  if (!stored || saveFailure) return;
  /** @type {Kept} */
  const kept = { id: stored.id, present: { pgn, node }, undo, redo, changed: Date.now() };
  database?.transaction(STORE, "readwrite").objectStore(STORE).put(kept);
}
