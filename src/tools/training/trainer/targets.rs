//! What the network is taught to predict: for each position the mover's expected result, and how
//! much that counts.

use super::TrainingConfig;
use super::shaping::Shaping;
use crate::eval::nnue::AttackList;
use crate::score::Score;
use crate::tools::training::record::{GameRecord, Sample};
use crate::tools::training::side_lines::{is_side_line, result_weight};
use crate::tools::training::sigmoid;

/// At this scale, scores foretell the later scores of their games with no bias, so that learning
/// neither stretches nor shrinks them by much.
pub(super) const SCORE_PER_LOG_ODDS: f32 = 150.0;

/// A search meets far more bad moves than self-play follows up, so each line after one stands for several.
const SIDE_LINE_WEIGHT: u8 = 3;

/// How many times each position of this record counts.
pub(super) fn weight(record: &GameRecord) -> u8 {
    if is_side_line(record) { SIDE_LINE_WEIGHT } else { 1 }
}

pub fn expected_result(score: Score) -> f32 {
    result_of(score.0 as f32)
}

fn result_of(score: f32) -> f32 {
    sigmoid(score / SCORE_PER_LOG_ODDS)
}

fn score_of(result: f32) -> f32 {
    SCORE_PER_LOG_ODDS * (result / (1.0 - result)).ln()
}

fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + share * (to - from)
}

/// The target of each of a record's `samples`, which must all be there.
pub(super) fn of_game(
    record: &GameRecord,
    samples: &[Sample],
    config: &TrainingConfig,
) -> Vec<f32> {
    let (lookahead, result_weight) =
        (config.lookahead, result_weight(record, config.result_weight));
    let scores = samples.iter().map(|sample| sample.score.0 as f32);
    if !config.is_shaped {
        return foreseen(samples, scores, lookahead, result_weight);
    }
    let mut attacks = AttackList::new();
    let shapings: Vec<Shaping> =
        samples.iter().map(|sample| Shaping::of(&sample.position, &mut attacks)).collect();
    let plain = scores.zip(&shapings).map(|(score, shaping)| shaping.undo(score));
    let results = foreseen(samples, plain, lookahead, result_weight).into_iter().zip(&shapings);
    results.map(|(result, shaping)| result_of(shaping.apply(score_of(result)))).collect()
}

/// For each ply of the game, the result that these scores foresee, with a share of the real one.
///
/// A search of a few hundred nodes sees little, but the searches of the next moves show what came
/// of its choice. So each score is blended with the value that follows it, as in TD(λ).
fn foreseen(
    samples: &[Sample],
    scores: impl Iterator<Item = f32>,
    lookahead: f32,
    result_weight: f32,
) -> Vec<f32> {
    let mut values: Vec<f32> = scores.map(result_of).collect();
    for ply in (1..values.len()).rev() {
        values[ply - 1] = blend(values[ply - 1], 1.0 - values[ply], lookahead);
    }
    for (value, sample) in values.iter_mut().zip(samples) {
        let result = f32::from(sample.result.half_points(sample.position.side_to_move())) / 2.0;
        *value = blend(*value, result, result_weight);
    }
    values
}
