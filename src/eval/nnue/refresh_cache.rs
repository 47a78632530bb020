//! When a king changes its side's viewpoint, every input changes. The cache keeps the last sum seen
//! from each viewpoint, so that only the pieces that have moved since then need to be summed.

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::kernels::Registers;
use super::rows::Tile;
use super::{Network, Rows, Viewpoint};
use crate::chess::{Board, Color, MAX_PIECES_PER_SIDE, Piece, PieceKind};

type Inputs = ArrayVec<usize, { 2 * MAX_PIECES_PER_SIDE }>;

pub(super) struct RefreshCache {
    boards: [Board; Viewpoint::COUNT],
    sums: Rows<i16>,
}

impl RefreshCache {
    pub fn new(network: &Network) -> RefreshCache {
        let mut sums = Rows::zeroed(Viewpoint::COUNT, network.architecture.width);
        (0..Viewpoint::COUNT)
            .for_each(|row| sums.row_mut(row).copy_from_slice(network.bias.row(0)));
        RefreshCache { boards: [Board::default(); Viewpoint::COUNT], sums }
    }
}

/// Writes the sum of `board`, as seen from `viewpoint`, to `target`.
#[simd]
pub(super) fn refresh<S: Simd>(
    simd: S,
    cache: &mut RefreshCache,
    network: &Network,
    board: &Board,
    viewpoint: Viewpoint,
    target: &mut [Tile<i16>],
) {
    let cached = std::mem::replace(&mut cache.boards[viewpoint.index()], *board);
    let (added, removed) = (missing(board, &cached, viewpoint), missing(&cached, board, viewpoint));
    let tiles = cache.sums.row_mut(viewpoint.index()).iter_mut().zip(target);
    for (tile, (kept, target)) in tiles.enumerate() {
        let mut sums = Registers::load(simd, kept);
        for &input in &added {
            sums.add(network.pieces.tile(input, tile));
        }
        for &input in &removed {
            sums.subtract(network.pieces.tile(input, tile));
        }
        sums.store(kept);
        sums.store(target);
    }
}

/// The inputs of `board` that `other` lacks.
#[inline(always)]
fn missing(board: &Board, other: &Board, viewpoint: Viewpoint) -> Inputs {
    let mut inputs = Inputs::new();
    for kind in PieceKind::ALL {
        let only_here = |color| board.pieces(color, kind) & !other.pieces(color, kind);
        for square in only_here(Color::White) | only_here(Color::Black) {
            let color = Color::ALL[usize::from(board.by_color(Color::Black).contains(square))];
            inputs.push(viewpoint.piece_input(Viewpoint::plain(Piece::new(color, kind), square)));
        }
    }
    inputs
}
