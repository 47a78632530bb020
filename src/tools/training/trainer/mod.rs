//! Trains the network on the processor: AdamW over shuffled batches, with a learning rate that
//! falls along a cosine.

mod checkpoint;
mod config;
mod dataset;
mod example;
mod gauge;
mod gradient;
mod layout;
mod model;
mod shaping;
mod smoothing;
mod step;
mod targets;

#[cfg(test)]
mod tests;

use std::f32::consts::PI;
use std::io;

use rand::seq::SliceRandom;
use rayon::ThreadPool;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use config::TrainingConfig;
pub use dataset::Dataset;
pub use model::Model;
pub use targets::expected_result;

use crate::eval::nnue::{Network, SCORE_SCALE};
use crate::tools::plot::{self, Chart, Series};
use crate::util::memory::HugeSlice;
use crate::util::random::random_for;
use crate::util::threads;
use dataset::{Run, SHARD_POSITIONS};
use example::Example;
use gauge::Gauge;
use gradient::{Pass, Worker};
use model::{BIAS_ONE, Rounding};

/// The share of the first learning rate that is left at the end.
const FINAL_RATE: f32 = 0.01;
/// The gate scales a shift of the outputs, so one falls short or overshoots.
const TEMPO_CORRECTIONS: usize = 4;
/// Every thread has a gradient of its own, and beyond this many, adding them up takes all the time.
const MAX_THREADS: usize = 32;

/// What a run was begun with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The checksum of the games.
    pub data: u32,
    pub start: Start,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Nothing,
    /// Whichever was built in at the time, so that a run can be resumed after an upgrade.
    BuiltIn,
    /// By its fingerprint.
    Network(u32),
    /// Some network, which a checkpoint of format version 2 cannot name.
    Warm,
}

impl Start {
    pub fn of(network: &Network) -> Start {
        Start::Network(network.fingerprint().0)
    }

    /// Whether a run with this start is the one that a command with `asked` means.
    pub fn serves(self, asked: Start) -> bool {
        self == asked || self == Start::Warm && asked != Start::Nothing
    }
}

/// The mean losses of one epoch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    pub training: f64,
    pub held_out: f64,
}

#[derive(PartialEq)]
pub struct Trainer {
    pub config: TrainingConfig,
    /// A checkpoint of format version 1 does not know it.
    pub origin: Option<Origin>,
    /// One for each finished epoch.
    pub losses: Vec<Losses>,
    pub model: Model,
    steps: u32,
    /// The running means of each gradient and of its square.
    moments: [Model; 2],
}

/// All the memory that epochs work in, so that a lack of it shows before the first.
pub struct Workspace<'a> {
    data: &'a Dataset,
    shard: HugeSlice<Example>,
    workers: Workers,
}

/// The threads of a training, and a gradient for each.
struct Workers {
    pool: ThreadPool,
    each: Vec<Worker>,
}

impl Trainer {
    pub fn new(
        config: TrainingConfig,
        origin: Option<Origin>,
        model: Model,
    ) -> io::Result<Trainer> {
        let moments = [Model::zeroed(model.architecture)?, Model::zeroed(model.architecture)?];
        Ok(Trainer { config, origin, losses: Vec::new(), model, steps: 0, moments })
    }

    /// Begins another run from where this one ended. The weights stay floats, and Adam keeps what it
    /// knows of each one's gradient.
    pub fn go_on(self, config: TrainingConfig) -> Trainer {
        Trainer { config, origin: None, losses: Vec::new(), ..self }
    }

