//! Reviews many games, or one, on several engines at once.

use std::sync::Arc;

use super::parallel::map_in_order;
use super::review::{Review, Reviewer};
use crate::engine::{Engine, Limits, Signals};
use crate::notation::pgn::PgnGame;

/// Games are cut into pieces of this many plies, whatever the number of engines. Each piece starts
/// afresh on one thread, so that number changes no result.
const PIECE: usize = 12;

/// Hands each game's review to `deliver`, in order. A game that is an error is passed through.
pub fn review_games<Unread: Send, Failure>(
    engines: Vec<Engine>,
    limits: &Limits,
    games: impl Iterator<Item = Result<PgnGame, Unread>>,
    on_move: &(dyn Fn() + Sync),
    mut deliver: impl FnMut(Result<Review, Unread>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let pieces = games.flat_map(|game| match game.map(Arc::new) {
        Ok(game) => (0..game.main_line.moves.len().max(1))
            .step_by(PIECE)
            .map(|first| Ok((game.clone(), first)))
            .collect(),
        Err(error) => vec![Err(error)],
    });
    let review = |engine: &mut Engine, piece: Result<(Arc<PgnGame>, usize), Unread>| {
        let (game, first) = piece?;
        let mut reviewer = Reviewer { engine, limits, signals: &Signals::default() };
        Ok((reviewer.review(&game, first..first + PIECE, on_move), game))
    };
    let mut moves = Vec::new();
    map_in_order(engines, pieces, review, |piece| match piece {
        Ok((reviewed, game)) => {
            moves.extend(reviewed);
            if moves.len() < game.main_line.moves.len() {
                return Ok(());
            }
            deliver(Ok(Review::new(Arc::unwrap_or_clone(game), std::mem::take(&mut moves))))
        }
        Err(error) => deliver(Err(error)),
    })
}
