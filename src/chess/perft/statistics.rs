//! The kinds of move that end perft's sequences. When a total is wrong, they say where to look.

use std::iter::Sum;

use crate::chess::{Move, Position};

/// The columns of the chess programming wiki's tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Statistics(pub [u64; 7]);

impl Statistics {
    pub const COLUMNS: [&str; 7] =
        ["Nodes", "Captures", "E.p.", "Castles", "Promotions", "Checks", "Checkmates"];

    /// Of the sequences of `depth` plies, which is at least one, that begin with `mv`.
    pub fn after(position: &Position, mv: Move, depth: u8) -> Statistics {
        let child = position.after(mv);
        if depth > 1 {
            let replies = child.legal_move_list().into_iter();
            return replies.map(|reply| Statistics::after(&child, reply, depth - 1)).sum();
        }
        let kinds = [
            true,
            mv.is_capture(),
            mv.is_en_passant(),
            mv.is_castling(),
            mv.promotion().is_some(),
            child.in_check(),
            child.is_checkmate(),
        ];
        Statistics(kinds.map(u64::from))
    }
}

impl Sum for Statistics {
    fn sum<I: Iterator<Item = Statistics>>(parts: I) -> Statistics {
        parts.fold(Statistics::default(), |total, part| {
            Statistics(std::array::from_fn(|column| total.0[column] + part.0[column]))
        })
    }
}
