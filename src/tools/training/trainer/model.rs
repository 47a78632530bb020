//! The network in floating point, and its conversion to and from the integer one that plays.

use std::io;

use bytemuck::{Pod, Zeroable};
use rand::RngExt;

use super::layout::{Family, Layout, WEIGHT_LIMIT};
use crate::eval::nnue::{
    ACTIVATION_ONE, Architecture, GATE_ONE, Network, OUTPUT_ONE, PIECE_INPUTS, Rows,
};
use crate::score::WinModel;
use crate::util::memory::HugeSlice;
use crate::util::random::{Random, random_for};

/// As many neurons as fit in the vector registers while rows stream past.
pub(super) const LANES: usize = 64;
pub(super) const BIAS_ONE: f32 = ACTIVATION_ONE as f32 * OUTPUT_ONE as f32;

/// One row's weights for the neurons of one slab.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Strip(pub [f32; LANES]);

#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Nearest,
    /// Noisier, but without bias. Weights that began as integers and have all moved by less than a
    /// half would otherwise fall back to where they were, and lose most of what they have learned.
    Stochastic,
}

/// One number for every weight: the weights themselves, or a gradient, or its running mean.
///
/// The neurons are stored in slabs, each with a strip of every row. A slab's busy rows fit in the
/// processor's cache, where the whole model's would not.
#[derive(PartialEq)]
pub struct Model {
    pub architecture: Architecture,
    pub(super) strips: HugeSlice<Strip>,
}

impl Model {
    pub(super) fn zeroed(architecture: Architecture) -> io::Result<Model> {
        let length = Layout(architecture).rows() * architecture.width / LANES;
        Ok(Model { architecture, strips: HugeSlice::new(length)? })
    }

    pub fn random(architecture: Architecture, seed: u64) -> io::Result<Model> {
        let (mut model, mut random) = (Model::zeroed(architecture)?, random_for(seed, u64::MAX));
        model.start_neurons(0, &mut random);
        model.found_families();
        let layout = model.layout();
        for side in 0..2 {
            let weights: Vec<f32> =
                (0..architecture.width).map(|_| random.random_range(-0.08..0.08)).collect();
            (0..architecture.outputs).for_each(|output| {
                model.set_row(layout.output(output, side), weights.iter().copied())
            });
        }
        Ok(model)
    }

    /// Gives the neurons from `first` on something to learn from, and no say in the output.
    fn start_neurons(&mut self, first: usize, random: &mut Random) {
        for input in 0..PIECE_INPUTS {
            let weights: Vec<f32> = (first..self.architecture.width)
                .map(|_| random.random_range(-0.03..0.03))
                .collect();
            for row in (input..self.architecture.piece_inputs()).step_by(PIECE_INPUTS) {
                self.row_mut(row)
                    .skip(first)
                    .zip(&weights)
                    .for_each(|(place, weight)| *place = *weight);
            }
        }
        // The activation is flat below zero, so each neuron starts above it, where it can learn.
        self.row_mut(self.layout().bias()).skip(first).for_each(|weight| *weight = 0.15);
    }

    /// A warm start. In a shape that is nowhere smaller it gives the network's own scores, provided
    /// that the outputs are a multiple of the network's.
    pub fn from_network(
        network: &Network,
        architecture: Architecture,
        seed: u64,
    ) -> io::Result<Model> {
        let (mut model, old) = (Model::zeroed(architecture)?, network.architecture);
        let layout = model.layout();
        model.start_neurons(old.width, &mut random_for(seed, u64::MAX));
        for input in 0..architecture.piece_inputs() {
            model.set_row(
                input,
                floats(&network.pieces, input % old.piece_inputs(), ACTIVATION_ONE),
            );
        }
        for input in 0..old.attack_inputs().min(architecture.attack_inputs()) {
            model.set_row(layout.attack(input), floats(&network.attacks, input, ACTIVATION_ONE));
        }
        for input in 0..old.pawn_inputs().min(architecture.pawn_inputs()) {
            model.set_row(layout.pawn(input), floats(&network.pawns, input, ACTIVATION_ONE));
        }
        for (side, row) in layout.gate().enumerate() {
            model.set_row(row, floats(&network.gate, side, GATE_ONE));
        }
        model.found_families();
        model.set_row(layout.bias(), floats(&network.bias, 0, ACTIVATION_ONE));
        let old_output = |output: usize| output * old.outputs / architecture.outputs;
        for (output, side) in
            (0..architecture.outputs).flat_map(|output| [(output, 0), (output, 1)])
        {
            model.set_row(
                layout.output(output, side),
                floats(&network.outputs, 2 * old_output(output) + side, OUTPUT_ONE),
            );
        }
        let biases = (0..architecture.outputs)
            .map(|output| network.output_biases[old_output(output)] as f32 / BIAS_ONE);
        model.set_row(layout.output_biases(), biases);
        Ok(model)
    }

