//! Reviews many games, or one, on several engines at once.

use std::io;

use super::Review;
use super::parallel::map_in_order;
use super::reviewer::{Reviewer, Stretch};
use crate::engine::{Engine, Limits, Signals};
use crate::notation::pgn::PgnGame;

/// A game's stretches are followed by the game itself, which closes them.
enum Part<T, Unread> {
    Moves(T),
    End(Box<Result<PgnGame, Unread>>),
}

pub struct Batch<'a> {
    pub engines: Vec<Engine>,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
    /// The player whose mistakes are to be made into puzzles.
    pub student: Option<&'a str>,
    pub has_variations: bool,
    pub on_move: &'a (dyn Fn() + Sync),
}

impl Batch<'_> {
    /// Hands each game's review to `deliver`, in order. A game that is an error is passed through.
    pub fn review<Unread: Send, Failure: From<io::Error>>(
        self,
        games: impl Iterator<Item = Result<PgnGame, Unread>>,
        mut deliver: impl FnMut(Result<Review, Unread>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Batch { engines, limits, signals, student, has_variations, on_move } = self;
        let cut = if has_variations { Stretch::of_all_lines } else { Stretch::of_main_line };
        let parts = games.flat_map(|game| {
            let stretches = game
                .as_ref()
                .map_or(Vec::new(), |game| cut(game, student.and_then(|name| game.color_of(name))));
            stretches.into_iter().map(Part::Moves).chain([Part::End(Box::new(game))])
        });
        let review = |engine: &mut Engine, part| match part {
            Part::Moves(stretch) => {
                Part::Moves(Reviewer { engine, limits, signals }.review(stretch, on_move))
            }
            Part::End(game) => Part::End(game),
        };
        let mut plies = Vec::new();
        map_in_order(engines, parts, review, |part| match part {
            Part::Moves(reviewed) => {
                plies.extend(reviewed);
                Ok(())
            }
            Part::End(game) => {
                deliver(game.map(|game| Review::new(game, std::mem::take(&mut plies))))
            }
        })
    }
}
