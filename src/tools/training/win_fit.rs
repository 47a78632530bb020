//! Fits the win model to the results of self-play games, by maximum likelihood.

use std::collections::BTreeMap;

use super::record::GameRecord;
use super::side_lines::is_side_line;
use crate::score::WinModel;

/// Scores beyond this say little about where the curve rises.
const LARGEST_SCORE: i32 = 600;
const SCORE_STEP: i32 = 8;
const MATERIAL_STEP: u32 = 4;

/// How often the side to move lost, drew and won, by score and material.
#[derive(Default)]
pub struct Outcomes(BTreeMap<(i32, u32), [u32; 3]>);

impl Outcomes {
    /// A side line is passed over, since its result is only what its score foretells.
    pub fn add_game(&mut self, game: &GameRecord) {
        if is_side_line(game) {
            return;
        }
        for sample in game.samples().filter(|sample| sample.score.0.abs() <= LARGEST_SCORE) {
            let half_points = sample.result.half_points(sample.position.side_to_move());
            self.add(sample.score.0, WinModel::material(&sample.position), half_points, 1);
        }
    }

    fn add(&mut self, score: i32, material: u32, half_points: u8, count: u32) {
        let score = (score + score.signum() * SCORE_STEP / 2) / SCORE_STEP * SCORE_STEP;
        let material = (material + MATERIAL_STEP / 2) / MATERIAL_STEP * MATERIAL_STEP;
        self.0.entry((score, material)).or_default()[usize::from(half_points)] += count;
    }

    pub fn positions(&self) -> u64 {
        self.0.values().flatten().map(|&count| u64::from(count)).sum()
    }

    fn log_likelihood(&self, model: &WinModel) -> f64 {
        let of_cell = |(&(score, material), counts): (&(i32, u32), &[u32; 3])| {
            let [loss, win] =
                [-score, score].map(|score| f64::from(model.win_chance(score as f32, material)));
            let chances = [loss, 1.0 - loss - win, win];
            chances
                .iter()
                .zip(counts)
                .map(|(chance, &count)| f64::from(count) * chance.max(1e-9).ln())
                .sum::<f64>()
        };
        self.0.iter().map(of_cell).sum()
    }

    /// With only six numbers to find, nudging each in turn by ever smaller steps is enough.
    pub fn fit(&self) -> WinModel {
        let mut best = WinModel { midpoints: [120.0; 3], spreads: [80.0; 3] };
        let (mut likelihood, mut step) = (self.log_likelihood(&best), 32.0);
        while step > 0.1 {
            let before = likelihood;
            for (number, nudge) in (0..6).flat_map(|number| [(number, step), (number, -step)]) {
                let mut trial = best;
                [&mut trial.midpoints, &mut trial.spreads][number / 3][number % 3] += nudge;
                let trial_likelihood =
                    if trial.is_sane() { self.log_likelihood(&trial) } else { f64::MIN };
                if trial_likelihood > likelihood {
                    (best, likelihood) = (trial, trial_likelihood);
                }
            }
            if likelihood == before {
                step /= 2.0;
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::GameResult;
    use crate::chess::testing::random_game;
    use crate::score::Score;

    #[test]
    fn a_side_line_says_nothing_about_results() {
        let game = random_game(1);
        let counted = [4, 5].map(|length| {
            let (start, mut outcomes) = (game.start().clone(), Outcomes::default());
            let plies = game.moves()[..length].iter().map(|&mv| (mv, Score(0))).collect();
            outcomes.add_game(&GameRecord {
                start,
                plies,
                result: GameResult::Draw,
                teacher: None,
            });
            outcomes.positions()
        });
        assert_eq!(counted, [0, 5]);
    }

    #[test]
    fn the_fit_recovers_the_model_that_made_the_results() {
        let truth = WinModel { midpoints: [170.0, 110.0, 140.0], spreads: [50.0, 70.0, 95.0] };
        let mut outcomes = Outcomes::default();
        for (score, material) in
            (-20..=20).flat_map(|score| (3..20).map(move |material| (24 * score, 4 * material)))
        {
            let [loss, win] = [-score, score]
                .map(|score| (1e5 * truth.win_chance(score as f32, material)) as u32);
            for (half_points, count) in [(0, loss), (1, 100_000 - loss - win), (2, win)] {
                outcomes.add(score, material, half_points, count);
            }
        }
        let fitted = outcomes.fit();
        let numbers = |model: WinModel| model.midpoints.into_iter().chain(model.spreads);
        assert!(
            numbers(fitted).zip(numbers(truth)).all(|(found, real)| (found - real).abs() < 1.0),
            "{fitted:?}"
        );
    }
}
