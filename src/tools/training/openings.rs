//! Openings that a player might choose, made from the engine's own opinions and no book.
//!
//! After moves that are wholly random, few games have a castled king or a sound pawn chain, and most of
//! what they teach is never needed.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::chess::{Game, Move, Position};
use crate::engine::random_opening::Fairness;
use crate::engine::{Engine, Limits};
use crate::util::random::Random;

const PLIES: RangeInclusive<u32> = 12..=13;
/// A move that looks worse than the best by this much is e times less likely.
const TEMPERATURE: f64 = 22.0;
const GLANCE_DEPTH: u32 = 2;

/// Moves from `start` that are the likelier the better they look, tried again until the result is fair.
pub fn plausible_opening(
    start: &Position,
    fairness: Fairness,
    engine: &mut Engine,
    random: &mut Random,
) -> Position {
    fairness.first_fair(start, engine, |engine| {
        let mut game = Game::new(start.clone());
        for _ in 0..random.random_range(PLIES) {
            game.play(plausible_move(&game, engine, random)?).ok()?;
        }
        Some(game)
    })
}

/// The moves are tried in random order until one is accepted, so most need no search.
fn plausible_move(game: &Game, engine: &mut Engine, random: &mut Random) -> Option<Move> {
    let mut glance_at = |root_moves| {
        engine.search(game, &Limits { root_moves, ..Limits::depth(GLANCE_DEPTH) }).best().clone()
    };
    let (best, mut moves) = (glance_at(Vec::new()), game.position().legal_moves());
    moves.shuffle(random);
    moves.into_iter().find(|&mv| {
        best.moves.first() == Some(&mv) || {
            let lead = f64::from(glance_at(vec![mv]).score - best.score);
            random.random_bool((lead / TEMPERATURE).exp().min(1.0))
        }
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::chess::{Bitboard, Color, Rank};
    use crate::engine::random_opening::random_opening;
    use crate::util::random::random_for;

    #[test]
    fn plausible_openings_differ_and_bring_out_more_pieces_than_random_ones() {
        let (mut engine, fairness) = (Engine::with_hash(1).unwrap(), Fairness::FOR_SELF_PLAY);
        let [plausible, random] = [plausible_opening, random_opening].map(|opening| {
            let of_number =
                |n| opening(&Position::start(), fairness, &mut engine, &mut random_for(1, n));
            let positions: Vec<_> = (0..40).map(of_number).collect();
            assert_eq!(positions.iter().map(Position::key).collect::<HashSet<_>>().len(), 40);
            let developed = |position: &Position| {
                let board = position.board();
                let minors = board.minors() & board.by_color(Color::White);
                (minors & !Bitboard::rank(Rank::FIRST)).count() as f64
                    / f64::from(position.fullmove_number() - 1)
            };
            positions.iter().map(developed).sum::<f64>()
        });
        assert!(plausible > 1.15 * random, "{plausible} against {random}");
    }
}
