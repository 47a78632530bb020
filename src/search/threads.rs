//! Lazy SMP: every thread searches the same root, each to a slightly different depth. They help each
//! other through the transposition table and the correction history, and vote on the move.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, mpsc};

use bytemuck::Zeroable;

use super::correction::CorrectionHistory;
use super::history::History;
use super::iterative_deepening::Findings;
use super::node::Searcher;
use super::parameters::Parameters;
use super::time_manager::TimeManager;
use super::transposition::TranspositionTable;
use super::{Job, Progress, Report, Shared};
use crate::eval::Evaluator;
use crate::score::Bound;
use crate::util::memory;
use crate::util::threads;

/// The threads of a search, and what they have learned. The helpers sleep between searches.
pub(crate) struct ThreadPool {
    pub(super) main: Worker,
    pub(super) helpers: Vec<Worker>,
    /// With no helpers there is none.
    pool: Option<rayon_core::ThreadPool>,
    correction: Box<CorrectionHistory>,
}

impl ThreadPool {
    /// Of one thread, which is the caller's.
    pub fn new(evaluator: Evaluator) -> io::Result<ThreadPool> {
        let (main, mut correction) =
            (Worker::new(0, evaluator)?, blank_table::<CorrectionHistory>()?);
        correction.reset(1);
        Ok(ThreadPool { main, helpers: Vec::new(), pool: None, correction })
    }

    pub fn size(&self) -> usize {
        1 + self.helpers.len()
    }

    /// After an error the pool is as it was.
    pub fn resize(&mut self, size: usize) -> io::Result<()> {
        if size != self.size() {
            memory::ensure_available(size.saturating_sub(self.size()) * Worker::BYTES)?;
            let recruit = |number| Worker::new(number, self.main.evaluator.another());
            let added: Vec<_> = (self.size()..size).map(recruit).collect::<io::Result<_>>()?;
            self.pool = (size > 1).then(|| threads::pool(size - 1)).transpose()?;
            self.helpers.extend(added);
            self.helpers.truncate(size - 1);
            self.correction.reset(size);
        }
        Ok(())
    }

    /// For other work between searches.
    pub fn helper_threads(&self) -> Option<&rayon_core::ThreadPool> {
        self.pool.as_ref()
    }

    pub fn evaluator(&mut self) -> &mut Evaluator {
        &mut self.main.evaluator
    }

    pub fn set_evaluator(&mut self, evaluator: Evaluator) {
        self.helpers.iter_mut().for_each(|helper| helper.evaluator = evaluator.another());
        self.main.evaluator = evaluator;
    }

    pub fn forget(&mut self) {
        for worker in self.helpers.iter_mut().chain([&mut self.main]) {
            bytemuck::write_zeroes(&mut *worker.history);
        }
        self.correction.reset(1 + self.helpers.len());
    }

    /// The calling thread keeps the time, and tells `observer` of every iteration but the last, which
    /// is the result.
    pub fn search(
        &mut self,
        job: &Job,
        table: &mut TranspositionTable,
        observer: &mut dyn FnMut(Progress),
    ) -> Report {
        let mut time_manager = TimeManager::start(job);
        table.begin_search();
        let ranking =
            job.syzygy.rank_moves(job.game, || time_manager.has_time_to_probe(job.signals));
        let shared = &Shared {
            table,
            correction: &self.correction,
            counters: (0..self.size()).map(|_| Counters::default()).collect(),
            is_over: AtomicBool::new(false),
            ranking,
        };
        let mut relay = |progress: Progress| observer(progress);
        let mut searcher =
            Searcher::new(job, shared, &mut self.main, time_manager, Some(&mut relay));
        let help = |worker: &mut Worker| {
            let mut helper = Searcher::new(job, shared, worker, TimeManager::unlimited(), None);
            let findings = helper.deepen();
            helper.publish_counts();
            findings
        };
        let (own, others) = beside(self.pool.as_ref(), &mut self.helpers, help, || {
            let findings = searcher.deepen();
            shared.is_over.store(true, Relaxed);
            findings
        });
        searcher.report(elect(&own, &others, &job.settings.parameters), Bound::Exact)
    }
}

/// What one thread has counted. It has its cache lines to itself, so that no write disturbs another thread.
#[derive(Default)]
#[repr(align(128))]
pub struct Counters {
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
}

