//! Elo and the sequential probability ratio test, from pairs of games.
//!
//! The two games of an opening are not independent, so the unit is the pair, which scores one of
//! five totals. This "pentanomial" count gives honest errors, and smaller ones than single games.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Standard deviations that cover 95% of a normal distribution.
const CONFIDENCE: f64 = 1.96;

/// How many pairs scored 0, ½, 1, 1½ and 2 points for the first engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pentanomial(pub [u32; 5]);

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo_of(score: f64) -> f64 {
    -400.0 * (1.0 / score.clamp(0.0, 1.0) - 1.0).log10()
}

/// An Elo difference with its 95% interval. A clean sweep has no finite estimate.
pub struct Elo {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns an even score's -0 into 0.
        let estimate = self.estimate + 0.0;
        let (low, high) = (self.low, self.high);
        match (estimate.is_finite(), low.is_finite(), high.is_finite()) {
            (_, true, true) => write!(f, "{estimate:+.1} ± {:.1}", (high - low) / 2.0),
            (true, true, false) => write!(f, "{estimate:+.1}, and at least {low:+.1}"),
            (true, false, true) => write!(f, "{estimate:+.1}, and at most {high:+.1}"),
            (true, false, false) => write!(f, "{estimate:+.1}, from too few games for an error"),
            (false, true, _) => write!(f, "at least {low:+.1}, since it won every game"),
            (false, _, true) => write!(f, "at most {high:+.1}, since it lost every game"),
            (false, false, false) => f.write_str("unknown, from so few games"),
        }
    }
}

impl Pentanomial {
    pub fn pairs(&self) -> u32 {
        self.0.iter().sum()
    }

    /// Each total as a score from 0 to 1, with its count. A trace is added to every count, so that
    /// a few identical results are not taken for certainty.
    fn smoothed(&self) -> [(f64, f64); 5] {
        std::array::from_fn(|total| (total as f64 / 4.0, f64::from(self.0[total]) + 0.1))
    }

    pub fn elo(&self) -> Option<Elo> {
        let pairs = f64::from(Some(self.pairs()).filter(|&pairs| pairs > 0)?);
        let mean =
            (0..5).map(|total| total as f64 / 4.0 * f64::from(self.0[total])).sum::<f64>() / pairs;
        let variance = self
            .smoothed()
            .iter()
            .map(|(score, count)| count * (score - mean).powi(2))
            .sum::<f64>()
            / pairs;
        let margin = CONFIDENCE * (variance / pairs).sqrt();
        Some(Elo {
            estimate: elo_of(mean),
            low: elo_of(mean - margin),
            high: elo_of(mean + margin),
        })
    }

    /// The log-likelihood, up to a constant, of the likeliest distribution with this mean. That one
    /// divides each frequency by `1 + tilt × (score − mean)`, for a tilt found by bisection.
    fn log_likelihood(&self, mean: f64) -> f64 {
        let sum = |term: &dyn Fn(f64) -> f64| {
            self.smoothed().iter().map(|(score, count)| count * term(score - mean)).sum::<f64>()
        };
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..32 {
            let tilt = f64::midpoint(low, high);
            let is_too_small = sum(&|offset| offset / (1.0 + tilt * offset)) > 0.0;
            (low, high) = if is_too_small { (tilt, high) } else { (low, tilt) };
        }
        -sum(&|offset| (1.0 + f64::midpoint(low, high) * offset).ln())
    }
}

/// A test of "the first engine is `elo1` stronger" against "it is only `elo0` stronger".
#[derive(Clone, Copy)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of passing when `elo0` is the truth.
    pub alpha: f64,
    /// The chance of failing when `elo1` is the truth.
    pub beta: f64,
}

impl Sprt {
    pub fn log_likelihood_ratio(&self, pairs: &Pentanomial) -> f64 {
        pairs.log_likelihood(expected_score(self.elo1))
            - pairs.log_likelihood(expected_score(self.elo0))
    }

    /// The ratios at which the test fails and passes.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// Whether the test has passed, once it is decided.
    pub fn verdict(&self, pairs: &Pentanomial) -> Option<bool> {
        let (ratio, (fails, passes)) = (self.log_likelihood_ratio(pairs), self.bounds());
        (ratio <= fails || ratio >= passes).then_some(ratio >= passes)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Adds a pair from an opening that favours one colour, with the given true strength.
    fn play_pair(pairs: &mut Pentanomial, elo: f64, random: &mut Xoshiro256PlusPlus) {
        let (draws, bias) = (0.4, random.random_range(0.0..0.15));
        let mut game = |score: f64| {
            let roll: f64 = random.random();
            usize::from(roll < score - draws / 2.0) + usize::from(roll < score + draws / 2.0)
        };
        pairs.0[game(expected_score(elo) + bias) + game(expected_score(elo) - bias)] += 1;
    }

    #[test]
    fn the_interval_holds_the_truth_95_times_in_100() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let covers = |_: &u32| {
            let mut pairs = Pentanomial::default();
            (0..200).for_each(|_| play_pair(&mut pairs, 35.0, &mut random));
            pairs.elo().is_some_and(|elo| (elo.low..=elo.high).contains(&35.0))
        };
        let covered = (0..2000).filter(covers).count();
        assert!((1870..=1930).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn the_sprt_errs_as_often_as_it_says() {
        let sprt = Sprt { elo0: 0.0, elo1: 30.0, alpha: 0.05, beta: 0.1 };
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut passes = |elo| {
            let mut pairs = Pentanomial::default();
            loop {
                play_pair(&mut pairs, elo, &mut random);
                if let Some(passed) = sprt.verdict(&pairs) {
                    return passed;
                }
            }
        };
        let false_passes = (0..1000).filter(|_| passes(sprt.elo0)).count();
        let false_failures = (0..1000).filter(|_| !passes(sprt.elo1)).count();
        assert!((28..=68).contains(&false_passes), "{false_passes} of 1000");
        assert!((65..=125).contains(&false_failures), "{false_failures} of 1000");
    }

    #[test]
    fn no_result_reads_as_infinite() {
        let text = |pairs| Pentanomial(pairs).elo().unwrap().to_string();
        assert!(text([9, 0, 0, 0, 0]).starts_with("at most -"));
        for pairs in
            [[0, 0, 0, 0, 9], [1, 0, 0, 0, 0], [1, 0, 0, 0, 1], [0, 0, 0, 1, 3], [3, 1, 0, 0, 0]]
        {
            assert!(!text(pairs).contains("inf") && !text(pairs).contains("NaN"), "{pairs:?}");
        }
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        assert!((Pentanomial([0, 0, 10, 0, 10]).elo().unwrap().estimate - 190.85).abs() < 0.01);
        assert!(Pentanomial([0, 0, 0, 0, 10]).elo().unwrap().low.is_finite());
        assert!(Pentanomial::default().elo().is_none());
    }
}
