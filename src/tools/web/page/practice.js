// Trying a mistake again, alone or in a round through the whole library, and recalling a repertoire.

import * as api from "./api.js";
import { attempt, notice, pause, set, state, step } from "./state.js";
import { mayLeave, opening, previewing, visiting } from "./study.js";
import { nameOf } from "./tree.js";

const PAUSE_BETWEEN_MOVES = 700;
/** How much of a wrong move's refutation is played out, with that move. */
const REFUTED_PLIES = 6;

/** Ends the search and the playing out that belong to the last try. */
let work = new AbortController();

function freshSignal() {
  work.abort();
  work = new AbortController();
  return work.signal;
}

/** @type {(study: Study, node: number, earlier: Pick<Exercise, "hasFailed" | "isRepertoire">) => Promise<Partial<State>>} */
async function asking(study, node, { hasFailed, isRepertoire }) {
  freshSignal();
  const mistake = study.nodes[node];
  const position = await api.position(study.pgn, mistake.parent ?? 0);
  const text = isRepertoire
    ? `Play your repertoire's move for ${mistake.color}.`
    : `${nameOf(mistake)} was played. Find a better move for ${mistake.color}.`;
  /** @type {Exercise} */
  const exercise = { node, fen: position.fen, stage: "asking", text, hasFailed, isRepertoire };
  const hidden = { preview: null, advice: null, message: null, isAnalysing: false };
  return { ...hidden, position, exercise, isFlipped: mistake.color === "Black", isPaused: true };
}

export const tryAgain = () =>
  step(() =>
    asking(
      state.study,
      state.exercise?.node ?? state.position.node,
      state.exercise ?? { hasFailed: false, isRepertoire: false },
    ),
  );

/** @type {(line: Moves, plies: number, signal: AbortSignal) => Promise<void>} */
async function playOut(line, plies, signal) {
  for (let shown = 2; shown <= Math.min(plies, line.uci.length); shown++) {
    await pause(PAUSE_BETWEEN_MOVES, signal);
    // Whoever steps through the line has taken over.
    await step(async () =>
      signal.aborted || state.preview?.shown !== shown - 1
        ? null
        : previewing(state.position.node, { line, shown }),
    );
  }
}

/**
 * Only the first try at a position counts, and a round's second visit is no first try.
 * @type {(exercise: Exercise, isSolved: boolean) => Round | null}
 */
function graded(exercise, isSolved) {
  const [{ round, study }, { hasFailed, node }] = [state, exercise];
  if (hasFailed) return round;
  if (!round?.isRetry) attempt(() => api.grade(exercise, isSolved));
  if (!round || !study.stored) return round;
  if (isSolved) return { ...round, solved: round.solved + Number(!round.isRetry) };
  return { ...round, waiting: [...round.waiting, { id: study.stored.id, node }] };
}

/** @type {(verdict: Verdict, isRevealed: boolean) => Pick<Exercise, "stage" | "text">} */
function recallOutcome({ isGood, tried, best }, isRevealed) {
  if (isRevealed) return { stage: "revealed", text: `Your repertoire has ${best.san[0]}.` };
  return isGood
    ? { stage: "solved", text: `Right: ${tried.san[0]} is your repertoire's move.` }
    : { stage: "wrong", text: `${tried.san[0]} is not in your repertoire.` };
}

/** @type {typeof recallOutcome} */
function mistakeOutcome({ isGood, explanation, tried, best }, isRevealed) {
  if (isRevealed)
    return { stage: "revealed", text: `The best move is ${best.san[0]} (${best.score?.text}).` };
  if (!isGood)
    return { stage: "wrong", text: `${tried.san[0]} ${explanation ?? "is the move of the game"}.` };
  const praise = tried.uci[0] === best.uci[0] ? "is the best move" : `is as good as ${best.san[0]}`;
  return { stage: "solved", text: `Right: ${tried.san[0]} ${praise}.` };
}

/** @param {Move | null} move With none, the answer is shown. */
export async function tryMove(move) {
  const [{ exercise, study }, signal] = [state, freshSignal()];
  if (!exercise) return;
  set({ exercise: { ...exercise, stage: "judging", text: "Thinking…" } });
  const [judge, outcome] = exercise.isRepertoire
    ? [api.recall, recallOutcome]
    : [api.attempt, mistakeOutcome];
  const verdict = await judge(study.pgn, exercise.node, move?.uci ?? null, signal).catch(
    (error) => {
      if (!signal.aborted && state.study === study) set({ exercise });
      throw error;
    },
  );
  const [line, result] = [move ? verdict.tried : verdict.best, outcome(verdict, !move)];
  await step(async () => {
    if (signal.aborted || state.study !== study) return null;
    const changes = await previewing(state.position.node, { line, shown: 1 });
    const isSolved = result.stage === "solved";
    const round = graded(exercise, isSolved);
    return { ...changes, round, exercise: { ...exercise, ...result, hasFailed: !isSolved } };
  });
  if (result.stage === "wrong" && state.study === study) await playOut(line, REFUTED_PLIES, signal);
}

export const leaveExercise = () =>
  step(async () => {
    freshSignal();
    return { ...(await visiting(state.exercise?.node ?? 0)), exercise: null, round: null };
  });

/** @type {(round: Round) => Promise<Partial<State>>} */
async function nextOf(round) {
  const [task, ...waiting] = round.waiting;
  if (!task) {
    freshSignal();
    const message = notice(
      `The round is over. You solved ${round.solved} of ${round.length} at the first try.`,
    );
    return { ...(await visiting(state.exercise?.node ?? 0)), exercise: null, round: null, message };
  }
  const answer = await api.open(task.id, task.node).catch((error) => {
    if (error instanceof api.Unreachable) throw error;
  });
  const next = { ...round, waiting, done: round.done + 1, isRetry: round.done >= round.length };
  // Its game may have been deleted or cut short since the round began.
  if (
    !answer ||
    task.node >= (round.isRepertoire ? answer.study.nodes.length : answer.study.end + 1)
  )
    return nextOf(next);
  const question = await asking(answer.study, task.node, {
    hasFailed: false,
    isRepertoire: round.isRepertoire,
  });
  return { ...(await opening(answer)), ...question, round: next };
}

export const nextExercise = () => step(async () => state.round && nextOf(state.round));

/** @param {Subject} subject */
export async function beginRound(subject) {
  const [{ exercises, total }, isRepertoire] = [
    await api.practice(subject),
    "repertoire" in subject,
  ];
  if (total === 0)
    throw new Error(
      isRepertoire
        ? "The repertoire has no move of yours."
        : "There is no mistake to practise yet. Review some of your games first.",
    );
  if (exercises.length === 0)
    throw new Error(`All ${total} positions are solved for now. They come back in a day or more.`);
  const round = {
    waiting: exercises,
    length: exercises.length,
    done: 0,
    solved: 0,
    isRetry: false,
    isRepertoire,
  };
  if (await mayLeave()) await step(() => nextOf(round));
}
