//! Endings that are known and not searched: the textbooks' rules, the built-in tables, and Syzygy.

pub mod built_in;
mod draws;
mod layout;
mod ranking;
mod rook_knight;
pub mod rules;
mod syzygy;
mod verdict;
mod wins;

#[cfg(test)]
pub use draws::KnownDraw;
pub use ranking::{Rank, RankedMove, Ranking};
pub use syzygy::{MAX_PIECES, Syzygy};
pub use verdict::Verdict;
pub use wins::against_bare_king;

use crate::chess::PieceKind::{Bishop, Knight, Queen, Rook};
use crate::chess::{Board, Color};

/// The textbook worth of a side's pieces, in pawns.
#[inline(always)]
pub fn force(board: &Board, color: Color) -> i32 {
    let count = |kind| board.pieces(color, kind).count() as i32;
    3 * (count(Knight) + count(Bishop)) + 5 * count(Rook) + 9 * count(Queen)
}
