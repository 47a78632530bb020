//! The forward and backward passes. A position has only some 30 of its inputs set, so both touch
//! only those rows.

use std::io;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;

use super::example::Example;
use super::layout::Layout;
use super::model::{LANES, Model, Strip};
use super::targets::SCORE_PER_LOG_ODDS;
use crate::eval::nnue::{
    Architecture, AttackList, GATE_REACH, SCORE_SCALE, Viewpoint, pawn_inputs,
};
use crate::tools::training::sigmoid;
use crate::util::memory::HugeSlice;

/// The examples that go through one slab before the next is begun.
const GROUP: usize = 256;

/// The log-odds that an output of 1 stands for.
const STEEPNESS: f32 = SCORE_SCALE as f32 / SCORE_PER_LOG_ODDS;

/// Whether a pass over some examples only measures the loss.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Forward,
    ForwardAndBackward,
}

/// What is known of one example on its way through the passes.
struct Prediction {
    /// Its rows in `Worker::rows`: those of the side to move, and then the other side's.
    bounds: [usize; 3],
    output: usize,
    sums: Sums,
    /// Of the loss, with respect to each of the sums.
    derivatives: Sums,
}

/// One number for the output's weighted sum, and one for the gate's.
#[derive(Clone, Copy, Default)]
struct Sums {
    output: f32,
    gate: f32,
}

impl Sums {
    /// The square root of the factor that the gate gives the output, as in `Network::score`.
    #[inline(always)]
    fn root(self) -> f32 {
        1.0 + self.gate.clamp(-GATE_REACH, GATE_REACH)
    }

    /// The model's output, before the sigmoid.
    #[inline(always)]
    fn gated(self) -> f32 {
        self.output * self.root().powi(2)
    }

    /// The derivatives with respect to these sums, given that with respect to the gated output.
    #[inline(always)]
    fn derivatives(self, derivative: f32) -> Sums {
        let is_clipped = self.root() != 1.0 + self.gate;
        Sums {
            output: derivative * self.root().powi(2),
            gate: if is_clipped { 0.0 } else { derivative * self.output * 2.0 * self.root() },
        }
    }
}

/// One thread's gradient, and its room to work in.
pub(super) struct Worker {
    pub gradient: Model,
    /// For each row, whether the gradient has anything in it.
    pub touched: Vec<bool>,
    predictions: Vec<Prediction>,
    rows: Vec<u16>,
    /// The clipped sums, before squaring: for each slab, each example of the group, and each side.
    activations: HugeSlice<[Strip; 2]>,
    attacks: AttackList,
}

impl Worker {
    pub fn new(architecture: Architecture) -> io::Result<Worker> {
        Ok(Worker {
            gradient: Model::zeroed(architecture)?,
            touched: vec![false; Layout(architecture).rows()],
            predictions: Vec::new(),
            rows: Vec::new(),
            activations: HugeSlice::new(GROUP * architecture.width / LANES)?,
            attacks: AttackList::new(),
        })
    }

    /// The summed loss of these examples. A backward pass adds its gradient to the worker's.
    pub fn loss(&mut self, model: &Model, examples: &[Example], pass: Pass) -> f64 {
        let level = Level::new();
        let of_group = |group| dispatch!(level, simd => group_loss(simd, self, model, group, pass));
        examples.chunks(GROUP).map(of_group).sum()
    }

    /// The model's output for one position.
    pub fn output(&mut self, model: &Model, example: &Example) -> f32 {
        self.loss(model, std::slice::from_ref(example), Pass::Forward);
        self.predictions[0].sums.gated()
    }

    /// Lists the rows that an example sets for each side.
    #[inline(always)]
    fn list_rows<S: Simd>(&mut self, simd: S, layout: Layout, example: &Example) -> Prediction {
        let (board, us) = (example.board(), example.side_to_move());
        let plain: ArrayVec<u16, 32> =
            example.pieces().map(|(square, piece)| Viewpoint::plain(piece, square)).collect();
        if layout.0.has_attacks {
            self.attacks.fill(simd, &board);
        }
        let pawns =
            if layout.0.has_pawn_states { pawn_inputs(simd, &board) } else { ArrayVec::new() };
        let mut bounds = [self.rows.len(); 3];
        for (side, color) in [us, !us].into_iter().enumerate() {
            let viewpoint = Viewpoint::new(color, board.king(color), layout.0.king_buckets);
            self.rows.push(layout.bias() as u16);
            self.rows.extend(plain.iter().map(|&plain| viewpoint.piece_input(plain) as u16));
            let attacks = self.attacks.inputs().iter().map(|&plain| viewpoint.attack_input(plain));
            self.rows.extend(attacks.map(|input| layout.attack(input) as u16));
            self.rows.extend(
                pawns.iter().map(|&plain| layout.pawn(viewpoint.square_input(plain)) as u16),
            );
            bounds[side + 1] = self.rows.len();
        }
        let output = layout.0.output_for(plain.len());
        Prediction { bounds, output, sums: Sums::default(), derivatives: Sums::default() }
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, model: &Model) {
        let layout = model.layout();
        for (slab, activations) in model.slabs().zip(self.activations.chunks_exact_mut(GROUP)) {
            for (prediction, activations) in self.predictions.iter_mut().zip(activations) {
                let mut totals = [f32x16::splat(simd, 0.0); 2];
                for (side, activation) in activations.iter_mut().enumerate() {
                    let sums = sum_rows(simd, slab, prediction.rows(&self.rows, side));
                    for (part, sum) in sums.into_iter().enumerate() {
                        store(sum.max(0.0).min(1.0), activation, part);
                    }
                    for (total, row) in totals.iter_mut().zip(layout.heads(prediction.output, side))
                    {
                        *total += weigh(simd, activation, &slab[row]);
                    }
                }
                let [total, gate] = totals;
                prediction.sums.output += total.reduce_sum();
                prediction.sums.gate += gate.reduce_sum();
            }
        }
    }

