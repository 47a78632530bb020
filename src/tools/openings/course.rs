//! What is kept of a game, and how games are summed up.

use serde::Serialize;

use crate::book::OpeningName;
use crate::chess::{Color, Game, GameResult, Key, Move, Position};
use crate::notation::pgn::PgnGame;
use crate::notation::{lan, numbered_line};

/// A game's main line, in ten bytes a ply.
pub struct Course {
    /// Of the position before each move, and of the last one.
    pub(super) keys: Box<[Key]>,
    pub(super) moves: Box<[Move]>,
    has_usual_start: bool,
}

impl Course {
    pub fn of(game: &PgnGame) -> Course {
        let moves: Box<[Move]> = game.moves().collect();
        let keys = game.start.along(&moves).map(|position| position.key()).collect();
        Course { keys, moves, has_usual_start: game.start == Position::start() }
    }

    /// After how many plies the game first stands in a position.
    pub fn ply_of(&self, key: Key) -> Option<usize> {
        self.keys.iter().position(|&own| own == key)
    }

    /// The moves that the game makes from a position. It has more than one if it comes back there.
    pub fn moves_from(&self, key: Key) -> impl Iterator<Item = Move> {
        self.keys.iter().zip(&self.moves).filter(move |&(&own, _)| own == key).map(|(_, &mv)| mv)
    }
}

/// A game from the usual start, as one of its players saw it.
#[derive(Clone, Copy)]
pub struct PlayedGame<'a> {
    /// By which the caller knows it.
    pub number: usize,
    pub(super) course: &'a Course,
    pub(super) half_points: Option<u8>,
}

impl PlayedGame<'_> {
    pub fn new(
        number: usize,
        course: &Course,
        result: Option<GameResult>,
        color: Color,
    ) -> Option<PlayedGame<'_>> {
        let half_points = result.map(|result| result.half_points(color));
        course.has_usual_start.then_some(PlayedGame { number, course, half_points })
    }

    pub(super) fn first_plies(&self, plies: usize) -> Game {
        let mut game = Game::default();
        self.course.moves[..plies].iter().for_each(|&mv| game.play_or_pass(Some(mv)));
        game
    }
}

/// How some games went for the player. An unfinished one counts among the games, and not in the score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Record {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// From 0 to 1.
    pub score: Option<f64>,
}

impl Record {
    pub fn of<'a>(games: impl IntoIterator<Item = &'a PlayedGame<'a>>) -> Record {
        let mut record = Record::default();
        games.into_iter().for_each(|game| record.add(game));
        record
    }

    pub(super) fn add(&mut self, game: &PlayedGame) {
        self.games += 1;
        if let Some(half_points) = game.half_points {
            *[&mut self.losses, &mut self.draws, &mut self.wins][usize::from(half_points)] += 1;
            let finished = self.wins + self.draws + self.losses;
            self.score = Some(f64::from(2 * self.wins + self.draws) / f64::from(2 * finished));
        }
    }
}

/// A way from the start to a position.
#[derive(Serialize)]
pub struct Line {
    pub line: String,
    pub uci: Vec<String>,
    pub fen: String,
    pub opening: Option<String>,
}

impl Line {
    pub fn of(game: &Game) -> Line {
        Line {
            line: numbered_line(game.start(), game.moves()),
            uci: game.moves().iter().map(|&mv| lan(mv, game.start().plainest_variant())).collect(),
            fen: game.position().fen(),
            opening: OpeningName::of(game).map(|name| name.to_string()),
        }
    }
}
