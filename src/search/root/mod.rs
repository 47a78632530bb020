//! The root of the tree: it is searched again and again, until a limit is reached.

mod aspiration;
mod deepening;
pub mod moves;
mod reporting;
mod stopping;
pub mod voting;

use crate::chess::Move;
use crate::score::Score;

/// A line with the score that one search of the root gave it.
#[derive(Clone)]
pub struct Variation {
    pub moves: Vec<Move>,
    pub score: Score,
}

/// The best lines so far, and the iteration that found them.
#[derive(Clone)]
pub struct Findings {
    pub lines: Vec<Variation>,
    pub depth: u32,
}