    #[inline(always)]
    fn backward<S: Simd>(&mut self, simd: S, model: &Model) {
        let layout = model.layout();
        let slabs = model.slabs().zip(self.gradient.slabs_mut());
        for ((weights, gradient), activations) in slabs.zip(self.activations.chunks_exact(GROUP)) {
            for (prediction, activations) in self.predictions.iter().zip(activations) {
                for (side, activation) in activations.iter().enumerate() {
                    let Sums { output, gate } = prediction.derivatives;
                    let mut hidden = [f32x16::splat(simd, 0.0); _];
                    for (row, derivative) in
                        layout.heads(prediction.output, side).zip([output, gate])
                    {
                        let (weights, gradient) = (&weights[row], &mut gradient[row]);
                        unweigh(simd, activation, weights, derivative, gradient, &mut hidden);
                    }
                    add_to_rows(simd, gradient, prediction.rows(&self.rows, side), hidden);
                }
            }
        }
        for prediction in &self.predictions {
            self.gradient.strips[layout.output_biases()].0[prediction.output] +=
                prediction.derivatives.output;
        }
        self.rows.iter().for_each(|&row| self.touched[usize::from(row)] = true);
        self.touched[layout.bias()..].fill(true);
    }
}

impl Prediction {
    #[inline(always)]
    fn rows<'a>(&self, rows: &'a [u16], side: usize) -> &'a [u16] {
        &rows[self.bounds[side]..self.bounds[side + 1]]
    }
}

#[simd]
fn group_loss<S: Simd>(
    simd: S,
    worker: &mut Worker,
    model: &Model,
    group: &[Example],
    pass: Pass,
) -> f64 {
    let (layout, mut total) = (model.layout(), 0.0);
    worker.rows.clear();
    worker.predictions.clear();
    for example in group {
        let mut prediction = worker.list_rows(simd, layout, example);
        prediction.sums.output = model.strips[layout.output_biases()].0[prediction.output];
        worker.predictions.push(prediction);
    }
    worker.forward(simd, model);
    for (prediction, example) in worker.predictions.iter_mut().zip(group) {
        let predicted = sigmoid(STEEPNESS * prediction.sums.gated());
        let (error, weight) = (predicted - example.target, f32::from(example.weight));
        total += f64::from(weight * error * error);
        let derivative = 2.0 * STEEPNESS * weight * error * predicted * (1.0 - predicted);
        prediction.derivatives = prediction.sums.derivatives(derivative);
    }
    if pass == Pass::ForwardAndBackward {
        worker.backward(simd, model);
    }
    total
}

/// A strip in the vector registers.
type Vectors<S> = [f32x16<S>; LANES / 16];

#[inline(always)]
fn load<S: Simd>(simd: S, strip: &Strip, part: usize) -> f32x16<S> {
    f32x16::load_array_ref(simd, &strip.0.as_chunks().0[part])
}

#[inline(always)]
fn store<S: Simd>(vector: f32x16<S>, strip: &mut Strip, part: usize) {
    vector.store_array(&mut strip.0.as_chunks_mut().0[part]);
}

#[inline(always)]
fn sum_rows<S: Simd>(simd: S, slab: &[Strip], rows: &[u16]) -> Vectors<S> {
    let mut sums = [f32x16::splat(simd, 0.0); _];
    for &row in rows {
        for (part, sum) in sums.iter_mut().enumerate() {
            *sum += load(simd, &slab[usize::from(row)], part);
        }
    }
    sums
}

#[inline(always)]
fn add_to_rows<S: Simd>(simd: S, slab: &mut [Strip], rows: &[u16], vectors: Vectors<S>) {
    for &row in rows {
        let strip = &mut slab[usize::from(row)];
        for (part, &vector) in vectors.iter().enumerate() {
            store(load(simd, strip, part) + vector, strip, part);
        }
    }
}

/// One side's squared activations times some weights, in parts that are still to be added up.
#[inline(always)]
fn weigh<S: Simd>(simd: S, activation: &Strip, weights: &Strip) -> f32x16<S> {
    let mut total = f32x16::splat(simd, 0.0);
    for part in 0..LANES / 16 {
        let value = load(simd, activation, part);
        total += value * value * load(simd, weights, part);
    }
    total
}

/// The way back through `weigh`. It adds to the `gradient` of the weights, and to that of the `hidden` sums.
#[inline(always)]
fn unweigh<S: Simd>(
    simd: S,
    activation: &Strip,
    weights: &Strip,
    derivative: f32,
    gradient: &mut Strip,
    hidden: &mut Vectors<S>,
) {
    for (part, hidden) in hidden.iter_mut().enumerate() {
        let value = load(simd, activation, part);
        store(load(simd, gradient, part) + value * value * derivative, gradient, part);
        let change = value * load(simd, weights, part) * (2.0 * derivative);
        *hidden = value.simd_lt(1.0).select(*hidden + change, *hidden);
    }
}
