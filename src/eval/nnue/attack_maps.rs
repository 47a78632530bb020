//! Everything that each kind of piece attacks, for both sides at once and without a branch.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Board, Color, File, PieceKind, attacks};

const NOT_A: u64 = !Bitboard::file(File::A).0;
const NOT_H: u64 = !Bitboard::file(File::H).0;

/// What one side attacks.
pub(super) struct AttackMap {
    pub by_kind: [Bitboard; PieceKind::ALL.len()],
    pub without_king: Bitboard,
    pub all: Bitboard,
}

/// White's and Black's.
#[inline(always)]
pub(super) fn attack_maps<S: Simd>(simd: S, board: &Board) -> [AttackMap; 2] {
    let empty = !board.occupied().0;
    let (bishops, rooks) = (with_queens(simd, board, Bishop), with_queens(simd, board, Rook));
    let diagonal =
        slide(bishops, empty, 9, [NOT_A, NOT_H]) | slide(bishops, empty, 7, [NOT_H, NOT_A]);
    let straight = slide(rooks, empty, 1, [NOT_A, NOT_H]) | slide(rooks, empty, 8, [!0, !0]);
    let (diagonal, straight) = (diagonal.to_array(), straight.to_array());
    [
        AttackMap::new(board, Color::White, [diagonal[0], straight[0], diagonal[2] | straight[2]]),
        AttackMap::new(board, Color::Black, [diagonal[1], straight[1], diagonal[3] | straight[3]]),
    ]
}

impl AttackMap {
    #[inline(always)]
    fn new(board: &Board, color: Color, [bishops, rooks, queens]: [u64; 3]) -> AttackMap {
        let pawns = attacks::pawns(color, board.pieces(color, Pawn));
        let (knights, king) =
            (attacks::knights(board.pieces(color, Knight)), attacks::king(board.king(color)));
        let without_king = pawns | knights | Bitboard(bishops | rooks | queens);
        AttackMap {
            by_kind: [pawns, knights, Bitboard(bishops), Bitboard(rooks), Bitboard(queens), king],
            without_king,
            all: without_king | king,
        }
    }
}

/// Each side's pieces of one kind, and then each side's queens.
#[inline(always)]
fn with_queens<S: Simd>(simd: S, board: &Board, kind: PieceKind) -> u64x4<S> {
    let [white, black] = [board.by_color(Color::White).0, board.by_color(Color::Black).0];
    let (sliders, queens) = (board.all(kind).0, board.all(Queen).0);
    u64x4::load_array(simd, [white & sliders, black & sliders, white & queens, black & queens])
}

/// What four sets of sliders attack both ways along one line, by Kogge and Stone's doubling fill.
/// A step is `step` squares in index order, and may land on these squares going up and going down.
#[inline(always)]
fn slide<S: Simd>(
    sliders: u64x4<S>,
    empty: u64,
    step: u32,
    [lands_up, lands_down]: [u64; 2],
) -> u64x4<S> {
    let (mut up, mut down) = (sliders, sliders);
    let (mut open_up, mut open_down) = (empty & lands_up, empty & lands_down);
    for distance in [step, 2 * step, 4 * step] {
        up |= (up << distance) & open_up;
        down |= (down >> distance) & open_down;
        open_up &= open_up << distance;
        open_down &= open_down >> distance;
    }
    (up << step) & lands_up | (down >> step) & lands_down
}
