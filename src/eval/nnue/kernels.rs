//! The vector arithmetic of the network, written once for every instruction set. These functions
//! are always inlined into a caller that has been compiled for one.

use fearless_simd::prelude::*;

use super::{ACTIVATION_ONE, Row, WIDTH};

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row, at: usize) -> S::i16s {
    S::i16s::from_slice(simd, &row.0[at..at + S::i16s::LEN])
}

/// Writes `base` plus some rows and minus others to `target`, in one pass.
#[inline(always)]
pub fn combine<S: Simd, const ADDED: usize, const REMOVED: usize>(
    simd: S,
    target: &mut Row,
    base: &Row,
    added: [&Row; ADDED],
    removed: [&Row; REMOVED],
) {
    for vector in 0..WIDTH / S::i16s::LEN {
        let at = vector * S::i16s::LEN;
        let mut sum = load(simd, base, at);
        for row in added {
            sum += load(simd, row, at);
        }
        for row in removed {
            sum -= load(simd, row, at);
        }
        sum.store_slice(&mut target.0[at..at + S::i16s::LEN]);
    }
}

#[inline(always)]
pub fn add<S: Simd>(simd: S, target: &mut Row, row: &Row) {
    for vector in 0..WIDTH / S::i16s::LEN {
        let at = vector * S::i16s::LEN;
        (load(simd, target, at) + load(simd, row, at))
            .store_slice(&mut target.0[at..at + S::i16s::LEN]);
    }
}

/// The sum of each clipped value squared times its weight. The weight is multiplied in before the
/// second factor, because that product still fits in 16 bits and the square would not.
#[inline(always)]
pub fn weighted_squares<S: Simd>(simd: S, values: [&Row; 2], weights: &[Row; 2]) -> i32 {
    let mut sums = [S::i32s::splat(simd, 0); 2];
    for vector in 0..WIDTH / S::i16s::LEN {
        let at = vector * S::i16s::LEN;
        for side in 0..2 {
            let clipped = load(simd, values[side], at).max(0).min(ACTIVATION_ONE);
            sums[side] += (clipped * load(simd, &weights[side], at)).pairwise_dot_product(clipped);
        }
    }
    (sums[0] + sums[1]).reduce_sum()
}
