//! What outlives a search in each of its threads.

use std::io;

use super::correction::CorrectionHistory;
use super::ordering::history::History;
use crate::eval::Evaluator;
use crate::threads;

/// What one thread keeps from move to move.
pub(crate) struct Worker {
    pub history: Box<History>,
    pub correction: Box<CorrectionHistory>,
    pub evaluator: Evaluator,
}

impl Worker {
    /// Roughly what one costs, with the part of its thread's stack that gets used.
    pub const BYTES: usize =
        size_of::<History>() + size_of::<CorrectionHistory>() + threads::STACK_BYTES / 4;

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
