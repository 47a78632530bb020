//! Trains the network on the processor: AdamW over shuffled batches, with a learning rate that
//! falls along a cosine.

mod checkpoint;
mod curve;
mod dataset;
mod gradient;
mod model;
mod smoothing;
mod targets;

#[cfg(test)]
mod tests;

use std::f32::consts::PI;
use std::thread;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

pub use curve::loss_curve;
pub use dataset::Dataset;
pub use model::Model;

use crate::arena::openings::random_for;
use dataset::Example;
use model::WEIGHT_LIMIT;

/// Keeps a weight that hardly matters from taking full steps on noise alone.
const LEAST_DEVIATION: f32 = 3e-7;
/// Smoothing touches every weight several times, so it is saved up for this many steps.
const SMOOTHING_PERIOD: u32 = 8;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// The share of the first learning rate that is left at the end.
const FINAL_RATE: f32 = 0.01;

/// Everything that decides a run's result, and so must stay the same when it is resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub epochs: u32,
    pub batch: usize,
    pub rate: f32,
    pub decay: f32,
    /// How much the game's result counts in the target, beside the search's score.
    pub result_weight: f32,
    /// How much the scores of the following moves count in the target.
    #[serde(default)]
    pub lookahead: f32,
    /// Like `decay`, but towards the neighbouring squares' weights and not towards zero.
    #[serde(default)]
    pub smoothing: f32,
    pub buckets: usize,
    pub seed: u64,
}

/// The mean losses of one epoch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    pub training: f64,
    pub held_out: f64,
}

#[derive(PartialEq)]
pub struct Trainer {
    pub recipe: Recipe,
    /// One for each finished epoch.
    pub losses: Vec<Losses>,
    pub model: Model,
    steps: u32,
    /// The running means of each gradient and of its square.
    moments: [Model; 2],
}

impl Trainer {
    pub fn new(recipe: Recipe, model: Model) -> Trainer {
        let moments = [(); 2].map(|()| Model::zeroed());
        Trainer { recipe, losses: Vec::new(), model, steps: 0, moments }
    }

    pub fn is_finished(&self) -> bool {
        self.losses.len() >= self.recipe.epochs as usize
    }

    /// One pass over all training positions, in an order that depends only on the seed and the
    /// epoch. `on_batch` hears the size and the mean loss of each batch.
    pub fn run_epoch(
        &mut self,
        data: &Dataset,
        threads: usize,
        mut on_batch: impl FnMut(usize, f64),
    ) {
        let epoch = self.losses.len();
        let mut order: Vec<u32> = (0..data.training.len() as u32).collect();
        order.shuffle(&mut random_for(self.recipe.seed, epoch as u64));
        let mut gradients: Vec<Model> = (0..threads).map(|_| Model::zeroed()).collect();
        let mut total = 0.0;
        for (number, indices) in order.chunks(self.recipe.batch).enumerate() {
            let batch: Vec<Example> =
                indices.iter().map(|&index| data.training[index as usize]).collect();
            let loss = self.gather_gradient(&batch, &mut gradients);
            let progress = (epoch as f32
                + (number * self.recipe.batch) as f32 / order.len() as f32)
                / self.recipe.epochs as f32;
            self.step(&mut gradients[0], batch.len(), progress);
            on_batch(batch.len(), loss / batch.len() as f64);
            total += loss;
        }
        let held_out = gradient::loss(&self.model, &data.held_out, &self.recipe, None);
        self.losses.push(Losses {
            training: total / order.len() as f64,
            held_out: held_out / data.held_out.len() as f64,
        });
    }

    /// Leaves the batch's summed gradient in the first of `gradients`, and returns its summed loss.
    fn gather_gradient(&self, batch: &[Example], gradients: &mut [Model]) -> f64 {
        let mut shares =
            batch.chunks(batch.len().div_ceil(gradients.len())).zip(gradients.iter_mut());
        let work = |(examples, gradient)| {
            gradient::loss(&self.model, examples, &self.recipe, Some(gradient))
        };
        let loss = thread::scope(|scope| {
            let own = shares.next();
            let helpers: Vec<_> = shares.map(|share| scope.spawn(move || work(share))).collect();
            own.map_or(0.0, work)
                + helpers
                    .into_iter()
                    .map(|helper| helper.join().expect("training does not panic"))
                    .sum::<f64>()
        });
        if let [total, others @ ..] = gradients {
            for other in others {
                total
                    .values_mut()
                    .iter_mut()
                    .zip(other.values_mut())
                    .for_each(|(sum, part)| *sum += std::mem::take(part));
            }
        }
        loss
    }

    /// Moves every weight against its gradient, and clears the gradient.
    fn step(&mut self, gradient: &mut Model, examples: usize, progress: f32) {
        self.steps += 1;
        let rate = self.recipe.rate
            * (FINAL_RATE + (1.0 - FINAL_RATE) * (1.0 + (PI * progress).cos()) / 2.0);
        // Both running means start at zero, which this makes up for.
        let unbiased_rate = rate * (1.0 - VARIANCE_MEMORY.powf(self.steps as f32)).sqrt()
            / (1.0 - MOMENTUM.powf(self.steps as f32));
        let (kept, share) = (1.0 - rate * self.recipe.decay, 1.0 / examples as f32);
        let [means, variances] = &mut self.moments;
        let moments = means.values_mut().iter_mut().zip(variances.values_mut());
        for ((weight, slope), (mean, variance)) in
            self.model.values_mut().iter_mut().zip(gradient.values_mut()).zip(moments)
        {
            // The trace keeps the means of idle weights out of the subnormal range, where
            // arithmetic is a hundred times slower.
            let slope = std::mem::take(slope) * share + 1e-15;
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
            *variance = VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope;
            *weight = (*weight * kept
                - unbiased_rate * *mean / (variance.sqrt() + LEAST_DEVIATION))
                .clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
        }
        if self.steps.is_multiple_of(SMOOTHING_PERIOD) {
            let share = SMOOTHING_PERIOD as f32 * rate * self.recipe.smoothing;
            smoothing::smooth(&mut self.model, share.min(0.5));
        }
    }
}
