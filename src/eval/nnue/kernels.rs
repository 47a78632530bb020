//! The vector arithmetic of the network, written once for every instruction set. These functions
//! are always inlined into a caller that has been compiled for one.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::rows::Tile;
use super::{ACTIVATION_ONE, TILE};
use crate::chess::{Bitboard, Square};

/// The narrowest vectors hold eight neurons.
const MAX_VECTORS: usize = TILE / 8;

#[inline(always)]
fn load<S: Simd>(simd: S, tile: &Tile<i16>, vector: usize) -> S::i16s {
    S::i16s::from_slice(simd, &tile.0[vector * S::i16s::LEN..][..S::i16s::LEN])
}

/// One tile of sums, held in the vector registers while rows stream past.
#[derive(Clone, Copy)]
pub struct Registers<S: Simd> {
    simd: S,
    /// Wider vectors leave the end unused, and the compiler drops it.
    vectors: [S::i16s; MAX_VECTORS],
}

impl<S: Simd> Registers<S> {
    const USED: usize = TILE / S::i16s::LEN;

    #[inline(always)]
    pub fn zero(simd: S) -> Registers<S> {
        Registers { simd, vectors: [S::i16s::splat(simd, 0); MAX_VECTORS] }
    }

    #[inline(always)]
    pub fn load(simd: S, tile: &Tile<i16>) -> Registers<S> {
        let mut registers = Registers::zero(simd);
        for (number, vector) in registers.vectors[..Self::USED].iter_mut().enumerate() {
            *vector = load(simd, tile, number);
        }
        registers
    }

    #[inline(always)]
    pub fn store(&self, tile: &mut Tile<i16>) {
        for (vector, place) in self.vectors.iter().zip(tile.0.chunks_exact_mut(S::i16s::LEN)) {
            vector.store_slice(place);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, tile: &Tile<i16>) {
        for number in 0..Self::USED {
            self.vectors[number] += load(self.simd, tile, number);
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, tile: &Tile<i16>) {
        for number in 0..Self::USED {
            self.vectors[number] -= load(self.simd, tile, number);
        }
    }

    /// A made-up position can have hundreds of attacks, so these sums saturate.
    #[inline(always)]
    pub fn add_bytes(&mut self, tile: &Tile<i8>) {
        for number in 0..Self::USED / 2 {
            let bytes = &tile.0[number * S::i8s::LEN..][..S::i8s::LEN];
            let (low, high) = S::i8s::from_slice(self.simd, bytes).widen();
            self.vectors[2 * number] = self.vectors[2 * number].saturating_add(low);
            self.vectors[2 * number + 1] = self.vectors[2 * number + 1].saturating_add(high);
        }
    }

    /// Each sum clipped and squared (SCReLU), times its weight. The weight is multiplied in before
    /// the second factor, because that product still fits in 16 bits and the square would not.
    #[inline(always)]
    pub fn screlu_dot(&self, weights: &Tile<i16>) -> S::i32s {
        let mut total = S::i32s::splat(self.simd, 0);
        for number in 0..Self::USED {
            let clipped = self.vectors[number].max(0).min(ACTIVATION_ONE);
            total += (clipped * load(self.simd, weights, number)).pairwise_dot_product(clipped);
        }
        total
    }
}

/// Writes `base` plus some rows and minus others to `target`, in one pass.
#[inline(always)]
pub fn combine<S: Simd, const ADDED: usize, const REMOVED: usize>(
    simd: S,
    (base, target): (&[Tile<i16>], &mut [Tile<i16>]),
    added: [&[Tile<i16>]; ADDED],
    removed: [&[Tile<i16>]; REMOVED],
) {
    for (tile, target) in target.iter_mut().enumerate() {
        let mut sums = Registers::load(simd, &base[tile]);
        for row in added {
            sums.add(&row[tile]);
        }
        for row in removed {
            sums.subtract(&row[tile]);
        }
        sums.store(target);
    }
}

/// One bit for each of eight bitboards, which is set if it contains `square`.
#[inline(always)]
pub fn which_contain<S: Simd>(bitboards: u64x8<S>, square: Square) -> usize {
    let here = Bitboard::of(square).0;
    (bitboards & here).simd_eq(here).to_bitmask() as usize
}
