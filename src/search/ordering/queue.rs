//! Moves that wait their turn, to be taken out best first.
//!
//! Most nodes try only a few of their moves, so sorting would be wasted. Each turn looks instead
//! for the best move below the one before, sixteen at a time and without a branch.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use crate::chess::{MAX_MOVES, Move};

const LANES: usize = 16;

pub struct MoveQueue {
    /// Each is a move's code under its priority. So all differ, and none is zero.
    ranks: ArrayVec<u32, { MAX_MOVES + LANES }>,
    waiting: usize,
    /// The rank that was taken last. Before the first it is zero, which wraps round to the top.
    last: u32,
}

impl MoveQueue {
    #[inline(always)]
    pub fn new() -> MoveQueue {
        MoveQueue { ranks: ArrayVec::new(), waiting: 0, last: 0 }
    }

    /// Replaces the moves by those that `generate` adds.
    #[inline(always)]
    pub fn refill(&mut self, generate: impl FnOnce(&mut MoveQueue)) {
        self.ranks.clear();
        generate(self);
        (self.waiting, self.last) = (self.ranks.len(), 0);
        self.ranks.try_extend_from_slice(&[0; LANES]).expect("there is room for the padding");
    }

    #[inline(always)]
    pub fn add(&mut self, mv: Move, priority: i32) {
        let priority = priority.clamp(i16::MIN.into(), i16::MAX.into()) - i32::from(i16::MIN);
        self.ranks.push((priority as u32) << 16 | u32::from(mv.code()));
    }

    #[inline(always)]
    pub fn take_best(&mut self, level: Level) -> Option<Move> {
        self.waiting = self.waiting.checked_sub(1)?;
        self.last = dispatch!(level, simd => highest_below(simd, &self.ranks, self.last));
        Move::from_code(self.last as u16)
    }
}

/// Subtracting the `ceiling` wraps the ranks below it round to the top, in their order.
#[inline(always)]
fn highest_below<S: Simd>(simd: S, ranks: &[u32], ceiling: u32) -> u32 {
    let mut highest = u32x16::splat(simd, 0);
    for ranks in ranks.as_chunks::<LANES>().0 {
        highest = highest.max(u32x16::load_array_ref(simd, ranks) - ceiling);
    }
    highest.reduce_max().wrapping_add(ceiling)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_moves_comes_out_in_order() {
        for count in [0, 1, 15, 16, 17, 100, MAX_MOVES as u16] {
            let priority = |code: u16| (i32::from(code) * 7919 % 101 - 50) * 1000;
            let mut queue = MoveQueue::new();
            queue.refill(|queue| {
                (1..=count)
                    .for_each(|code| queue.add(Move::from_code(code).unwrap(), priority(code)))
            });
            let next = || queue.take_best(Level::new());
            let taken: Vec<_> = std::iter::from_fn(next).map(Move::code).collect();
            let mut expected: Vec<_> = (1..=count).collect();
            expected.sort_by_key(|&code| {
                std::cmp::Reverse((priority(code).clamp(-32768, 32767), code))
            });
            assert_eq!(taken, expected);
        }
    }
}
