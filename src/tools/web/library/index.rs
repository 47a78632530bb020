//! What the library holds. A file is read again only when its time or its size has changed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use serde::Serialize;

use super::{Library, format, names};
use crate::book::OpeningName;
use crate::chess::Color;
use crate::notation::pgn::PgnGame;
use crate::tools::files::naming;
use crate::tools::web::study::play;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    pub white: String,
    pub black: String,
    pub result: String,
    pub date: String,
    pub event: String,
    pub opening: String,
    pub plies: usize,
    pub is_reviewed: bool,
    /// The side that the engine had, in a game played here.
    #[serde(skip)]
    pub engine: Option<Color>,
    #[serde(skip)]
    pub is_live: bool,
    #[serde(skip)]
    changed: SystemTime,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    changed: SystemTime,
    bytes: u64,
}

/// An entry, or what is wrong with the file.
type Reading = Result<Arc<Entry>, String>;

#[derive(Default)]
pub struct Index(Mutex<HashMap<String, (Stamp, Reading)>>);

#[derive(Default)]
pub struct Contents {
    /// By their dates, the newest first.
    pub games: Vec<Arc<Entry>>,
    /// What is wrong with each of the other files.
    pub damaged: Vec<String>,
}

impl Entry {
    fn new(id: &str, game: &PgnGame, changed: SystemTime) -> Entry {
        let tag = |name| game.tags.known(name).map(str::to_owned);
        let tagged = tag("Opening")
            .map(|name| tag("ECO").map_or(name.clone(), |eco| format!("{name} ({eco})")));
        let opening = tagged.or_else(|| Some(OpeningName::of(&game.to_game())?.to_string()));
        Entry {
            id: id.to_owned(),
            white: game.player(Color::White),
            black: game.player(Color::Black),
            result: game.result_text(),
            date: tag("Date").or_else(|| tag("UTCDate")).unwrap_or_default(),
            event: tag("Event").unwrap_or_default(),
            opening: opening.unwrap_or_default(),
            plies: game.tree.main_line().count(),
            is_reviewed: format::is_reviewed(game),
            engine: play::engine_side(game),
            is_live: play::is_live(game),
            changed,
        }
    }
}

impl Library {
    fn stamps(&self) -> io::Result<Vec<(String, Stamp)>> {
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(naming(&self.folder))?,
        };
        let stamp = |file: fs::DirEntry| {
            let id =
                file.file_name().into_string().ok().filter(|name| names::is_game_file(name))?;
            let facts = fs::metadata(file.path()).ok().filter(fs::Metadata::is_file)?;
            Some((id, Stamp { changed: facts.modified().ok()?, bytes: facts.len() }))
        };
        Ok(files.flatten().filter_map(stamp).collect())
    }

    pub(super) fn contents(&self) -> io::Result<Contents> {
        let mut known = self.index.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut earlier, mut contents) = (std::mem::take(&mut *known), Contents::default());
        for (id, stamp) in self.stamps()? {
            let read = || match self.read(&id) {
                Ok((game, _)) => Ok(Arc::new(Entry::new(&id, &game, stamp.changed))),
                Err(error) => Err(error.to_string()),
            };
            let reading = earlier
                .remove(&id)
                .filter(|(old, _)| *old == stamp)
                .map_or_else(read, |(_, reading)| reading);
            match &reading {
                Ok(entry) => contents.games.push(entry.clone()),
                Err(cause) => contents.damaged.push(cause.clone()),
            }
            known.insert(id, (stamp, reading));
        }
        contents.games.sort_by_cached_key(|entry| {
            (Reverse((entry.date.clone(), entry.changed)), entry.id.clone())
        });
        contents.damaged.sort();
        Ok(contents)
    }

    /// The game that was changed last.
    pub fn latest(&self) -> Option<String> {
        let mut stamps = self.stamps().ok()?;
        stamps.sort_by_key(|(_, stamp)| Reverse(stamp.changed));
        stamps.into_iter().map(|(id, _)| id).find(|id| self.read(id).is_ok())
    }
}
