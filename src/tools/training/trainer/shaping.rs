//! Reward shaping: what a deep search makes of a position, beyond what cheap self-play shows.
//!
//! A few hundred nodes are enough to keep a pawn, but not to make use of space, free pieces or an attack.
//! So cheap games teach too much love of material, however many are played. A target gets a bonus for
//! those assets, and the later scores that it is made of first lose theirs, which the network has
//! already learned. That way the bonus is taught once, and does not grow from round to round.
//!
//! The sizes are in raw score. `docs/training.md` says how they were chosen.

use fearless_simd::{Level, dispatch};

use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Board, Color, Piece, Position, attacks};
use crate::eval::nnue::AttackList;
use crate::score::WinModel;

/// For each square that a knight, bishop, rook or queen can go to.
const MOBILITY: f32 = 1.4;
/// For each attacked square beside the enemy king, or a step further up.
const KING_ZONE: f32 = 3.0;
/// For each kind of piece that can give check from a safe square.
const SAFE_CHECK: f32 = 16.0;
/// For each rank that a pawn has advanced. It fades with the material.
const SPACE: f32 = 4.0;
/// For each pawn. It too fades with the material.
const PAWN: f32 = -26.0;
/// A queen's many squares are worth less each than another piece's.
const QUEEN: f32 = -45.0;
/// The more play is left, the more of a lead cheap games throw away. This is the logarithm of how much
/// more one counts on a full board than on an empty one.
const TILT: f32 = 0.38;
/// The share of the material at which a lead counts as it is.
const PIVOT: f32 = 0.55;

/// How one position's score for the side to move differs from what cheap games make of it.
#[derive(Clone, Copy)]
pub(super) struct Shaping {
    bonus: f32,
    factor: f32,
}

impl Shaping {
    pub fn of(position: &Position, list: &mut AttackList) -> Shaping {
        let (board, us) = (position.board(), position.side_to_move());
        dispatch!(Level::new(), simd => list.fill(simd, board));
        let [.., full] = WinModel::MATERIAL;
        let phase = WinModel::material(position).min(full) as f32 / full as f32;
        let assets = |color: Color| {
            activity(board, color)
                + SAFE_CHECK * list.safe_checks_against(board, !color) as f32
                + QUEEN * board.pieces(color, Queen).count() as f32
                + phase * pawns(board, color)
        };
        Shaping { bonus: assets(us) - assets(!us), factor: (TILT * (phase - PIVOT)).exp() }
    }

    pub fn apply(self, score: f32) -> f32 {
        (score + self.bonus) * self.factor
    }

    pub fn undo(self, score: f32) -> f32 {
        score / self.factor - self.bonus
    }
}

fn activity(board: &Board, us: Color) -> f32 {
    let (mut moves, mut attacked) = (0, attacks::king(board.king(us)) | board.attacks_by(us, Pawn));
    for kind in [Knight, Bishop, Rook, Queen] {
        for square in board.pieces(us, kind) {
            let reach = attacks::of(Piece::new(us, kind), square, board.occupied());
            moves += (reach & !board.by_color(us)).count();
            attacked |= reach;
        }
    }
    let ring = attacks::king(board.king(!us));
    MOBILITY * moves as f32 + KING_ZONE * (attacked & (ring | ring.forward(!us))).count() as f32
}

fn pawns(board: &Board, us: Color) -> f32 {
    let ranks = board.pieces(us, Pawn).into_iter().map(|pawn| pawn.rank().relative_to(us));
    ranks.map(|rank| PAWN + SPACE * (rank.index() - 1) as f32).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    fn shaping(fen: &str) -> Shaping {
        Shaping::of(&position(fen), &mut AttackList::new())
    }

    #[test]
    fn each_asset_counts_for_its_owner() {
        // The knight has eight moves, reaches f6 in the king's zone, and can check from there.
        let (knight, pawn) = (8.0 * MOBILITY + KING_ZONE + SAFE_CHECK, PAWN + 2.0 * SPACE);
        let expected = knight - 4.0 / 78.0 * pawn;
        for (side, sign) in [("w", 1.0), ("b", -1.0)] {
            let bonus = shaping(&format!("6k1/8/8/p7/4N3/8/8/6K1 {side}")).bonus;
            assert!((bonus - sign * expected).abs() < 1e-3, "{bonus} against {expected}");
        }
    }

    #[test]
    fn a_lead_counts_for_more_on_a_full_board() {
        let start = Shaping::of(&Position::start(), &mut AttackList::new());
        assert_eq!(start.apply(0.0), 0.0);
        assert!(start.apply(100.0) > 110.0 && shaping("k7/8/8/8/8/8/8/7K w").apply(100.0) < 90.0);
    }
}
