//! Scores: the search's own integers, and the evaluations that people read.

mod chances;
mod evaluation;
mod ply;

use std::ops::{Add, Neg, Sub};

pub use chances::Chances;
pub(crate) use chances::WinModel;
pub use evaluation::{Bound, Evaluation};
pub(crate) use ply::Ply;

/// The worth of a position to the side to move, in the evaluation's own units. The far ends of the
/// range are kept for proven results, nearer mates being further out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(pub i32);

impl Score {
    pub const DRAW: Score = Score(0);
    pub const INFINITE: Score = Score(32_001);
    const MATE: Score = Score(32_000);
    const SLOWEST_MATE: Score = Score(31_000);
    /// A win that the tables prove without giving its length.
    const KNOWN_WIN: Score = Score(30_900);
    /// No estimate reaches this, so a score from here up is proven.
    const PROVEN_WIN: Score = Score(30_000);
    const LARGEST_ESTIMATE: i32 = 20_000;

    /// A guess, kept well clear of the proven scores.
    #[inline(always)]
    pub fn estimate(value: i32) -> Score {
        Score(value.clamp(-Self::LARGEST_ESTIMATE, Self::LARGEST_ESTIMATE))
    }

    /// Giving mate, counted in plies from the root.
    #[inline(always)]
    pub fn mate_at(ply: Ply) -> Score {
        Score::MATE - ply.count()
    }

    #[inline(always)]
    pub fn mated_at(ply: Ply) -> Score {
        -Score::mate_at(ply)
    }

    /// Reaching a position that is known to be won, counted in plies from the root.
    #[inline(always)]
    pub fn known_win_at(ply: Ply) -> Score {
        Score::KNOWN_WIN - ply.count()
    }

    #[inline(always)]
    pub fn is_win(self) -> bool {
        self >= Score::PROVEN_WIN
    }

    #[inline(always)]
    pub fn is_loss(self) -> bool {
        self <= -Score::PROVEN_WIN
    }

    #[inline(always)]
    pub fn is_decisive(self) -> bool {
        self.0.abs() >= Score::PROVEN_WIN.0
    }

    /// How many plies away mate is, for either side.
    #[inline(always)]
    pub fn plies_to_mate(self) -> Option<i32> {
        (self.0.abs() >= Score::SLOWEST_MATE.0).then(|| Score::MATE.0 - self.0.abs())
    }

    /// A proven score as seen from `plies` further down its line. Estimates do not change.
    #[inline(always)]
    pub fn nearer_by(self, plies: i32) -> Score {
        if self.is_decisive() { self + self.0.signum() * plies } else { self }
    }

    /// The point between two scores that is `share` hundredths of the way to `other`.
    #[inline(always)]
    pub fn towards(self, other: Score, share: i32) -> Score {
        self + (other - self) * share / 100
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline(always)]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Score;

    #[inline(always)]
    fn add(self, margin: i32) -> Score {
        Score(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Score;

    #[inline(always)]
    fn sub(self, margin: i32) -> Score {
        Score(self.0 - margin)
    }
}

/// The difference of two scores is a margin.
impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Score) -> i32 {
        self.0 - other.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mate_keeps_its_distance_from_the_node_that_found_it() {
        let stored = Score::mate_at(Ply::new(9)).nearer_by(4);
        assert_eq!(stored.plies_to_mate(), Some(5));
        assert_eq!(stored.nearer_by(-6), Score::mate_at(Ply::new(11)));
        assert_eq!(Score::mated_at(Ply::new(8)).nearer_by(2), Score::mated_at(Ply::new(6)));
        assert_eq!(Score(250).nearer_by(7), Score(250));
    }

    #[test]
    fn no_estimate_looks_proven() {
        assert!(!Score::estimate(i32::MAX).is_decisive());
        assert!(!Score::estimate(i32::MIN).is_decisive());
    }
}
