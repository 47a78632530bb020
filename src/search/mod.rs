//! The search: iterative deepening over an alpha-beta tree, on any number of threads. It prints
//! nothing and knows no protocol: it takes a [`Job`] and hands back a [`Report`].
//!
//! To read it from the top, go through `threads`, `iterative_deepening`, `alpha_beta` and
//! `quiescence`. `node` has the types that they pass round, and each other file is one technique.

mod alpha_beta;
mod correction;
mod extensions;
mod history;
mod iterative_deepening;
mod move_picker;
mod node;
mod parameters;
mod pruning;
mod quiescence;
mod reductions;
mod static_eval;
mod threads;
mod time_manager;
mod transposition;

#[cfg(test)]
mod tests;

pub use time_manager::{Clock, Limits, Signals};

pub(crate) use node::MAX_DEPTH;
#[cfg(feature = "tune")]
pub(crate) use parameters::Parameter;
pub(crate) use parameters::Parameters;
pub(crate) use threads::ThreadPool;
pub(crate) use transposition::TranspositionTable;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::chess::{Game, Move};
use crate::endgame::{Ranking, Syzygy, Verdict};
use crate::score::{Bound, Chances, Evaluation, Score};
use correction::CorrectionHistory;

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

impl Job<'_> {
    /// The result is wanted for its own sake, and not as a move in a game.
    pub fn is_analysis(&self) -> bool {
        let limits = self.limits;
        self.settings.is_analysis
            || limits.is_analysis
            || limits.are_absent()
            || limits.mate.is_some()
    }
}

/// What the threads of one search tell each other.
pub struct Shared<'a> {
    pub table: &'a TranspositionTable,
    pub correction: &'a CorrectionHistory,
    /// By the number of the thread.
    pub counters: Vec<threads::Counters>,
    pub is_over: AtomicBool,
    /// What the Syzygy tables say of the root moves, if they hold the root.
    pub ranking: Option<Ranking>,
}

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
