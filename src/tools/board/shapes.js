// Arrows and circles, between PGN's form (`Ge2e4`, `Rd5`) and chessground's.

/** @import { DrawShape } from "@lichess-org/chessground/draw" */
/** @import { Key } from "@lichess-org/chessground/types" */

const BRUSHES = ["green", "red", "blue", "yellow"];

/** @type {(text: string) => DrawShape} */
export const shapeOf = (text) => ({
  brush: BRUSHES.find((brush) => brush[0] === text[0].toLowerCase()),
  orig: /** @type {Key} */ (text.slice(1, 3)),
  dest: /** @type {Key | undefined} */ (text.slice(3) || undefined),
});

/** @type {(shape: DrawShape) => string} */
export const textOfShape = ({ brush = "green", orig, dest = "" }) =>
  brush[0].toUpperCase() + orig + dest;

/** @type {Record<string, string>} */
const BADGE_COLOURS = { "?!": "#2f80bb", "?": "#c9770e", "??": "#d8443c" };

/** @type {(mark: string, square: string) => DrawShape} A move's mark, on the square that it went to. */
export const badgeOf = (mark, square) => ({
  orig: /** @type {Key} */ (square),
  label: { text: mark, fill: BADGE_COLOURS[mark] ?? "#27853d" },
});
