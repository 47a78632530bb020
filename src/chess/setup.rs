//! An unchecked description of a position, and the checks that turn it into a valid one.

use super::PieceKind::{King, Pawn, Rook};
use super::board::Board;
use super::make::PieceTracker;
use super::{Bitboard, CastlingSide, Color, Key, Piece, Position, Rank, Square, Structure};

/// Enough for any position from a board editor, and few enough that a move list and the sums of
/// the evaluation cannot overflow.
pub(crate) const MAX_PIECES_PER_SIDE: usize = 24;

/// Why a set of pieces cannot be played from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A side has no king, or several.
    #[error("{0} has {1} kings, and must have one")]
    KingCount(Color, usize),
    /// A pawn stands on the first or the eighth rank.
    #[error("a pawn stands on {0}, on a back rank")]
    PawnOnBackRank(Square),
    /// The king of the side that has just moved could be taken.
    #[error("{0} is in check, but it is not {0}'s move")]
    OpponentInCheck(Color),
    /// A side has more than 24 pieces.
    #[error("{0} has {1} pieces, and the limit is {MAX_PIECES_PER_SIDE}")]
    TooManyMen(Color, usize),
}

#[derive(Clone)]
pub(crate) struct Setup {
    pub pieces: [Option<Piece>; 64],
    pub side_to_move: Color,
    pub castling_rooks: Bitboard,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub fullmove_number: u16,
}

impl Setup {
    pub const EMPTY: Setup = Setup {
        pieces: [None; 64],
        side_to_move: Color::White,
        castling_rooks: Bitboard::EMPTY,
        en_passant: None,
        halfmove_clock: 0,
        fullmove_number: 1,
    };

    /// Castling rights and an en-passant square that the board cannot bear are dropped, since
    /// board editors often leave them in.
    pub fn into_position(self) -> Result<Position, SetupError> {
        let mut position = self.placed();
        check(&position.board, self.side_to_move)?;
        (position.checkers, position.pinned) = position
            .board
            .checkers_and_pinned(self.side_to_move, position.board.king(self.side_to_move));
        for color in Color::ALL {
            position.castling_rooks |= usable_rooks(&position.board, color, self.castling_rooks);
        }
        position.key ^= Key::castling(position.castling_rooks);
        if self.side_to_move == Color::Black {
            position.key ^= Key::black_to_move();
        }
        if let Some(target) = self.en_passant.filter(|&target| self.was_just_skipped(target)) {
            position.offer_en_passant(target);
        }
        Ok(position)
    }

    fn placed(&self) -> Position {
        let mut position = Position {
            board: Board::default(),
            kinds: [None; 64],
            castling_rooks: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            key: Key::default(),
            structure: Structure::default(),
            en_passant: None,
            side_to_move: self.side_to_move,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number.max(1),
        };
        for square in Square::all() {
            if let Some(piece) = self.pieces[square] {
                position.put(piece, square);
            }
        }
        position
    }

    /// Whether an enemy pawn can have stepped over `target` on the last move.
    fn was_just_skipped(&self, target: Square) -> bool {
        let us = self.side_to_move;
        target.rank() == Rank::SIXTH.relative_to(us)
            && self.pieces[target.forward(!us)] == Some(Piece::new(!us, Pawn))
            && self.pieces[target].is_none()
            && self.pieces[target.forward(us)].is_none()
    }
}

impl From<&Position> for Setup {
    fn from(position: &Position) -> Setup {
        Setup {
            pieces: std::array::from_fn(|index| position.piece_at(Square::from_index(index))),
            side_to_move: position.side_to_move,
            castling_rooks: position.castling_rooks,
            en_passant: position.en_passant,
            halfmove_clock: position.halfmove_clock,
            fullmove_number: position.fullmove_number,
        }
    }
}

fn check(board: &Board, side_to_move: Color) -> Result<(), SetupError> {
    for color in Color::ALL {
        let (kings, pieces) = (board.pieces(color, King).count(), board.by_color(color).count());
        if kings != 1 {
            return Err(SetupError::KingCount(color, kings));
        }
        if pieces > MAX_PIECES_PER_SIDE {
            return Err(SetupError::TooManyMen(color, pieces));
        }
    }
    if let Some(square) = (board.all(Pawn) & Bitboard::BACK_RANKS).first() {
        return Err(SetupError::PawnOnBackRank(square));
    }
    if board.is_attacked(board.king(!side_to_move), side_to_move, board.occupied()) {
        return Err(SetupError::OpponentInCheck(!side_to_move));
    }
    Ok(())
}

/// Of the `claimed` squares, at most one rook on each wing of a king on its back rank.
fn usable_rooks(board: &Board, color: Color, claimed: Bitboard) -> Bitboard {
    let (home, king) = (Bitboard::rank(Rank::FIRST.relative_to(color)), board.king(color));
    if !home.contains(king) {
        return Bitboard::EMPTY;
    }
    let rooks = claimed & home & board.pieces(color, Rook);
    let queenside =
        rooks.first().filter(|&rook| CastlingSide::of(rook, king) == CastlingSide::Queen);
    let kingside = rooks.last().filter(|&rook| CastlingSide::of(rook, king) == CastlingSide::King);
    queenside
        .into_iter()
        .chain(kingside)
        .fold(Bitboard::EMPTY, |set, rook| set | Bitboard::of(rook))
}
