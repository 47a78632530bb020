//! Playing below full strength, the way that a person of some rating does.
//!
//! A level picks its candidate moves by how natural they look, searches them a little, now and then
//! overlooks an enemy piece, and chooses by both looks and score. It has a network of its own, so
//! a better built-in one does not move it, and counts nodes, so it is as strong on every machine.

mod candidate_move;
mod choice;
mod features;
mod oversight;
mod policy;
mod scale;
mod situation;
mod skill_limiter;
#[cfg(test)]
mod tests;
#[rustfmt::skip]
mod weights;

use std::ops::RangeInclusive;

pub use features::{FEATURE_COUNT, Features, feature_names};
pub use policy::{HIGH_RATING, LOW_RATING, Policy, rating_share};
pub use scale::Handicap;
pub use skill_limiter::SkillLimiter;

pub const ELO_RANGE: RangeInclusive<u32> = 500..=3000;
pub const DEFAULT_ELO: u32 = 1500;
/// This level is full strength.
pub const TOP_LEVEL: u32 = 20;
const ELO_PER_LEVEL: u32 = 100;

/// The options that set the strength.
pub struct Strength {
    pub is_limited: bool,
    pub elo: u32,
    pub level: u32,
}

impl Default for Strength {
    fn default() -> Strength {
        Strength { is_limited: false, elo: DEFAULT_ELO, level: TOP_LEVEL }
    }
}

impl Strength {
    /// There is none at full strength.
    pub fn handicap(&self) -> Option<Handicap> {
        Handicap::at(if self.is_limited { self.elo } else { level_elo(self.level)? })
    }
}

/// The rating that a skill level aims at. The top level has none.
pub fn level_elo(level: u32) -> Option<u32> {
    (level < TOP_LEVEL).then(|| ELO_RANGE.start() + ELO_PER_LEVEL * level)
}
