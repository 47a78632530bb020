//! Portable Game Notation: whole games with their tags, comments, glyphs and variations.

mod draft;
mod read;
mod tokens;
mod write;

#[cfg(test)]
mod tests;

use std::fmt;

pub use read::PgnReader;

use crate::chess::{Color, Game, Move, Position};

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

impl Variation {
    /// The comments at the end of the line so far.
    pub fn last_comments(&mut self) -> &mut Vec<String> {
        self.moves.last_mut().map_or(&mut self.comments, |last| &mut last.comments)
    }
}

fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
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
    /// A game with no moves yet.
    pub fn new(start: Position) -> PgnGame {
        let mut game =
            PgnGame { tags: Vec::new(), start, main_line: Variation::default(), result: None };
        game.complete_roster();
        if game.start.needs_chess960() {
            game.set_tag("Variant", "Chess960");
        }
        if game.start != Position::start() {
            game.set_tag("SetUp", "1");
            game.set_tag("FEN", &game.start.fen());
        }
        game
    }

    /// Adds any of the standard's seven tags that are missing, and puts those seven first.
    pub fn complete_roster(&mut self) {
        const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];
        for name in ROSTER {
            match name {
                _ if self.tag(name).is_some() => {}
                "Result" => self.set_result(self.result),
                "Date" => self.set_tag(name, "????.??.??"),
                _ => self.set_tag(name, "?"),
            }
        }
        self.tags.sort_by_key(|(name, _)| {
            ROSTER.iter().position(|known| known == name).unwrap_or(ROSTER.len())
        });
    }

    /// The main line's moves, up to any null move.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.main_line.moves.iter().map_while(|step| step.mv)
    }

    /// The game that [`PgnGame::moves`] make.
    pub fn to_game(&self) -> Game {
        let mut game = Game::new(self.start.clone());
        self.moves()
            .try_for_each(|mv| game.play(mv))
            .expect("the moves were checked when they were read");
        game
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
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
