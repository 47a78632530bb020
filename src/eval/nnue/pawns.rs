//! The pawn inputs: how each pawn stands among the others. Whether it is isolated, backward or passed
//! depends on many squares at once, which one layer of neurons is slow to learn.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::kernels::which_contain;
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Board, Color, MAX_PIECES_PER_SIDE, Square, attacks};

/// A pawn's state is the sum of three parts, in each of which the first case that fits counts.
///
/// | part | cases |
/// |---|---|
/// | Its own file | 1 if it is behind another of its side |
/// | The enemy's pawns | 0 blocked, 2 opposed further up, 4 met only on a file beside it, 6 passed |
/// | Its neighbours | 0 side by side, 8 defended, 16 isolated, 24 one can come up, 32 backward |
const STATES: usize = 40;
pub const PAWN_INPUTS: usize = STATES * 2 * 64;

/// An input's number as White sees it with its king on the kingside.
#[inline(always)]
fn input(state: usize, color: Color, square: Square) -> u16 {
    ((2 * state + color.index()) * 64 + square.index()) as u16
}

/// For each bit of a state, the squares on which a pawn of this side has it set.
#[inline(always)]
fn state_bits(board: &Board, us: Color) -> [Bitboard; 8] {
    let (ours, theirs) = (board.pieces(us, Pawn), board.pieces(!us, Pawn));
    let (blocked, opposed) = (theirs.forward(!us), theirs.ahead(!us));
    let defended = attacks::pawns(us, ours) & !ours.beside();
    let alone = !(ours.beside() | defended);
    let followed = alone & ours.ahead(us).beside();
    let backward = alone & !followed & ours.ahead(!us).beside();
    [
        ours.ahead(!us),
        opposed & !blocked | board.passed_pawns(us),
        !opposed,
        defended | followed,
        alone & !backward,
        backward,
        Bitboard::EMPTY,
        Bitboard::EMPTY,
    ]
}

/// One input for each pawn, as plain numbers for a `Viewpoint` to turn into its own.
#[inline(always)]
pub fn pawn_inputs<S: Simd>(simd: S, board: &Board) -> ArrayVec<u16, { 2 * MAX_PIECES_PER_SIDE }> {
    let mut inputs = ArrayVec::new();
    for color in Color::ALL {
        let bits = u64x8::load_array(simd, state_bits(board, color).map(|squares| squares.0));
        for square in board.pieces(color, Pawn) {
            inputs.push(input(which_contain(bits, square), color, square));
        }
    }
    inputs
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::chess::Color::{Black, White};
    use crate::chess::testing::position;

    #[test]
    fn each_pawn_sets_the_input_of_its_state() {
        let (doubled, [blocked, opposed, met, passed]) = (1, [0, 2, 4, 6]);
        let [side_by_side, defended, isolated, followed, backward] = [0, 8, 16, 24, 32];
        let position = position("4k3/1p4pp/8/2p5/2P1P3/1P6/4P2P/4K3 w");
        let expected = [
            (White, "e2", isolated + passed + doubled),
            (White, "h2", isolated + opposed),
            (White, "b3", backward + opposed),
            (White, "c4", defended + blocked),
            (White, "e4", isolated + passed),
            (Black, "c5", followed + blocked),
            (Black, "b7", backward + opposed),
            (Black, "g7", side_by_side + met),
            (Black, "h7", side_by_side + opposed),
        ]
        .map(|(color, square, state)| input(state, color, Square::from_name(square).unwrap()));
        let found = dispatch!(Level::new(), simd => pawn_inputs(simd, position.board()));
        assert_eq!(found[..], expected);
    }
}
