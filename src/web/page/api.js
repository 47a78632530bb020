// Talks to the server, which alone knows the rules.

/**
 * @typedef {"White" | "Black"} Color
 * @typedef {{fen: string | null, moves: string[], ending: string | null, tags: [string, string][]}} Game
 * @typedef {{uci: string, from: string, targets: string[], promotion: string | null}} Move
 * @typedef {{square: string, color: Color, letter: string, name: string}} Piece
 * @typedef {{text: string, expectation: number}} Score
 * @typedef {{score: Score, text: string, san: string[], move: Move}} Line
 * @typedef {{depth: number, lines: Line[]}} Analysis
 * @typedef {{score: Score, mark: string | null, sentence?: string, better: Line | null}} ReviewedMove
 * @typedef {{accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number}} Tally
 * @typedef {{white: Tally, black: Tally, moves: ReviewedMove[]}} Review
 * @typedef {{done: number, review?: Review, pgn?: string}} ReviewUpdate
 */

/**
 * @typedef {object} View
 * @property {string} fen
 * @property {Color} turn
 * @property {Piece[]} pieces
 * @property {string | null} check
 * @property {Move | null} last
 * @property {Move[]} legal
 * @property {Move | null} typed
 * @property {string | null} opening
 * @property {{san: string, number: number, color: Color}[]} moves
 * @property {Color} finalTurn
 * @property {{result: string, reason: string} | null} verdict
 * @property {string} pgn
 */

/**
 * @param {string} route
 * @param {string | Blob} body
 * @param {AbortSignal} [signal]
 */
async function post(route, body, signal) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body, signal };
  const response = await fetch(`/api/${route}`, request).catch((error) => {
    throw signal?.aborted ? error : new Error("Caponier is not running. Start it, then reload.");
  });
  if (response.status === 413) throw new Error("That is over the limit of 1 MiB.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * The objects of a response that has one to a line. Aborting stops the search on the server.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 */
async function* stream(route, body, signal) {
  const response = await post(route, JSON.stringify(body), signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = (pending + part.value).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines) {
      signal.throwIfAborted();
      yield JSON.parse(line);
    }
  }
}

/** @type {(game: Game, ply: number, typed?: string) => Promise<View>} */
export const view = async (game, ply, typed) =>
  (await post("view", JSON.stringify({ game, ply, typed }))).json();

/** @type {(text: string | Blob) => Promise<Game>} */
export const importGame = async (text) => (await post("import", text)).json();

/** @type {() => Promise<Game>} */
export const chess960 = async () => (await post("chess960", "")).json();

/** @type {(game: Game, request: object, signal: AbortSignal) => AsyncGenerator<Analysis>} */
export const search = (game, request, signal) => stream("search", { game, ...request }, signal);

/** @type {(game: Game, signal: AbortSignal) => AsyncGenerator<ReviewUpdate>} */
export const review = (game, signal) => stream("review", game, signal);
