//! Fits the classical weights to self-play games, by gradient descent on the squared error of the
//! predicted result. The evaluation is linear in its weights, so a position is just its counts.

use std::fmt::Write;
use std::ops::Range;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::adam::Adam;
use super::record::{GameRecord, Sample};
use super::side_lines::{GameCounter, result_weight};
use super::sigmoid;
use crate::chess::Color;
use crate::eval::classical::{self, Phase, Scale, TABLES, Table, Tally, WEIGHT_COUNT, WEIGHTS};

/// The score at which the expected result is 73%. It fixes the evaluation's unit.
const SCORE_SCALE: f32 = 170.0;
const BATCH: usize = 4096;
const LEARNING_RATE: f32 = 0.6;
const LEAST_DEVIATION: f32 = 1e-7;
/// Holds a rarely seen weight near where it began, as strongly as this many positions would.
const ANCHOR_POSITIONS: f32 = 12.0;
/// One game in this many is held out, to show whether the fit carries over.
const HOLD_OUT: u64 = 16;

type Weights = Vec<[f32; 3]>;

/// White's counts minus Black's, for every weight.
struct Counts([i16; WEIGHT_COUNT]);

impl Tally for Counts {
    fn add(&mut self, color: Color, table: Table, index: usize, count: usize) {
        self.0[table.weight(index)] += (color.sign() * count as i32) as i16;
    }
}

struct Example {
    /// Its part of `Tuner::features`.
    features: Range<usize>,
    phase: [f32; 3],
    /// For an advantage of White's, and for one of Black's.
    scales: [f32; 2],
    /// White's expected result.
    target: f32,
}

pub struct Tuner {
    result_weight: f32,
    counter: GameCounter,
    features: Vec<(u16, i16)>,
    training: Vec<Example>,
    held_out: Vec<Example>,
    weights: Weights,
}

impl Tuner {
    /// The target is the search's score, with the game's result mixed in by `result_weight`.
    pub fn new(result_weight: f32) -> Tuner {
        let weights = WEIGHTS.iter().map(|weight| weight.map(f32::from)).collect();
        Tuner {
            result_weight,
            counter: GameCounter::default(),
            features: Vec::new(),
            training: Vec::new(),
            held_out: Vec::new(),
            weights,
        }
    }

    pub fn add_game(&mut self, game: &GameRecord) {
        let is_held_out = (self.counter.number(game) + 1).is_multiple_of(HOLD_OUT);
        for sample in game.instructive_samples() {
            let example = self.example(&sample, result_weight(game, self.result_weight));
            let examples = if is_held_out { &mut self.held_out } else { &mut self.training };
            examples.push(example);
        }
    }

    pub fn positions(&self) -> usize {
        self.training.len() + self.held_out.len()
    }

    fn example(&mut self, sample: &Sample, result_weight: f32) -> Example {
        let (position, start) = (&sample.position, self.features.len());
        let mut counts = Counts([0; WEIGHT_COUNT]);
        classical::count_features(position, &mut counts);
        self.features.extend((0..).zip(counts.0).filter(|&(_, count)| count != 0));
        let by_score =
            sigmoid((sample.score.0 * position.side_to_move().sign()) as f32 / SCORE_SCALE);
        let by_result = f32::from(sample.result.half_points(Color::White)) / 2.0;
        Example {
            features: start..self.features.len(),
            phase: Phase::of(position.board())
                .0
                .map(|share| f32::from(share) / f32::from(Phase::WHOLE)),
            scales: [1, -1].map(|lead| {
                f32::from(Scale::of(position.board(), lead).0) / f32::from(Scale::WHOLE)
            }),
            target: by_score + result_weight * (by_result - by_score),
        }
    }

    /// White's predicted result, and the scale that applied.
    fn predict(&self, example: &Example) -> (f32, f32) {
        let mut sums = [0.0; 3];
        for &(index, count) in &self.features[example.features.clone()] {
            for (sum, weight) in sums.iter_mut().zip(self.weights[usize::from(index)]) {
                *sum += weight * f32::from(count);
            }
        }
        let blended: f32 = sums.iter().zip(example.phase).map(|(sum, share)| sum * share).sum();
        let scale = example.scales[usize::from(blended <= 0.0)];
        (sigmoid(blended * scale / SCORE_SCALE), scale)
    }

    /// The mean squared error on the training games, and on those held out.
    pub fn losses(&self) -> [f64; 2] {
        [&self.training, &self.held_out].map(|examples| {
            let errors = examples
                .iter()
                .map(|example| f64::from(self.predict(example).0 - example.target).powi(2));
            errors.sum::<f64>() / examples.len().max(1) as f64
        })
    }

