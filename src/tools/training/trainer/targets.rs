//! What the network is taught to predict: for each position the mover's expected result, and how
//! much that counts.

use super::TrainingConfig;
use crate::score::Score;
use crate::tools::training::record::{GameRecord, Sample};
use crate::tools::training::self_play::is_refuted_line;
use crate::tools::training::sigmoid;

/// At this scale, scores foretell the later scores of their games with no bias, so that learning
/// neither stretches nor shrinks them by much.
pub(super) const SCORE_PER_LOG_ODDS: f32 = 150.0;

/// A cheap search misses most refutations, so each one that it finds stands for several.
const REFUTED_LINE_WEIGHT: u8 = 3;

/// How many times each position of this record counts.
pub(super) fn weight(record: &GameRecord) -> u8 {
    if is_refuted_line(record) { REFUTED_LINE_WEIGHT } else { 1 }
}

pub fn expected_result(score: Score) -> f32 {
    sigmoid(score.0 as f32 / SCORE_PER_LOG_ODDS)
}

fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + share * (to - from)
}

/// For each ply of the game, the result that the scores foresee.
///
/// A search of a few hundred nodes sees little, but the searches of the next moves show what came
/// of its choice. So each score is blended with the value that follows it, as in TD(λ).
pub(super) fn foreseen(game: &GameRecord, lookahead: f32) -> Vec<f32> {
    let (mut values, mut reply) = (vec![0.0; game.plies.len()], None::<f32>);
    for (value, (_, score)) in values.iter_mut().zip(&game.plies).rev() {
        let own = expected_result(*score);
        *value = reply.map_or(own, |reply| blend(own, 1.0 - reply, lookahead));
        reply = Some(*value);
    }
    values
}

pub(super) fn with_result(foreseen: f32, sample: &Sample, config: &TrainingConfig) -> f32 {
    let result = f32::from(sample.result.half_points(sample.position.side_to_move())) / 2.0;
    blend(foreseen, result, config.result_weight)
}
