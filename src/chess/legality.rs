//! Whether a move is legal: cheaply for a generated move, and in full for one from anywhere else.

use super::PieceKind::{King, Pawn};
use super::moves::Flag;
use super::{
    Bitboard, Castling, Move, MoveList, Piece, PieceKind, Position, Rank, Square, attacks,
};

/// A move was played in a position where it is not legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not legal in this position")]
pub struct IllegalMove(Move);

impl Position {
    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.legal_move_list().to_vec()
    }

    /// Whether a move is legal here, whichever position it was made for.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.is_pseudo_legal(mv) && self.is_legal_pseudo_move(mv)
    }

    /// The position after a move.
    pub fn play(&self, mv: Move) -> Result<Position, IllegalMove> {
        if self.is_legal(mv) { Ok(self.after(mv)) } else { Err(IllegalMove(mv)) }
    }

    /// The legal move from one square to another, castling aside.
    #[inline(always)]
    pub(crate) fn move_between(
        &self,
        from: Square,
        to: Square,
        promotion: Option<PieceKind>,
    ) -> Option<Move> {
        let (is_pawn, plain) =
            (self.kinds[from]? == Pawn, Flag::capture_if(self.kinds[to].is_some()));
        let flag = match promotion {
            Some(Pawn | King) => return None,
            Some(kind) => plain.promoting_to(kind),
            None if is_pawn && self.en_passant == Some(to) => Flag::EN_PASSANT,
            None if is_pawn && from.distance(to) == 2 => Flag::DOUBLE_PUSH,
            None => plain,
        };
        (from != to).then(|| Move::new(from, to, flag)).filter(|&mv| self.is_legal(mv))
    }

    /// Both stages of the generator.
    #[inline(always)]
    pub(super) fn add_pseudo_legal_moves(&self, moves: &mut MoveList) {
        self.noisy_moves(|mv| moves.push(mv));
        self.quiet_moves(|mv| moves.push(mv));
    }

    pub(crate) fn legal_move_list(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.add_pseudo_legal_moves(&mut moves);
        moves.retain(|mv| self.is_legal_pseudo_move(*mv));
        moves
    }

    pub(crate) fn has_legal_move(&self) -> bool {
        self.count_legal_moves() > 0
    }

    /// Whether a pseudo-legal move keeps its own king out of check.
    #[inline(always)]
    pub(crate) fn is_legal_pseudo_move(&self, mv: Move) -> bool {
        let (us, from) = (self.side_to_move, mv.from());
        let risky = self.pinned | self.board.all(King);
        if mv.is_en_passant() {
            self.board.en_passant_is_safe(us, from, mv.to())
        } else if !risky.contains(from) {
            true
        } else if self.pinned.contains(from) {
            attacks::line(self.board.king(us), from).contains(mv.to())
        } else if mv.is_castling() {
            Castling::of(mv).is_safe(&self.board, !us)
        } else {
            !self.board.is_attacked(mv.to(), !us, self.board.occupied() ^ Bitboard::of(from))
        }
    }

    /// The pseudo-legal quiet move from one of two squares to the other, if there is one.
    #[inline(always)]
    pub(crate) fn step_between(&self, squares: Bitboard) -> Option<Move> {
        let from = (squares & self.board().by_color(self.side_to_move())).first()?;
        let to = (squares & !self.board().occupied()).first()?;
        Some(Move::new(from, to, Flag::QUIET))
            .filter(|&mv| squares.count() == 2 && self.is_pseudo_legal(mv))
    }

    /// Whether the generator would emit this move. Any sixteen bits may be asked about, because a
    /// move from the transposition table may belong to another position.
    pub(crate) fn is_pseudo_legal(&self, mv: Move) -> bool {
        let (from, to, mover) = (mv.from(), mv.to(), self.mover(mv));
        let ours = self.board.by_color(mover.color);
        if !ours.contains(from) {
            return false;
        }
        if mv.is_castling() {
            let has_right = (self.castling_rooks & ours).contains(to);
            return mover.kind == King && has_right && self.has_room_to_castle(to);
        }
        if mv.is_en_passant() {
            let takes_there = attacks::pawn(mover.color, from).contains(to);
            return mover.kind == Pawn && self.en_passant == Some(to) && takes_there;
        }
        if ours.contains(to) || mover.kind != King && !self.check_mask().contains(to) {
            return false;
        }
        let plain = Flag::capture_if(self.kinds[to].is_some());
        match mover.kind {
            Pawn => self.is_pawn_move(mv, plain),
            _ => mv.flag() == plain && attacks::of(mover, from, self.board.occupied()).contains(to),
        }
    }

    /// `plain` says whether the target square is occupied.
    fn is_pawn_move(&self, mv: Move, plain: Flag) -> bool {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let step = from.forward(us);
        if mv.flag() == Flag::DOUBLE_PUSH {
            let is_clear = plain == Flag::QUIET && self.kinds[step].is_none();
            return from.rank() == Rank::SECOND.relative_to(us)
                && to == step.forward(us)
                && is_clear;
        }
        let reaches =
            if plain == Flag::QUIET { to == step } else { attacks::pawn(us, from).contains(to) };
        let flag = mv.promotion().map_or(plain, |kind| plain.promoting_to(kind));
        reaches
            && mv.flag() == flag
            && mv.promotion().is_some() == Bitboard::BACK_RANKS.contains(to)
    }

    /// Whether the moved piece itself will attack the enemy king. Discovered checks are missed.
    #[inline(always)]
    pub(crate) fn gives_direct_check(&self, mv: Move) -> bool {
        let them = !self.side_to_move;
        let mirror_image = Piece::new(them, self.mover(mv).kind);
        attacks::of(mirror_image, self.board.king(them), self.board.occupied()).contains(mv.to())
    }
}
