//! The textbook draws: endings in which the side that is ahead cannot win, or hardly ever does.
//!
//! A rule only shrinks the evaluation. The search goes on beneath it, so the mates and won pieces
//! that are the exceptions are still found.

use std::fmt;

use super::force;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Board, Color, File, PieceKind, Rank, Square, attacks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnownDraw {
    LoneMinorPiece,
    TwoKnights,
    BishopsOfOneColour,
    WrongBishop,
    RookPawn,
    RookFortress,
    NoPawns,
    OppositeBishops,
    PawnOnSeventh,
    KingInFront,
    Vancura,
    PawnWall,
}

impl KnownDraw {
    /// Whether only a tactic that a short search sees could make it a win.
    pub fn is_certain(self) -> bool {
        use KnownDraw::*;
        matches!(
            self,
            LoneMinorPiece
                | TwoKnights
                | BishopsOfOneColour
                | WrongBishop
                | RookPawn
                | RookFortress
                | PawnWall
        )
    }

    /// What is left of a lead. It is enough to make the leader try, and the defender take care.
    #[inline(always)]
    pub(super) fn shrink(self, lead: i32) -> i32 {
        if self.is_certain() { lead.min(800) / 32 } else { lead.min(480) / 6 }
    }
}

impl fmt::Display for KnownDraw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            KnownDraw::LoneMinorPiece => "a lone minor piece",
            KnownDraw::TwoKnights => "two knights",
            KnownDraw::BishopsOfOneColour => "bishops of one colour",
            KnownDraw::WrongBishop => "wrong bishop",
            KnownDraw::RookPawn => "rook's pawn",
            KnownDraw::RookFortress => "rook and pawn hold the queen",
            KnownDraw::NoPawns => "too small a lead without pawns",
            KnownDraw::OppositeBishops => "opposite bishops",
            KnownDraw::PawnOnSeventh => "a pawn on the seventh holds the queen",
            KnownDraw::KingInFront => "the king is in front of the pawn",
            KnownDraw::Vancura => "Vancura's defence",
            KnownDraw::PawnWall => "a wall of pawns",
        })
    }
}

/// A board as the side that is ahead sees it, with its pawns going up.
struct StrongSide<'a> {
    board: &'a Board,
    strong: Color,
}

/// The draw that keeps `leader` from winning, if there is one.
pub fn known_draw(board: &Board, leader: Color) -> Option<KnownDraw> {
    let ending = StrongSide { board, strong: leader };
    if ending.ours(Pawn).is_empty() {
        return ending.without_pawns().or_else(|| ending.fortress_against_queen());
    }
    ending
        .in_the_corner()
        .or_else(|| ending.with_opposite_bishops())
        .or_else(|| ending.with_rooks())
}

fn is_one_colour(squares: Bitboard) -> bool {
    (squares & Bitboard::DARK).is_empty() || (squares & !Bitboard::DARK).is_empty()
}

fn queening_square(pawn: Square) -> Square {
    Square::new(pawn.file(), Rank::EIGHTH)
}

fn single(set: Bitboard) -> Option<Square> {
    set.first().filter(|_| !set.has_several())
}

