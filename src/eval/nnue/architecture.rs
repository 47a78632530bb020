//! The shape of a network, which its file, the trainer and a checkpoint all share.

use std::fmt;

use super::TILE;
use super::attacks::ATTACK_INPUTS;
use super::features::{MAX_KING_BUCKETS, PIECE_INPUTS};
use super::pawns::PAWN_INPUTS;

const MAX_WIDTH: usize = 2048;
pub const MAX_OUTPUTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "tools", derive(serde::Serialize, serde::Deserialize))]
pub struct Architecture {
    /// The neurons of each side.
    pub width: usize,
    /// The sets of piece inputs, of which each side's king chooses one.
    pub king_buckets: usize,
    pub has_attacks: bool,
    #[cfg_attr(feature = "tools", serde(default))]
    pub has_pawn_states: bool,
    /// Whether the neurons also choose a factor for the score.
    #[cfg_attr(feature = "tools", serde(default))]
    pub has_gate: bool,
    /// The output layers, of which the number of pieces chooses one.
    pub outputs: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ShapeError {
    #[error("the width must be a multiple of {TILE} up to {MAX_WIDTH}, not {0}")]
    Width(usize),
    #[error("the king buckets must be 1, 2, 4 or {MAX_KING_BUCKETS}, not {0}")]
    KingBuckets(usize),
    #[error("the outputs must be 1 to {MAX_OUTPUTS}, not {0}")]
    Outputs(usize),
}

impl Architecture {
    /// The shape of format version 1, where only the number of outputs could differ.
    pub const PLAIN: Architecture = Architecture {
        width: 256,
        king_buckets: 1,
        has_attacks: false,
        has_pawn_states: false,
        has_gate: false,
        outputs: 1,
    };

    pub fn checked(self) -> Result<Architecture, ShapeError> {
        if !(TILE..=MAX_WIDTH).contains(&self.width) || !self.width.is_multiple_of(TILE) {
            Err(ShapeError::Width(self.width))
        } else if !self.king_buckets.is_power_of_two() || self.king_buckets > MAX_KING_BUCKETS {
            Err(ShapeError::KingBuckets(self.king_buckets))
        } else if !(1..=MAX_OUTPUTS).contains(&self.outputs) {
            Err(ShapeError::Outputs(self.outputs))
        } else {
            Ok(self)
        }
    }

    pub const fn piece_inputs(self) -> usize {
        self.king_buckets * PIECE_INPUTS
    }

    pub const fn attack_inputs(self) -> usize {
        if self.has_attacks { ATTACK_INPUTS } else { 0 }
    }

    pub const fn pawn_inputs(self) -> usize {
        if self.has_pawn_states { PAWN_INPUTS } else { 0 }
    }

    /// Which output serves a position with this many pieces.
    #[inline(always)]
    pub fn output_for(self, pieces: usize) -> usize {
        (pieces.clamp(1, 32) - 1) * self.outputs / 32
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inputs = self.piece_inputs() + self.attack_inputs() + self.pawn_inputs();
        let gate = if self.has_gate { ", gated" } else { "" };
        write!(f, "{inputs} inputs, {} wide, {} out{gate}", self.width, self.outputs)
    }
}
