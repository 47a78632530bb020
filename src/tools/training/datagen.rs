//! Self-play on all threads: which games are played, and writing them down with their scores.

use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rand::RngExt;
use rayon::prelude::*;

use super::datafile::DataWriter;
use super::detours;
use super::endings::random_ending;
use super::lesson::Lesson;
use super::openings::plausible_opening;
use super::record::GameRecord;
use super::self_play::{self, Terms};
use crate::chess::{Key, Position};
use crate::engine::Engine;
use crate::engine::random_opening::{Fairness, double_chess960, random_opening};
use crate::eval::nnue::{Fingerprint, Network};
use crate::tools::matches::adjudication::Adjudication;
use crate::util::random::random_for;
use crate::util::threads;

/// Small enough to stay in the processor's cache, and ample for such short searches.
pub const HASH_MEGABYTES: usize = 1;

/// The share of each kind of game, from 0 to 1, and where games begin and end.
#[derive(Clone, Copy)]
pub struct Mix {
    /// Of the games from an opening.
    pub chess960: f64,
    /// Of the standard games, those whose opening is one that a player might choose.
    pub plausible: f64,
    /// These are all played out.
    pub endings: f64,
    /// Never adjudicated, so that they show which leads win and which only look as if they would.
    pub played_out: f64,
    /// Whether a move that is soon regretted may be replaced.
    pub has_takebacks: bool,
    /// Whether short lines after random moves are stored beside each game.
    pub has_detours: bool,
    pub fairness: Fairness,
    pub adjudication: Adjudication,
}

impl Mix {
    /// Standard games from an opening, cut short once their result is certain.
    pub const PLAIN: Mix = Mix {
        chess960: 0.0,
        plausible: 0.0,
        endings: 0.0,
        played_out: 0.0,
        has_takebacks: false,
        has_detours: false,
        fairness: Fairness::FOR_SELF_PLAY,
        adjudication: Adjudication {
            win_score: 1000,
            win_plies: 6,
            draw_score: 6,
            draw_plies: 12,
            draw_start: 70,
        },
    };

    /// What teaches most for its time. A lopsided position teaches little, so games start nearly level
    /// and end once they are as good as decided. The few that are played out keep large scores true.
    pub const FOR_LEARNING: Mix = Mix {
        chess960: 0.1,
        plausible: 0.85,
        endings: 0.05,
        played_out: 0.06,
        has_takebacks: true,
        has_detours: false,
        fairness: Fairness { largest_lead: 200, ..Mix::PLAIN.fairness },
        adjudication: Adjudication { win_score: 400, win_plies: 4, ..Mix::PLAIN.adjudication },
    };

    pub fn to_teach(lesson: Lesson) -> Mix {
        Mix { has_detours: lesson == Lesson::Tactics, ..Mix::FOR_LEARNING }
    }
}

/// An engine for self-play with this network.
pub fn teacher(network: &Network) -> io::Result<Engine> {
    let mut engine = Engine::with_hash(HASH_MEGABYTES)?;
    engine.set_network(network.clone());
    Ok(engine)
}

pub struct Datagen {
    pub seed: u64,
    /// No iteration is begun after this many nodes.
    pub nodes: u64,
    pub mix: Mix,
    /// No game begins from one of these positions, since it has been played before.
    pub used_starts: HashSet<Key>,
}

impl Datagen {
    /// With a seed that has never been used.
    pub fn fresh(nodes: u64, mix: Mix) -> Datagen {
        Datagen { seed: rand::random(), nodes, mix, used_starts: HashSet::new() }
    }

    /// Plays on one thread for each engine, and tells `on_game` how many positions each game added,
    /// until that breaks off.
    pub fn run(
        &self,
        engines: Vec<Engine>,
        output: &DataWriter,
        on_game: &(dyn Fn(u64) -> io::Result<ControlFlow<()>> + Sync),
    ) -> io::Result<()> {
        let (next_game, is_over) = (AtomicU64::new(0), AtomicBool::new(false));
        let work = |mut engine: Engine| -> io::Result<()> {
            let teacher = engine.fingerprint();
            while !is_over.load(Relaxed) {
                let number = next_game.fetch_add(1, Relaxed);
                let Some(games) = self.play(&mut engine, teacher, number) else { continue };
                let positions = games.iter().flat_map(GameRecord::instructive_samples).count();
                let flow = output.write(&games).and_then(|()| on_game(positions as u64));
                is_over.fetch_or(!matches!(flow, Ok(ControlFlow::Continue(()))), Relaxed);
                let _ = flow?;
            }
            Ok(())
        };
        threads::pool(engines.len())?
            .install(|| engines.into_par_iter().with_max_len(1).try_for_each(work))
    }

    /// A game's first position, and how it may be cut short.
    fn start(&self, engine: &mut Engine, number: u64) -> (Position, Option<Adjudication>) {
        // The kind has a generator of its own, so that the mix does not change a game's opening.
        let (mut random, mut kind) =
            (random_for(self.seed, number), random_for(!self.seed, number));
        if kind.random_bool(self.mix.endings) {
            engine.new_game();
            return (random_ending(&mut random), None);
        }
        let is_chess960 = random.random_bool(self.mix.chess960);
        let array = if is_chess960 { double_chess960(&mut random) } else { Position::start() };
        let adjudication =
            (!kind.random_bool(self.mix.played_out)).then_some(self.mix.adjudication);
        let is_plausible = !is_chess960 && kind.random_bool(self.mix.plausible);
        let opening = if is_plausible { plausible_opening } else { random_opening };
        (opening(&array, self.mix.fairness, engine, &mut random), adjudication)
    }

    /// A game's side lines, and then the game. They depend on the seed and its number alone, whichever
    /// thread plays it.
    fn play(
        &self,
        engine: &mut Engine,
        teacher: Fingerprint,
        number: u64,
    ) -> Option<Vec<GameRecord>> {
        let (start, adjudication) = self.start(engine, number);
        if self.used_starts.contains(&start.key()) {
            return None;
        }
        let terms =
            Terms { nodes: self.nodes, has_takebacks: self.mix.has_takebacks, adjudication };
        let mut records = self_play::play(engine, teacher, start, terms);
        if self.mix.has_detours {
            let game = records.pop()?;
            let random = &mut random_for(self.seed, !number);
            records.extend(detours::from_game(&game, engine, self.nodes, random));
            records.push(game);
        }
        Some(records)
    }
}
