// What the browser remembers. The games themselves are in the library, so this may all be lost.

const TAB = "caponier-tab";
const CHOICES = "caponier-choices";
/** Where the game was kept before there was a library. */
const SAVED_GAME = "caponier-game";

/**
 * @typedef {StudyDocument & Pick<State, "isFlipped" | "isPaused">} TabState
 * @typedef {TabState & {version: 1, node: number, spent: number, isSaved: boolean}} Tab
 */

/** @type {<T>(use: () => T) => T | null} Storage may be full or forbidden. */
function tolerantly(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @returns {Tab | null} */
export const tab = () => tolerantly(() => JSON.parse(sessionStorage.getItem(TAB) ?? "null"));

/** @type {(state: State, spent: number) => void} */
export function rememberTab({ study, position, isFlipped, isPaused, saveFailure }, spent) {
  const { stored, pgn } = study;
  const kept = {
    version: 1,
    stored,
    pgn,
    node: position.node,
    isFlipped,
    isPaused,
    spent,
    isSaved: !saveFailure,
  };
  tolerantly(() => sessionStorage.setItem(TAB, JSON.stringify(kept)));
}

/** @returns {Record<string, string>} */
export const choices = () =>
  tolerantly(() => JSON.parse(localStorage.getItem(CHOICES) ?? "{}")) ?? {};

/** @param {Record<string, string>} changes */
export const rememberChoices = (changes) =>
  tolerantly(() => localStorage.setItem(CHOICES, JSON.stringify({ ...choices(), ...changes })));

/**
 * The browser's own saved games, with this tab's last.
 * @returns {{text: string, forget: () => void}[]}
 */
export const savedGames = () =>
  (tolerantly(() => [localStorage, sessionStorage]) ?? []).flatMap((storage) => {
    const text = storage.getItem(SAVED_GAME);
    return text ? [{ text, forget: () => storage.removeItem(SAVED_GAME) }] : [];
  });
