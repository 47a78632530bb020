//! The efficiently updatable neural network (NNUE).
//!
//! Each side has an accumulator: the sum of one row of weights for every piece, as that side sees
//! the board. A move changes only a few rows of that sum. The rows of the position's attacks are
//! added to the two accumulators, which are then clipped, squared (SCReLU) and weighted into one
//! score. Everything is in integers, so every processor gives the same one.

mod accumulators;
mod architecture;
mod attack_maps;
mod attacks;
mod features;
mod format;
mod kernels;
mod refresh_cache;
mod rows;

#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};

pub use accumulators::Accumulators;
pub use architecture::{Architecture, MAX_OUTPUTS, ShapeError};
pub use attacks::{AttackList, ZONES};
pub use features::{PIECE_INPUTS, Viewpoint};
pub use format::Fingerprint;
pub use rows::{Rows, TILE};

use crate::chess::{Board, Color, PieceTracker, Position, Square};
use crate::score::{Score, WinModel};

/// What stands for 1 in an accumulator.
pub const ACTIVATION_ONE: i16 = 255;
/// What stands for 1 in an output weight.
pub const OUTPUT_ONE: i16 = 64;
/// The score that an output of 1 stands for.
pub const SCORE_SCALE: i32 = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub architecture: Architecture,
    pub pieces: Rows<i16>,
    /// These are read at every evaluation, so half the size is worth their smaller range.
    pub attacks: Rows<i8>,
    /// One row.
    pub bias: Rows<i16>,
    /// For each output a row for the side to move, and one for the other side.
    pub outputs: Rows<i16>,
    /// In units of `ACTIVATION_ONE × OUTPUT_ONE`.
    pub output_biases: Vec<i32>,
    pub win_model: WinModel,
    /// How many positions it has learned from. The more, the less a new one may move it.
    pub experience: u64,
}

impl Network {
    pub fn zeroed(architecture: Architecture, win_model: WinModel) -> Network {
        let Architecture { width, outputs, .. } = architecture;
        Network {
            architecture,
            pieces: Rows::zeroed(architecture.piece_inputs(), width),
            attacks: Rows::zeroed(architecture.attack_inputs(), width),
            bias: Rows::zeroed(1, width),
            outputs: Rows::zeroed(2 * outputs, width),
            output_biases: vec![0; outputs],
            win_model,
            experience: 0,
        }
    }

    #[inline(always)]
    fn viewpoint(&self, board: &Board, color: Color) -> Viewpoint {
        Viewpoint::new(color, board.king(color), self.architecture.king_buckets)
    }

    /// The score, given an output's weighted sum of the squared activations.
    #[inline(always)]
    fn score(&self, output: usize, sum: i32) -> Score {
        let total =
            i64::from(sum / i32::from(ACTIVATION_ONE)) + i64::from(self.output_biases[output]);
        let one = i64::from(ACTIVATION_ONE) * i64::from(OUTPUT_ONE);
        Score::estimate((total * i64::from(SCORE_SCALE) / one) as i32)
    }

    /// The plain, slow definition of the network.
    pub fn evaluate_board(&self, board: &Board, side_to_move: Color) -> Score {
        let output = self.architecture.output_for(board.occupied().count());
        let mut sum = 0;
        for (side, color) in [side_to_move, !side_to_move].into_iter().enumerate() {
            let weights = self.outputs.values(2 * output + side);
            for (neuron, &weight) in self.neurons(board, color).into_iter().zip(weights) {
                sum += i32::from(neuron.clamp(0, ACTIVATION_ONE)).pow(2) * i32::from(weight);
            }
        }
        self.score(output, sum)
    }

    fn neurons(&self, board: &Board, color: Color) -> Vec<i16> {
        let (viewpoint, mut neurons) =
            (self.viewpoint(board, color), self.bias.values(0).copied().collect::<Vec<i16>>());
        for (square, piece) in board.placements() {
            let row = self.pieces.values(viewpoint.piece_input(Viewpoint::plain(piece, square)));
            neurons.iter_mut().zip(row).for_each(|(neuron, weight)| *neuron += weight);
        }
        let mut attacks = AttackList::new();
        if self.architecture.has_attacks {
            dispatch!(Level::baseline(), simd => attacks.fill(simd, board));
        }
        for &attack in attacks.inputs() {
            let row = self.attacks.values(viewpoint.attack_input(attack));
            for (neuron, &weight) in neurons.iter_mut().zip(row) {
                *neuron = neuron.saturating_add(weight.into());
            }
        }
        neurons
    }

    /// The score for the side to move, with the piece on `hidden`, which is no king, left out.
    pub fn evaluate_without(&self, position: &Position, hidden: Option<Square>) -> Score {
        let mut board = *position.board();
        if let Some((square, piece)) =
            hidden.zip(hidden.and_then(|square| position.piece_at(square)))
        {
            board.lift(piece, square);
        }
        self.evaluate_board(&board, position.side_to_move())
    }
}
