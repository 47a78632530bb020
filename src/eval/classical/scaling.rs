//! A small lead counts for less with few pawns or with opposite bishops. The network learns this,
//! and the textbook draws are laid over both evaluations by `endgame::rules`.

use crate::chess::PieceKind::{Bishop, Pawn};
use crate::chess::{Bitboard, Board, Color};
use crate::endgame::force;

/// The share of an advantage that is believed, in sixty-fourths.
#[derive(Clone, Copy)]
pub struct Scale(pub u8);

impl Scale {
    pub const WHOLE: u8 = 64;

    /// The scale for whichever side `for_white` favours.
    #[inline(always)]
    pub fn of(board: &Board, for_white: i32) -> Scale {
        let strong = if for_white > 0 { Color::White } else { Color::Black };
        let pawns = board.pieces(strong, Pawn).count() as u8;
        let lead = force(board, strong) - force(board, !strong);
        Scale(
            match pawns {
                _ if has_only_opposite_bishops(board) => 18 + 4 * pawns,
                _ if lead <= 3 => 44 + 5 * pawns,
                _ => Scale::WHOLE,
            }
            .min(Scale::WHOLE),
        )
    }

    #[inline(always)]
    pub fn apply(self, score: i32) -> i32 {
        score * i32::from(self.0) / i32::from(Scale::WHOLE)
    }
}

#[inline(always)]
fn has_only_opposite_bishops(board: &Board) -> bool {
    let bishops = board.all(Bishop);
    let is_split = |half: Bitboard| (bishops & half).count() == 1;
    board.non_pawn_pieces(Color::White) | board.non_pawn_pieces(Color::Black) == bishops
        && bishops.count() == 2
        && is_split(board.by_color(Color::White))
        && is_split(Bitboard::DARK)
}
