//! The names of openings, from Lichess's catalogue (CC0) as the `esca` crate carries it. They belong
//! to positions, so a transposition has its name too.

use std::fmt;

use crate::chess::{Game, Position};

/// No line of the catalogue is this long, so a game is not looked at any further.
const LAST_NAMED_PLY: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpeningName {
    pub eco: &'static str,
    pub name: &'static str,
}

impl fmt::Display for OpeningName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.eco)
    }
}

impl OpeningName {
    /// The catalogue takes some tens of milliseconds to read, which must not come off a clock.
    pub fn load() {
        esca::openings::count();
    }

    /// The name of this very position.
    pub fn at(position: &Position) -> Option<OpeningName> {
        let esca::openings::Opening { eco, name } =
            esca::openings::lookup(&esca::Position::from_fen(&position.fen()).ok()?)?;
        Some(OpeningName { eco, name })
    }

    /// The last named position that the game has passed through, and after how many plies.
    pub fn last_in(game: &Game) -> Option<(usize, OpeningName)> {
        let positions: Vec<Position> = game.positions().take(LAST_NAMED_PLY).collect();
        positions
            .iter()
            .enumerate()
            .rev()
            .find_map(|(plies, position)| Some((plies, OpeningName::at(position)?)))
    }

    pub fn of(game: &Game) -> Option<OpeningName> {
        OpeningName::last_in(game).map(|(_, name)| name)
    }

    /// The name without its variation.
    pub fn family(self) -> &'static str {
        self.name.split(':').next().unwrap_or(self.name)
    }
}
