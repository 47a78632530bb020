//! Self-play: the engine plays itself at a few thousand nodes a move and writes down its scores.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use rand::RngExt;

use super::datafile::DataWriter;
use super::record::GameRecord;
use crate::arena::adjudication::Adjudication;
use crate::arena::openings::{Fairness, double_chess960, random_for, random_opening};
use crate::chess::{Game, Position};
use crate::engine::{Engine, Limits};
use crate::notation::pgn::GameResult;

/// Small enough to stay in the processor's cache, and ample for such short searches.
pub const HASH_MEGABYTES: usize = 1;
/// An evaluation has to learn uneven positions too, so only the hopeless openings are dropped.
pub const FAIRNESS: Fairness = Fairness { largest_lead: 350, nodes: 600 };
const LONGEST_GAME: usize = 600;
const ADJUDICATION: Adjudication =
    Adjudication { win_score: 1000, win_plies: 6, draw_score: 6, draw_plies: 12, draw_start: 70 };

pub struct Datagen {
    pub seed: u64,
    /// No iteration is begun after this many nodes.
    pub nodes: u64,
    /// From 0 to 1.
    pub chess960_share: f64,
    /// The run ends once this many instructive positions are written.
    pub positions: u64,
}

impl Datagen {
    /// Plays on one thread for each engine, and tells `on_game` how many positions each game added.
    pub fn run(
        &self,
        engines: Vec<Engine>,
        output: &DataWriter,
        on_game: &(dyn Fn(u64) + Sync),
    ) -> io::Result<()> {
        let (next_game, written) = (AtomicU64::new(0), AtomicU64::new(0));
        let work = |mut engine: Engine| -> io::Result<()> {
            while written.load(Relaxed) < self.positions {
                let game = self.play(&mut engine, next_game.fetch_add(1, Relaxed));
                output.write(&game)?;
                let positions = game.instructive_samples().count() as u64;
                written.fetch_add(positions, Relaxed);
                on_game(positions);
            }
            Ok(())
        };
        thread::scope(|scope| {
            let start = |engine| thread::Builder::new().spawn_scoped(scope, || work(engine));
            let threads: Vec<_> = engines.into_iter().map(start).collect::<io::Result<_>>()?;
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().expect("self-play does not panic"))
        })
    }

    /// A game depends on the seed and its number alone, whichever thread plays it.
    fn play(&self, engine: &mut Engine, number: u64) -> GameRecord {
        let mut random = random_for(self.seed, number);
        let array = if random.random_bool(self.chess960_share) {
            double_chess960(&mut random)
        } else {
            Position::start()
        };
        let mut game = Game::new(random_opening(&array, FAIRNESS, engine, &mut random));
        let limits =
            Limits { soft_nodes: Some(self.nodes), ..Limits::nodes(self.nodes.saturating_mul(20)) };
        let (mut plies, mut white_scores) = (Vec::new(), Vec::new());
        let result = loop {
            let by_rule = game.outcome().map(|outcome| GameResult::of(outcome.winner()));
            let by_length = (plies.len() >= LONGEST_GAME).then_some(GameResult::Draw);
            if let Some(result) = by_rule.or(ADJUDICATION.judge(&white_scores)).or(by_length) {
                break result;
            }
            let report = engine.search(&game, &limits);
            let (mv, score) = (report.best().moves[0], report.best().score);
            white_scores.push(Some(score.0 * game.position().side_to_move().sign()));
            plies.push((mv, score));
            game.play(mv).expect("the search gives legal moves");
        };
        GameRecord { start: game.start().clone(), plies, result }
    }
}
