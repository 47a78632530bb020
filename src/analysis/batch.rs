//! Reviews many games, or one, on several engines at once.

use std::io;

use super::parallel::map_in_order;
use super::review::{Review, Reviewer, Stretch};
use crate::engine::{Engine, Limits, Signals};
use crate::notation::pgn::PgnGame;

/// Games are cut into stretches of this many plies, whatever the number of engines. Each starts
/// afresh on one thread, so that number changes no result.
const STRETCH: usize = 12;

/// A game's stretches are followed by the game itself, which closes them.
enum Piece<T, Unread> {
    Moves(T),
    End(Box<Result<PgnGame, Unread>>),
}

/// Hands each game's review to `deliver`, in order. A game that is an error is passed through.
pub fn review_games<Unread: Send, Failure: From<io::Error>>(
    engines: Vec<Engine>,
    limits: &Limits,
    games: impl Iterator<Item = Result<PgnGame, Unread>>,
    on_move: &(dyn Fn() + Sync),
    mut deliver: impl FnMut(Result<Review, Unread>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let pieces = games.flat_map(|game| {
        let stretches = game.as_ref().map_or(Vec::new(), |game| Stretch::all_of(game, STRETCH));
        stretches.into_iter().map(Piece::Moves).chain([Piece::End(Box::new(game))])
    });
    let review = |engine: &mut Engine, piece| match piece {
        Piece::Moves(stretch) => Piece::Moves(
            Reviewer { engine, limits, signals: &Signals::default() }.review(stretch, on_move),
        ),
        Piece::End(game) => Piece::End(game),
    };
    let mut moves = Vec::new();
    map_in_order(engines, pieces, review, |piece| match piece {
        Piece::Moves(reviewed) => {
            moves.extend(reviewed);
            Ok(())
        }
        Piece::End(game) => deliver(game.map(|game| Review::new(game, std::mem::take(&mut moves)))),
    })
}
