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
mod log;
mod options;

use std::sync::{Arc, RwLock};
use std::{io, thread};

pub use options::OptionError;

pub use crate::score::{Bound, Evaluation};
pub use crate::search::{Clock, Limits, Line, Progress, Report, Signals};

pub(crate) use bench::BENCH_DEPTH;
pub(crate) use log::Log;
pub(crate) use options::{EngineOption, Kind, MAX_HASH, MAX_THREADS};

use crate::chess::{Game, Position, Variant};
use crate::eval::Evaluator;
use crate::eval::classical::Trace;
use crate::memory;
use crate::score::Ply;
use crate::search::{self, Job, Settings, Table, Worker};

/// The engine's name and version, as GUIs show it.
pub(crate) const NAME: &str = concat!("Caponier ", env!("CARGO_PKG_VERSION"));

const DEFAULT_HASH: usize = 16;

/// A chess engine, with its options and what it has learned in the present game.
pub struct Engine {
    table: Table,
    hash_megabytes: usize,
    /// One for each thread.
    workers: Vec<Worker>,
    settings: Settings,
    pub(crate) variant: Variant,
    pub(crate) log: Arc<Log>,
}

impl Engine {
    /// An engine with the default options. It fails only if its memory cannot be had.
    pub fn new() -> io::Result<Engine> {
        Engine::with_hash(DEFAULT_HASH)
    }

    pub(crate) fn with_hash(hash_megabytes: usize) -> io::Result<Engine> {
        Ok(Engine {
            table: Table::new(hash_megabytes)?,
            hash_megabytes,
            workers: vec![Worker::new(Evaluator::new())?],
            settings: Settings::default(),
            variant: Variant::Standard,
            log: Arc::default(),
        })
    }

    /// Sets an option by its UCI name, in any case. After an error the old value stands.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        EngineOption::named(name)?.set(self, value)
    }

    /// Forgets everything learned. With one thread and no clock, the searches that follow give the
    /// same results on every run and every machine.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.workers.iter_mut().for_each(Worker::forget);
    }

    /// Searches the game's present position until a limit is reached.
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
        let job = Job { game, limits, signals, settings: &self.settings };
        search::search(&job, &mut self.table, &mut self.workers, &mut observer)
    }

    /// What the position is worth to the side to move, without looking ahead.
    pub fn evaluate(&mut self, position: &Position) -> Evaluation {
        let evaluator = &mut self.workers[0].evaluator;
        evaluator.set_root(position);
        Evaluation::of(evaluator.evaluate(position, Ply::ROOT))
    }

    /// The static evaluation, taken apart for a person to read.
    pub(crate) fn explain(&mut self, position: &Position) -> String {
        Trace::of(position).to_string()
    }

    pub(crate) fn threads(&self) -> usize {
        self.workers.len()
    }

    fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        if megabytes != self.hash_megabytes {
            (self.table, self.hash_megabytes) = (Table::new(megabytes)?, megabytes);
        }
        Ok(())
    }

    fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        let missing = threads.saturating_sub(self.workers.len());
        if missing > 0 {
            memory::ensure_available(missing * Worker::BYTES)?;
            rehearse_threads(threads - 1)?;
            let added: io::Result<Vec<_>> =
                (0..missing).map(|_| Worker::new(Evaluator::new())).collect();
            self.workers.extend(added?);
        }
        self.workers.truncate(threads);
        Ok(())
    }
}

/// Finds out now, and not in the middle of a game, whether this many threads can run at once.
fn rehearse_threads(count: usize) -> io::Result<()> {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        (0..count).try_for_each(|_| {
            thread::Builder::new().spawn_scoped(scope, || drop(gate.read())).map(drop)
        })
    })
}
