//! Making moves. A position is copied and the copy is changed, so a move is never unmade.

use super::PieceKind::{King, Pawn, Rook};
use super::board::Board;
use super::{Bitboard, Castling, Key, Move, Piece, Position, Rank, Square};

/// Something that follows the pieces as a move lifts them and puts them down.
pub(crate) trait PieceTracker {
    fn lift(&mut self, piece: Piece, square: Square);
    fn put(&mut self, piece: Piece, square: Square);
}

impl PieceTracker for Board {
    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, Bitboard::of(square));
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, Bitboard::of(square));
    }
}

impl PieceTracker for Position {
    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.kinds[square] = None;
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.kinds[square] = Some(piece.kind);
    }
}

impl Position {
    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let key = Key::piece(piece, square);
        self.board.toggle(piece, Bitboard::of(square));
        self.key ^= key;
        self.structure.toggle(piece, key);
    }

    /// Tells `tracker` what a legal move does to the pieces. All are lifted before any is put down.
    #[inline(always)]
    pub(crate) fn move_pieces(&self, mv: Move, tracker: &mut impl PieceTracker) {
        let (us, mover) = (self.side_to_move, self.mover(mv));
        tracker.lift(mover, mv.from());
        if mv.is_castling() {
            let (castling, rook) = (Castling::of(mv), Piece::new(us, Rook));
            tracker.lift(rook, castling.rook_from);
            tracker.put(mover, castling.king_to);
            tracker.put(rook, castling.rook_to);
            return;
        }
        if let Some(victim) = self.victim(mv) {
            tracker.lift(Piece::new(!us, victim), mv.capture_square());
        }
        tracker.put(Piece::new(us, mv.promotion().unwrap_or(mover.kind)), mv.to());
    }

    #[inline(always)]
    pub(super) fn castling_rooks_after(&self, mv: Move) -> Bitboard {
        let home = Bitboard::rank(Rank::FIRST.relative_to(self.side_to_move));
        let disturbed = if self.mover(mv).kind == King { home } else { Bitboard::of(mv.from()) };
        self.castling_rooks & !(disturbed | Bitboard::of(mv.to()))
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(&self, mv: Move) -> Position {
        let mut next = self.clone();
        self.make_on_copy(mv, &mut next);
        next
    }

    /// This position, and then the one after each of some legal moves.
    pub(crate) fn along<'a>(&self, moves: &'a [Move]) -> impl Iterator<Item = Position> + use<'a> {
        let mut moves = moves.iter();
        std::iter::successors(Some(self.clone()), move |position| {
            Some(position.after(*moves.next()?))
        })
    }

    /// The position at the end of a line of legal moves.
    pub(crate) fn after_line(&self, moves: &[Move]) -> Position {
        moves.iter().fold(self.clone(), |position, &mv| position.after(mv))
    }

    /// Makes a legal move on a fresh copy of this position. Hot loops use this and not `after`,
    /// whose result is copied once more just as it has been written, which stalls the processor.
    #[inline(always)]
    pub(crate) fn make_on_copy(&self, mv: Move, copy: &mut Position) {
        if mv.is_ordinary() {
            self.shift_piece(mv, copy);
        } else {
            self.move_pieces(mv, copy);
        }
        copy.castling_rooks = self.castling_rooks_after(mv);
        copy.key ^= Key::castling(self.castling_rooks ^ copy.castling_rooks);
        let is_irreversible = mv.is_capture() | (self.mover(mv).kind == Pawn);
        self.pass_turn(copy, is_irreversible);
        if let Some(target) = mv.skipped_square() {
            copy.offer_en_passant(target);
        }
    }

    /// What `move_pieces` does for a move that only carries one piece to its target, in fewer steps.
    #[inline(always)]
    fn shift_piece(&self, mv: Move, copy: &mut Position) {
        let (from, to, mover) = (mv.from(), mv.to(), self.mover(mv));
        if let Some(victim) = self.kinds[to] {
            copy.toggle(Piece::new(!mover.color, victim), to);
        }
        let mut key = Key::piece(mover, from);
        key ^= Key::piece(mover, to);
        copy.board.toggle(mover, Bitboard::of(from) | Bitboard::of(to));
        copy.key ^= key;
        copy.structure.toggle(mover, key);
        (copy.kinds[from], copy.kinds[to]) = (None, Some(mover.kind));
    }

    /// The position if the side to move, which is not in check, could pass.
    #[inline(always)]
    pub(crate) fn after_null_move(&self) -> Position {
        let mut next = self.clone();
        self.pass_turn(&mut next, false);
        next
    }

    #[inline(always)]
    fn pass_turn(&self, copy: &mut Position, is_irreversible: bool) {
        let them = !self.side_to_move;
        copy.fullmove_number = self.fullmove_number.saturating_add(self.side_to_move as u16);
        copy.halfmove_clock =
            if is_irreversible { 0 } else { self.halfmove_clock.saturating_add(1) };
        (copy.side_to_move, copy.en_passant) = (them, None);
        copy.key ^= Key::black_to_move();
        copy.key ^= Key::en_passant(self.en_passant);
        (copy.checkers, copy.pinned) = copy.board.checkers_and_pinned(them, self.board.king(them));
    }

    /// Records an en-passant square, if a pawn can really take there.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, target: Square) {
        if self.board.en_passant_captures(self.side_to_move, target) > 0 {
            self.en_passant = Some(target);
            self.key ^= Key::en_passant(self.en_passant);
        }
    }

    /// The key after a pass or a move, unless it castles, promotes or changes a right. It is known before the
    /// move is made, which is early enough to prefetch with.
    #[inline(always)]
    pub(crate) fn likely_key_after(&self, mv: Option<Move>) -> Key {
        let mut key = self.key;
        key ^= Key::black_to_move();
        let Some(mv) = mv else { return key };
        let mover = self.mover(mv);
        key ^= Key::piece(mover, mv.from());
        key ^= Key::piece(mover, mv.to());
        if let Some(victim) = self.kinds[mv.to()] {
            key ^= Key::piece(Piece::new(!mover.color, victim), mv.to());
        }
        key
    }
}
