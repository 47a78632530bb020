//! The rules of chess and Chess960: positions, moves and games.

pub(crate) mod attacks;
mod bitboard;
mod board;
mod castling;
mod chess960;
mod count;
mod fen;
mod game;
mod legality;
mod make;
mod movegen;
mod moves;
mod perft;
mod piece;
mod position;
mod result;
mod see;
mod setup;
mod square;
mod wall;
mod zobrist;

#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use fen::FenError;
pub use game::{Game, Outcome};
pub use legality::IllegalMove;
pub use moves::Move;
pub use piece::{Color, Piece, PieceKind};
pub use position::{Position, Variant};
pub use result::GameResult;
pub use setup::SetupError;
pub use square::{File, Rank, Square};

#[doc(hidden)]
pub use perft::{Counting, Perft};

pub(crate) use bitboard::Bitboard;
pub(crate) use board::Board;
pub(crate) use castling::{Castling, CastlingSide};
pub(crate) use chess960::ARRANGEMENTS;
pub(crate) use make::PieceTracker;
pub(crate) use movegen::{MAX_MOVES, MoveList};
pub(crate) use perft::{MAX_PERFT_DEPTH, Statistics};
pub(crate) use position::FIFTY_MOVE_PLIES;
pub(crate) use see::exchange_value;
pub(crate) use setup::{MAX_PIECES_PER_SIDE, Setup};
pub(crate) use zobrist::{Key, Structure};

/// Lets an array with one element for each value of a type be indexed by that type.
macro_rules! indexes_arrays {
    ($index:ty, $length:expr) => {
        impl<T> std::ops::Index<$index> for [T; $length] {
            type Output = T;

            #[inline(always)]
            fn index(&self, index: $index) -> &T {
                &self[index.index()]
            }
        }

        impl<T> std::ops::IndexMut<$index> for [T; $length] {
            #[inline(always)]
            fn index_mut(&mut self, index: $index) -> &mut T {
                &mut self[index.index()]
            }
        }
    };
}
pub(crate) use indexes_arrays;
