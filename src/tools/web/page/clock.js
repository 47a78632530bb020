// Times the move that is being thought about. What each side had before it is in the game.

export class Stopwatch {
  #before = 0;
  /** @type {number | null} */
  #since = null;
  /** The time as it stood when the server last answered. */
  #confirmed = 0;

  get spent() {
    return Math.round(this.#before + (this.#since === null ? 0 : performance.now() - this.#since));
  }

  get isRunning() {
    return this.#since !== null;
  }

  /** @param {boolean} isRunning */
  run(isRunning) {
    this.#before = this.spent;
    this.#since = isRunning ? performance.now() : null;
  }

  /** @param {number} spent */
  reset(spent) {
    this.run(this.isRunning);
    this.#before = this.#confirmed = spent;
  }

  confirm() {
    this.#confirmed = this.spent;
  }

  /** Gives back the time in which no move could have been made. */
  refund() {
    this.reset(this.#confirmed);
  }
}

export const stopwatch = new Stopwatch();

/** @param {number} milliseconds */
export function clockText(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = seconds < 10 ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
}
