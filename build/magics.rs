//! The search for magic numbers: multipliers that hash each arrangement of a slider's blockers to
//! a slot holding the right attack set.

use rand::Rng;

use crate::geometry::{self, Direction};

/// One square's hash function. Its `Debug` form is the source that `chess::attacks` includes.
#[derive(Debug)]
pub struct Magic {
    blockers: u64,
    multiplier: u64,
    shift: u32,
    offset: usize,
}

impl Magic {
    fn slot(&self, occupied: u64) -> usize {
        self.offset
            + ((occupied & self.blockers).wrapping_mul(self.multiplier) >> self.shift) as usize
    }

    /// Fills this square's slots, and fails if two different attack sets want the same one.
    fn try_fill(&self, cases: &[(u64, u64)], table: &mut [u64]) -> bool {
        // A slider always attacks something, so zero can stand for a free slot.
        table[self.offset..].fill(0);
        cases.iter().all(|&(occupied, attacks)| {
            let earlier = std::mem::replace(&mut table[self.slot(occupied)], attacks);
            earlier == 0 || earlier == attacks
        })
    }
}

/// Finds a magic for a slider on `square` by random trial, and appends its attack sets to `table`.
pub fn find(
    square: usize,
    steps: &[Direction],
    table: &mut Vec<u64>,
    random: &mut impl Rng,
) -> Magic {
    let blockers = geometry::blockers(square, steps);
    let cases: Vec<_> =
        subsets(blockers).map(|set| (set, geometry::slides(square, steps, set))).collect();
    let offset = table.len();
    table.resize(offset + cases.len(), 0);
    loop {
        // Good multipliers have few bits set, and carry many blockers into the top byte.
        let multiplier = random.next_u64() & random.next_u64() & random.next_u64();
        let promising = (blockers.wrapping_mul(multiplier) >> 56).count_ones() >= 5;
        let magic = Magic { blockers, multiplier, shift: blockers.count_zeros(), offset };
        if promising && magic.try_fill(&cases, table) {
            return magic;
        }
    }
}

fn subsets(set: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(set), move |&subset| (subset != 0).then(|| (subset - 1) & set))
}
