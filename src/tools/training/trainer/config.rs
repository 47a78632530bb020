//! The settings of a training run, and which of them suit a network.

use serde::{Deserialize, Serialize};

/// A network's rate is this, divided by the positions that it has learned from. So each new position
/// weighs about as much as each old one, and what earlier games taught is not overwritten.
const RATE_TIMES_EXPERIENCE: f32 = 8000.0;
const HIGHEST_RATE: f32 = 0.001;
/// Self-play improves with the network, so even the most experienced must be able to follow it.
const LOWEST_RATE: f32 = 0.000_02;
/// With less experience, a network's own scores are not yet worth looking far ahead to.
const YOUTH: u64 = 20_000_000;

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
    /// Like `decay`, but towards the neighbouring squares' weights and not towards zero.
    #[serde(default)]
    pub smoothing: f32,
    pub seed: u64,
}

impl TrainingConfig {
    const FROM_NOTHING: TrainingConfig = TrainingConfig {
        epochs: 10,
        batch: 8192,
        rate: 0.003,
        decay: 0.03,
        result_weight: 0.1,
        lookahead: 0.5,
        smoothing: 0.04,
        seed: 1,
    };

    /// For a network that has learned from so many positions.
    pub fn suited_to(experience: u64) -> TrainingConfig {
        let rate = (RATE_TIMES_EXPERIENCE / experience as f32).clamp(LOWEST_RATE, HIGHEST_RATE);
        let young = TrainingConfig { epochs: 2, batch: 2048, rate, ..TrainingConfig::FROM_NOTHING };
        match experience {
            0 => TrainingConfig::FROM_NOTHING,
            1..YOUTH => young,
            _ => TrainingConfig { epochs: 1, result_weight: 0.0, lookahead: 0.95, ..young },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_falls_with_experience_and_never_reaches_zero() {
        let rates = [0, 10_000_000, 100_000_000, u64::MAX]
            .map(|experience| TrainingConfig::suited_to(experience).rate);
        assert!(
            rates.is_sorted_by(|earlier, later| earlier > later) && rates[3] > 0.0,
            "{rates:?}"
        );
    }
}
