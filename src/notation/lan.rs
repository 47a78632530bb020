//! Long algebraic notation: two squares, and a letter for a promotion.

use super::MoveError;
use crate::chess::{Castling, Move, PieceKind, Position, Square, Variant};
use crate::files::excerpt;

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

pub(crate) fn parse_lan(position: &Position, text: &str) -> Result<Move, MoveError> {
    let (from, to, promotion) = split(text).ok_or_else(|| MoveError::Malformed(excerpt(text)))?;
    // A king's single step is never read as castling, though in Chess960 it may land the same.
    let castles_there =
        |mv: Move| mv.is_castling() && Castling::of(mv).king_to == to && from.distance(to) > 1;
    let fits = |&mv: &Move| {
        mv.from() == from && mv.promotion() == promotion && (mv.to() == to || castles_there(mv))
    };
    position
        .legal_move_list()
        .into_iter()
        .find(fits)
        .ok_or_else(|| MoveError::Illegal(excerpt(text)))
}

fn split(text: &str) -> Option<(Square, Square, Option<PieceKind>)> {
    let promotion = match text.get(4..)?.as_bytes() {
        [] => None,
        &[letter] => Some(PieceKind::from_letter(letter.into())?),
        _ => return None,
    };
    Some((Square::from_name(text.get(..2)?)?, Square::from_name(text.get(2..4)?)?, promotion))
}

/// Perft's count under each move, one to a line and then a blank line, as other engines print it.
pub(crate) fn divided_counts(counts: &[(Move, u64)], variant: Variant) -> String {
    let mut lines: Vec<_> =
        counts.iter().map(|&(mv, count)| format!("{}: {count}\n", lan(mv, variant))).collect();
    lines.sort();
    lines.concat() + "\n"
}
