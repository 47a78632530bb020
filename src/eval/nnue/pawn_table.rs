//! The pawn hash table. Most moves leave the pawns as they are, so the sums of the pawn inputs' rows
//! are kept for the structures that were seen last.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::kernels::Registers;
use super::rows::Tile;
use super::{Network, Rows, TILE, Viewpoint, pawn_inputs};
use crate::chess::{Bitboard, Board, Color, PieceKind};

/// More would miss less often, but are no faster.
const SLOTS: usize = 64;

/// Everything that the sums depend on.
#[derive(Clone, Copy, Default, PartialEq)]
struct Key {
    pawns: [Bitboard; 2],
    is_mirrored: [bool; 2],
}

impl Key {
    /// Fibonacci hashing: every bit of a number reaches the top bits of its product with 2⁶⁴ / φ.
    #[inline(always)]
    fn slot(&self) -> Slot {
        let mixed = |bits: u64| bits.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mirrors = u64::from(self.is_mirrored[0]) | u64::from(self.is_mirrored[1]) << 1;
        let hash = mixed(mixed(self.pawns[0].0 | mirrors).swap_bytes() ^ self.pawns[1].0);
        Slot((hash >> (u64::BITS - SLOTS.ilog2())) as usize)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot(usize);

impl Slot {
    #[inline(always)]
    fn row(self, color: Color) -> usize {
        2 * self.0 + color.index()
    }
}

/// Every slot begins as that of a board without pawns, whose sums are zero.
pub(super) struct PawnTable {
    keys: Box<[Key; SLOTS]>,
    sums: Rows<i16>,
}

impl PawnTable {
    pub fn new(width: usize) -> PawnTable {
        PawnTable { keys: Box::new([Key::default(); SLOTS]), sums: Rows::zeroed(2 * SLOTS, width) }
    }

    /// The slot with the sums of this board's pawns, which are worked out if it lacks them.
    #[inline(always)]
    pub fn probe<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        board: &Board,
        viewpoints: [Viewpoint; 2],
    ) -> Slot {
        let key = Key {
            pawns: Color::ALL.map(|color| board.pieces(color, PieceKind::Pawn)),
            is_mirrored: viewpoints.map(Viewpoint::is_mirrored),
        };
        let slot = key.slot();
        if self.keys[slot.0] != key {
            self.keys[slot.0] = key;
            fill(simd, &mut self.sums, slot, network, board, viewpoints);
        }
        slot
    }

    #[inline(always)]
    pub fn tile(&self, slot: Slot, color: Color, tile: usize) -> &Tile<i16> {
        self.sums.tile(slot.row(color), tile)
    }
}

#[simd]
fn fill<S: Simd>(
    simd: S,
    sums: &mut Rows<i16>,
    slot: Slot,
    network: &Network,
    board: &Board,
    [white, black]: [Viewpoint; 2],
) {
    let inputs = pawn_inputs(simd, board);
    for tile in 0..network.architecture.width / TILE {
        let (mut for_white, mut for_black) = (Registers::zero(simd), Registers::zero(simd));
        for &input in &inputs {
            for_white.add_bytes(network.pawns.tile(white.square_input(input), tile));
            for_black.add_bytes(network.pawns.tile(black.square_input(input), tile));
        }
        for_white.store(&mut sums.row_mut(slot.row(Color::White))[tile]);
        for_black.store(&mut sums.row_mut(slot.row(Color::Black))[tile]);
    }
}
