//! How a finished game came out.

use std::fmt;

use super::Color;

/// The result of a finished game. It prints as `1-0`, `0-1` or `1/2-1/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// This side has won.
    Win(Color),
    /// Neither has.
    Draw,
}

impl GameResult {
    pub(crate) fn of(winner: Option<Color>) -> GameResult {
        winner.map_or(GameResult::Draw, GameResult::Win)
    }

    /// What `color` scores: 0, 1 or 2.
    pub(crate) fn half_points(self, color: Color) -> u8 {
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
