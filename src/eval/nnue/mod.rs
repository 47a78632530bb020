//! The efficiently updatable neural network.
//!
//! Each side has an accumulator: the sum of one row of weights for every piece, as that side sees
//! the board. A move changes only a few rows of that sum. The two accumulators are clipped, squared
//! and weighted into one score. Everything is in integers, so every processor gives the same one.

mod accumulators;
mod features;
mod format;
mod kernels;

#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};

pub use accumulators::Accumulators;
pub use features::{INPUTS, Viewpoint};

use crate::chess::{Position, Square};
use crate::score::{Score, WinModel};

/// The length of one accumulator.
pub const WIDTH: usize = 256;
/// What stands for 1 in an accumulator.
pub const ACTIVATION_ONE: i16 = 255;
/// What stands for 1 in an output weight.
pub const OUTPUT_ONE: i16 = 64;
/// The score that an output of 1 stands for.
pub const SCORE_SCALE: i32 = 200;
pub const MAX_BUCKETS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [i16; WIDTH]);

/// The last layer. There may be several, each for some range of piece counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// For the accumulator of the side to move, and for the other one.
    pub weights: [Row; 2],
    /// In units of `ACTIVATION_ONE × OUTPUT_ONE`.
    pub bias: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub inputs: Box<[Row; INPUTS]>,
    pub bias: Row,
    pub outputs: Vec<Output>,
    pub win_model: WinModel,
}

/// Which of `buckets` outputs serves a position with this many men.
#[inline(always)]
pub fn bucket(men: usize, buckets: usize) -> usize {
    (men.clamp(1, 32) - 1) * buckets / 32
}

impl Output {
    /// The score, given the weighted sum of the squared activations.
    #[inline(always)]
    fn score(&self, sum: i32) -> Score {
        let output = i64::from(sum / i32::from(ACTIVATION_ONE)) + i64::from(self.bias);
        Score::estimate(
            (output * i64::from(SCORE_SCALE) / (i64::from(ACTIVATION_ONE) * i64::from(OUTPUT_ONE)))
                as i32,
        )
    }
}

impl Network {
    #[inline(always)]
    fn output(&self, men: usize) -> &Output {
        &self.outputs[bucket(men, self.outputs.len())]
    }

    /// The plain, slow definition of the network. `features` are those of the side to move, and
    /// then the other side's.
    pub fn evaluate_features(&self, features: [&[usize]; 2]) -> Score {
        let output = self.output(features[0].len());
        let mut sum = 0;
        for (features, weights) in features.into_iter().zip(&output.weights) {
            for neuron in 0..WIDTH {
                let accumulated = self.bias.0[neuron]
                    + features.iter().map(|&feature| self.inputs[feature].0[neuron]).sum::<i16>();
                sum += i32::from(accumulated.clamp(0, ACTIVATION_ONE)).pow(2)
                    * i32::from(weights.0[neuron]);
            }
        }
        output.score(sum)
    }

    /// The score for the side to move, with the piece on `hidden` left out.
    pub fn evaluate_without(&self, position: &Position, hidden: Option<Square>) -> Score {
        let us = position.side_to_move();
        let [ours, theirs] = [us, !us].map(|color| {
            let viewpoint = Viewpoint::new(color, position.board().king(color));
            let shown = position.pieces().filter(|&(square, _)| Some(square) != hidden);
            shown.map(|(square, piece)| viewpoint.feature(piece, square)).collect::<Vec<_>>()
        });
        self.evaluate_features([&ours, &theirs])
    }
}