impl Shared<'_> {
    pub fn nodes(&self) -> u64 {
        self.counters.iter().map(|counters| counters.nodes.load(Relaxed)).sum()
    }

    pub fn tablebase_hits(&self) -> u64 {
        let at_root = self.ranking.as_ref().map_or(0, |ranking| ranking.moves.len() as u64);
        let in_tree = self.counters.iter().map(|counters| counters.tablebase_hits.load(Relaxed));
        at_root + in_tree.sum::<u64>()
    }
}

/// Gives each helper to a thread of the pool, while the calling thread does its `own` work.
fn beside(
    pool: Option<&rayon_core::ThreadPool>,
    helpers: &mut [Worker],
    help: impl Fn(&mut Worker) -> Findings + Sync,
    own: impl FnOnce() -> Findings,
) -> (Findings, Vec<Findings>) {
    let Some(pool) = pool else { return (own(), Vec::new()) };
    let (waiting, (sender, results)) = (Mutex::new(helpers.iter_mut()), mpsc::channel());
    let next = || waiting.lock().ok()?.next();
    let own_findings = pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| drop(next().map(|helper| sender.send(help(helper)))));
        own()
    });
    (own_findings, results.try_iter().collect())
}

/// What one thread keeps from move to move.
pub struct Worker {
    /// The main thread is 0.
    pub number: usize,
    pub history: Box<History>,
    pub evaluator: Evaluator,
}

pub fn blank_table<T: Zeroable>() -> io::Result<Box<T>> {
    let mut table = bytemuck::try_zeroed_box().map_err(|()| io::ErrorKind::OutOfMemory)?;
    // Touching the pages now keeps that cost out of the first search.
    bytemuck::write_zeroes(&mut *table);
    Ok(table)
}

impl Worker {
    /// Roughly what one costs, with the part of its thread's stack that gets used.
    pub const BYTES: usize = size_of::<History>() + threads::STACK_BYTES / 4;

    pub fn new(number: usize, evaluator: Evaluator) -> io::Result<Worker> {
        Ok(Worker { number, history: blank_table()?, evaluator })
    }
}

/// Each thread votes for its best move, with more weight the deeper it got and the higher its score.
/// A proven win needs no vote, and a tie goes to the deeper thread.
pub fn elect<'a>(
    main: &'a Findings,
    helpers: &'a [Findings],
    parameters: &Parameters,
) -> &'a Findings {
    let has_result =
        |helper: &&Findings| helper.depth > 0 && helper.lines.len() >= main.lines.len();
    let voters = helpers.iter().filter(has_result).chain([main]);
    let score = |voter: &Findings| voter.lines[0].score;
    let lowest = voters.clone().map(score).fold(score(main), Ord::min);
    let votes = |candidate: &Findings| -> i64 {
        let agrees =
            |voter: &&Findings| voter.lines[0].moves.first() == candidate.lines[0].moves.first();
        let weight = |voter: &Findings| {
            i64::from(score(voter) - lowest + parameters.vote_base()) * i64::from(voter.depth)
        };
        voters.clone().filter(agrees).map(weight).sum()
    };
    let merit = |candidate: &&Findings| {
        let win = Some(score(candidate)).filter(|score| score.is_win());
        (win, votes(candidate), candidate.depth)
    };
    voters.clone().max_by_key(merit).unwrap_or(main)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;
    use crate::chess::testing::find_move;
    use crate::score::{Ply, Score};
    use crate::search::iterative_deepening::Variation;

    /// The depth of the winner, where the first is the main thread.
    fn winner(threads: &[(&str, i32, u32)]) -> u32 {
        let findings = |&(name, score, depth)| {
            let moves = vec![find_move(&Position::start(), name)];
            Findings { lines: vec![Variation { moves, score: Score(score) }], depth }
        };
        let all: Vec<_> = threads.iter().map(findings).collect();
        elect(&all[0], &all[1..], &Parameters::DEFAULT).depth
    }

    #[test]
    fn agreement_and_a_better_score_win_votes_and_a_proof_beats_them() {
        assert_eq!(winner(&[("e2e4", 30, 12), ("d2d4", 30, 10), ("d2d4", 30, 11)]), 11);
        assert_eq!(winner(&[("e2e4", 30, 12), ("d2d4", 130, 11)]), 11);
        assert_eq!(winner(&[("e2e4", 30, 12), ("e2e4", 130, 11), ("d2d4", 900, 0)]), 12);
        let [quick, slow] = [3, 9].map(|plies| Score::mate_at(Ply::new(plies)).0);
        assert_eq!(winner(&[("e2e4", slow, 30), ("e2e4", slow, 31), ("d2d4", quick, 5)]), 5);
    }
}