    /// Starts each family's row at the mean of its members.
    fn found_families(&mut self) {
        let layout = self.layout();
        for slab in self.slabs_mut() {
            for Family { shared, members, .. } in layout.families() {
                let mean = |lane: usize| {
                    members.clone().map(|row| slab[row].0[lane]).sum::<f32>() / members.len() as f32
                };
                slab[shared] = Strip(std::array::from_fn(mean));
            }
        }
    }

    pub fn to_network(&self, win_model: WinModel) -> Network {
        self.rounded(win_model, Rounding::Nearest)
    }

    pub(super) fn rounded(&self, win_model: WinModel, rounding: Rounding) -> Network {
        let (mut network, layout) = (Network::zeroed(self.architecture, win_model), self.layout());
        let integers = |row: usize, one: i16| {
            let mut random = random_for(0, row as u64);
            self.row(row).map(move |weight| match rounding {
                Rounding::Nearest => (weight * f32::from(one)).round(),
                Rounding::Stochastic => {
                    (weight * f32::from(one) + random.random_range(-0.499..0.499)).round()
                }
            })
        };
        let fill = |rows: &mut Rows<i16>, row: usize, from: usize, one: i16| {
            rows.values_mut(row)
                .zip(integers(from, one))
                .for_each(|(place, weight)| *place = weight as i16);
        };
        (0..self.architecture.piece_inputs())
            .for_each(|input| fill(&mut network.pieces, input, input, ACTIVATION_ONE));
        let fill_bytes = |rows: &mut Rows<i8>, row: usize, from: usize| {
            rows.values_mut(row)
                .zip(integers(from, ACTIVATION_ONE))
                .for_each(|(place, weight)| *place = weight as i8);
        };
        (0..self.architecture.attack_inputs())
            .for_each(|input| fill_bytes(&mut network.attacks, input, layout.attack(input)));
        (0..self.architecture.pawn_inputs())
            .for_each(|input| fill_bytes(&mut network.pawns, input, layout.pawn(input)));
        for (side, row) in layout.gate().enumerate() {
            fill(&mut network.gate, side, row, GATE_ONE);
        }
        fill(&mut network.bias, 0, layout.bias(), ACTIVATION_ONE);
        for row in 0..2 * self.architecture.outputs {
            fill(&mut network.outputs, row, layout.output(row / 2, row % 2), OUTPUT_ONE);
        }
        for (integer, bias) in
            network.output_biases.iter_mut().zip(self.row(layout.output_biases()))
        {
            *integer = (bias * BIAS_ONE).round() as i32;
        }
        network
    }

    pub fn try_clone(&self) -> io::Result<Model> {
        let mut copy = Model::zeroed(self.architecture)?;
        copy.strips.copy_from_slice(&self.strips);
        Ok(copy)
    }

    /// Keeps only this `share` of how each weight differs from `start`'s.
    pub(super) fn draw_back_to(&mut self, start: &Model, share: f32) {
        for (weight, start) in self.values_mut().iter_mut().zip(start.values()) {
            *weight = start + share * (*weight - start);
        }
    }

    /// Multiplies every score by `factor`, as far as the limit of the output weights allows.
    pub(super) fn scale_outputs(&mut self, factor: f32) {
        let layout = self.layout();
        for row in layout.output(0, 0)..layout.rows() {
            for weight in self.row_mut(row) {
                *weight = (*weight * factor).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
            }
        }
    }

    /// Adds to every output, before the gate.
    pub(super) fn shift_outputs(&mut self, shift: f32) {
        let (row, outputs) = (self.layout().output_biases(), self.architecture.outputs);
        self.row_mut(row).take(outputs).for_each(|bias| *bias += shift);
    }

    pub(super) fn layout(&self) -> Layout {
        Layout(self.architecture)
    }

    pub(super) fn slabs(&self) -> impl Iterator<Item = &[Strip]> {
        self.strips.chunks_exact(self.layout().rows())
    }

    pub(super) fn slabs_mut(&mut self) -> impl Iterator<Item = &mut [Strip]> {
        let rows = self.layout().rows();
        self.strips.chunks_exact_mut(rows)
    }

    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        self.slabs().flat_map(move |slab| slab[row].0)
    }

    fn row_mut(&mut self, row: usize) -> impl Iterator<Item = &mut f32> {
        self.slabs_mut().flat_map(move |slab| &mut slab[row].0)
    }

    /// Sets as many of a row's weights as are given.
    pub(super) fn set_row(&mut self, row: usize, weights: impl Iterator<Item = f32>) {
        self.row_mut(row).zip(weights).for_each(|(place, weight)| *place = weight);
    }

    pub(super) fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.strips)
    }

    pub(super) fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.strips)
    }
}

fn floats<T: Pod + Into<f32>>(rows: &Rows<T>, row: usize, one: i16) -> impl Iterator<Item = f32> {
    rows.values(row).map(move |&weight| weight.into() / f32::from(one))
}
