//! How far a static evaluation can be trusted.

use crate::search::Parameters;
use crate::search::depth::Depth;

/// How far off the evaluation may be, beyond the usual, in its own units. Pruning margins grow by
/// this much, and reductions shrink.
#[derive(Clone, Copy)]
pub struct Doubt(i32);

/// The signs that a position is not as calm as the evaluation assumes.
#[derive(Default)]
pub struct Unrest {
    /// What searches of similar positions have had to add to the evaluation.
    pub correction: i32,
    /// The opponent is about to win material.
    pub is_threatened: bool,
    /// One of the last two moves gave check.
    pub follows_check: bool,
    /// One of the kings is hemmed in, so that material may count for nothing.
    pub has_cornered_king: bool,
    /// The evaluation itself. A huge one says who is winning, but not how to mate soonest.
    pub eval: i32,
}

impl Doubt {
    #[inline(always)]
    pub fn of(unrest: &Unrest, parameters: &Parameters) -> Doubt {
        Doubt(
            unrest.correction.abs() * parameters.doubt_per_correction() / 100
                + parameters.doubt_when_threatened() * i32::from(unrest.is_threatened)
                + parameters.doubt_after_check() * i32::from(unrest.follows_check)
                + parameters.doubt_when_cornered() * i32::from(unrest.has_cornered_king)
                + (unrest.eval.abs() - parameters.doubt_decided_score()).max(0)
                    * parameters.doubt_when_decided()
                    / 100,
        )
    }

    #[inline(always)]
    pub fn margin(self) -> i32 {
        self.0
    }

    /// How much less a late move is reduced.
    #[inline(always)]
    pub fn relief(self, parameters: &Parameters) -> Depth {
        Depth::fraction(
            (self.0 * parameters.doubt_reduction()).min(parameters.doubt_reduction_cap()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_of_unrest_widens_the_margins() {
        let margin = |unrest| Doubt::of(&unrest, &Parameters::DEFAULT).margin();
        assert_eq!(margin(Unrest { eval: 200, ..Unrest::default() }), 0);
        assert!(margin(Unrest { correction: -50, ..Unrest::default() }) > 0);
        assert!(margin(Unrest { is_threatened: true, ..Unrest::default() }) > 0);
        assert!(margin(Unrest { follows_check: true, ..Unrest::default() }) > 0);
        assert!(margin(Unrest { has_cornered_king: true, ..Unrest::default() }) > 0);
        assert!(margin(Unrest { eval: -3000, ..Unrest::default() }) > 0);
    }
}
