// Runs the clock of the side to move.

/**
 * @typedef {import("./api.js").Color} Color
 * @typedef {import("./saved.js").Clocks} Clocks
 */

const TICK = 100;

export class Clock {
  /** @type {{clocks: Clocks, side: Color, since: number} | null} */
  #running = null;

  /**
   * @param {() => void} onTick
   * @param {(side: Color) => void} onFlag
   */
  constructor(onTick, onFlag) {
    setInterval(() => {
      const running = this.#running;
      if (!running) return;
      this.run(running.clocks, running.side);
      onTick();
      if (running.clocks.left[running.side] > 0) return;
      this.#running = null;
      onFlag(running.side);
    }, TICK);
  }

  get side() {
    return this.#running?.side;
  }

  /**
   * Charges the time so far, and goes on with this side's clock, or with none.
   * @param {Clocks | null} clocks
   * @param {Color | null} side
   */
  run(clocks, side) {
    const [before, now] = [this.#running, performance.now()];
    if (before)
      before.clocks.left[before.side] = Math.max(
        0,
        before.clocks.left[before.side] - (now - before.since),
      );
    this.#running = clocks && side && { clocks, side, since: now };
  }
}

/** @param {number} milliseconds */
export function clockText(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = seconds < 10 ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
}
