//! The size of a model's scores, and their lean to the side to move, on positions that no network has chosen.
//!
//! A network's own games will not do. They keep to what it thinks level, so any other network's
//! scores look larger there, and making up for that would shrink them round after round.

use std::io;

use super::example::Example;
use super::gradient::Worker;
use super::model::Model;
use crate::chess::Position;
use crate::engine::Engine;
use crate::engine::random_opening::random_opening;
use crate::tools::training::datagen::{HASH_MEGABYTES, Mix};
use crate::tools::training::self_play::{self, Terms};
use crate::util::random::random_for;

const GAMES: u64 = 24;
/// Once a game is decided it ends, since the search has no margin that reaches so far.
const TERMS: Terms =
    Terms { nodes: 50, has_takebacks: false, adjudication: Some(Mix::FOR_LEARNING.adjudication) };

/// The same positions every time, from games of the classical evaluation.
pub(super) struct Gauge(Vec<Example>);

impl Gauge {
    pub fn new() -> io::Result<Gauge> {
        let (mut engine, mut examples) = (Engine::with_hash(HASH_MEGABYTES)?, Vec::new());
        engine.set_option("Use NNUE", "false").map_err(io::Error::other)?;
        let teacher = engine.fingerprint();
        for number in 0..GAMES {
            let (fairness, random) = (Mix::PLAIN.fairness, &mut random_for(0, number));
            let start = random_opening(&Position::start(), fairness, &mut engine, random);
            for game in self_play::play(&mut engine, teacher, start, TERMS) {
                let samples = game.instructive_samples();
                examples.extend(samples.map(|sample| Example::new(&sample.position, 0.5)));
            }
        }
        Ok(Gauge(examples))
    }

    pub fn size_of(&self, model: &Model, worker: &mut Worker) -> f32 {
        self.0.iter().map(|example| worker.output(model, example).abs()).sum()
    }

    /// What having the move is worth, since either side has it as often.
    pub fn tempo_of(&self, model: &Model, worker: &mut Worker) -> f32 {
        let total: f32 = self.0.iter().map(|example| worker.output(model, example)).sum();
        total / self.0.len() as f32
    }
}
