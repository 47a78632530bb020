// Talks to the server, which alone knows the rules.

/** The server did not answer, or stopped in the middle. */
export class Unreachable extends Error {
  constructor() {
    super("Caponier cannot be reached, so nothing was changed.");
  }
}

const LONGEST_SILENCE = 3000;
export const LARGEST_IMPORT = 64 * 2 ** 20;

/**
 * @template T
 * @param {Promise<T>} transfer
 * @param {AbortSignal} [signal]
 */
const orUnreachable = (transfer, signal) =>
  transfer.catch((error) => {
    throw signal?.aborted && error.name === "AbortError" ? error : new Unreachable();
  });

/** @type {(route: string, body: string | Blob, signal?: AbortSignal) => Promise<Response>} */
async function post(route, body, signal) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body, signal };
  const response = await orUnreachable(fetch(`/api/${route}`, request), signal);
  if (response.status === 413) throw new Error("That is too large.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @type {(route: string, request: unknown, signal?: AbortSignal) => Promise<any>} */
const call = async (route, request, signal) =>
  orUnreachable((await post(route, JSON.stringify(request), signal)).json(), signal);

/**
 * The objects of a response that has one to a line. Aborting stops the search on the server.
 * @type {(route: string, request: unknown, signal: AbortSignal) => AsyncGenerator<any>}
 */
async function* stream(route, request, signal) {
  const response = await post(route, JSON.stringify(request), signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader && orUnreachable(reader.read(), signal);
  let pending = "";
  for (let part = await read(); part && !part.done; part = await read()) {
    const lines = (pending + part.value).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines) {
      signal.throwIfAborted();
      yield JSON.parse(line);
    }
  }
}

/** @type {<T>(updates: AsyncGenerator<T>) => Promise<T>} */
export async function first(updates) {
  for await (const update of updates) return update;
  throw new Unreachable();
}

/**
 * With no id, it opens the game that was changed last, if there is one.
 * @type {(id: string | null, node?: number) => Promise<Answer | null>}
 */
export const open = (id, node) => call("study/open", { id, node });

/** @type {(pgn: string) => Promise<Answer>} For a game that is not saved yet. */
export const show = (pgn) => call("study/show", pgn);

/** @type {(terms: Terms) => Promise<Answer>} */
export const begin = (terms) => call("study/new", terms);

/** @type {(saved: unknown) => Promise<Answer>} */
export const adopt = (saved) => call("study/adopt", saved);

/** @type {(document: StudyDocument, node: number, edit: Edit) => Promise<Answer>} */
export const edit = ({ stored, pgn }, node, change) =>
  call("study/edit", { stored, pgn, node, edit: change });

/** @type {(pgn: string, node: number, moves?: string[], typed?: string) => Promise<Position>} */
export const position = (pgn, node, moves, typed) =>
  call("study/position", { pgn, node, moves, typed });

/** @type {(place: Spot, request: object, signal: AbortSignal) => AsyncGenerator<Analysis>} */
export const search = (place, request, signal) => stream("search", { place, ...request }, signal);

/** @type {(pgn: string, signal: AbortSignal) => AsyncGenerator<{done: number, isReady?: boolean}>} */
export const review = (pgn, signal) => stream("study/review", pgn, signal);

/** @type {(pgn: string, node: number, uci: string | null, signal: AbortSignal) => Promise<Verdict>} */
export const attempt = (pgn, node, uci, signal) =>
  first(stream("study/attempt", { pgn, node, uci }, signal));

/**
 * The revision on disk. It also shows that the server is there, so it does not wait long.
 * @type {(id: string | null) => Promise<number | null>}
 */
export const revision = (id) => call("library/revision", id, AbortSignal.timeout(LONGEST_SILENCE));

/** @type {(text: string | Blob) => Promise<Imported>} */
export const importGames = async (text) => (await post("library/import", text)).json();

/** @type {(filter: Filter) => Promise<Listing>} */
export const list = (filter) => call("library/list", filter);

/** @type {(filter: Filter) => Promise<string>} */
export const exportGames = (filter) => call("library/export", filter);

/** @type {(id: string) => Promise<string>} Gives the id that `restore` takes. */
export const remove = (id) => call("library/delete", id);

/** @type {(id: string) => Promise<string>} */
export const restore = (id) => call("library/restore", id);

/** @type {(player: string | null) => Promise<{names: string[], summary: Summary}>} */
export const summary = (player) => call("library/summary", player);

/** @type {(player: string | null) => Promise<{exercises: Task[], total: number}>} */
export const practice = (player) => call("library/practice", player);

/** @type {(fen: string, isSolved: boolean) => Promise<null>} */
export const grade = (fen, isSolved) => call("library/grade", { fen, isSolved });
