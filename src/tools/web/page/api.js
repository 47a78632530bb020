// Talks to the server, which alone knows the rules.

import { keepToken, token } from "./secret.js";

/** This browser does not know the server's secret. */
export class Unauthorised extends Error {}

/** The server did not answer, or stopped in the middle. */
export class Unreachable extends Error {
  constructor() {
    super("Caponier cannot be reached, so nothing was changed.");
  }
}

const LONGEST_SILENCE = 3000;
const LARGEST_IMPORT = 64 * 2 ** 20;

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
  const headers = { "content-type": "application/json", authorization: `Bearer ${token()}` };
  const request = { method: "POST", headers, body, signal };
  const response = await orUnreachable(fetch(`/api/${route}`, request), signal);
  if (response.status === 401) throw new Unauthorised(await response.text());
  keepToken();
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

/** @type {(pgn: string, node: number, uci: string | null, signal: AbortSignal) => Promise<Verdict>} */
export const recall = (pgn, node, uci, signal) => call("study/recall", { pgn, node, uci }, signal);

/** @type {(file: Blob, repertoire?: Color) => Promise<Imported>} */
export async function importGames(file, repertoire) {
  if (file.size > LARGEST_IMPORT)
    throw new Error("That is over the limit of 64 MiB. Import it in parts.");
  return (await post(repertoire ? `library/import/${repertoire}` : "library/import", file)).json();
}

/** @type {(filter: Filter) => Promise<Listing>} */
export const list = (filter) => call("library/list", filter);

/** @type {(filter: Filter) => Promise<string>} */
export const exportGames = (filter) => call("library/export", filter);

/** @type {(filter: Filter) => Promise<string[]>} Deletes games or restores deleted ones, and gives their new ids. */
export const relocate = (filter) => call("library/relocate", filter);

/** @type {() => Promise<People>} */
export const people = () => call("library/people", null);

/** @type {(names: string[]) => Promise<null>} */
export const nameUser = (names) => call("library/user", names);

/** @type {(player: string | null) => Promise<Summary>} */
export const summary = (player) => call("library/summary", player);

/** @type {(subject: Subject) => Promise<{exercises: Task[], total: number}>} */
export const practice = (subject) => call("library/practice", subject);

/** @type {(exercise: Exercise, isSolved: boolean) => Promise<null>} */
export const grade = ({ fen, isRepertoire }, isSolved) =>
  call("library/grade", { fen, isRepertoire, isSolved });

/** @type {(filter: Filter) => Promise<ReviewProgress>} */
export const startReviews = (filter) => call("reviews/start", filter);

/** @type {() => Promise<ReviewProgress>} */
export const stopReviews = () => call("reviews/stop", null);

/** @type {() => Promise<ReviewProgress>} */
export const reviewProgress = () => call("reviews/progress", null);

/** @type {(student: string | null, side: Color, moves: string[], signal: AbortSignal) => Promise<TreeStep>} */
export const treeStep = (student, side, moves, signal) =>
  call("openings/step", { student, side, moves }, signal);

/** @type {(student: string | null, side: Color, count: number) => Promise<Survey>} */
export const survey = (student, side, count) => call("openings/survey", { student, side, count });

/** @type {(moves: string[], candidates: string[], signal: AbortSignal) => AsyncGenerator<{uci: string, verdict: MoveVerdict}>} */
export const verdicts = (moves, candidates, signal) =>
  stream("openings/verdicts", { moves, candidates }, signal);
