//! The one reader of moves, in every notation that people and programs write.

use arrayvec::ArrayVec;

use super::MoveError;
use crate::chess::{
    Bitboard, Castling, CastlingSide, File, Move, PieceKind, Position, Rank, Square,
};
use crate::util::files::excerpt;

/// What a text says about the move that it names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Description {
    Castling(CastlingSide),
    PieceMove(PieceMove),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PieceMove {
    kind: Option<PieceKind>,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
    promotion: Option<PieceKind>,
}

/// Two moves are enough to show that a text is ambiguous.
type Fits = ArrayVec<Move, 2>;

/// Reads a move that has no marks after it.
pub(super) fn read_bare_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    let description = Description::of(text).ok_or_else(|| MoveError::Malformed(excerpt(text)))?;
    if let Description::PieceMove(step) = description
        && text.starts_with('P')
        && !(PieceMove { kind: Some(PieceKind::Knight), ..step }).fitting_moves(position).is_empty()
    {
        return Err(MoveError::Foreign(excerpt(text)));
    }
    match description.fitting_moves(position)[..] {
        [mv] => Ok(mv),
        [] => Err(MoveError::Illegal(excerpt(text))),
        _ => Err(MoveError::Ambiguous(excerpt(text))),
    }
}

fn castlings(position: &Position, fits: impl Fn(Move, Castling) -> bool) -> Fits {
    position
        .legal_move_list()
        .into_iter()
        .filter(|&mv| mv.is_castling() && fits(mv, Castling::of(mv)))
        .collect()
}

impl Description {
    pub fn of(text: &str) -> Option<Description> {
        let mut symbols = ArrayVec::<char, 8>::new();
        for symbol in text.chars().filter_map(plain_symbol) {
            symbols.try_push(symbol).ok()?;
        }
        match symbols[..] {
            ['O', 'O'] => Some(Description::Castling(CastlingSide::King)),
            ['O', 'O', 'O'] => Some(Description::Castling(CastlingSide::Queen)),
            _ => PieceMove::of(&symbols).map(Description::PieceMove),
        }
    }

    fn fitting_moves(self, position: &Position) -> Fits {
        match self {
            Description::Castling(castling_side) => {
                castlings(position, |_, castling| castling.castling_side() == castling_side)
            }
            Description::PieceMove(step) => match step.fitting_moves(position) {
                none if none.is_empty() => step.fitting_castlings(position),
                found => found,
            },
        }
    }
}

impl PieceMove {
    fn of(mut symbols: &[char]) -> Option<PieceMove> {
        let promotion = PieceKind::from_letter(*symbols.last()?);
        symbols = &symbols[..symbols.len() - usize::from(promotion.is_some())];
        // A small b is the b-file; the other small letters can only mean pieces.
        let kind = symbols
            .first()
            .filter(|&&letter| letter != 'b')
            .and_then(|&letter| PieceKind::from_letter(letter));
        let [origin @ .., file, rank] = &symbols[usize::from(kind.is_some())..] else {
            return None;
        };
        let to = Square::new(File::from_letter(*file)?, Rank::from_digit(*rank)?);
        let (file, rank) = match *origin {
            [] => (None, None),
            [digit] if digit.is_ascii_digit() => (None, Some(Rank::from_digit(digit)?)),
            [letter] => (Some(File::from_letter(letter)?), None),
            [letter, digit] => (Some(File::from_letter(letter)?), Some(Rank::from_digit(digit)?)),
            _ => return None,
        };
        Some(PieceMove { kind, file, rank, to, promotion })
    }

    fn fitting_moves(self, position: &Position) -> Fits {
        let PieceMove { kind, file, rank, to, promotion } = self;
        let (board, us) = (position.board(), position.side_to_move());
        let origins = match (kind.unwrap_or(PieceKind::Pawn), file, rank) {
            (_, Some(_), Some(_)) if kind.is_none() => board.by_color(us),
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

    /// Castling by its squares: the king's, and the rook's or the king's new one. A king's single
    /// step is never read as castling, though in Chess960 it may land the same.
    fn fitting_castlings(self, position: &Position) -> Fits {
        let PieceMove {
            kind: None | Some(PieceKind::King),
            file: Some(file),
            rank: Some(rank),
            to,
            promotion: None,
        } = self
        else {
            return Fits::new();
        };
        let from = Square::new(file, rank);
        castlings(position, |mv, castling| {
            mv.from() == from && (mv.to() == to || castling.king_to == to && from.distance(to) > 1)
        })
    }
}

/// Drops what only joins the parts of a move, and spells the rest one way.
fn plain_symbol(symbol: char) -> Option<char> {
    Some(match symbol {
        'x'
        | 'X'
        | '×'
        | ':'
        | '-'
        | '‐'..='—'
        | '−'
        | '='
        | '/'
        | '('
        | ')'
        | '\u{FE0E}'
        | '\u{FE0F}' => return None,
        // The last two are Cyrillic and Greek.
        '0' | 'o' | 'О' | 'Ο' => 'O',
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '♙' | '♟' => 'P',
        other => other,
    })
}
