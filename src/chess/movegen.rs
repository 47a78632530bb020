//! The pseudo-legal move generator, in two stages: noisy moves, then quiet ones.
//!
//! A pseudo-legal move answers any check, but may still expose its own king. `Position::is_legal_pseudo_move`
//! tells, and the search asks only about the few moves that it gets as far as trying.

use arrayvec::ArrayVec;

use super::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use super::board::check_mask;
use super::moves::Flag;
use super::{Bitboard, Castling, Move, Position, Rank, Square, attacks};

/// No position that passes `Setup` has more pseudo-legal moves. With 24 pieces, 40 target squares can
/// each be reached along 8 rays, which takes a dozen queens; the rest add at most 12 moves each.
pub(crate) const MAX_MOVES: usize = 512;

pub(crate) type MoveList = ArrayVec<Move, MAX_MOVES>;

impl Position {
    /// Captures, and promotions to a queen.
    #[inline(always)]
    pub(crate) fn noisy_moves(&self, mut emit: impl FnMut(Move)) {
        let (mask, enemies) = (self.check_mask(), self.board.by_color(!self.side_to_move));
        self.pawn_captures(mask & enemies, &mut emit);
        for to in self.pawn_pushes() & mask & Bitboard::BACK_RANKS {
            emit(self.pawn_push(to, Flag::QUIET.promoting_to(Queen)));
        }
        self.piece_moves(enemies, mask, Flag::CAPTURE, &mut emit);
    }

    /// Every move that is not noisy.
    #[inline(always)]
    pub(crate) fn quiet_moves(&self, mut emit: impl FnMut(Move)) {
        let mask = self.check_mask();
        self.quiet_pawn_moves(mask, &mut emit);
        self.piece_moves(!self.board.occupied(), mask, Flag::QUIET, &mut emit);
        for rook in self.castling_rooks & self.board.by_color(self.side_to_move) {
            if self.has_room_to_castle(rook) {
                emit(Move::new(self.board.king(self.side_to_move), rook, Flag::CASTLING));
            }
        }
    }

    #[inline(always)]
    pub(super) fn check_mask(&self) -> Bitboard {
        check_mask(self.board.king(self.side_to_move), self.checkers)
    }

    #[inline(always)]
    pub(super) fn has_room_to_castle(&self, rook: Square) -> bool {
        let castling = Castling::new(self.board.king(self.side_to_move), rook);
        !self.in_check() && castling.is_unobstructed(self.board.occupied())
    }

    #[inline(always)]
    fn piece_moves(
        &self,
        targets: Bitboard,
        mask: Bitboard,
        flag: Flag,
        emit: &mut impl FnMut(Move),
    ) {
        let board = &self.board;
        let (ours, occupied) = (board.by_color(self.side_to_move), board.occupied());
        for from in ours & board.all(Knight) {
            emit_each(from, attacks::knight(from) & targets & mask, flag, emit);
        }
        for from in ours & board.diagonal_sliders() {
            emit_each(from, attacks::bishop(from, occupied) & targets & mask, flag, emit);
        }
        for from in ours & board.straight_sliders() {
            emit_each(from, attacks::rook(from, occupied) & targets & mask, flag, emit);
        }
        let king = board.king(self.side_to_move);
        emit_each(king, attacks::king(king) & targets, flag, emit);
    }

    /// How far a pawn's step moves it in square order.
    #[inline(always)]
    fn pawn_step(&self) -> i32 {
        8 * self.side_to_move.sign()
    }

    /// The empty squares that our pawns reach in one step.
    #[inline(always)]
    fn pawn_pushes(&self) -> Bitboard {
        self.board.pieces(self.side_to_move, Pawn).rotated(self.pawn_step())
            & !self.board.occupied()
    }

    #[inline(always)]
    fn pawn_push(&self, to: Square, flag: Flag) -> Move {
        Move::new(to.offset(-self.pawn_step()), to, flag)
    }

    #[inline(always)]
    fn quiet_pawn_moves(&self, mask: Bitboard, emit: &mut impl FnMut(Move)) {
        let (pushes, step) = (self.pawn_pushes(), self.pawn_step());
        for to in pushes & mask & !Bitboard::BACK_RANKS {
            emit(self.pawn_push(to, Flag::QUIET));
        }
        let halfway = pushes & Bitboard::rank(Rank::THIRD.relative_to(self.side_to_move));
        for to in halfway.rotated(step) & !self.board.occupied() & mask {
            emit(Move::new(to.offset(-2 * step), to, Flag::DOUBLE_PUSH));
        }
        for to in pushes & mask & Bitboard::BACK_RANKS {
            for kind in [Knight, Rook, Bishop] {
                emit(self.pawn_push(to, Flag::QUIET.promoting_to(kind)));
            }
        }
    }

    #[inline(always)]
    fn pawn_captures(&self, targets: Bitboard, emit: &mut impl FnMut(Move)) {
        let (us, step) = (self.side_to_move, self.pawn_step());
        let pawns = self.board.pieces(us, Pawn);
        for (shifted, sideways) in [(pawns.west(), -1), (pawns.east(), 1)] {
            let captures = shifted.rotated(step) & targets;
            for to in captures & !Bitboard::BACK_RANKS {
                emit(Move::new(to.offset(-step - sideways), to, Flag::CAPTURE));
            }
            for to in captures & Bitboard::BACK_RANKS {
                for kind in [Queen, Knight, Rook, Bishop] {
                    emit(Move::new(
                        to.offset(-step - sideways),
                        to,
                        Flag::CAPTURE.promoting_to(kind),
                    ));
                }
            }
        }
        if let Some(target) = self.en_passant {
            for from in attacks::pawn(!us, target) & pawns {
                emit(Move::new(from, target, Flag::EN_PASSANT));
            }
        }
    }
}

#[inline(always)]
fn emit_each(from: Square, targets: Bitboard, flag: Flag, emit: &mut impl FnMut(Move)) {
    for to in targets {
        emit(Move::new(from, to, flag));
    }
}
