//! Seeded randomness, for runs that must come out the same on every platform and in every release.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub type Random = Xoshiro256PlusPlus;

/// A generator that depends only on a run's seed and an item's number.
pub fn random_for(seed: u64, number: u64) -> Random {
    let run: u64 = Random::seed_from_u64(seed).random();
    Random::seed_from_u64(run.wrapping_add(number))
}
