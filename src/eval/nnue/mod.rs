//! The efficiently updatable neural network (NNUE).
//!
//! Each side has an accumulator: the sum of one row of weights for every piece, as that side sees
//! the board. A move changes only a few rows of that sum. The rows of the position's pawn states
//! and attacks are added to the two accumulators, which are then clipped, squared (SCReLU) and
//! weighted twice: into a score, and into a gate that scales it. Everything is in integers, so every
//! processor gives the same score.

mod accumulators;
mod architecture;
mod attack_maps;
mod attacks;
mod features;
mod format;
mod kernels;
mod pawn_table;
mod pawns;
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
pub use pawns::pawn_inputs;
pub use rows::{Rows, TILE};

use crate::chess::{Board, Color, PieceTracker, Position, Square};
use crate::score::{Score, WinModel};

/// What stands for 1 in an accumulator.
pub const ACTIVATION_ONE: i16 = 255;
/// What stands for 1 in an output weight.
pub const OUTPUT_ONE: i16 = 64;
/// What stands for 1 in a weight of the gate.
pub const GATE_ONE: i16 = 128;
/// How far from zero the gate may go.
pub const GATE_REACH: f32 = 0.5;
/// The score that an output of 1 stands for.
pub const SCORE_SCALE: i32 = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub architecture: Architecture,
    pub pieces: Rows<i16>,
    /// These are read at every evaluation, so half the size is worth their smaller range.
    pub attacks: Rows<i8>,
    pub pawns: Rows<i8>,
    /// One row.
    pub bias: Rows<i16>,
    /// For each output a row for the side to move, and one for the other side.
    pub outputs: Rows<i16>,
    /// In units of `ACTIVATION_ONE × OUTPUT_ONE`.
    pub output_biases: Vec<i32>,
    /// Two rows like an output's, which are zero in a shape without a gate.
    pub gate: Rows<i16>,
    pub win_model: WinModel,
    /// How many positions it has learned from. The more, the less a new one may move it.
    pub experience: u64,
}

/// The squared activations, times an output's weights and times the gate's.
#[derive(Default)]
struct WeightedSums {
    output: i32,
    gate: i32,
}

impl Network {
    pub fn zeroed(architecture: Architecture, win_model: WinModel) -> Network {
        let Architecture { width, outputs, .. } = architecture;
        Network {
            architecture,
            pieces: Rows::zeroed(architecture.piece_inputs(), width),
            attacks: Rows::zeroed(architecture.attack_inputs(), width),
            pawns: Rows::zeroed(architecture.pawn_inputs(), width),
            bias: Rows::zeroed(1, width),
            outputs: Rows::zeroed(2 * outputs, width),
            output_biases: vec![0; outputs],
            gate: Rows::zeroed(2, width),
            win_model,
            experience: 0,
        }
    }

    #[inline(always)]
    fn viewpoint(&self, board: &Board, color: Color) -> Viewpoint {
        Viewpoint::new(color, board.king(color), self.architecture.king_buckets)
    }

    /// A sum can only add one thing to another. But the same lead is worth much in a sharp position and
    /// little in a drawish one, so the output is multiplied by (1 + the gate)².
    #[inline(always)]
    fn score(&self, output: usize, sums: WeightedSums) -> Score {
        let [one, gate_one] = [OUTPUT_ONE, GATE_ONE].map(|one| i64::from(one * ACTIVATION_ONE));
        let [total, gate] =
            [sums.output, sums.gate].map(|sum| i64::from(sum / i32::from(ACTIVATION_ONE)));
        let total = total + i64::from(self.output_biases[output]);
        let reach = (gate_one as f32 * GATE_REACH) as i64;
        let root = gate_one + gate.clamp(-reach, reach);
        let gated = total * root.pow(2) / gate_one.pow(2);
        Score::estimate((gated * i64::from(SCORE_SCALE) / one) as i32)
    }

    /// The plain, slow definition of the network.
    pub fn evaluate_board(&self, board: &Board, side_to_move: Color) -> Score {
        let output = self.architecture.output_for(board.occupied().count());
        let mut sums = WeightedSums::default();
        for (side, color) in [side_to_move, !side_to_move].into_iter().enumerate() {
            let weights = self.outputs.values(2 * output + side).zip(self.gate.values(side));
            for (neuron, (&weight, &gate)) in self.neurons(board, color).into_iter().zip(weights) {
                let activation = i32::from(neuron.clamp(0, ACTIVATION_ONE)).pow(2);
                sums.output += activation * i32::from(weight);
                sums.gate += activation * i32::from(gate);
            }
        }
        self.score(output, sums)
    }

    fn neurons(&self, board: &Board, color: Color) -> Vec<i16> {
        let (viewpoint, mut neurons) =
            (self.viewpoint(board, color), self.bias.values(0).copied().collect::<Vec<i16>>());
        for (square, piece) in board.placements() {
            let row = self.pieces.values(viewpoint.piece_input(Viewpoint::plain(piece, square)));
            neurons.iter_mut().zip(row).for_each(|(neuron, weight)| *neuron += weight);
        }
        let mut add = |rows: &Rows<i8>, input: usize| {
            for (neuron, &weight) in neurons.iter_mut().zip(rows.values(input)) {
                *neuron = neuron.saturating_add(weight.into());
            }
        };
        if self.architecture.has_pawn_states {
            for plain in dispatch!(Level::baseline(), simd => pawn_inputs(simd, board)) {
                add(&self.pawns, viewpoint.square_input(plain));
            }
        }
        if self.architecture.has_attacks {
            let mut attacks = AttackList::new();
            dispatch!(Level::baseline(), simd => attacks.fill(simd, board));
            attacks
                .inputs()
                .iter()
                .for_each(|&plain| add(&self.attacks, viewpoint.attack_input(plain)));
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
