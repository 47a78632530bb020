//! Positions and games for the tests of every module.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{ARRANGEMENTS, Game, Move, Position};

pub fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

/// The legal move with this debug form, such as `e2e4`, `e1h1` or `a7a8=Q`.
pub fn find_move(position: &Position, name: &str) -> Move {
    position.legal_moves().into_iter().find(|mv| format!("{mv:?}") == name).unwrap()
}

/// A game of random moves. Odd seeds play double Chess960.
pub fn random_game(seed: u64) -> Game {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut number = || random.random_range(0..ARRANGEMENTS);
    let start = if seed % 2 == 1 {
        Position::chess960(number(), number()).unwrap()
    } else {
        Position::start()
    };
    let mut game = Game::new(start);
    while game.outcome().is_none() && game.moves().len() < 250 {
        let moves = game.position().legal_moves();
        // Left to chance, the rare moves would hardly ever be played.
        let rare = moves.iter().find(|mv| mv.is_castling() || mv.is_en_passant());
        let mv = rare.filter(|_| random.random_bool(0.7)).or(moves.choose(&mut random));
        game.play(*mv.unwrap()).unwrap();
    }
    game
}

/// Each position of some random games, with the move that was played in it.
pub fn random_plies(games: u64) -> impl Iterator<Item = (Position, Move)> {
    (0..games).map(random_game).flat_map(|game| {
        let mut position = game.start().clone();
        let step = |&mv| {
            let next = position.after(mv);
            (std::mem::replace(&mut position, next), mv)
        };
        game.moves().iter().map(step).collect::<Vec<_>>()
    })
}

/// Makes a property test try the same cases on every run.
pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..Config::default()
    }
}
