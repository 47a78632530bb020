//! Whose games the library holds, and the coach's summary of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use serde::Serialize;

use super::index::Entry;
use super::{Library, format};
use crate::chess::Color;
use crate::notation::pgn::PgnGame;
use crate::tools::analysis::summary::{Ledger, Summary};
use crate::tools::web::Refusal;

const MAX_NAMES: usize = 30;

/// One player's part in the library.
pub struct Student {
    pub name: String,
    /// The names with the most games.
    pub names: Vec<String>,
    games: Vec<Arc<Entry>>,
}

#[derive(Serialize)]
pub struct Coaching {
    names: Vec<String>,
    summary: Summary,
}

impl Entry {
    /// The people who played, where their names are known.
    fn people(&self) -> impl Iterator<Item = (Color, &str)> {
        let players = Color::ALL.into_iter().zip([self.white.as_str(), self.black.as_str()]);
        players.filter(|&(color, name)| Some(color) != self.engine && name != color.to_string())
    }

    /// Whoever faces the engine, or has no name, is taken to be the library's owner.
    fn is_played_by(&self, color: Color, name: &str, owner: &str) -> bool {
        let is_named = self
            .people()
            .any(|(side, known)| side == color && known.to_lowercase() == name.to_lowercase());
        let is_owners =
            self.engine.map_or(self.people().next().is_none(), |engine| engine != color);
        is_named || is_owners && name == owner
    }
}

impl Student {
    /// With no name, it is the one with the most games.
    pub fn find(library: &Library, name: Option<String>) -> io::Result<Student> {
        let games = library.contents()?.games;
        let mut counts = BTreeMap::<&str, usize>::new();
        for (_, name) in games.iter().flat_map(|entry| entry.people()) {
            *counts.entry(name).or_default() += 1;
        }
        let mut names: Vec<(&str, usize)> = counts.into_iter().collect();
        names.sort_by_key(|&(_, games)| Reverse(games));
        let mut names: Vec<String> =
            names.into_iter().take(MAX_NAMES).map(|(name, _)| name.to_owned()).collect();
        names.extend(names.is_empty().then(|| "You".to_owned()));
        Ok(Student { name: name.unwrap_or_else(|| names[0].clone()), names, games })
    }

    /// Each reviewed game with its id and the student's side.
    pub fn reviewed_games(
        &self,
        library: &Library,
    ) -> impl Iterator<Item = (&str, PgnGame, Color)> {
        let reviewed = self.games.iter().filter(|entry| entry.is_reviewed);
        reviewed
            .flat_map(|entry| Color::ALL.map(|color| (entry, color)))
            .filter(|(entry, color)| entry.is_played_by(*color, &self.name, &self.names[0]))
            .filter_map(move |(entry, color)| {
                Some((entry.id.as_str(), library.read(&entry.id).ok()?.0, color))
            })
    }
}

pub fn summary(library: &Library, name: Option<String>) -> Result<Coaching, Refusal> {
    let (student, mut ledger) = (Student::find(library, name)?, Ledger::default());
    for (id, game, color) in student.reviewed_games(library) {
        ledger.add_game(id, &game, color, format::findings(&game));
    }
    Ok(Coaching { summary: ledger.summary(&student.name), names: student.names })
}
