//! Walls of pawns. Where no pawn can move or capture, a flood fill shows all that a side's pieces can
//! ever reach, which no search is deep enough to find out.

use super::PieceKind::{King, Pawn};
use super::{Bitboard, Board, Color, Piece, Position, Square, attacks};

/// Where a side's pieces can ever stand, and what they can ever attack, while the pawns stay put.
/// Other pieces are taken to be out of the way.
#[derive(Default)]
struct Reach {
    squares: Bitboard,
    attacks: Bitboard,
}

impl Board {
    /// Whether each of this side's pawns, of which it has a few, stands behind another pawn.
    #[inline(always)]
    pub fn has_blocked_pawns(&self, color: Color) -> bool {
        let pawns = self.pieces(color, Pawn);
        (pawns.forward(color) & !self.all(Pawn)).is_empty() && pawns.count() >= 3
    }

    fn reach_of(&self, piece: Piece, start: Square) -> Reach {
        let pawns = self.all(Pawn);
        let guarded = self.attacks_by(!piece.color, Pawn);
        let barred = if piece.kind == King { pawns | guarded } else { pawns };
        let (mut reach, mut front) = (Reach::default(), Bitboard::of(start));
        while let Some(square) = front.first() {
            reach.squares |= Bitboard::of(square);
            reach.attacks |= attacks::of(piece, square, pawns);
            front = (front | reach.attacks & !barred) & !reach.squares;
        }
        if piece.kind == King {
            reach.attacks &= !guarded;
        }
        reach
    }

    /// The reach of a side's king and of its other pieces, unless the side can move or take a pawn.
    fn confined(&self, color: Color) -> Option<[Reach; 2]> {
        let can_capture = (self.attacks_by(color, Pawn) & self.by_color(!color)).any();
        if !self.has_blocked_pawns(color) || can_capture {
            return None;
        }
        let mut reaches = <[Reach; 2]>::default();
        for (square, piece) in self.placements() {
            if piece.color == color && piece.kind != Pawn {
                let reach = self.reach_of(piece, square);
                if (reach.attacks & self.pieces(!color, Pawn)).any() {
                    return None;
                }
                let sum = &mut reaches[usize::from(piece.kind != King)];
                sum.squares |= reach.squares;
                sum.attacks |= reach.attacks;
            }
        }
        Some(reaches)
    }
}

impl Position {
    /// Whether the other side draws against `attacker` just by moving its king to and fro.
    #[cold]
    pub(crate) fn is_walled_against(&self, attacker: Color) -> bool {
        let board = self.board();
        board.confined(attacker).filter(|_| self.en_passant().is_none()).is_some_and(
            |[king, pieces]| {
                let safe = !(king.attacks | pieces.attacks | board.attacks_by(attacker, Pawn));
                let defender = board.king(!attacker);
                safe.contains(defender)
                    && (attacks::king(defender) & safe & !board.occupied()).any()
            },
        )
    }

    /// Whether no series of legal moves could end in a mate by this side, whatever help it got.
    #[cfg(feature = "tools")]
    pub(crate) fn cannot_mate(&self, color: Color) -> bool {
        self.board().lacks_mating_material(color) || self.is_sealed_off(color)
    }

    /// Nothing can ever change the pawns, and none of this side's pieces can ever give check.
    #[cfg(feature = "tools")]
    fn is_sealed_off(&self, color: Color) -> bool {
        let board = self.board();
        let [Some([_, ours]), Some([their_king, theirs])] =
            [color, !color].map(|side| board.confined(side))
        else {
            return false;
        };
        let can_be_offered = (ours.squares & board.attacks_by(!color, Pawn)).any()
            || (theirs.squares & board.attacks_by(color, Pawn)).any();
        self.en_passant().is_none()
            && !can_be_offered
            && (ours.attacks & their_king.squares).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::Color::{Black, White};
    use crate::chess::testing::position;

    #[test]
    fn a_wall_holds_unless_a_piece_can_get_at_it_or_through_it() {
        for (fen, holds) in [
            ("3k4/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R2K3R w", true),
            ("3k4/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R2K1B2 w", true),
            ("3k4/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R1BK4 w", false),
            ("3k4/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/N2K4 w", false),
            ("3k4/7R/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/3K4 w", false),
            ("3k4/8/1p1p1p1p/pPpPpPpP/P1P1P3/6P1/8/R2K3R w", false),
            ("3k4/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R2K3R w - g6", false),
            ("4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w", true),
            ("4k3/8/8/p2p1p2/P2P1P2/8/8/4K3 w", false),
        ] {
            assert_eq!(position(fen).is_walled_against(White), holds, "{fen}");
        }
    }

    #[test]
    #[cfg(feature = "tools")]
    fn a_position_is_dead_only_if_not_even_help_opens_it() {
        for (fen, is_dead) in [
            ("4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w", true),
            ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/3BK3 w", false),
            ("2b1k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2B1K3 w", true),
            ("3k4/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R2K3R w", false),
        ] {
            let position = position(fen);
            assert_eq!(
                [White, Black].map(|color| position.cannot_mate(color)),
                [is_dead; 2],
                "{fen}"
            );
        }
    }
}
