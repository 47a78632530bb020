//! Standard algebraic notation. It is written strictly, and read as people really write it.

use arrayvec::ArrayVec;

use super::MoveError;
use crate::chess::{
    Bitboard, Castling, Color, File, Move, PieceKind, Position, Rank, Square, Wing,
};
use crate::files::excerpt;

/// Writes a move in standard algebraic notation, if it is legal in this position.
pub fn san(position: &Position, mv: Move) -> Option<String> {
    let after = position.play(mv).ok()?;
    let mut text = match mv.is_castling().then(|| Castling::of(mv).wing()) {
        Some(Wing::King) => "O-O".to_owned(),
        Some(Wing::Queen) => "O-O-O".to_owned(),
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

/// What a text says about the move that it names.
#[derive(PartialEq)]
enum Description {
    Castling(Wing),
    Move {
        kind: Option<PieceKind>,
        file: Option<File>,
        rank: Option<Rank>,
        to: Square,
        promotion: Option<PieceKind>,
    },
}

impl Description {
    /// The legal moves that fit. Two are enough to show that the text is ambiguous.
    fn fitting_moves(&self, position: &Position) -> ArrayVec<Move, 2> {
        let &Description::Move { kind, file, rank, to, promotion } = self else {
            let fits = |&mv: &Move| {
                mv.is_castling() && *self == Description::Castling(Castling::of(mv).wing())
            };
            return position.legal_move_list().into_iter().filter(fits).collect();
        };
        let (board, us) = (position.board(), position.side_to_move());
        let origins = match (kind.unwrap_or(PieceKind::Pawn), file, rank) {
            (_, Some(_), Some(_)) if kind.is_none() => board.men(us),
            // A pawn move that names no file goes straight on.
            (PieceKind::Pawn, None, _) => {
                board.pieces(us, PieceKind::Pawn) & Bitboard::file(to.file())
            }
            (kind, ..) => board.pieces(us, kind),
        };
        let named = origins
            & file.map_or(Bitboard::FULL, Bitboard::file)
            & rank.map_or(Bitboard::FULL, Bitboard::rank);
        named
            .into_iter()
            .filter_map(|from| position.move_between(from, to, promotion))
            .take(2)
            .collect()
    }
}

/// Accepts figurines, zeros in castling, a whole origin square, and any marks of check or praise.
pub(crate) fn parse_san(position: &Position, text: &str) -> Result<Move, MoveError> {
    let description = describe(text).ok_or_else(|| MoveError::Malformed(excerpt(text)))?;
    match description.fitting_moves(position)[..] {
        [mv] => Ok(mv),
        [] => Err(MoveError::Illegal(excerpt(text))),
        _ => Err(MoveError::Ambiguous(excerpt(text))),
    }
}

fn describe(text: &str) -> Option<Description> {
    let is_mark = |c: char| matches!(c, '+' | '#' | '!' | '?' | '†' | '‡');
    let bare = text.trim_end_matches(is_mark);
    let bare = bare.strip_suffix("e.p.").unwrap_or(bare).trim_end_matches(is_mark);
    let mut symbols = ArrayVec::<char, 8>::new();
    for symbol in bare.chars().filter_map(plain_symbol) {
        symbols.try_push(symbol).ok()?;
    }
    match symbols[..] {
        ['O', 'O'] => Some(Description::Castling(Wing::King)),
        ['O', 'O', 'O'] => Some(Description::Castling(Wing::Queen)),
        _ => describe_move(&symbols),
    }
}

/// Drops what only joins the parts of a move, and spells the rest one way.
fn plain_symbol(symbol: char) -> Option<char> {
    Some(match symbol {
        'x' | '×' | ':' | '-' | '–' | '—' | '‑' | '=' | '\u{FE0E}' | '\u{FE0F}' => {
            return None;
        }
        '0' | 'o' => 'O',
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '♙' | '♟' => 'P',
        other => other,
    })
}

fn describe_move(mut symbols: &[char]) -> Option<Description> {
    let promotion = PieceKind::from_letter(*symbols.last()?);
    symbols = &symbols[..symbols.len() - usize::from(promotion.is_some())];
    // A small b is the b-file; the other small letters can only mean pieces.
    let kind = symbols
        .first()
        .filter(|&&letter| letter != 'b')
        .and_then(|&letter| PieceKind::from_letter(letter));
    let [origin @ .., file, rank] = &symbols[usize::from(kind.is_some())..] else { return None };
    let to = Square::new(File::from_letter(*file)?, Rank::from_digit(*rank)?);
    let (file, rank) = match *origin {
        [] => (None, None),
        [digit] if digit.is_ascii_digit() => (None, Some(Rank::from_digit(digit)?)),
        [letter] => (Some(File::from_letter(letter)?), None),
        [letter, digit] => (Some(File::from_letter(letter)?), Some(Rank::from_digit(digit)?)),
        _ => return None,
    };
    Some(Description::Move { kind, file, rank, to, promotion })
}
