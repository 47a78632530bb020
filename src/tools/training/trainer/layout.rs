//! Which row of a model holds which weights.
//!
//! An input that is seldom set would learn little but noise alone. So inputs that are alike form a
//! family: a piece's in all king buckets, or an attack's in all zones. The family has a row of its
//! own, which learns from all its members, moves them with it, and is what they decay towards.

use std::iter::StepBy;
use std::ops::Range;

use crate::eval::nnue::{
    ACTIVATION_ONE, Architecture, MAX_OUTPUTS, OUTPUT_ONE, PIECE_INPUTS, ZONES,
};

/// An output weight within this, times an activation, fits in 16 bits once both are integers.
pub(super) const WEIGHT_LIMIT: f32 = 127.0 / OUTPUT_ONE as f32;
/// What fits in a byte.
const ATTACK_LIMIT: f32 = 127.0 / ACTIVATION_ONE as f32;

pub(super) struct Family {
    pub shared: usize,
    pub members: StepBy<Range<usize>>,
    pub limit: f32,
}

/// The piece inputs come first, each in the row with its own number.
#[derive(Clone, Copy)]
pub(super) struct Layout(pub Architecture);

impl Layout {
    #[inline(always)]
    pub fn attack(self, input: usize) -> usize {
        self.0.piece_inputs() + input
    }

    #[inline(always)]
    pub fn shared_pieces(self) -> Range<usize> {
        let first = self.attack(self.0.attack_inputs());
        first..first + if self.0.king_buckets > 1 { PIECE_INPUTS } else { 0 }
    }

    #[inline(always)]
    fn shared_attacks(self) -> Range<usize> {
        let first = self.shared_pieces().end;
        first..first + self.0.attack_inputs() / ZONES
    }

    #[inline(always)]
    pub fn bias(self) -> usize {
        self.shared_attacks().end
    }

    /// Side 0 is the one to move.
    #[inline(always)]
    pub fn output(self, output: usize, side: usize) -> usize {
        self.bias() + 1 + 2 * output + side
    }

    /// The row whose first weights are the outputs' biases.
    #[inline(always)]
    pub fn output_biases(self) -> usize {
        self.output(MAX_OUTPUTS, 0)
    }

    #[inline(always)]
    pub fn rows(self) -> usize {
        self.output_biases() + 1
    }

    pub fn families(self) -> impl Iterator<Item = Family> {
        let pieces = self.shared_pieces().enumerate().map(move |(input, shared)| Family {
            shared,
            members: (input..self.0.piece_inputs()).step_by(PIECE_INPUTS),
            limit: WEIGHT_LIMIT,
        });
        pieces.chain(self.shared_attacks().enumerate().map(move |(number, shared)| Family {
            shared,
            members: (self.attack(number * ZONES)..self.attack((number + 1) * ZONES)).step_by(1),
            limit: ATTACK_LIMIT,
        }))
    }

    /// The rows that belong to no family.
    pub fn single_rows(self) -> impl Iterator<Item = usize> {
        (0..PIECE_INPUTS - self.shared_pieces().len()).chain(self.bias()..self.rows())
    }
}
