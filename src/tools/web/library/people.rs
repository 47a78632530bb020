//! Who the user is, which only they can say, and whose games are being looked at.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;

use serde::{Deserialize, Serialize};

use super::Library;
use super::entry::Entry;
use super::identity::name_key;
use crate::chess::Color;
use crate::tools::files;
use crate::tools::web::Refusal;

const FILE: &str = "user.json";
const VERSION: u64 = 1;
const MAX_NAMES: usize = 200;

#[derive(Default, Deserialize, Serialize)]
struct User {
    version: u64,
    /// Each site may know them by another.
    names: Vec<String>,
}

#[derive(Serialize)]
pub struct People {
    user: Vec<String>,
    /// With their numbers of games, the most first.
    players: Vec<(String, usize)>,
}

/// One player's part in the library.
pub struct Student {
    name_keys: Vec<String>,
    /// Whoever faces the engine is the user.
    is_user: bool,
}

impl Student {
    /// With no name, it is the user.
    pub fn find(library: &Library, name: Option<&str>) -> io::Result<Student> {
        let name_keys = match name {
            Some(name) => vec![name_key(name)],
            None => library
                .read_state::<User>(FILE, VERSION)?
                .names
                .iter()
                .map(|name| name_key(name))
                .collect(),
        };
        Ok(Student { name_keys, is_user: name.is_none() })
    }

    /// A repertoire's chapter is nobody's game.
    pub fn side_in(&self, entry: &Entry) -> Option<Color> {
        let by_name = || {
            Color::ALL.into_iter().find(|&color| self.name_keys.contains(&entry.name_keys[color]))
        };
        let against_engine = entry.engine.filter(|_| self.is_user).map(|engine| !engine);
        against_engine.or_else(by_name).filter(|_| entry.repertoire.is_none())
    }
}

pub fn people(library: &Library) -> Result<People, Refusal> {
    let (contents, mut counts) = (library.contents()?, HashMap::<&str, (&str, usize)>::new());
    for entry in contents.games.iter().filter(|entry| entry.repertoire.is_none()) {
        for color in Color::ALL.into_iter().filter(|&color| Some(color) != entry.engine) {
            let name = [&entry.caption.white, &entry.caption.black][color];
            counts.entry(&entry.name_keys[color]).or_insert((name, 0)).1 += 1;
        }
    }
    let mut players: Vec<_> = counts.into_values().collect();
    players.sort_unstable_by_key(|&(name, games)| (Reverse(games), name));
    let players = players.into_iter().take(MAX_NAMES).map(|(name, games)| (name.to_owned(), games));
    Ok(People {
        user: library.read_state::<User>(FILE, VERSION)?.names,
        players: players.collect(),
    })
}

pub fn name_user(library: &Library, mut names: Vec<String>) -> Result<(), Refusal> {
    let _lock = library.lock()?;
    // A file of a newer version is not written over.
    library.read_state::<User>(FILE, VERSION)?;
    names.truncate(MAX_NAMES);
    Ok(files::write_json(&library.folder.join(FILE), &User { version: VERSION, names })?)
}
