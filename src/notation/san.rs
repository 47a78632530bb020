//! Writes standard algebraic notation (SAN).

use crate::chess::{Castling, CastlingSide, Color, Move, PieceKind, Position};

/// Writes a move in standard algebraic notation, if it is legal in this position.
pub fn san(position: &Position, mv: Move) -> Option<String> {
    let after = position.play(mv).ok()?;
    let mut text = match mv.is_castling().then(|| Castling::of(mv).castling_side()) {
        Some(CastlingSide::King) => "O-O".to_owned(),
        Some(CastlingSide::Queen) => "O-O-O".to_owned(),
        None => plain_move(position, mv),
    };
    if after.in_check() {
        text.push(if after.is_checkmate() { '#' } else { '+' });
    }
    Some(text)
}

fn plain_move(position: &Position, mv: Move) -> String {
    let (kind, from) = (position.mover(mv).kind, mv.from());
    let mut text = String::new();
    if kind == PieceKind::Pawn {
        text.extend(mv.is_capture().then(|| from.file().letter()));
    } else {
        let mut rivals = position.legal_move_list();
        rivals.retain(|other| {
            other.to() == mv.to() && other.from() != from && position.mover(*other).kind == kind
        });
        let shares_file = rivals.iter().any(|rival| rival.from().file() == from.file());
        let shares_rank = rivals.iter().any(|rival| rival.from().rank() == from.rank());
        text.push(kind.letter());
        text.extend(
            (!rivals.is_empty() && (!shares_file || shares_rank)).then(|| from.file().letter()),
        );
        text.extend(shares_file.then(|| from.rank().digit()));
    }
    text.extend(mv.is_capture().then_some('x'));
    text += &mv.to().to_string();
    text.extend(mv.promotion().into_iter().flat_map(|kind| ['=', kind.letter()]));
    text
}

/// A line of legal moves with their numbers, as in `12... Nf6 13. e5`.
pub(crate) fn numbered_line(start: &Position, moves: &[Move]) -> String {
    let (mut position, mut words) = (start.clone(), Vec::new());
    for &mv in moves {
        let Some(text) = san(&position, mv) else { break };
        match position.side_to_move() {
            Color::White => words.push(format!("{}.", position.fullmove_number())),
            Color::Black if words.is_empty() => {
                words.push(format!("{}...", position.fullmove_number()))
            }
            Color::Black => {}
        }
        words.push(text);
        position = position.after(mv);
    }
    words.join(" ")
}
