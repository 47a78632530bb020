//! The names of openings, from Lichess's catalogue (CC0) in `book/openings.tsv`. They belong to
//! positions, so a transposition has its name too.

use std::fmt;

use crate::chess::{Game, Position};

/// Sorted pairs of a key and an offset into `NAMES`, which has "ECO name" on each line.
static INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/opening_index.bin"));
static NAMES: &str = include_str!(concat!(env!("OUT_DIR"), "/opening_names.txt"));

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
    /// The name of this very position.
    pub fn at(position: &Position) -> Option<OpeningName> {
        let pairs: &[[[u8; 8]; 2]] = INDEX.as_chunks().0.as_chunks().0;
        let found =
            pairs.binary_search_by_key(&position.key().0, |&[key, _]| u64::from_le_bytes(key));
        let offset = u64::from_le_bytes(pairs[found.ok()?][1]) as usize;
        let (eco, name) = NAMES[offset..].lines().next()?.split_once(' ')?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::play_moves;

    #[test]
    fn every_line_of_the_catalogue_has_its_key_and_is_found_by_it() {
        for line in include_str!("../../book/openings.tsv").lines().skip(1) {
            let [key, eco, name, moves] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!()
            };
            let mut game = Game::default();
            play_moves(&mut game, moves.split(' ')).unwrap();
            assert_eq!(key, format!("{:016x}", game.position().key().0), "the key of {name}");
            let found = OpeningName::last_in(&game);
            assert_eq!(found, Some((game.moves().len(), OpeningName { eco, name })));
        }
    }
}
