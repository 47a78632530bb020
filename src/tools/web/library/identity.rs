//! What makes two texts the same game: its players, its date, its start and its moves, however a site
//! spells them.

use std::fmt;

use crate::chess::{Color, Move};
use crate::notation::pgn::PgnGame;

/// A game whose moves have been changed keeps here the identity that it had.
const ORIGIN_TAG: &str = "CaponierOrigin";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(u64);

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Identity {
    /// It is stored, so neither the parts nor the hash may change.
    pub fn of(game: &PgnGame) -> Identity {
        let [white, black] = Color::ALL.map(|color| name_key(&game.player(color)));
        let moves = game.tree.main_line().map(|id| game.tree[id].mv().map_or(0, Move::code));
        let (start, day) = (game.start.key().0, Day::of(game).0);
        let mut bytes = format!("{white}\n{black}\n{day:?}\n{start}\n").into_bytes();
        bytes.extend(moves.flat_map(u16::to_le_bytes));
        Identity(twox_hash::XxHash64::oneshot(0, &bytes))
    }

    /// For a game that is about to be played, and has no moves to be known by.
    pub fn fresh() -> Identity {
        Identity(rand::random())
    }

    pub fn origin_of(game: &PgnGame) -> Option<Identity> {
        u64::from_str_radix(game.tags.get(ORIGIN_TAG)?, 16).ok().map(Identity)
    }

    /// Only the first one is kept.
    pub fn keep_as_origin(self, game: &mut PgnGame) {
        if Identity::origin_of(game).is_none() {
            game.tags.set(ORIGIN_TAG, &self.to_string());
            super::format::stamp(game);
        }
    }
}

/// In small letters without accents.
pub fn folded(text: &str) -> String {
    deunicode::deunicode(text).to_lowercase()
}

/// The same for "Müller, Jörg" and "jorg muller".
pub fn name_key(name: &str) -> String {
    let name = folded(name);
    let mut words: Vec<&str> =
        name.split([' ', ',', '.']).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.join(" ")
}

/// A year, a month and a day. A part that is not known is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day([u16; 3]);

impl Day {
    pub fn parse(text: &str) -> Day {
        let mut parts = text.split(['.', '-', '/']).map(|part| part.trim().parse().unwrap_or(0));
        match std::array::from_fn(|_| parts.next().unwrap_or(0)) {
            [day, month, year] if year >= 1000 => Day([year, month, day]),
            date => Day(date),
        }
    }

    pub fn of(game: &PgnGame) -> Day {
        game.tags.known("Date").or(game.tags.known("UTCDate")).map(Day::parse).unwrap_or_default()
    }

    /// Whether it is known, and may lie in the range. An end that is not known is open.
    pub fn is_between(self, first: Day, last: Day) -> bool {
        let latest =
            |Day(parts): Day| Day(parts.map(|part| if part == 0 { u16::MAX } else { part }));
        self.0[0] > 0 && first <= latest(self) && self <= latest(last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_makes_no_other_game_but_a_name_a_day_or_a_move_does() {
        let of = |white, date, moves| {
            Identity::of(
                &format!("[White \"{white}\"] [Date \"{date}\"] {moves} *").parse().unwrap(),
            )
        };
        let game = of("Müller, Jörg", "2025.05.01", "1. e4 e5");
        assert_eq!(game, of("jorg muller", "2025-5-1", "1. e2e4! { Best } e5 (1... c5)"));
        for other in [
            of("Müller, Jan", "2025.05.01", "e4 e5"),
            of("Müller, Jörg", "2025.05.02", "e4 e5"),
            of("Müller, Jörg", "2025.05.01", "e4"),
        ] {
            assert_ne!(game, other);
        }
    }
}
