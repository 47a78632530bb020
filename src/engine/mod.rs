//! The engine as every front end sees it: set options, give it a game, get a move.
//!
//! ```
//! use caponier::chess::{Game, Position};
//! use caponier::engine::{Engine, Evaluation, Limits};
//!
//! let mut engine = Engine::new()?;
//! let game = Game::new(Position::from_fen("k7/8/2K5/8/8/8/8/7R w")?);
//! let report = engine.search(&game, &Limits::depth(8));
//! assert_eq!(report.best().evaluation, Evaluation::Mate(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod hash_file;
mod log;
mod opening;
mod options;
pub(crate) mod random_opening;
mod resources;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

pub use options::OptionError;

pub use crate::score::{Bound, Chances, Evaluation};
pub use crate::search::{Clock, Limits, Line, Progress, Report, Signals};

pub(crate) use crate::levels::{TOP_LEVEL, level_elo};
pub(crate) use bench::BENCH_DEPTH;
pub(crate) use log::Log;
pub(crate) use options::{EngineOption, Kind, MAX_HASH, MAX_THREADS};

use opening::Opening;

use crate::chess::{Game, Move, Position};
use crate::endgame::Syzygy;
use crate::eval::Evaluator;
use crate::eval::nnue::Network;
use crate::levels::{Handicap, SkillLimiter, Strength};
use crate::search::{Job, Settings, ThreadPool, TranspositionTable};

/// The engine's name and version, as GUIs show it.
pub(crate) const NAME: &str = concat!("Caponier ", env!("CARGO_PKG_VERSION"));

const DEFAULT_HASH: usize = 16;
/// A book move is searched this much, to give it a score and an expected reply.
const BOOK_NODES: u64 = 1000;
/// Notices that nobody collects are dropped beyond this many.
const MAX_NOTICES: usize = 32;

/// Something that the user should hear of, although the engine carries on.
pub(crate) enum Notice {
    Remark(String),
    Fault(String),
}

/// A chess engine, with its options and what it has learned in the present game.
pub struct Engine {
    table: TranspositionTable,
    hash_file: PathBuf,
    /// A GUI begins a new game before it analyses, which must not undo the loading.
    is_hash_fresh_from_file: bool,
    never_clears_hash: bool,
    threads: ThreadPool,
    settings: Settings,
    network: Arc<Network>,
    uses_network: bool,
    opening: Opening,
    strength: Strength,
    /// Made when a level first plays.
    skill_limiter: Option<SkillLimiter>,
    syzygy: Syzygy,
    /// The folders that are open, unless there was a fault that is worth another try.
    syzygy_path: Option<PathBuf>,
    notices: Vec<Notice>,
    pub(crate) log: Arc<Log>,
}

impl Engine {
    /// An engine with the default options. It fails only if its memory cannot be had.
    pub fn new() -> io::Result<Engine> {
        Engine::with_hash(DEFAULT_HASH)
    }

    pub(crate) fn with_hash(hash_megabytes: usize) -> io::Result<Engine> {
        let network = Network::shared_embedded()?;
        Ok(Engine {
            table: TranspositionTable::new(hash_megabytes)?,
            hash_file: PathBuf::new(),
            is_hash_fresh_from_file: false,
            never_clears_hash: false,
            threads: ThreadPool::new(Evaluator::new(Some(network.clone())))?,
            network,
            uses_network: true,
            opening: Opening::default(),
            strength: Strength::default(),
            skill_limiter: None,
            syzygy: Syzygy::default(),
            syzygy_path: Some(PathBuf::new()),
            notices: Vec::new(),
            settings: Settings::default(),
            log: Arc::default(),
        })
    }

