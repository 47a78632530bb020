// The page's one state. Steps run one at a time, and change it only once they have succeeded.

/** @type {State} */
export let state;

/** @type {(() => void)[]} */
const watchers = [];
/** @type {Promise<unknown>} */
let lastStep = Promise.resolve();

/** @param {Partial<State>} changes */
export function set(changes) {
  state = { ...state, ...changes };
  for (const watcher of watchers) watcher();
}

/**
 * Calls `react` now, and whenever one of the selected values has changed. Its signal is aborted then.
 * @param {(state: State) => unknown[]} select
 * @param {(signal: AbortSignal) => unknown} react
 */
export function watch(select, react) {
  /** @type {unknown[] | null} */
  let seen = null;
  let work = new AbortController();
  const watcher = () => {
    const values = select(state);
    if (seen?.every((value, index) => value === values[index])) return;
    work.abort();
    [seen, work] = [values, new AbortController()];
    attempt(() => react(work.signal));
  };
  watchers.push(watcher);
  watcher();
}

/** @type {(text: string) => State["message"]} */
export const notice = (text) => ({ text, isError: false });

/** @param {unknown} error */
export const textOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {() => unknown} action Its failure becomes the page's message. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error && error.name === "AbortError"))
      set({ message: { text: textOf(error), isError: true } });
  }
}

/**
 * Runs `work` after every earlier step, and applies the changes that it gives.
 * @param {() => Promise<Partial<State> | null>} work
 */
export function step(work) {
  const done = lastStep.then(async () => {
    const changes = await work();
    if (changes) set(changes);
  });
  lastStep = done.catch(() => {});
  return done;
}

/** @type {(milliseconds: number, signal: AbortSignal) => Promise<void>} */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
