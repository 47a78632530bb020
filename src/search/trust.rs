//! How far a static evaluation can be trusted.

use super::Parameters;
use super::depth::Depth;

/// How far off the evaluation may be, beyond the usual, in its own units. Pruning margins grow by
/// this much, and reductions shrink.
#[derive(Clone, Copy, Default)]
pub(super) struct Doubt(i32);

/// The signs that a position is not as calm as the evaluation assumes.
pub(super) struct Unrest {
    /// What searches of similar positions have had to add to the evaluation.
    pub correction: i32,
    /// The opponent is about to win material.
    pub is_threatened: bool,
    /// One of the last two moves gave check.
    pub follows_check: bool,
}

impl Doubt {
    #[inline(always)]
    pub fn of(unrest: &Unrest, parameters: &Parameters) -> Doubt {
        Doubt(
            unrest.correction.abs() * parameters.doubt_per_correction() / 100
                + parameters.doubt_when_threatened() * i32::from(unrest.is_threatened)
                + parameters.doubt_after_check() * i32::from(unrest.follows_check),
        )
    }

    #[inline(always)]
    pub fn margin(self) -> i32 {
        self.0
    }

    /// How much less a late move is reduced.
    #[inline(always)]
    pub fn relief(self, parameters: &Parameters) -> Depth {
        Depth::fraction(self.0 * parameters.doubt_reduction())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_of_unrest_widens_the_margins() {
        let margin = |correction, is_threatened, follows_check| {
            Doubt::of(&Unrest { correction, is_threatened, follows_check }, &Parameters::DEFAULT)
                .margin()
        };
        assert_eq!(margin(0, false, false), 0);
        assert!(
            margin(-50, false, false) > 0
                && margin(0, true, false) > 0
                && margin(0, false, true) > 0
        );
    }
}
