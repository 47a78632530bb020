//! What outlives a search in each of its threads.

use std::io;

use bytemuck::Zeroable;

use super::ordering::history::History;
use crate::eval::Evaluator;
use crate::threads;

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
