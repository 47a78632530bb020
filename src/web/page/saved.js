// The game as it is kept across reloads. Each tab has its own, and a new tab starts from the latest.

/**
 * @typedef {import("./api.js").Color} Color
 * @typedef {{left: Record<Color, number>, increment: number}} Clocks Times are in milliseconds.
 * @typedef {object} Saved
 * @property {1} version
 * @property {import("./api.js").Game} game
 * @property {Color | null} engine The side that the engine plays, if any.
 * @property {number} level
 * @property {boolean} flipped
 * @property {Clocks | null} clocks
 */

const KEY = "caponier-game";

/** @returns {Saved} */
export const fresh = () => ({
  version: 1,
  game: { fen: null, moves: [], ending: null, tags: [] },
  engine: "Black",
  level: 5,
  flipped: false,
  clocks: null,
});

/** @returns {Saved} */
export function load() {
  const saved = JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "null");
  if (saved && saved.version !== 1) throw new Error("The saved game needs a newer Caponier.");
  return saved ?? fresh();
}

/** @param {Saved} saved */
export function save(saved) {
  try {
    for (const storage of [sessionStorage, localStorage])
      storage.setItem(KEY, JSON.stringify(saved));
  } catch {
    // With storage full or forbidden, the game goes on unsaved.
  }
}
