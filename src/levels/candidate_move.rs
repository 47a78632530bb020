//! A move as it looks to a player who has not yet calculated anything.

use std::ops::Deref;

use super::situation::{Loose, Situation, cheapest};
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Board, Move, PieceKind, Position, Square, attacks, exchange_value};
use crate::eval::Evaluator;
use crate::score::Score;

pub struct CandidateMove<'a> {
    situation: &'a Situation<'a>,
    pub mv: Move,
    pub kind: PieceKind,
    pub after: Position,
    /// The move's squares as White would see them.
    pub from: Square,
    pub to: Square,
    /// What the piece attacks from its old square, and from its new one.
    pub old_reach: Bitboard,
    pub reach: Bitboard,
    /// What it takes, less what it then stands to lose.
    pub gain: i32,
    /// Our other pieces that the opponent could win after it.
    pub left_loose: Loose,
    /// Their pieces that we threaten to win after it, and did not before.
    pub new_targets: Loose,
    /// The static evaluation after it, for the mover.
    pub face_value: Score,
    /// How much higher that is than before.
    pub improvement: i32,
}

impl<'a> Deref for CandidateMove<'a> {
    type Target = Situation<'a>;

    fn deref(&self) -> &Situation<'a> {
        self.situation
    }
}

impl<'a> CandidateMove<'a> {
    pub fn of_each(
        moves: &[Move],
        situation: &'a Situation,
        evaluator: &mut Evaluator,
    ) -> Vec<CandidateMove<'a>> {
        let before = evaluator.evaluate_afresh(situation.position);
        moves.iter().map(|&mv| CandidateMove::of(mv, situation, before, evaluator)).collect()
    }

    fn of(
        mv: Move,
        situation: &'a Situation,
        before: Score,
        evaluator: &mut Evaluator,
    ) -> CandidateMove<'a> {
        let Situation { position, us, overlooked, .. } = *situation;
        let (mover, after) = (position.mover(mv), position.after(mv));
        let (board, face_value) = (after.board(), -evaluator.evaluate_afresh(&after));
        let moved = board.by_color(us) & Bitboard::of(mv.to());
        // Whoever takes a piece knows that it is gone.
        let loose = |pieces| Loose::among(board, pieces, overlooked & board.by_color(!us));
        CandidateMove {
            situation,
            mv,
            kind: mover.kind,
            from: mv.from().relative_to(us),
            to: mv.to().relative_to(us),
            old_reach: attacks::of(mover, mv.from(), position.board().occupied()),
            reach: attacks::of(mover, mv.to(), board.occupied()),
            gain: position.immediate_gain(mv) - loose(moved).stake,
            left_loose: loose(board.by_color(us) & !moved),
            new_targets: loose(board.by_color(!us) & !situation.targets.pieces),
            face_value,
            improvement: face_value - before,
            after,
        }
    }

    pub fn board(&self) -> &Board {
        self.position.board()
    }

    pub fn keeps_material(&self) -> bool {
        self.gain >= 0
    }

    pub fn is_quiet(&self) -> bool {
        !self.mv.is_noisy() && !self.mv.is_castling()
    }

    /// A move of this kind of piece that neither takes nor castles.
    pub fn steps(&self, kind: PieceKind) -> bool {
        self.kind == kind && self.is_quiet()
    }

    pub fn is_minor(&self) -> bool {
        matches!(self.kind, Knight | Bishop)
    }

    pub fn is_piece(&self) -> bool {
        !matches!(self.kind, Pawn | King)
    }

    pub fn takes(&self, kind: PieceKind) -> bool {
        self.position.victim(self.mv) == Some(kind)
    }

    pub fn is_even_trade(&self) -> bool {
        self.mv.is_capture() && self.gain == 0
    }

    pub fn takes_last_mover(&self) -> bool {
        self.mv.is_capture()
            && self.their_last.is_some_and(|last| last.to() == self.mv.capture_square())
    }

    pub fn takes_with_cheapest(&self) -> bool {
        let board = self.board();
        let takers = board.attackers(self.mv.to(), board.occupied()) & board.by_color(self.us);
        self.mv.is_capture()
            && takers.has_several()
            && cheapest(board, takers) == Some(exchange_value(self.kind))
    }

    pub fn is_threatened(&self) -> bool {
        self.threatened.pieces.contains(self.mv.from())
    }

    /// The piece that the opponent has just moved attacks this one.
    pub fn is_harassed(&self) -> bool {
        let board = self.board();
        let attackers = board.attackers(self.mv.from(), board.occupied()) & !self.overlooked;
        self.their_last
            .is_some_and(|last| (attackers & board.by_color(!self.us)).contains(last.to()))
    }

    /// The enemy pieces that it attacks from its new square, and did not from the old.
    pub fn newly_attacked(&self) -> Bitboard {
        self.reach & !self.old_reach & self.after.board().by_color(!self.us)
    }

    pub fn attacks_kind(&self, kind: PieceKind) -> bool {
        (self.newly_attacked() & self.board().all(kind)).any()
    }

    /// An enemy piece stands alone between it and the king or the queen.
    pub fn pins(&self) -> bool {
        let (board, them) = (self.after.board(), !self.us);
        let screens = self.newly_attacked() & board.non_pawn_pieces(them);
        let behind =
            attacks::of(self.position.mover(self.mv), self.mv.to(), board.occupied() & !screens);
        let royals = board.pieces(them, King) | board.pieces(them, Queen);
        matches!(self.kind, Bishop | Rook) && (behind & !self.reach & royals).any()
    }

    /// It joins another of our pieces in attacking a square beside the enemy king.
    pub fn joins_attack(&self) -> bool {
        let board = self.after.board();
        let is_shared = |square| {
            (board.attackers(square, board.occupied()) & board.by_color(self.us)).has_several()
        };
        let squares = self.reach & !self.old_reach & attacks::king(board.king(!self.us));
        self.keeps_material() && !self.is_ending && squares.into_iter().any(is_shared)
    }

    /// It comes to stand on a line with another piece that moves along it.
    pub fn forms_battery(&self) -> bool {
        let (board, square) = (self.after.board(), self.mv.to());
        let on_file = Bitboard::file(square.file()) & board.straight_sliders();
        let on_diagonal = attacks::bishop_rays(square) & board.diagonal_sliders();
        self.is_quiet()
            && matches!(self.kind, Bishop | Rook | Queen)
            && (self.reach & !self.old_reach & board.by_color(self.us) & (on_file | on_diagonal))
                .any()
    }

    pub fn moves_again(&self) -> bool {
        self.our_last.is_some_and(|last| last.to() == self.mv.from())
    }

    pub fn develops(&self, kind: PieceKind) -> bool {
        self.steps(kind) && !self.is_ending && self.from.rank().index() == 0 && self.advance() > 0
    }

    pub fn may_castle(&self) -> bool {
        (self.position.castling_rooks() & self.board().by_color(self.us)).any()
    }

    /// In ranks, towards the enemy.
    pub fn advance(&self) -> i32 {
        self.to.rank().index() as i32 - self.from.rank().index() as i32
    }

    /// Whether it lands on one of these squares, named as White would.
    pub fn lands_on(&self, names: &[&str]) -> bool {
        names.iter().any(|name| Square::from_name(name) == Some(self.to))
    }

    /// An unmoved pawn goes to one of these squares while the opening lasts.
    pub fn opens_with(&self, names: &[&str]) -> bool {
        self.is_opening && self.steps(Pawn) && self.from.rank().index() == 1 && self.lands_on(names)
    }

    pub fn is_passer(&self) -> bool {
        self.board().passed_pawns(self.us).contains(self.mv.from())
    }

    pub fn is_on_open_file(&self, square: Square) -> bool {
        (self.board().pieces(self.us, Pawn) & Bitboard::file(square.file())).is_empty()
    }

    pub fn is_beside_own_king(&self) -> bool {
        let king = self.board().king(self.us);
        king.file().distance_to_edge() < 3 && self.mv.from().distance(king) <= 1
    }

    /// How many steps nearer to a square it comes.
    pub fn approach(&self, goal: Square) -> f32 {
        self.mv.from().distance(goal) as f32 - self.mv.to().distance(goal) as f32
    }

    /// How many steps further from the edges it comes.
    pub fn centralisation(&self) -> f32 {
        let depth = |square: Square| {
            let rank = square.rank().index();
            (square.file().distance_to_edge() + rank.min(7 - rank)) as f32
        };
        depth(self.to) - depth(self.from)
    }

    /// How many more of these squares it attacks than before.
    pub fn gained_reach(&self, squares: Bitboard) -> f32 {
        (self.reach & squares).count() as f32 - (self.old_reach & squares).count() as f32
    }
}
