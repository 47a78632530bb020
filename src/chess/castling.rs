//! Castling, by the Chess960 rules, of which the standard ones are a special case.

use super::board::Board;
use super::{Bitboard, Color, File, Move, Square, attacks};

/// The side of the king on which a rook stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CastlingSide {
    King,
    Queen,
}

impl CastlingSide {
    #[inline(always)]
    pub fn of(rook: Square, king: Square) -> CastlingSide {
        if rook > king { CastlingSide::King } else { CastlingSide::Queen }
    }
}

/// The four squares of one way to castle.
#[derive(Clone, Copy)]
pub(crate) struct Castling {
    pub king_from: Square,
    pub king_to: Square,
    pub rook_from: Square,
    pub rook_to: Square,
}

impl Castling {
    #[inline(always)]
    pub fn new(king_from: Square, rook_from: Square) -> Castling {
        let (king_file, rook_file) = match CastlingSide::of(rook_from, king_from) {
            CastlingSide::King => (File::G, File::F),
            CastlingSide::Queen => (File::C, File::D),
        };
        let on = |file| Square::new(file, king_from.rank());
        Castling { king_from, king_to: on(king_file), rook_from, rook_to: on(rook_file) }
    }

    #[inline(always)]
    pub fn of(mv: Move) -> Castling {
        Castling::new(mv.from(), mv.to())
    }

    pub fn castling_side(self) -> CastlingSide {
        CastlingSide::of(self.rook_from, self.king_from)
    }

    /// Whether king and rook start where they do in standard chess.
    pub fn is_standard(self) -> bool {
        self.king_from.file() == File::E && self.rook_from.file().distance_to_edge() == 0
    }

    /// The squares that the king crosses or lands on.
    #[inline(always)]
    pub(super) fn king_path(self) -> Bitboard {
        attacks::between(self.king_from, self.king_to) | Bitboard::of(self.king_to)
    }

    #[inline(always)]
    fn without_castlers(self, occupied: Bitboard) -> Bitboard {
        occupied ^ Bitboard::of(self.king_from) ^ Bitboard::of(self.rook_from)
    }

    #[inline(always)]
    pub(super) fn is_unobstructed(self, occupied: Bitboard) -> bool {
        let rook_path = attacks::between(self.rook_from, self.rook_to) | Bitboard::of(self.rook_to);
        ((self.king_path() | rook_path) & self.without_castlers(occupied)).is_empty()
    }

    /// Whether a king that is not in check would pass through no attack. The rook is lifted first,
    /// since in Chess960 it may be all that shields the king's path.
    #[inline(always)]
    pub(super) fn is_safe(self, board: &Board, enemy: Color) -> bool {
        let occupied = self.without_castlers(board.occupied());
        self.king_path().into_iter().all(|square| !board.is_attacked(square, enemy, occupied))
    }
}
