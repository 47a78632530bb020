//! Counts legal moves a set at a time, with pin and check masks, without listing them.

use super::PieceKind::{Knight, Pawn};
use super::board::{Board, check_mask};
use super::{Bitboard, Castling, Color, Position, Rank, Square, attacks};

/// The part of a position that decides how many moves it has.
pub(super) struct Counter<'a> {
    board: &'a Board,
    us: Color,
    king: Square,
    in_check: bool,
    pub pinned: Bitboard,
    /// Where a piece other than the king may land.
    targets: Bitboard,
}

impl Position {
    pub(crate) fn count_legal_moves(&self) -> usize {
        let (counter, us) = (Counter::new(&self.board, self.side_to_move), self.side_to_move);
        let en_passant =
            self.en_passant.map_or(0, |target| self.board.en_passant_captures(us, target));
        counter.king_moves(self.castling_rooks) + counter.other_moves() + en_passant
    }
}

impl Counter<'_> {
    #[inline(always)]
    pub fn new(board: &Board, us: Color) -> Counter<'_> {
        let king = board.king(us);
        let (checkers, pinned) = board.checkers_and_pinned(us, king);
        Counter {
            board,
            us,
            king,
            in_check: checkers.any(),
            pinned,
            targets: check_mask(king, checkers) & !board.by_color(us),
        }
    }

    /// For a king that is known not to be in check, and whose pins are known.
    #[inline(always)]
    pub fn out_of_check(board: &Board, us: Color, pinned: Bitboard) -> Counter<'_> {
        Counter {
            board,
            us,
            king: board.king(us),
            in_check: false,
            pinned,
            targets: !board.by_color(us),
        }
    }

    #[inline(always)]
    pub fn king_moves(&self, castling_rooks: Bitboard) -> usize {
        let rooks = if self.in_check {
            Bitboard::EMPTY
        } else {
            castling_rooks & self.board.by_color(self.us)
        };
        self.king_steps() + self.castlings(rooks)
    }

    /// The moves of every piece but the king, en passant aside.
    #[inline(always)]
    pub fn other_moves(&self) -> usize {
        self.pawn_moves() + self.officer_moves()
    }

    #[inline(always)]
    fn pawn_moves(&self) -> usize {
        let pawns = self.board.pieces(self.us, Pawn);
        let mut count = self.moves_of_pawns(pawns & !self.pinned, self.targets);
        for pawn in pawns & self.pinned {
            count += self
                .moves_of_pawns(Bitboard::of(pawn), self.targets & attacks::line(self.king, pawn));
        }
        count
    }

    #[inline(always)]
    fn moves_of_pawns(&self, pawns: Bitboard, targets: Bitboard) -> usize {
        let (us, empty) = (self.us, !self.board.occupied());
        let ahead = pawns.forward(us);
        let single = ahead & empty;
        let double = (single & Bitboard::rank(Rank::THIRD.relative_to(us))).forward(us) & empty;
        let victims = self.board.by_color(!us) & targets;
        // A push and a capture never end on the same square, so they can share a count.
        let (first, second) =
            ((single | double) & targets | ahead.west() & victims, ahead.east() & victims);
        let mut count = first.count() + second.count();
        if (ahead & Bitboard::BACK_RANKS).any() {
            count += 3
                * ((first & Bitboard::BACK_RANKS).count()
                    + (second & Bitboard::BACK_RANKS).count());
        }
        count
    }

    #[inline(always)]
    fn officer_moves(&self) -> usize {
        let (board, occupied) = (self.board, self.board.occupied());
        let free = board.by_color(self.us) & !self.pinned;
        let mut count = 0;
        for from in free & board.all(Knight) {
            count += (attacks::knight(from) & self.targets).count();
        }
        for from in free & board.diagonal_sliders() {
            count += (attacks::bishop(from, occupied) & self.targets).count();
        }
        for from in free & board.straight_sliders() {
            count += (attacks::rook(from, occupied) & self.targets).count();
        }
        if self.pinned.any() {
            count += self.pinned_slider_moves();
        }
        count
    }

    /// A pinned slider can move only along the pin, and only if it slides that way.
    #[inline(always)]
    fn pinned_slider_moves(&self) -> usize {
        let (board, occupied) = (self.board, self.board.occupied());
        let able = attacks::bishop_rays(self.king) & board.diagonal_sliders()
            | attacks::rook_rays(self.king) & board.straight_sliders();
        let mut count = 0;
        for from in self.pinned & able {
            let reach = attacks::bishop(from, occupied) | attacks::rook(from, occupied);
            count += (reach & attacks::line(self.king, from) & self.targets).count();
        }
        count
    }

    #[inline(always)]
    fn king_steps(&self) -> usize {
        let (board, them) = (self.board, !self.us);
        let guarded =
            attacks::pawns(them, board.pieces(them, Pawn)) | attacks::king(board.king(them));
        let mut steps = attacks::king(self.king) & !board.by_color(self.us) & !guarded;
        if steps.is_empty() {
            return 0;
        }
        let (theirs, occupied) = (board.by_color(them), board.occupied() ^ Bitboard::of(self.king));
        for from in theirs & board.all(Knight) {
            steps &= !attacks::knight(from);
        }
        for from in theirs & board.diagonal_sliders() {
            steps &= !attacks::bishop(from, occupied);
        }
        for from in theirs & board.straight_sliders() {
            steps &= !attacks::rook(from, occupied);
        }
        steps.count()
    }

    #[inline(always)]
    fn castlings(&self, rooks: Bitboard) -> usize {
        let mut count = 0;
        for rook in rooks {
            let castling = Castling::new(self.king, rook);
            let is_legal = castling.is_unobstructed(self.board.occupied())
                && castling.is_safe(self.board, !self.us);
            count += usize::from(is_legal);
        }
        count
    }
}