    pub fn workspace<'a>(&self, data: &'a Dataset, threads: usize) -> io::Result<Workspace<'a>> {
        let (training, held_out) = data.sizes();
        if training == 0 || held_out == 0 {
            return Err(io::Error::other("training needs at least two games"));
        }
        let pool = threads::pool(threads.min(MAX_THREADS))?;
        let each = (0..pool.current_num_threads()).map(|_| Worker::new(self.model.architecture));
        let workers = Workers { each: each.collect::<io::Result<_>>()?, pool };
        let shard = HugeSlice::new(training.max(held_out).min(SHARD_POSITIONS))?;
        Ok(Workspace { data, shard, workers })
    }

    pub fn is_finished(&self) -> bool {
        self.losses.len() >= self.config.epochs as usize
    }

    /// One pass over all training positions, in an order that depends only on the seed and the
    /// epoch. `on_batch` hears the size and the mean loss of each batch.
    pub fn run_epoch(
        &mut self,
        space: &mut Workspace,
        mut on_batch: impl FnMut(usize, f64) -> io::Result<()>,
    ) -> io::Result<()> {
        let epoch = self.losses.len();
        let (mut runs, mut random) =
            (space.data.training.clone(), random_for(self.config.seed, epoch as u64));
        runs.shuffle(&mut random);
        let (positions, mut done, mut total) = (dataset::positions(&runs), 0, 0.0);
        for shard in dataset::shards(&runs, space.shard.len()) {
            let (examples, workers) = space.unpack(shard, &self.config)?;
            examples.shuffle(&mut random);
            for batch in examples.chunks(self.config.batch) {
                let loss = self.summed_loss(batch, workers, Pass::ForwardAndBackward);
                self.step(
                    workers,
                    batch.len(),
                    self.rate_at(epoch as f32 + done as f32 / positions as f32),
                );
                on_batch(batch.len(), loss / batch.len() as f64)?;
                (done, total) = (done + batch.len(), total + loss);
            }
        }
        let held_out = self.held_out_loss(space)?;
        self.losses.push(Losses { training: total / positions as f64, held_out });
        Ok(())
    }

    fn rate_at(&self, epochs_done: f32) -> f32 {
        let cosine = (PI * epochs_done / self.config.epochs as f32).cos();
        self.config.rate * (FINAL_RATE + (1.0 - FINAL_RATE) * (1.0 + cosine) / 2.0)
    }

    fn summed_loss(&self, examples: &[Example], workers: &mut Workers, pass: Pass) -> f64 {
        let share = examples.len().div_ceil(workers.each.len()).max(1);
        let losses = (examples.par_chunks(share).zip(&mut workers.each))
            .map(|(share, worker)| worker.loss(&self.model, share, pass));
        // They are added in order, so that a run can be repeated to the last bit.
        workers.pool.install(|| losses.collect::<Vec<f64>>()).into_iter().sum()
    }

    pub fn held_out_loss(&self, space: &mut Workspace) -> io::Result<f64> {
        let (runs, mut total) = (&space.data.held_out, 0.0);
        for shard in dataset::shards(runs, space.shard.len()) {
            let (examples, workers) = space.unpack(shard, &self.config)?;
            total += self.summed_loss(examples, workers, Pass::Forward);
        }
        Ok(total / dataset::positions(runs) as f64)
    }

    /// The model's score and an integer network's, in some thousands of held-out positions.
    fn scores_beside(&self, network: &Network, space: &mut Workspace) -> io::Result<Vec<[f32; 2]>> {
        let runs = dataset::shards(&space.data.held_out, space.shard.len().min(20_000)).next();
        let (examples, workers) = space.unpack(runs.unwrap_or_default(), &self.config)?;
        let scores = |example: &Example| {
            let integer = network.evaluate_board(&example.board(), example.side_to_move());
            [workers.each[0].output(&self.model, example) * SCORE_SCALE as f32, integer.0 as f32]
        };
        Ok(examples.iter().map(scores).collect())
    }

    /// By how much the integer network's score differs from the model's, on average.
    pub fn rounding_error(&self, network: &Network, space: &mut Workspace) -> io::Result<f32> {
        let scores = self.scores_beside(network, space)?;
        let total: f32 = scores.iter().map(|[exact, rounded]| (exact - rounded).abs()).sum();
        Ok(total / scores.len().max(1) as f32)
    }

    /// Each run stretches or shrinks the scores a little, which would in time detune the search's margins
    /// and the win model. And the games disagree on the worth of the move: in a detour, a random one came before it.
    fn undo_drift(&mut self, start: &Model, space: &mut Workspace) -> io::Result<()> {
        let (gauge, worker) = (Gauge::new()?, &mut space.workers.each[0]);
        let tempo = gauge.tempo_of(start, worker);
        for _ in 0..TEMPO_CORRECTIONS {
            self.model.shift_outputs(tempo - gauge.tempo_of(&self.model, worker));
        }
        let [old_size, size] = [start, &self.model].map(|model| gauge.size_of(model, worker));
        if old_size > 0.0 && size > 0.0 {
            self.model.scale_outputs(old_size / size);
        }
        Ok(())
    }

    /// The network that has come of `start`, whose `weights` the run began with.
    pub fn successor_of(
        &mut self,
        start: &Network,
        weights: &Model,
        space: &mut Workspace,
    ) -> io::Result<Network> {
        self.model.draw_back_to(weights, self.config.trust);
        self.undo_drift(weights, space)?;
        let experience = start.experience.saturating_add(space.data.sizes().0 as u64);
        let mut rounded = |rounding| -> io::Result<(Network, f32)> {
            let mut network =
                Network { experience, ..self.model.rounded(start.win_model, rounding) };
            self.centre(&mut network, space)?;
            self.rounding_error(&network, space).map(|error| (network, error))
        };
        let (nearest, stochastic) = (rounded(Rounding::Nearest)?, rounded(Rounding::Stochastic)?);
        Ok(if nearest.1 <= stochastic.1 { nearest.0 } else { stochastic.0 })
    }

    /// Part of what rounding does is the same in every position, and the outputs' biases undo that.
    fn centre(&self, network: &mut Network, space: &mut Workspace) -> io::Result<()> {
        let scores = self.scores_beside(network, space)?;
        let total: f32 = scores.iter().map(|[exact, rounded]| exact - rounded).sum();
        let shift = total / scores.len().max(1) as f32 / SCORE_SCALE as f32 * BIAS_ONE;
        network.output_biases.iter_mut().for_each(|bias| *bias += shift.round() as i32);
        Ok(())
    }

    /// The losses so far, as an SVG picture.
    pub fn loss_curve(&self) -> String {
        let series = |name, loss: fn(&Losses) -> f64| Series {
            name,
            points: (1..).map(f64::from).zip(self.losses.iter().map(loss)).collect(),
        };
        let series = vec![
            series("training loss", |epoch| epoch.training),
            series("held out", |epoch| epoch.held_out),
        ];
        plot::svg(&[Chart { along: "epoch", series }], 1)
    }
}

impl Workspace<'_> {
    fn unpack(
        &mut self,
        runs: &[Run],
        config: &TrainingConfig,
    ) -> io::Result<(&mut [Example], &mut Workers)> {
        let examples = &mut self.shard[..dataset::positions(runs)];
        self.data.unpack(runs, config, &self.workers.pool, examples)?;
        Ok((examples, &mut self.workers))
    }
}
