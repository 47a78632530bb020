//! Generated openings: a few random moves that leave a game worth playing.

use rand::RngExt;

use super::{Engine, Limits};
use crate::chess::{ARRANGEMENTS, Game, Position};
use crate::util::random::Random;

const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 8..=9;

/// Which openings are kept.
#[derive(Clone, Copy)]
pub struct Fairness {
    /// The most that either side may be ahead, in the search's own units.
    pub largest_lead: i32,
    /// The size of the search that judges this.
    pub nodes: u64,
}

impl Fairness {
    /// An evaluation has to learn uneven positions too, so only the hopeless openings are dropped.
    pub const FOR_SELF_PLAY: Fairness = Fairness { largest_lead: 350, nodes: 600 };

    /// The first fair one of the openings that `play` makes from `start`. A start that is already
    /// decided would never pass, so the demand slowly relaxes.
    pub fn first_fair(
        self,
        start: &Position,
        engine: &mut Engine,
        mut play: impl FnMut(&mut Engine) -> Option<Game>,
    ) -> Position {
        engine.new_game();
        for attempt in 0..200 {
            let Some(game) = play(engine).filter(|game| game.outcome().is_none()) else { continue };
            let score = engine.search(&game, &Limits::nodes(self.nodes)).best().score;
            if score.0.abs() <= self.largest_lead * (1 + attempt / 50) {
                return game.position().clone();
            }
        }
        start.clone()
    }
}

pub fn double_chess960(random: &mut Random) -> Position {
    let mut number = || random.random_range(0..ARRANGEMENTS);
    Position::chess960(number(), number()).expect("both numbers are in range")
}

/// Random moves from `start`, tried again until the result is fair.
pub fn random_opening(
    start: &Position,
    fairness: Fairness,
    engine: &mut Engine,
    random: &mut Random,
) -> Position {
    fairness.first_fair(start, engine, |_| random_moves(start, random))
}

fn random_moves(start: &Position, random: &mut Random) -> Option<Game> {
    let mut game = Game::new(start.clone());
    for _ in 0..random.random_range(RANDOM_PLIES) {
        let moves = game.position().legal_moves();
        let choice = random.random_range(0..moves.len().max(1) as u32);
        game.play(*moves.get(choice as usize)?).ok()?;
    }
    Some(game)
}
