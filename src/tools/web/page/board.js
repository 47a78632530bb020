// Lichess's chessground, which knows no rule either: its moves come from the server's list of legal ones.

import { Chessground } from "../../../../vendor/chessground/chessground.min.js";
import { textOfShape } from "../../board/shapes.js";
import { html } from "./dom.js";
import { Squares } from "./squares.js";

/** @import { Config } from "@lichess-org/chessground/config" */
/** @import { DrawShape } from "@lichess-org/chessground/draw" */
/** @import { Dests, Key } from "@lichess-org/chessground/types" */

/**
 * What the user may do: move for the side whose turn it is, have a move ready for the other, or only look.
 * @typedef {"move" | "premove" | "look"} Mode
 * @typedef {{onMoves: (moves: Move[]) => Promise<unknown>, onShape?: (shape: string) => boolean}} Handlers
 */

/**
 * A board with its grid for the keyboard.
 * @type {(element: HTMLElement, config: Config, onKey: (square: Key, key: string) => boolean) => {ground: ReturnType<typeof Chessground>, describe: () => void}}
 */
export function mountBoard(element, config, onKey) {
  const [surface, squares] = [html("div", { "aria-hidden": "true" }), new Squares(onKey)];
  element.append(surface, squares.element);
  const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 150;
  const ground = Chessground(surface, {
    animation: { duration },
    blockTouchScroll: true,
    ...config,
  });
  // Chessground remembers where it is, and a change beside it may have moved it.
  for (const event of ["mousedown", "touchstart"])
    element.addEventListener(event, () => ground.state.dom.bounds.clear(), {
      capture: true,
      passive: true,
    });
  const describe = () =>
    squares.describe(
      ground.state.pieces,
      ground.state.orientation === "black",
      ground.state.selected,
    );
  return { ground, describe };
}

/** @type {(moves: Move[]) => Dests} */
function destinations(moves) {
  const all = new Map();
  for (const { from, targets } of moves) all.set(from, [...(all.get(from) ?? []), ...targets]);
  return all;
}

export class Board {
  /** @type {ReturnType<typeof Chessground>} */
  #ground;
  /** @type {() => void} */
  #describe;
  /** @type {Parameters<Board["draw"]> | null} */
  #shown = null;

  /** @type {Handlers} */
  #handlers;

  /**
   * @param {HTMLElement} element
   * @param {Handlers} handlers `onMoves` gets several for a promotion, and `onShape` says whether it keeps one.
   */
  constructor(element, handlers) {
    this.#handlers = handlers;
    const after = (
      /** @type {Key} */ from,
      /** @type {Key} */ to,
      /** @type {{premove: boolean}} */ { premove },
    ) => this.#moved(from, to, premove);
    const config = {
      movable: { free: false, events: { after } },
      drawable: { onChange: (/** @type {DrawShape[]} */ shapes) => this.#drawn(shapes) },
    };
    const { ground, describe } = mountBoard(element, config, (square, key) =>
      this.#press(square, key),
    );
    [this.#ground, this.#describe] = [ground, describe];
  }

  /** @type {(diagram: Diagram, isFlipped: boolean, mode: Mode) => void} */
  draw(diagram, isFlipped, mode) {
    const [{ fen, turn, check, last, legal }, [before, , modeBefore] = []] = [
      diagram,
      this.#shown ?? [],
    ];
    /** @type {("white" | "black")[]} */
    const [mover, waiter] = turn === "White" ? ["white", "black"] : ["black", "white"];
    const isAwaitedTurn = modeBefore === "premove" && mode === "move" && turn !== before?.turn;
    this.#shown = [diagram, isFlipped, mode];
    if (!isAwaitedTurn && (mode !== modeBefore || fen !== before?.fen)) this.#ground.cancelMove();
    this.#ground.set({
      fen,
      check,
      turnColor: mover,
      orientation: isFlipped ? "black" : "white",
      lastMove: last ? /** @type {Key[]} */ ([last.from, last.targets[0]]) : undefined,
      movable: {
        color: { move: mover, premove: waiter, look: undefined }[mode],
        dests: destinations(mode === "move" ? legal : []),
      },
      premovable: { enabled: mode === "premove" || isAwaitedTurn },
    });
    this.#describe();
    if (isAwaitedTurn) this.#ground.playPremove();
  }

  /** @param {DrawShape[]} shapes No click on the board wipes these. */
  mark(shapes) {
    this.#ground.setAutoShapes(shapes);
  }

  /** @type {(square: Key, key: string) => boolean} */
  #press(square, key) {
    if (key !== "Enter") return false;
    this.#ground.selectSquare(this.#ground.state.selected === square ? null : square);
    this.#describe();
    return true;
  }

  /** @type {(from: Key, to: Key, isPremove: boolean) => Promise<void>} */
  async #moved(from, to, isPremove) {
    const shown = this.#shown;
    const fits =
      shown?.[0].legal.filter((move) => move.from === from && move.targets.includes(to)) ?? [];
    // A premove is for saving time, so it does not ask what to promote to.
    await this.#handlers.onMoves(
      fits.filter(({ promotion }) => !isPremove || (promotion ?? "Q") === "Q"),
    );
    // The piece has moved already, and goes back if nothing has come of it.
    if (shown && this.#shown === shown) this.draw(...shown);
  }

  /** @param {DrawShape[]} shapes */
  #drawn(shapes) {
    const latest = shapes.at(-1);
    if (latest && this.#handlers.onShape?.(textOfShape(latest))) this.#ground.setShapes([]);
  }
}
