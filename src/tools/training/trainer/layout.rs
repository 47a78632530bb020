//! Which row of a model holds which weights.
//!
//! An input that is seldom set would learn little but noise alone. So inputs that are alike form a
//! family: a piece's in all king buckets, an attack's in all zones, or a pawn state's on all
//! squares. The family has a row of its own, which learns from all its members, moves them with it, and
//! is what they decay towards.

use std::iter::StepBy;
use std::ops::Range;

use crate::eval::nnue::{
    ACTIVATION_ONE, Architecture, GATE_ONE, MAX_OUTPUTS, OUTPUT_ONE, PIECE_INPUTS, ZONES,
};

/// An output weight within this, times an activation, fits in 16 bits once both are integers.
pub(super) const WEIGHT_LIMIT: f32 = 127.0 / OUTPUT_ONE as f32;
const GATE_LIMIT: f32 = 127.0 / GATE_ONE as f32;
/// What fits in a byte.
const BYTE_LIMIT: f32 = 127.0 / ACTIVATION_ONE as f32;
const SQUARES: usize = 64;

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
    pub fn pawn(self, input: usize) -> usize {
        self.attack(self.0.attack_inputs()) + input
    }

    #[inline(always)]
    pub fn shared_pieces(self) -> Range<usize> {
        let first = self.pawn(self.0.pawn_inputs());
        first..first + if self.0.king_buckets > 1 { PIECE_INPUTS } else { 0 }
    }

    #[inline(always)]
    fn shared_attacks(self) -> Range<usize> {
        let first = self.shared_pieces().end;
        first..first + self.0.attack_inputs() / ZONES
    }

    #[inline(always)]
    fn shared_pawns(self) -> Range<usize> {
        let first = self.shared_attacks().end;
        first..first + self.0.pawn_inputs() / SQUARES
    }

    #[inline(always)]
    pub fn bias(self) -> usize {
        self.shared_pawns().end
    }

    /// A row for the side to move and one for the other side, or none.
    #[inline(always)]
    pub fn gate(self) -> Range<usize> {
        let first = self.bias() + 1;
        first..first + 2 * usize::from(self.0.has_gate)
    }

    /// Side 0 is the one to move.
    #[inline(always)]
    pub fn output(self, output: usize, side: usize) -> usize {
        self.gate().end + 2 * output + side
    }

    /// The rows that weigh one side's activations: the output's, and then the gate's if there is one.
    #[inline(always)]
    pub fn heads(self, output: usize, side: usize) -> impl Iterator<Item = usize> {
        std::iter::once(self.output(output, side)).chain(self.gate().nth(side))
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
        let attacks = runs_of(ZONES, self.attack(0), self.shared_attacks());
        pieces.chain(attacks).chain(runs_of(SQUARES, self.pawn(0), self.shared_pawns()))
    }

    /// The rows that belong to no family, each with the limit of its weights.
    pub fn single_rows(self) -> impl Iterator<Item = (usize, f32)> {
        let rows = (0..PIECE_INPUTS - self.shared_pieces().len()).chain(self.bias()..self.rows());
        rows.map(move |row| {
            (row, if self.gate().contains(&row) { GATE_LIMIT } else { WEIGHT_LIMIT })
        })
    }
}

/// For each shared row a family of `size` rows of bytes, which follow one another from row `first`.
fn runs_of(size: usize, first: usize, shared: Range<usize>) -> impl Iterator<Item = Family> {
    shared.zip((first..).step_by(size)).map(move |(shared, first)| Family {
        shared,
        members: (first..first + size).step_by(1),
        limit: BYTE_LIMIT,
    })
}
