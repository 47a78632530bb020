//! The forward and backward passes. A position has some 25 of its 768 inputs set, so both touch
//! only those rows. The loops are plain, and are vectorised for each instruction set by the compiler.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::Recipe;
use super::dataset::{Example, Features};
use super::model::{FloatRow, Model, Weights};
use crate::eval::nnue::{self, WIDTH};
use crate::training::sigmoid;

/// As many neurons as fit in the vector registers while rows stream past.
const TILE: usize = 64;

/// The loss is the square of an error up to this size, and grows in a straight line from there
/// (Huber's loss). Larger errors mostly come from tactics, which no evaluation could have seen.
const LARGE_ERROR: f32 = 0.08;

/// The summed loss of these examples. Its gradient is added to `gradient`.
pub(super) fn loss(
    model: &Model,
    examples: &[Example],
    recipe: &Recipe,
    gradient: Option<&mut Model>,
) -> f64 {
    dispatch!(Level::new(), simd => summed_loss(simd, &model.0, examples, recipe, gradient.map(|model| &mut *model.0)))
}

/// The model's output for one position.
pub(super) fn output(model: &Model, features: &[Features; 2], bucket: usize) -> f32 {
    forward(&model.0, features, bucket, &mut [[0.0; WIDTH]; 2])
}

#[simd]
fn summed_loss<S: Simd>(
    _: S,
    weights: &Weights,
    examples: &[Example],
    recipe: &Recipe,
    gradient: Option<&mut Weights>,
) -> f64 {
    let (mut total, mut activations, mut gradient) = (0.0, [[0.0; WIDTH]; 2], gradient);
    for example in examples {
        let features = example.features();
        let bucket = nnue::bucket(features[0].len(), recipe.buckets);
        let predicted = sigmoid(forward(weights, &features, bucket, &mut activations));
        let error = predicted - example.target;
        let capped = error.clamp(-LARGE_ERROR, LARGE_ERROR);
        total += f64::from(capped * (2.0 * error - capped));
        if let Some(gradient) = &mut gradient {
            let slope = 2.0 * capped * predicted * (1.0 - predicted);
            gradient.output_biases[bucket] += slope;
            for side in 0..2 {
                let hidden = backward_output(
                    &activations[side],
                    &weights.outputs[bucket][side],
                    slope,
                    &mut gradient.outputs[bucket][side],
                );
                backward_inputs(&hidden, &features[side], gradient);
            }
        }
    }
    total
}

#[inline(always)]
fn add<const N: usize>(sum: &mut [f32; N], part: &[f32; N]) {
    for (sum, part) in sum.iter_mut().zip(part) {
        *sum += part;
    }
}

#[inline(always)]
fn tile(row: &FloatRow, number: usize) -> &[f32; TILE] {
    &row.as_chunks().0[number]
}

#[inline(always)]
fn tile_mut(row: &mut FloatRow, number: usize) -> &mut [f32; TILE] {
    &mut row.as_chunks_mut().0[number]
}

/// Leaves the clipped sums, before squaring, in `activations`.
#[inline(always)]
fn forward(
    weights: &Weights,
    features: &[Features; 2],
    bucket: usize,
    activations: &mut [FloatRow; 2],
) -> f32 {
    let mut lanes = [0.0; 16];
    for side in 0..2 {
        for number in 0..WIDTH / TILE {
            let mut sums = *tile(&weights.bias, number);
            for &feature in &features[side] {
                add(&mut sums, tile(&weights.inputs[feature], number));
            }
            for (activation, sum) in tile_mut(&mut activations[side], number).iter_mut().zip(sums) {
                *activation = sum.clamp(0.0, 1.0);
            }
        }
        let (values, outputs) = (
            activations[side].as_chunks::<16>().0,
            weights.outputs[bucket][side].as_chunks::<16>().0,
        );
        for (values, outputs) in values.iter().zip(outputs) {
            for lane in 0..16 {
                lanes[lane] += values[lane] * values[lane] * outputs[lane];
            }
        }
    }
    lanes.iter().sum::<f32>() + weights.output_biases[bucket]
}

/// Adds to the gradient of one side's output weights, and returns that of its sums.
#[inline(always)]
fn backward_output(
    activations: &FloatRow,
    outputs: &FloatRow,
    slope: f32,
    gradient: &mut FloatRow,
) -> FloatRow {
    let mut hidden = [0.0; WIDTH];
    for neuron in 0..WIDTH {
        let value = activations[neuron];
        gradient[neuron] += slope * value * value;
        hidden[neuron] = if value < 1.0 { 2.0 * slope * value * outputs[neuron] } else { 0.0 };
    }
    hidden
}

#[inline(always)]
fn backward_inputs(hidden: &FloatRow, features: &Features, gradient: &mut Weights) {
    add(&mut gradient.bias, hidden);
    for number in 0..WIDTH / TILE {
        let part = *tile(hidden, number);
        for &feature in features {
            add(tile_mut(&mut gradient.inputs[feature], number), &part);
        }
    }
}
