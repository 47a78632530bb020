//! One step of the optimiser, on the rows that a batch touched.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::gradient::Worker;
use super::layout::{Family, Layout};
use super::model::{LANES, Strip};
use super::{Trainer, TrainingConfig, Workers, smoothing};
use crate::tools::training::adam::Adam;

/// Decay and smoothing touch every weight, so they are saved up for this many steps.
const REGULARISING_PERIOD: u32 = 16;
/// A member learns how it differs from its family at this share of the rate.
const DETAIL_RATE: f32 = 0.25;

/// All that a step needs of one slab, so that threads can take a slab each.
struct Slab<'a> {
    weights: &'a mut [Strip],
    means: &'a mut [Strip],
    variances: &'a mut [Strip],
    /// One for each worker.
    gradients: Vec<&'a mut [Strip]>,
}

struct OptimizerStep<'a> {
    layout: Layout,
    config: &'a TrainingConfig,
    number: u32,
    rate: f32,
    examples: usize,
    /// For each worker, which rows its gradient has anything in.
    touched: Vec<&'a [bool]>,
}

impl Trainer {
    /// Moves the weights against the workers' gradients of so many examples, and clears those.
    pub(super) fn step(
        &mut self,
        Workers { pool, each: workers }: &mut Workers,
        examples: usize,
        rate: f32,
    ) {
        self.steps += 1;
        let (layout, [means, variances]) = (self.model.layout(), &mut self.moments);
        let mut slabs: Vec<Slab> =
            (self.model.slabs_mut().zip(means.slabs_mut()).zip(variances.slabs_mut()))
                .map(|((weights, means), variances)| Slab {
                    weights,
                    means,
                    variances,
                    gradients: Vec::new(),
                })
                .collect();
        let mut step = OptimizerStep {
            layout,
            config: &self.config,
            number: self.steps,
            rate,
            examples,
            touched: Vec::new(),
        };
        for Worker { gradient, touched, .. } in workers.iter_mut() {
            step.touched.push(touched);
            slabs
                .iter_mut()
                .zip(gradient.slabs_mut())
                .for_each(|(slab, own)| slab.gradients.push(own));
        }
        let update_slab = |slab| dispatch!(Level::new(), simd => update(simd, &step, slab));
        pool.install(|| slabs.par_iter_mut().for_each(update_slab));
        workers.iter_mut().for_each(|worker| worker.touched.fill(false));
    }
}

#[simd]
fn update<S: Simd>(_: S, step: &OptimizerStep, slab: &mut Slab) {
    let adam = Adam::at_step(step.number, step.rate, step.config.epsilon);
    let detail_adam = Adam::at_step(step.number, DETAIL_RATE * step.rate, step.config.epsilon);
    for (row, limit) in step.layout.single_rows() {
        if let Some(gradient) = take_gradient(step, slab, row) {
            slab.descend(row, &gradient, adam, limit);
        }
    }
    for Family { shared, members, limit } in step.layout.families() {
        let mut total = None;
        for member in members.clone() {
            if let Some(gradient) = take_gradient(step, slab, member) {
                slab.descend(member, &gradient, detail_adam, limit);
                add(total.get_or_insert(Strip([0.0; LANES])), &gradient);
            }
        }
        if let Some(gradient) = total {
            let change = slab.descend(shared, &gradient, adam, limit);
            for member in members {
                shift(&mut slab.weights[member], &change, limit);
            }
        }
    }
    if step.config.regularises() && step.number.is_multiple_of(REGULARISING_PERIOD) {
        regularise(step, slab.weights);
    }
}

impl Slab<'_> {
    /// Moves a row against its gradients, and returns by how much.
    #[inline(always)]
    fn descend(&mut self, row: usize, gradient: &Strip, adam: Adam, limit: f32) -> Strip {
        let (mut change, means, variances) =
            (*gradient, &mut self.means[row].0, &mut self.variances[row].0);
        for lane in 0..LANES {
            change.0[lane] = adam.change(gradient.0[lane], &mut means[lane], &mut variances[lane]);
        }
        shift(&mut self.weights[row], &change, limit);
        change
    }
}

#[inline(always)]
fn add(sum: &mut Strip, part: &Strip) {
    for (sum, part) in sum.0.iter_mut().zip(&part.0) {
        *sum += part;
    }
}

#[inline(always)]
fn shift(weights: &mut Strip, change: &Strip, limit: f32) {
    for (weight, change) in weights.0.iter_mut().zip(&change.0) {
        *weight = (*weight + change).max(-limit).min(limit);
    }
}

#[inline(always)]
fn regularise(step: &OptimizerStep, weights: &mut [Strip]) {
    let span = REGULARISING_PERIOD as f32 * step.rate;
    let (kept, detail_kept) =
        ((-span * step.config.decay).exp(), (-span * DETAIL_RATE * step.config.detail_decay).exp());
    for Family { shared, members, .. } in step.layout.families() {
        let shared = weights[shared];
        for member in members {
            for (weight, shared) in weights[member].0.iter_mut().zip(&shared.0) {
                *weight = shared + (*weight - shared) * detail_kept;
            }
        }
    }
    for weight in bytemuck::cast_slice_mut::<Strip, f32>(weights) {
        *weight *= kept;
    }
    for rows in [0..step.layout.0.piece_inputs(), step.layout.shared_pieces()] {
        smoothing::smooth(&mut weights[rows], (span * step.config.smoothing).min(0.5));
    }
}

/// The batch's mean gradient for a row, if any worker touched it.
#[inline(always)]
fn take_gradient(step: &OptimizerStep, slab: &mut Slab, row: usize) -> Option<Strip> {
    let (mut sum, mut is_touched) = (Strip([0.0; LANES]), false);
    for (gradient, touched) in slab.gradients.iter_mut().zip(&step.touched) {
        if touched[row] {
            add(&mut sum, &gradient[row]);
            (gradient[row], is_touched) = (Strip([0.0; LANES]), true);
        }
    }
    let share = 1.0 / step.examples as f32;
    sum.0.iter_mut().for_each(|gradient| *gradient *= share);
    is_touched.then_some(sum)
}