    /// Sets an option by its UCI name, in any case.
    ///
    /// After an error the old value stands, with two exceptions: a refused `BookFile` leaves no
    /// book, and a faulty `SyzygyPath` leaves those of its tables that could be opened.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        EngineOption::named(name)?.set(self, value.as_ref())
    }

    /// Forgets everything learned. At full strength, with one thread, no clock and no book, the
    /// searches that follow give the same results on every run and every machine.
    ///
    /// With `Never Clear Hash`, or if the hash has just been loaded, that is kept.
    pub fn new_game(&mut self) {
        if !self.never_clears_hash && !self.is_hash_fresh_from_file {
            self.table.clear(self.threads.helper_threads());
        }
        self.threads.forget();
    }

    fn clear_hash(&mut self) {
        self.table.clear(self.threads.helper_threads());
        self.threads.forget();
    }

    /// Searches the game's present position until a limit is reached.
    ///
    /// It runs on the calling thread, whose stack should have 2 MB, as Rust's own threads do. The
    /// main thread of a Windows program has less.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search_with(game, limits, &Signals::default(), |_| {})
    }

    /// As [`Engine::search`], but another thread can end it through `signals`, and `observer` hears
    /// of its progress up to the result.
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        mut observer: impl FnMut(Progress),
    ) -> Report {
        // The book and the handicap are for play, never for analysis.
        let job = Job { game, limits, signals, settings: &self.settings, syzygy: &self.syzygy };
        let is_play = !job.is_analysis();
        if is_play && let Some(mv) = self.book_move(game, limits) {
            let limits = Limits { root_moves: vec![mv], ..Limits::nodes(BOOK_NODES) };
            return Report { is_from_book: true, ..self.run(game, &limits, signals, &mut |_| {}) };
        }
        match self.strength.handicap().filter(|_| is_play) {
            Some(handicap) => self.search_weakly(game, limits, signals, handicap),
            None => self.run(game, limits, signals, &mut observer),
        }
    }

    fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        observer: &mut dyn FnMut(Progress),
    ) -> Report {
        self.is_hash_fresh_from_file = false;
        let job = Job { game, limits, signals, settings: &self.settings, syzygy: &self.syzygy };
        self.threads.search(&job, &mut self.table, observer)
    }

    fn search_weakly(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        handicap: Handicap,
    ) -> Report {
        match self.skill_limiter.take().map_or_else(SkillLimiter::new, Ok) {
            Ok(skill_limiter) => {
                let job =
                    Job { game, limits, signals, settings: &self.settings, syzygy: &self.syzygy };
                self.skill_limiter.insert(skill_limiter).play(&job, handicap, &mut rand::rng())
            }
            Err(error) => {
                self.notify(Notice::Fault(format!("cannot play at this level: {error}")));
                self.run(
                    game,
                    &Limits { soft_nodes: Some(1), ..limits.clone() },
                    signals,
                    &mut |_| {},
                )
            }
        }
    }

    fn book_move(&mut self, game: &Game, limits: &Limits) -> Option<Move> {
        let known_depth = self.strength.handicap().map_or(u16::MAX, Handicap::book_depth);
        self.opening.choose(game, limits, known_depth).unwrap_or_else(|error| {
            self.notify(Notice::Fault(error.to_string()));
            None
        })
    }

    /// The moves that the book could play here, with their weights.
    pub(crate) fn book_moves(&self, game: &Game) -> Vec<(Move, u16)> {
        self.opening.moves(game).unwrap_or_default()
    }

    fn notify(&mut self, notice: Notice) {
        if self.notices.len() < MAX_NOTICES {
            self.notices.push(notice);
        }
    }

    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// What the position is worth to the side to move, without looking ahead.
    pub fn evaluate(&mut self, position: &Position) -> Evaluation {
        let evaluator = self.threads.evaluator();
        evaluator.win_model().evaluation(evaluator.evaluate_afresh(position), position)
    }

    /// The static evaluation, taken apart for a person to read.
    pub(crate) fn explain(&mut self, position: &Position) -> String {
        self.threads.evaluator().explain(position)
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.size()
    }
}
