//! What the network is taught to predict: for each position, the mover's expected result.

use crate::eval::nnue::SCORE_SCALE;
use crate::training::record::GameRecord;
use crate::training::sigmoid;

use super::Recipe;

/// One target for each ply of the game.
///
/// A search of a few hundred nodes sees little, but the searches of the next moves show what came
/// of its choice. So each score is blended with the target that follows it, as in TD(λ).
pub(super) fn of_game(game: &GameRecord, recipe: &Recipe) -> Vec<f32> {
    let blend = |from: f32, to: f32, share: f32| from + share * (to - from);
    let mut mover = game.start.side_to_move();
    if game.plies.len().is_multiple_of(2) {
        mover = !mover;
    }
    let (mut targets, mut reply) = (vec![0.0; game.plies.len()], None::<f32>);
    for (target, (_, score)) in targets.iter_mut().zip(&game.plies).rev() {
        let own = sigmoid(score.0 as f32 / SCORE_SCALE as f32);
        let foreseen = reply.map_or(own, |reply| blend(own, 1.0 - reply, recipe.lookahead));
        let result = f32::from(game.result.half_points(mover)) / 2.0;
        *target = blend(foreseen, result, recipe.result_weight);
        (reply, mover) = (Some(foreseen), !mover);
    }
    targets
}
