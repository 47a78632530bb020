//! The network in floating point, and its conversion to and from the integer one that plays.

use bytemuck::{Pod, Zeroable};
use rand::RngExt;

use super::{Dataset, gradient};
use crate::arena::openings::random_for;
use crate::eval::nnue::{
    self, ACTIVATION_ONE, INPUTS, MAX_BUCKETS, Network, OUTPUT_ONE, Output, Row, SCORE_SCALE, WIDTH,
};
use crate::score::WinModel;

/// An output weight within this, times an activation, fits in 16 bits once both are integers.
pub(super) const WEIGHT_LIMIT: f32 = 127.0 / OUTPUT_ONE as f32;
const BIAS_ONE: f32 = ACTIVATION_ONE as f32 * OUTPUT_ONE as f32;

pub(super) type FloatRow = [f32; WIDTH];

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Weights {
    pub inputs: [FloatRow; INPUTS],
    pub bias: FloatRow,
    pub outputs: [[FloatRow; 2]; MAX_BUCKETS],
    /// Twice as many as there can be buckets, to fill a cache line.
    pub output_biases: [f32; 2 * MAX_BUCKETS],
}

/// One number for every weight: the weights themselves, or a gradient, or its running mean.
#[derive(PartialEq)]
pub struct Model(pub(super) Box<Weights>);

impl Model {
    pub(super) fn zeroed() -> Model {
        Model(bytemuck::zeroed_box())
    }

    pub fn random(seed: u64) -> Model {
        let (mut model, mut random) = (Model::zeroed(), random_for(seed, u64::MAX));
        model.0.inputs.as_flattened_mut().fill_with(|| random.random_range(-0.03..0.03));
        // The activation is flat below zero, so each neuron starts above it, where it can learn.
        model.0.bias.fill(0.15);
        let output = [(); 2].map(|()| std::array::from_fn(|_| random.random_range(-0.08..0.08)));
        model.0.outputs.fill(output);
        model
    }

    /// A warm start. The network's outputs are spread over `buckets` of them.
    pub fn from_network(network: &Network, buckets: usize) -> Model {
        let float_row =
            |row: &Row, one: i16| row.0.map(|weight| f32::from(weight) / f32::from(one));
        let mut model = Model::zeroed();
        for (floats, row) in model.0.inputs.iter_mut().zip(network.inputs.iter()) {
            *floats = float_row(row, ACTIVATION_ONE);
        }
        model.0.bias = float_row(&network.bias, ACTIVATION_ONE);
        for bucket in 0..buckets {
            let output = &network.outputs[bucket * network.outputs.len() / buckets];
            model.0.outputs[bucket] =
                output.weights.each_ref().map(|row| float_row(row, OUTPUT_ONE));
            model.0.output_biases[bucket] = output.bias as f32 / BIAS_ONE;
        }
        model
    }

    pub fn to_network(&self, buckets: usize, win_model: WinModel) -> Network {
        let row = |floats: &FloatRow, one: i16| {
            Row(floats.map(|weight| (weight * f32::from(one)).round() as i16))
        };
        let mut inputs = bytemuck::zeroed_box::<[Row; INPUTS]>();
        for (integers, floats) in inputs.iter_mut().zip(&self.0.inputs) {
            *integers = row(floats, ACTIVATION_ONE);
        }
        let output = |bucket: usize| Output {
            weights: self.0.outputs[bucket].each_ref().map(|floats| row(floats, OUTPUT_ONE)),
            bias: (self.0.output_biases[bucket] * BIAS_ONE).round() as i32,
        };
        Network {
            inputs,
            bias: row(&self.0.bias, ACTIVATION_ONE),
            outputs: (0..buckets).map(output).collect(),
            win_model,
        }
    }

    /// By how much the integer network's score differs from this model's, on average.
    pub fn rounding_error(&self, network: &Network, data: &Dataset) -> f32 {
        let examples = &data.held_out[..data.held_out.len().min(5000)];
        let errors = examples.iter().map(|example| {
            let features = example.features();
            let float = gradient::output(
                self,
                &features,
                nnue::bucket(features[0].len(), network.outputs.len()),
            );
            (float * SCORE_SCALE as f32
                - network.evaluate_features([&features[0], &features[1]]).0 as f32)
                .abs()
        });
        errors.sum::<f32>() / examples.len().max(1) as f32
    }

    pub(super) fn values(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(&*self.0))
    }

    pub(super) fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(&mut *self.0))
    }
}
