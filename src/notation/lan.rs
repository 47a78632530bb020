//! Long algebraic notation: two squares, and a letter for a promotion.

use super::description::read_bare_move;
use crate::chess::{Castling, Move, Position, Square, Variant};

/// Writes a move as UCI does. Castling is `e1g1` in standard chess and `e1h1` in Chess960, or
/// wherever king and rook do not start on their standard squares.
pub fn lan(mv: Move, variant: Variant) -> String {
    let is_standard_castling =
        mv.is_castling() && variant == Variant::Standard && Castling::of(mv).is_standard();
    let to = if is_standard_castling { Castling::of(mv).king_to } else { mv.to() };
    let mut text = format!("{}{to}", mv.from());
    text.extend(mv.promotion().map(|kind| kind.letter().to_ascii_lowercase()));
    text
}

/// Reads a move that must be in this notation, as an engine's must.
pub(crate) fn parse_lan(position: &Position, text: &str) -> Option<Move> {
    let is_square = |at: usize| text.get(at..at + 2).and_then(Square::from_name).is_some();
    (text.len() <= 5 && is_square(0) && is_square(2))
        .then(|| read_bare_move(position, text).ok())?
}

/// Perft's count under each move, one to a line and then a blank line, as other engines print it.
pub(crate) fn divided_counts(counts: &[(Move, u64)], variant: Variant) -> String {
    let mut lines: Vec<_> =
        counts.iter().map(|&(mv, count)| format!("{}: {count}\n", lan(mv, variant))).collect();
    lines.sort();
    lines.concat() + "\n"
}
