//! What a search is asked, and what its threads tell each other.

use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use super::correction::CorrectionHistory;
use super::{Limits, Parameters, Signals, TranspositionTable};
use crate::chess::Game;
use crate::endgame::{Ranking, Syzygy};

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

/// What the threads of one search tell each other.
pub struct Shared<'a> {
    pub table: &'a TranspositionTable,
    pub correction: &'a CorrectionHistory,
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    pub is_over: AtomicBool,
    /// What the Syzygy tables say of the root moves, if they hold the root.
    pub ranking: Option<Ranking>,
}
