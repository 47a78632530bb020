//! Start positions: the standard one, Chess960, and double Chess960.

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, File, Piece, PieceKind, Position, Rank, Setup, Square};

/// How many back ranks Chess960 allows.
pub(crate) const ARRANGEMENTS: u16 = 960;
/// The number of the standard back rank.
const STANDARD: u16 = 518;

impl Position {
    /// The start position of standard chess.
    pub fn start() -> Position {
        Position::chess960(STANDARD, STANDARD).expect("the standard number is below 960")
    }

    /// The start position with these back ranks, by Scharnagl's numbering from 0 to 959. Equal
    /// numbers give Chess960, and different ones double Chess960.
    pub fn chess960(white: u16, black: u16) -> Option<Position> {
        if white.max(black) >= ARRANGEMENTS {
            return None;
        }
        let mut setup = Setup { castling_rooks: Bitboard::BACK_RANKS, ..Setup::EMPTY };
        for (color, number) in [(Color::White, white), (Color::Black, black)] {
            for (file, kind) in File::all().zip(back_rank(number.into())) {
                let on = |rank: Rank| Square::new(file, rank.relative_to(color));
                setup.pieces[on(Rank::FIRST)] = kind.map(|kind| Piece::new(color, kind));
                setup.pieces[on(Rank::SECOND)] = Some(Piece::new(color, Pawn));
            }
        }
        setup.into_position().ok()
    }
}

/// The number's digits place the bishops, the queen and the knights. The king then stands between
/// the rooks on the three squares that are left.
fn back_rank(number: usize) -> [Option<PieceKind>; 8] {
    let mut rank = [None; 8];
    rank[number % 4 * 2 + 1] = Some(Bishop);
    rank[number / 4 % 4 * 2] = Some(Bishop);
    let mut pairs = (0..5).flat_map(|left| (left + 1..5).map(move |right| (left, right)));
    let (left, right) = pairs.nth(number / 96).expect("there are ten pairs");
    let queen = number / 16 % 6;
    for (kind, skip) in
        [(Queen, queen), (Knight, right), (Knight, left), (Rook, 0), (King, 0), (Rook, 0)]
    {
        if let Some(free) = rank.iter_mut().filter(|slot| slot.is_none()).nth(skip) {
            *free = Some(kind);
        }
    }
    rank
}
