//! Endings that are more drawish than their material says.

use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Board, Color, File, Rank, Square};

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
        let (force, lead) = (force(board, strong), force(board, strong) - force(board, !strong));
        let only_knights = board.non_pawn_pieces(strong) == board.pieces(strong, Knight);
        Scale(
            match pawns {
                0 if force <= 3 || force == 6 && only_knights => 1,
                0 if lead <= 3 => 10,
                _ if force <= 3 && has_useless_rook_pawns(board, strong) => 1,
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

/// The textbook worth of a side's pieces, in pawns.
#[inline(always)]
fn force(board: &Board, color: Color) -> i32 {
    let count = |kind| board.pieces(color, kind).count() as i32;
    3 * (count(Knight) + count(Bishop)) + 5 * count(Rook) + 9 * count(Queen)
}

#[inline(always)]
fn has_only_opposite_bishops(board: &Board) -> bool {
    let bishops = board.all(Bishop);
    let is_split = |half: Bitboard| (bishops & half).count() == 1;
    board.non_pawn_pieces(Color::White) | board.non_pawn_pieces(Color::Black) == bishops
        && bishops.count() == 2
        && is_split(board.men(Color::White))
        && is_split(Bitboard::DARK)
}

/// Rook's pawns cannot drive a king out of their corner, even with a bishop of the other colour.
fn has_useless_rook_pawns(board: &Board, strong: Color) -> bool {
    [File::A, File::H].into_iter().any(|file| {
        let corner = Square::new(file, Rank::EIGHTH.relative_to(strong));
        let other_colour =
            if Bitboard::DARK.contains(corner) { !Bitboard::DARK } else { Bitboard::DARK };
        (board.pieces(strong, Pawn) & !Bitboard::file(file)).is_empty()
            && (board.non_pawn_pieces(strong) & !(board.all(Bishop) & other_colour)).is_empty()
            && board.king(!strong).distance(corner) <= 1
    })
}
