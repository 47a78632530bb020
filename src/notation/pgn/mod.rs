//! Portable Game Notation: whole games with their tags, comments, glyphs and variations.

mod write;

use std::fmt;

use crate::chess::{Color, Move, Position};

/// How a finished game came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Win(Color),
    Draw,
}

impl GameResult {
    pub fn of(winner: Option<Color>) -> GameResult {
        winner.map_or(GameResult::Draw, GameResult::Win)
    }

    /// What `color` scores: 0, 1 or 2.
    pub fn half_points(self, color: Color) -> u8 {
        match self {
            GameResult::Win(winner) => 2 * u8::from(winner == color),
            GameResult::Draw => 1,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["0-1", "1/2-1/2", "1-0"][usize::from(self.half_points(Color::White))])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PgnGame {
    pub tags: Vec<(String, String)>,
    pub start: Position,
    pub main_line: Variation,
    /// Absent for a game that is unfinished.
    pub result: Option<GameResult>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variation {
    /// What is said before the first move.
    pub comments: Vec<String>,
    pub moves: Vec<PgnMove>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PgnMove {
    /// Absent for a null move.
    pub mv: Option<Move>,
    /// Numeric annotation glyphs, such as 2 for `?`.
    pub glyphs: Vec<u8>,
    pub comments: Vec<String>,
    /// Lines that could have been played instead.
    pub variations: Vec<Variation>,
}

impl PgnMove {
    pub fn new(mv: Option<Move>) -> PgnMove {
        PgnMove { mv, glyphs: Vec::new(), comments: Vec::new(), variations: Vec::new() }
    }

    /// The position after this move.
    pub fn applied_to(&self, position: &Position) -> Position {
        self.mv.map_or_else(|| position.after_null_move(), |mv| position.after(mv))
    }
}

impl PgnGame {
    /// A game with no moves yet, and the tags that the standard and its start position call for.
    pub fn new(start: Position) -> PgnGame {
        let mut game =
            PgnGame { tags: Vec::new(), start, main_line: Variation::default(), result: None };
        for name in ["Event", "Site", "Date", "Round", "White", "Black"] {
            game.set_tag(name, if name == "Date" { "????.??.??" } else { "?" });
        }
        game.set_result(None);
        if game.start.needs_chess960() {
            game.set_tag("Variant", "Chess960");
        }
        if game.start != Position::start() {
            game.set_tag("SetUp", "1");
            game.set_tag("FEN", &game.start.fen());
        }
        game
    }

    pub fn set_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => value.clone_into(old),
            None => self.tags.push((name.to_owned(), value.to_owned())),
        }
    }

    pub fn set_result(&mut self, result: Option<GameResult>) {
        self.result = result;
        self.set_tag("Result", &self.result_text());
    }

    fn result_text(&self) -> String {
        self.result.map_or_else(|| "*".to_owned(), |result| result.to_string())
    }
}
