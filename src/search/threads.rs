//! Lazy SMP: every thread searches the same root, and they help each other only through the table.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use super::correction::Correction;
use super::deepening::Findings;
use super::history::History;
use super::searcher::Searcher;
use super::{Limits, Parameters, Progress, Report, Signals, Table};
use crate::chess::Game;
use crate::endgame::{Ranking, Syzygy};
use crate::eval::Evaluator;
use crate::score::Bound;

/// How searches are run, as opposed to what any one of them is asked.
#[derive(Clone)]
pub(crate) struct Settings {
    /// How many best lines to find.
    pub lines: usize,
    /// The time that each move loses outside the engine.
    pub move_overhead: Duration,
    /// The opponent's time will be used too, so ours can be spent a little faster.
    pub may_ponder: bool,
    /// Use the time given even when the move is obvious.
    pub is_analysis: bool,
    pub parameters: Parameters,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            lines: 1,
            move_overhead: Duration::from_millis(10),
            may_ponder: false,
            is_analysis: false,
            parameters: Parameters::DEFAULT,
        }
    }
}

/// One search to be done.
pub(crate) struct Job<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
    pub settings: &'a Settings,
    pub syzygy: &'a Syzygy,
}

/// What one thread keeps from move to move.
pub(crate) struct Worker {
    pub(super) history: Box<History>,
    pub(super) correction: Box<Correction>,
    pub evaluator: Evaluator,
}

impl Worker {
    /// Roughly what one costs, with its thread's stack.
    pub const BYTES: usize = size_of::<History>() + size_of::<Correction>() + (1 << 20);

    pub fn new(evaluator: Evaluator) -> io::Result<Worker> {
        let out_of_memory = |()| io::Error::from(io::ErrorKind::OutOfMemory);
        let history = bytemuck::try_zeroed_box().map_err(out_of_memory)?;
        let correction = bytemuck::try_zeroed_box().map_err(out_of_memory)?;
        let mut worker = Worker { history, correction, evaluator };
        // Touching the pages now keeps that cost out of the first search.
        worker.forget();
        Ok(worker)
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
        bytemuck::write_zeroes(&mut *self.correction);
    }
}

/// What the threads of one search tell each other.
#[derive(Default)]
pub(super) struct Shared {
    pub nodes: AtomicU64,
    pub table_hits: AtomicU64,
    pub is_over: AtomicBool,
    /// What the Syzygy tables say of the root moves, if they hold the root.
    pub ranking: Option<Ranking>,
}

/// Runs a search with one thread for each worker. The first runs on the calling thread, keeps the
/// time and tells `observer` of every iteration but the last, which is the result.
pub(crate) fn search(
    job: &Job,
    table: &mut Table,
    workers: &mut [Worker],
    observer: &mut dyn FnMut(Progress),
) -> Report {
    table.begin_search();
    let ranking = job.syzygy.rank_moves(job.game);
    let table_hits =
        AtomicU64::new(ranking.as_ref().map_or(0, |ranking| ranking.moves.len() as u64));
    let (table, shared) = (&*table, &Shared { ranking, table_hits, ..Shared::default() });
    let (main, helpers) = workers.split_first_mut().expect("a search has at least one worker");
    let mut relay = |progress: Progress| observer(progress);
    let mut searcher = Searcher::new(job, shared, table, main, Some(&mut relay));
    let findings = thread::scope(|scope| {
        let help = |worker| {
            let run = move || {
                let mut helper = Searcher::new(job, shared, table, worker, None);
                let findings = helper.deepen();
                helper.publish_nodes();
                findings
            };
            // A helper that cannot start makes the search weaker, not wrong.
            crate::threads::spawn_scoped(scope, run).ok()
        };
        let running: Vec<_> = helpers.iter_mut().filter_map(help).collect();
        let own = searcher.deepen();
        shared.is_over.store(true, Relaxed);
        let others = running.into_iter().filter_map(|helper| helper.join().ok());
        others.fold(own, |best, other| if is_better(&other, &best) { other } else { best })
    });
    searcher.report(&findings, Bound::Exact)
}

/// A helper's result is taken if it is a better proven win, or both deeper and no worse.
fn is_better(other: &Findings, best: &Findings) -> bool {
    let (score, best_score) = (other.lines[0].score, best.lines[0].score);
    other.lines.len() >= best.lines.len()
        && (score.is_win() && score > best_score || other.depth > best.depth && score >= best_score)
}