    fn gradient(&self, batch: &[Example]) -> Weights {
        // A position near equality curves the loss by about this much for each weight that it uses.
        let anchor = ANCHOR_POSITIONS / self.training.len() as f32 / (16.0 * SCORE_SCALE);
        let pull = |(now, first): (&[f32; 3], [i16; 3])| {
            [0, 1, 2].map(|stage| anchor * (now[stage] - f32::from(first[stage])))
        };
        let mut gradient: Weights = self.weights.iter().zip(WEIGHTS).map(pull).collect();
        for example in batch {
            let (predicted, scale) = self.predict(example);
            let derivative = (predicted - example.target) * predicted * (1.0 - predicted) * scale
                / batch.len() as f32;
            for &(index, count) in &self.features[example.features.clone()] {
                for (part, share) in gradient[usize::from(index)].iter_mut().zip(example.phase) {
                    *part += derivative * share * f32::from(count);
                }
            }
        }
        gradient
    }

    /// Adam, with a learning rate that falls in a straight line to nothing.
    pub fn fit(&mut self, epochs: u32, mut after_epoch: impl FnMut(&Tuner)) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut moments = vec![(0.0_f32, 0.0_f32); 3 * WEIGHT_COUNT];
        let mut step = 0;
        for epoch in 0..epochs {
            self.training.shuffle(&mut random);
            for start in (0..self.training.len()).step_by(BATCH) {
                let gradient =
                    self.gradient(&self.training[start..self.training.len().min(start + BATCH)]);
                step += 1;
                let rate = LEARNING_RATE * (1.0 - epoch as f32 / epochs as f32);
                let adam = Adam::at_step(step, rate, LEAST_DEVIATION);
                let weights = self.weights.as_flattened_mut().iter_mut();
                for ((weight, gradient), (mean, variance)) in
                    weights.zip(gradient.as_flattened()).zip(&mut moments)
                {
                    *weight += adam.change(*gradient, mean, variance);
                }
            }
            after_epoch(self);
        }
    }

    /// The text of `src/eval/classical/weights.rs`.
    pub fn source(&self) -> String {
        let mut text = String::from(
            "//! The weights for the opening, the middlegame and the endgame, as `tables.rs` lays them out.\n\
             //! `caponier tune` writes this file.\n\n\
             pub const WEIGHTS: [[i16; 3]; super::WEIGHT_COUNT] = [\n",
        );
        for table in TABLES {
            let _ = writeln!(text, "    // {}", table.name);
            for row in self.weights[table.start..][..table.length].chunks(4) {
                let cells: String = row
                    .iter()
                    .map(|weight| format!(" {:4?},", weight.map(|value| value.round() as i16)))
                    .collect();
                let _ = writeln!(text, "   {cells}");
            }
        }
        text + "];\n"
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::chess::GameResult;
    use crate::chess::testing::random_game;
    use crate::score::Score;

    /// Random games, scored as the evaluation plus `tempo` for the side to move.
    fn tuner_taught(tempo: i32) -> Tuner {
        let mut tuner = Tuner::new(0.0);
        for game in (0..48).map(random_game) {
            let plies = game.moves().iter().map(|&mv| (mv, Score::DRAW)).collect();
            let mut record = GameRecord {
                start: game.start().clone(),
                teacher: None,
                plies,
                result: GameResult::Draw,
            };
            let score = |sample: Sample| {
                (sample.best_move, classical::evaluate(Level::new(), &sample.position) + tempo)
            };
            record.plies = record.samples().map(score).collect();
            tuner.add_game(&record);
        }
        tuner
    }

    #[test]
    fn the_tuner_models_the_evaluation_that_plays() {
        assert!(tuner_taught(0).losses().iter().all(|&loss| loss < 1e-5));
    }

    #[test]
    fn the_guessed_result_of_a_side_line_is_not_learned() {
        let (game, mut tuner) = (random_game(1), Tuner::new(1.0));
        let plies = game.moves()[..2].iter().map(|&mv| (mv, Score::DRAW)).collect();
        let result = GameResult::Win(Color::White);
        tuner.add_game(&GameRecord { start: game.start().clone(), teacher: None, plies, result });
        let targets: Vec<_> = tuner.training.iter().map(|example| example.target).collect();
        assert_eq!(targets, [0.5; 2]);
    }

    #[test]
    fn fitting_learns_what_the_teacher_knows() {
        let mut tuner = tuner_taught(30);
        let before = tuner.losses();
        tuner.fit(80, |_| {});
        assert!(
            tuner.losses()[0] < before[0] / 4.0 && tuner.losses()[1] < before[1] / 2.0,
            "{before:?} {:?}",
            tuner.losses()
        );
    }
}
