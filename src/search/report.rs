//! What a search tells its caller.

use std::time::Duration;

use crate::chess::Move;
use crate::endgame::Verdict;
use crate::score::{Bound, Chances, Evaluation, Score};

/// A sequence of best play, and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The moves. There are none only when the game is over.
    pub moves: Vec<Move>,
    /// The worth of the line to the side to move.
    pub evaluation: Evaluation,
    /// The same worth, as chances.
    pub chances: Chances,
    /// Whether the evaluation is exact, or a bound from an iteration still under way.
    pub bound: Bound,
    pub(crate) score: Score,
    pub(crate) verdict: Option<Verdict>,
}

/// The state of a search, or its result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The best lines, best first. There is always at least one.
    pub lines: Vec<Line>,
    /// The iteration that found them.
    pub depth: u32,
    /// The most plies that any main line reached.
    pub selective_depth: u32,
    /// The positions visited, by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub time: Duration,
    /// How full the transposition table is, in thousandths.
    pub hash_full: u32,
    /// Tablebase hits: how many positions were found in the Syzygy tables. The transposition
    /// table has no part in it.
    pub table_hits: u64,
    /// The move comes from the opening book, and was searched only briefly for its score.
    pub is_from_book: bool,
}

impl Report {
    /// The best line.
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    /// The move to play, unless there is no legal one.
    pub fn best_move(&self) -> Option<Move> {
        self.best().moves.first().copied()
    }

    /// Positions visited each second.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// There are new best lines.
    Lines(&'a Report),
    /// A long search has turned to another root move.
    CurrentMove {
        /// The iteration.
        depth: u32,
        /// The move.
        mv: Move,
        /// Its place in this iteration's order, from 1.
        number: usize,
    },
}
