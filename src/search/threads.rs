//! Lazy SMP: every thread searches the same root, each to a slightly different depth. They help each
//! other through the transposition table and the correction history, and vote on the move.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::correction::CorrectionHistory;
use super::job::Shared;
use super::root::voting::elect;
use super::searcher::Searcher;
use super::worker::{Worker, blank_table};
use super::{Job, Progress, Report, TranspositionTable};
use crate::eval::Evaluator;
use crate::memory;
use crate::score::Bound;
use crate::threads::Pool;

/// The threads of a search, and what they have learned. The helpers sleep between searches.
pub(crate) struct Team {
    pub(super) main: Worker,
    pub(super) helpers: Vec<Worker>,
    pool: Pool,
    correction: Box<CorrectionHistory>,
}

impl Team {
    /// Of one thread, which is the caller's.
    pub fn new(evaluator: Evaluator) -> io::Result<Team> {
        let (main, correction) = (Worker::new(0, evaluator)?, blank_table()?);
        Ok(Team { main, helpers: Vec::new(), pool: Pool::new(0)?, correction })
    }

    pub fn size(&self) -> usize {
        1 + self.helpers.len()
    }

    /// After an error the team is as it was.
    pub fn resize(&mut self, size: usize) -> io::Result<()> {
        if size != self.size() {
            memory::ensure_available(size.saturating_sub(self.size()) * Worker::BYTES)?;
            let recruit = |number| Worker::new(number, self.main.evaluator.another());
            let added: Vec<_> = (self.size()..size).map(recruit).collect::<io::Result<_>>()?;
            self.pool = Pool::new(size - 1)?;
            self.helpers.extend(added);
            self.helpers.truncate(size - 1);
        }
        Ok(())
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
        bytemuck::write_zeroes(&mut *self.correction);
    }

    /// The calling thread keeps the time, and tells `observer` of every iteration but the last, which
    /// is the result.
    pub fn search(
        &mut self,
        job: &Job,
        table: &mut TranspositionTable,
        observer: &mut dyn FnMut(Progress),
    ) -> Report {
        table.begin_search();
        let ranking = job.syzygy.rank_moves(job.game);
        let probed = ranking.as_ref().map_or(0, |ranking| ranking.moves.len() as u64);
        let shared = &Shared {
            table,
            correction: &self.correction,
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(probed),
            is_over: AtomicBool::new(false),
            ranking,
        };
        let mut relay = |progress: Progress| observer(progress);
        let mut searcher = Searcher::new(job, shared, &mut self.main, Some(&mut relay));
        let help = |worker: &mut Worker| {
            let mut helper = Searcher::new(job, shared, worker, None);
            let findings = helper.deepen();
            helper.publish_nodes();
            findings
        };
        let (own, others) = self.pool.beside(&mut self.helpers, help, || {
            let findings = searcher.deepen();
            shared.is_over.store(true, Relaxed);
            findings
        });
        searcher.report(elect(&own, &others, &job.settings.parameters), Bound::Exact)
    }
}
