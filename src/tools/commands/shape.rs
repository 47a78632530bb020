//! The flags that choose a network's shape.

use crate::eval::nnue::{Architecture, ShapeError};

#[derive(clap::Args)]
#[command(next_help_heading = "Shape (each as in the starting network, unless given)")]
pub struct Flags {
    /// Neurons for each side, in multiples of 128 [from nothing: 256]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Whether attacks on pieces are inputs [from nothing: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    attacks: Option<bool>,
    /// Whether the pawns' states, such as isolated or passed, are inputs [from nothing: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pawn_states: Option<bool>,
    /// Whether the neurons also choose a factor for the score [from nothing: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    gate: Option<bool>,
    /// Sets of piece inputs, chosen by the king's place: 1, 2, 4 or 8 [from nothing: 1]
    #[arg(long, value_name = "N")]
    king_buckets: Option<usize>,
    /// Output layers, chosen by the number of pieces: 1 to 8 [from nothing: 1]
    #[arg(long, value_name = "N")]
    buckets: Option<usize>,
}

impl Flags {
    pub fn applied_to(&self, start: Architecture) -> Result<Architecture, ShapeError> {
        Architecture {
            width: self.width.unwrap_or(start.width),
            king_buckets: self.king_buckets.unwrap_or(start.king_buckets),
            has_attacks: self.attacks.unwrap_or(start.has_attacks),
            has_pawn_states: self.pawn_states.unwrap_or(start.has_pawn_states),
            has_gate: self.gate.unwrap_or(start.has_gate),
            outputs: self.buckets.unwrap_or(start.outputs),
        }
        .checked()
    }
}
