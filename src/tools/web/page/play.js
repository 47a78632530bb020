// A game in play: the player's moves, the engine's, the clocks, and advice.

import * as api from "./api.js";
import { stopwatch } from "./clock.js";
import { checkConnection } from "./connection.js";
import { askPromotion, confirm } from "./dialogs.js";
import { tryMove } from "./practice.js";
import { notice, pause, set, state, step, textOf, watch } from "./state.js";
import { edit, editing, visiting } from "./study.js";
import { isAtEnd, isEnginesTurn, isJustOver, isLive, other, spotShown, turnKey } from "./tree.js";

/** A reply that came at once would be easy to miss. */
const SHORTEST_THOUGHT = 350;
const PAUSE_BEFORE_RETRY = 1000;
const TICK = 100;

/** @param {State} now */
export const canMove = (now) =>
  now.exercise
    ? now.exercise.stage === "asking"
    : !(isAtEnd(now) && isEnginesTurn(now.study)) && !isJustOver(now);

/** @param {State} now */
const isUnderWay = ({ study, isPaused, isOnline }) => isLive(study) && !isPaused && isOnline;

/** @param {Color} color What that side has left of a game in play. */
export function timeLeft(color) {
  const { play } = state.study;
  const left = play?.clocks[color] ?? null;
  return left === null ? null : Math.max(0, left - (color === play?.turn ? stopwatch.spent : 0));
}

/** @param {Move[]} moves One, or the four of a promotion. */
export async function playChosen(moves) {
  const { position } = state;
  const move = moves.length > 1 ? await askPromotion(moves, position.turn) : moves[0];
  if (!move) return;
  if (state.exercise) return tryMove(move);
  const [key, spent] = [turnKey(state), stopwatch.spent];
  await step(async () => {
    const { study, preview } = state;
    // The game may have moved on, or a flag fallen, since the piece was touched.
    if (
      state.position.fen !== position.fen ||
      !canMove(state) ||
      (isAtEnd(state) && key !== turnKey(state))
    )
      return null;
    if (preview)
      return editing({
        kind: "explore",
        moves: [...preview.line.uci.slice(0, preview.shown), move.uci],
      });
    const known = study.nodes[state.position.node].children.find(
      (id) => study.nodes[id].move?.uci === move.uci,
    );
    if (known !== undefined) return visiting(known);
    const isPaused = state.isPaused && !isAtEnd(state);
    return { ...(await editing({ kind: "play", uci: move.uci, spent })), isPaused };
  });
}

/** @param {string} text */
export async function movesTyped(text) {
  if (isJustOver(state)) throw new Error("The game is over. Press Analyse to try moves from here.");
  if (!canMove(state)) throw new Error("It is not your move.");
  const { study, position, preview } = state;
  return (
    await api.position(study.pgn, position.node, preview?.line.uci.slice(0, preview.shown), text)
  ).typed;
}

/** @type {(play: Play, signal: AbortSignal) => Promise<void>} */
async function reply({ level, turn, increment }, signal) {
  const left = timeLeft(turn);
  const request = { purpose: "move", level, clock: left === null ? null : [left, increment] };
  const [{ lines }] = await Promise.all([
    api.first(api.search({ pgn: state.study.pgn }, request, signal)),
    pause(Math.min(SHORTEST_THOUGHT, (left ?? Infinity) / 100), signal),
  ]);
  await step(async () => {
    if (signal.aborted) return null;
    const { position, preview } = state;
    const changes = await editing({
      kind: "reply",
      uci: lines[0].move.uci,
      spent: stopwatch.spent,
    });
    // Whoever is looking at another line is not disturbed.
    const node = changes.position?.node ?? 0;
    return preview && position.node !== state.study.end
      ? { ...changes, preview, position: { ...position, node } }
      : changes;
  });
}

/** @type {(play: Play, signal: AbortSignal) => Promise<void>} */
async function replyPatiently(play, signal) {
  for (;;) {
    const before = stopwatch.spent;
    try {
      return await reply(play, signal);
    } catch (error) {
      signal.throwIfAborted();
      set({ message: notice(`${textOf(error)} Trying again…`) });
      // The engine must not lose on time for a search that it was refused.
      stopwatch.run(false);
      stopwatch.reset(before);
      await pause(PAUSE_BEFORE_RETRY, signal);
      stopwatch.run(areClocksRunning(state));
    }
  }
}

/** @type {(now: State) => boolean} */
const areClocksRunning = (now) =>
  isUnderWay(now) && now.study.end > 0 && now.study.play?.clocks.White !== null;

/** @type {(onTick: () => void, signal: AbortSignal) => Promise<void>} */
async function runClock(onTick, signal) {
  const hasFallen = () => timeLeft(state.study.play?.turn ?? "White") === 0;
  for (;;) {
    await pause(TICK, signal);
    onTick();
    // A flag counts only if a move could have been made.
    if (hasFallen() && (await checkConnection()))
      await step(async () =>
        signal.aborted || !hasFallen() ? null : editing({ kind: "lose", defeat: "time" }),
      );
  }
}

/** @type {(spent: number, onTick: () => void) => void} */
export function watchPlay(spent, onTick) {
  watch(
    (now) => [turnKey(now)],
    () => stopwatch.reset(0),
  );
  stopwatch.reset(spent);
  watch(
    (now) => [turnKey(now), areClocksRunning(now)],
    (signal) => {
      stopwatch.run(areClocksRunning(state));
      return stopwatch.isRunning && runClock(onTick, signal);
    },
  );
  watch(
    (now) => [turnKey(now), isUnderWay(now)],
    (signal) => {
      const { study } = state;
      return (
        study.play &&
        isUnderWay(state) &&
        isEnginesTurn(study) &&
        replyPatiently(study.play, signal)
      );
    },
  );
}

export async function resign() {
  const { play } = state.study;
  if (!play) return;
  const [loser, key] = [play.engine ? other(play.engine) : play.turn, turnKey(state)];
  if (!(await confirm(`Resign this game for ${loser}?`, "Resign"))) return;
  if (play.engine ? isLive(state.study) : key === turnKey(state))
    await edit({ kind: "lose", defeat: "resignation" });
}

/** @param {"hint" | "threat"} purpose */
export async function advise(purpose) {
  const { position } = state;
  set({ message: notice("Thinking…") });
  const { lines } = await api.first(
    api.search(spotShown(state), { purpose }, new AbortController().signal),
  );
  if (state.position !== position) return;
  const [{ move, san }, isHint] = [lines[0], purpose === "hint"];
  if (!move)
    return set({ message: notice(`No threat: ${other(position.turn)} would have no move.`) });
  const text = isHint
    ? `Try ${san[0]}.`
    : `With a free move, ${other(position.turn)} would play ${san[0]}.`;
  set({ advice: { move, kind: isHint ? "better" : "played" }, message: notice(text) });
}
