//! The settings of a training run, and which of them suit a network.

use serde::{Deserialize, Serialize};

use crate::tools::training::lesson::{Lesson, YOUTH};

/// A network's pace is this, divided by the positions that it has learned from. So each new position
/// weighs about as much as each old one, and what earlier games taught is not overwritten.
const PACE_TIMES_EXPERIENCE: f32 = 8000.0;
const HIGHEST_RATE: f32 = 0.001;
/// Self-play improves with the network, so even the most experienced must be able to follow it.
const LOWEST_PACE: f32 = 0.000_02;
/// What a run learns is weighed against this share of the positions that came before it. Most of
/// those were detours, which say nothing of the long run.
const STRATEGIC_MEMORY: f32 = 0.04;
/// A detour's position costs little, and says little that is new.
const TACTICAL_MEMORY: f32 = 0.3;
/// A young network's earlier games were far weaker than its latest, and count for less.
const YOUTHFUL_MEMORY: f32 = 0.01;
/// With less trust than this, even the highest rate would fall short of the lowest pace.
const LEAST_TRUST: f32 = LOWEST_PACE / HIGHEST_RATE;

/// The settings that decide a run's result, and so must stay the same when it is resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingConfig {
    pub epochs: u32,
    pub batch: usize,
    pub rate: f32,
    pub decay: f32,
    /// How much the game's result counts in the target, beside the search's score.
    pub result_weight: f32,
    /// How much the scores of the following moves count in the target.
    #[serde(default)]
    pub lookahead: f32,
    /// Whether the targets make up for what cheap games undervalue.
    #[serde(default)]
    pub is_shaped: bool,
    /// Like `decay`, but towards the neighbouring squares' weights and not towards zero.
    #[serde(default)]
    pub smoothing: f32,
    /// Like `decay`, but towards the weights that a family of inputs shares.
    #[serde(default = "first_detail_decay")]
    pub detail_decay: f32,
    /// How much of the way a warm start moves to where its training ends.
    #[serde(default = "first_trust")]
    pub trust: f32,
    /// Adam's: a gradient much smaller than this moves its weight by less than a full step.
    #[serde(default = "first_epsilon")]
    pub epsilon: f32,
    pub seed: u64,
}

fn first_detail_decay() -> f32 {
    TrainingConfig::FROM_NOTHING.detail_decay
}

fn first_trust() -> f32 {
    TrainingConfig::FROM_NOTHING.trust
}

fn first_epsilon() -> f32 {
    TrainingConfig::FROM_NOTHING.epsilon
}

impl TrainingConfig {
    const FROM_NOTHING: TrainingConfig = TrainingConfig {
        epochs: 10,
        batch: 8192,
        rate: 0.003,
        decay: 0.03,
        result_weight: 0.1,
        lookahead: 0.5,
        is_shaped: false,
        smoothing: 0.04,
        detail_decay: 2.0,
        trust: 1.0,
        epsilon: 4e-6,
        seed: 1,
    };

    /// For a network that has learned from `experience` positions, and is to learn from some more.
    ///
    /// Even a low rate fits the commonest inputs to the luck of the latest games. So a short run is
    /// trusted only in part, and its rate is raised to match, which leaves the rare inputs their pace.
    pub(super) fn suited_to(experience: u64, positions: usize, lesson: Lesson) -> TrainingConfig {
        let positions = positions.max(1) as f32;
        let pace = (PACE_TIMES_EXPERIENCE / experience as f32).max(LOWEST_PACE);
        let warm = |memory: f32, pace: f32| {
            let trust = (positions / (positions + memory * experience as f32)).max(LEAST_TRUST);
            let rate = (pace / trust).min(HIGHEST_RATE);
            TrainingConfig { batch: 2048, rate, trust, ..TrainingConfig::FROM_NOTHING }
        };
        // The low trust restrains the weights, where decay would wear away what earlier games taught.
        // A second pass would only learn the surprises by heart.
        let experienced = |memory: f32, pace: f32, lookahead: f32| TrainingConfig {
            epochs: 1,
            lookahead,
            epsilon: 1e-5,
            result_weight: 0.0,
            is_shaped: true,
            decay: 0.0,
            smoothing: 0.0,
            detail_decay: 0.0,
            ..warm(memory, pace)
        };
        match (experience, lesson) {
            (0, _) => TrainingConfig::FROM_NOTHING,
            // Its own scores are not yet worth looking far ahead to.
            (1..YOUTH, _) => TrainingConfig { epochs: 2, ..warm(YOUTHFUL_MEMORY, pace) },
            (_, Lesson::Strategy) => experienced(STRATEGIC_MEMORY, 2.0 * pace, 0.94),
            (_, Lesson::Tactics) => experienced(TACTICAL_MEMORY, 6.0 * pace, 0.25),
        }
    }

    pub(super) fn regularises(&self) -> bool {
        self.decay > 0.0 || self.smoothing > 0.0 || self.detail_decay > 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_falls_with_experience_and_never_reaches_zero() {
        let rates = [0, 10_000_000, 100_000_000, u64::MAX]
            .map(|experience| TrainingConfig::suited_to(experience, 1_000_000, Lesson::Strategy))
            .map(|config| config.rate * config.trust);
        assert!(rates.is_sorted_by(|earlier, later| earlier > later), "{rates:?}");
        assert!(rates[3] > 0.99 * LOWEST_PACE, "{rates:?}");
    }
}