impl StrongSide<'_> {
    fn ours(&self, kind: PieceKind) -> Bitboard {
        self.board.pieces(self.strong, kind).relative_to(self.strong)
    }

    fn theirs(&self, kind: PieceKind) -> Bitboard {
        self.board.pieces(!self.strong, kind).relative_to(self.strong)
    }

    fn our_pieces(&self) -> Bitboard {
        self.board.non_pawn_pieces(self.strong).relative_to(self.strong)
    }

    fn their_pieces(&self) -> Bitboard {
        self.board.non_pawn_pieces(!self.strong).relative_to(self.strong)
    }

    fn kings(&self) -> (Square, Square) {
        (self.ours(King).lowest(), self.theirs(King).lowest())
    }

    /// Whether each side has one piece of this kind, and no other.
    fn is_duel_of(&self, kind: PieceKind) -> bool {
        single(self.our_pieces()).is_some_and(|ours| self.ours(kind).contains(ours))
            && single(self.their_pieces()).is_some_and(|theirs| self.theirs(kind).contains(theirs))
    }

    fn without_pawns(&self) -> Option<KnownDraw> {
        let (pieces, strength) = (self.our_pieces(), force(self.board, self.strong));
        let lead = strength - force(self.board, !self.strong);
        let beats_minors =
            self.ours(Queen).any() && self.theirs(Rook).is_empty() && self.theirs(Queen).is_empty()
                || self.ours(Bishop).has_several() && self.their_pieces() == self.theirs(Knight);
        if strength <= 3 {
            Some(KnownDraw::LoneMinorPiece)
        } else if pieces == self.ours(Bishop) && is_one_colour(pieces) {
            Some(KnownDraw::BishopsOfOneColour)
        } else if pieces == self.ours(Knight) && pieces.count() == 2 {
            // A pawn spoils the stalemate, and then they can sometimes mate.
            Some(if self.theirs(Pawn).any() { KnownDraw::NoPawns } else { KnownDraw::TwoKnights })
        } else {
            (pieces.count() <= 2 && strength <= 12 && (0..=3).contains(&lead) && !beats_minors)
                .then_some(KnownDraw::NoPawns)
        }
    }

    /// Their pawns go down the board.
    fn fortress_against_queen(&self) -> Option<KnownDraw> {
        let ((king, defender), pawns) = (self.kings(), self.theirs(Pawn));
        single(self.our_pieces()).filter(|&queen| self.ours(Queen).contains(queen))?;
        if self.their_pieces().is_empty() {
            // A rook's or bishop's pawn is saved by stalemate, unless our king is near enough to mate.
            let pawn = single(pawns).filter(|pawn| {
                pawn.rank() == Rank::SECOND && pawn.file().distance_to_edge() % 2 == 0
            })?;
            let goal = pawn.forward(Color::Black);
            let holds = defender.distance(goal) <= 1
                && king.distance(pawn) >= 5
                && !self.ours(Queen).contains(goal);
            return holds.then_some(KnownDraw::PawnOnSeventh);
        }
        // A pawn at home guards the rook, the king guards the pawn, and the rook shuts our king out.
        let rook = single(self.their_pieces())
            .filter(|&rook| self.theirs(Rook).contains(rook) && rook.rank() == Rank::SIXTH)?;
        let anchors = pawns & attacks::pawn(Color::White, rook) & attacks::king(defender);
        let holds = anchors.into_iter().any(|pawn| pawn.file().distance_to_edge() > 0)
            && defender.rank() > Rank::SIXTH
            && king.rank() < Rank::SIXTH;
        holds.then_some(KnownDraw::RookFortress)
    }

    /// Rook's pawns cannot drive a king out of their corner, even with bishops of the other colour.
    fn in_the_corner(&self) -> Option<KnownDraw> {
        let (pawns, pieces, (_, defender)) = (self.ours(Pawn), self.our_pieces(), self.kings());
        let corner = [File::A, File::H]
            .into_iter()
            .find(|&file| (pawns & !Bitboard::file(file)).is_empty())
            .map(|file| Square::new(file, Rank::EIGHTH))?;
        // A pawn of theirs on the next file can be forced forward, to be taken by one of ours.
        let can_change_file = (self.theirs(Pawn) & pawns.beside().ahead(Color::White)).any();
        if defender.distance(corner) > 1 || can_change_file {
            None
        } else if pieces.is_empty() {
            Some(KnownDraw::RookPawn)
        } else if pieces == self.ours(Bishop) {
            pieces
                .into_iter()
                .all(|bishop| !is_one_colour(Bitboard::of(bishop) | Bitboard::of(corner)))
                .then_some(KnownDraw::WrongBishop)
        } else {
            // A knight cannot guard a pawn on the seventh and take the corner too.
            let is_too_far = single(pawns).is_some_and(|pawn| pawn.forward(Color::White) == corner);
            (is_too_far && single(pieces).is_some_and(|knight| self.ours(Knight).contains(knight)))
                .then_some(KnownDraw::RookPawn)
        }
    }

    /// Their bishop can give itself up for one pawn, or stop two that are close with the king's help.
    fn with_opposite_bishops(&self) -> Option<KnownDraw> {
        let (pawns, (_, defender)) = (self.ours(Pawn), self.kings());
        let (rear, front) = (pawns.first()?, pawns.last()?);
        let is_in_front = |pawn: Square| {
            defender.rank() > pawn.rank()
                && defender.file().index().abs_diff(pawn.file().index()) <= 2
        };
        let holds = match pawns.count() {
            1 => true,
            2 => {
                rear.file().index().abs_diff(front.file().index()) <= 2
                    && is_in_front(rear)
                    && is_in_front(front)
                    && rear.rank() < Rank::SIXTH
            }
            _ => false,
        };
        (holds && self.is_duel_of(Bishop) && !is_one_colour(self.board.all(Bishop)))
            .then_some(KnownDraw::OppositeBishops)
    }

    fn with_rooks(&self) -> Option<KnownDraw> {
        let pawn = single(self.ours(Pawn)).filter(|_| self.is_duel_of(Rook))?;
        let ((king, defender), ahead) = (self.kings(), Bitboard::of(pawn).ahead(Color::White));
        let (our_rook, their_rook) = (self.ours(Rook).lowest(), self.theirs(Rook).lowest());
        let is_rook_pawn = pawn.file().distance_to_edge() == 0;
        // Philidor's defence, which must be set up before our king has reached the sixth rank.
        let is_blocked = ahead.contains(defender)
            || is_rook_pawn && defender.distance(queening_square(pawn)) <= 1;
        if is_blocked
            && (king.rank() < Rank::SIXTH && pawn.rank() <= Rank::SIXTH
                || pawn.file().distance_to_edge() <= 1)
        {
            return Some(KnownDraw::KingInFront);
        }
        // Our rook is tied in front of its pawn, and their king is safe from a check round the back.
        let is_sheltered = defender.rank() > Rank::SIXTH
            && defender.file().index().abs_diff(pawn.file().index()) >= 6;
        let is_watched = their_rook.rank() == pawn.rank()
            || their_rook.file() == pawn.file() && pawn.rank() > Rank::SIXTH;
        (is_rook_pawn && ahead.contains(our_rook) && is_sheltered && is_watched)
            .then_some(KnownDraw::Vancura)
    }
}
