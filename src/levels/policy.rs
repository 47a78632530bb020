//! How much a player of some rating likes each feature of a move.

use super::candidate_move::CandidateMove;
use super::features::{FIRST_VERDICT, Features, Shortfall, feature_names, looks};
use super::weights::WEIGHTS;

/// Each feature has a weight for these two ratings, and a straight line gives the others.
pub const LOW_RATING: u32 = 1000;
pub const HIGH_RATING: u32 = 2000;

/// 0 at the low rating and 1 at the high one. Few games lie far outside them, so the line stops there,
/// before a worse score could count in a move's favour.
pub fn rating_share(rating: u32) -> f32 {
    let share = (rating as f32 - LOW_RATING as f32) / (HIGH_RATING - LOW_RATING) as f32;
    share.clamp(0.0, 1.2)
}

/// A weight for each feature. A move is e times as likely for each point of its weighted sum.
pub struct Policy(pub Features);

impl Policy {
    pub fn at(rating: u32) -> Policy {
        let share = rating_share(rating);
        let mut weights = [0.0; _];
        // By name, so that a new feature can be added first and fitted afterwards.
        for (weight, name) in weights.iter_mut().zip(feature_names()) {
            let row = WEIGHTS.iter().find(|(known, ..)| *known == name);
            *weight = row.map_or(0.0, |(_, low, high)| low + share * (high - low));
        }
        Policy(weights)
    }

    pub(super) fn naturalness(&self, candidate_move: &CandidateMove) -> f32 {
        looks(candidate_move).zip(self.0).map(|(value, weight)| value * weight).sum()
    }

    /// It is highest for the best move.
    pub(super) fn soundness(&self, shortfall: Shortfall) -> f32 {
        shortfall
            .verdicts()
            .zip(&self.0[FIRST_VERDICT..])
            .map(|(value, weight)| value * weight)
            .sum()
    }
}
