//! Lazy SMP: every thread searches the same root, and they help each other only through the table.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use super::job::Shared;
use super::root::Findings;
use super::searcher::Searcher;
use super::{Job, Progress, Report, TranspositionTable, Worker};
use crate::score::Bound;
use crate::threads;

/// Runs a search with one thread for each worker. The first runs on the calling thread, keeps the
/// time and tells `observer` of every iteration but the last, which is the result.
pub(crate) fn search(
    job: &Job,
    table: &mut TranspositionTable,
    workers: &mut [Worker],
    observer: &mut dyn FnMut(Progress),
) -> Report {
    table.begin_search();
    let ranking = job.syzygy.rank_moves(job.game);
    let tablebase_hits =
        AtomicU64::new(ranking.as_ref().map_or(0, |ranking| ranking.moves.len() as u64));
    let (table, shared) = (&*table, &Shared { ranking, tablebase_hits, ..Shared::default() });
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
            threads::spawn_scoped(scope, run).ok()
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
