//! The games on disk: a folder with one PGN file for each. Several servers may share it.

pub mod bulk_review;
pub mod coaching;
mod entry;
pub mod format;
pub mod identity;
pub mod import;
mod index;
mod intake;
pub mod listing;
mod merge;
mod names;
pub mod openings;
pub mod people;
pub mod practice;

#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::chess::Color;
use crate::notation::pgn::{Fault, PgnGame, PgnReader};
use crate::tools::files::{self, AtomicFile, Lines, naming};
use crate::tools::openings::repertoire::orientation;
use entry::Entry;
use index::Index;
use intake::Intake;
use names::Arrival;
use people::Student;

const DELETED: &str = "deleted";
/// A game is well under this, and a larger file is not read.
const LARGEST_FILE: u64 = 9 << 20;
const CHANGED_ELSEWHERE: &str = "This game was changed elsewhere too. Both versions are in the library, and this is now the copy.";
const DELETED_ELSEWHERE: &str =
    "This game had been deleted elsewhere, and is now in the library again.";

/// The checksum of a file, which shows whether it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Revision(u32);

impl Revision {
    fn of(bytes: &[u8]) -> Revision {
        Revision(crc32fast::hash(bytes))
    }
}

#[derive(Deserialize, Serialize)]
pub struct Stored {
    /// The name of the file.
    pub id: String,
    pub revision: Revision,
}

#[derive(Clone)]
pub struct Library {
    folder: PathBuf,
    index: Arc<Index>,
    index_of_deleted: Arc<Index>,
}

pub fn has_same_moves(one: &PgnGame, other: &PgnGame) -> bool {
    let [moves, others] =
        [one, other].map(|game| game.tree.main_line().map(|id| game.tree[id].mv()));
    one.start == other.start && moves.eq(others)
}

/// The page can name only a game that lies in this very folder.
fn existing_file(folder: &Path, id: &str) -> io::Result<PathBuf> {
    let path = folder.join(id);
    if names::is_game_file(id) && path.is_file() {
        Ok(path)
    } else {
        Err(io::Error::new(
            io::ErrorKind::NotFound,
            format!("The library has no game {:?}.", files::excerpt(id)),
        ))
    }
}

/// A file is refused unless saving its game again would keep all that it holds.
fn parse_file(name: &str, bytes: &[u8]) -> io::Result<PgnGame> {
    let (invalid, mut dropped) = (|cause: &str| files::invalid(Path::new(name), cause), None);
    let games = PgnReader::from_bytes(bytes, name).warning(|warning| {
        if matches!(warning.fault, Fault::StrayText(_)) {
            dropped = Some(warning);
        }
    });
    let mut games = games.take(2).collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
    let game = games.pop().ok_or_else(|| invalid("it holds no game"))?;
    if !games.is_empty() {
        return Err(invalid("it holds several games; import it instead"));
    }
    format::check_version(&game).map_err(|cause| invalid(&cause))?;
    let lines = Lines::new(files::decode(bytes, None)?).flatten();
    let last_line = lines.filter(|line| !line.text.trim().is_empty()).last().unwrap_or_default();
    if last_line.text.split_whitespace().last() != Some(&game.result_text()) {
        return Err(invalid(
            "it does not end with its result, so it may be cut short; import it to keep what is left",
        ));
    }
    dropped.map_or(Ok(game), |warning| Err(io::Error::other(warning)))
}

impl Library {
    /// The folder is made when there is something to save.
    pub fn new(folder: PathBuf) -> Library {
        Library { folder, index: Arc::default(), index_of_deleted: Arc::default() }
    }

    /// The deleted games are a library too.
    fn deleted(&self) -> Library {
        Library { index: self.index_of_deleted.clone(), ..Library::new(self.folder.join(DELETED)) }
    }

    /// Keeps every other writer waiting, in this process or another, until it is dropped.
    fn lock(&self) -> io::Result<File> {
        self.lock_named(".lock")
    }

    fn lock_named(&self, name: &str) -> io::Result<File> {
        let open = || {
            fs::create_dir_all(&self.folder)?;
            let file = files::open_to_lock(&self.folder.join(name))?;
            file.lock().map(|()| file)
        };
        open().map_err(naming(&self.folder))
    }

    /// One of the JSON files beside the games, or its default if it is not there.
    fn read_state<T: Default + DeserializeOwned>(&self, name: &str, version: u64) -> io::Result<T> {
        match self.folder.join(name) {
            path if path.exists() => files::read_json(&path, "a file of the library's", version),
            _ => Ok(T::default()),
        }
    }

    fn bytes_of(&self, id: &str) -> io::Result<Vec<u8>> {
        let (path, mut bytes) = (existing_file(&self.folder, id)?, Vec::new());
        File::open(&path)
            .and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes))
            .map_err(naming(&path))?;
        if bytes.len() as u64 == LARGEST_FILE {
            return Err(files::invalid(&path, "it is too large for one game; import it instead"));
        }
        Ok(bytes)
    }

    pub fn revision(&self, id: &str) -> Option<Revision> {
        self.bytes_of(id).ok().map(|bytes| Revision::of(&bytes))
    }

    pub fn read(&self, id: &str) -> io::Result<(PgnGame, Revision)> {
        let bytes = self.bytes_of(id)?;
        Ok((parse_file(id, &bytes)?, Revision::of(&bytes)))
    }

    /// The side that the user sees a game from, if that is known.
    pub fn users_side(&self, game: &PgnGame) -> Option<Color> {
        let as_player = Student::find(self, None).ok()?.side_in(&Entry::new("", game));
        as_player.or(format::repertoire(game)).or(orientation(game))
    }

    /// Replaces the game's file if that is as the caller last saw it. Otherwise it makes a new one,
    /// with a notice for the user.
    pub fn save(
        &self,
        earlier: Option<&Stored>,
        game: &PgnGame,
    ) -> io::Result<(Stored, Option<&'static str>)> {
        let text = game.to_string();
        let revision = Revision::of(text.as_bytes());
        let on_disk = || earlier.and_then(|earlier| self.revision(&earlier.id));
        if let Some(earlier) = earlier.filter(|_| on_disk() == Some(revision)) {
            return Ok((Stored { id: earlier.id.clone(), revision }, None));
        }
        let _lock = self.lock()?;
        let new_name = || names::unused(&self.folder, &Arrival::now().stem(game));
        let (id, notice) = match (earlier, on_disk()) {
            (None, _) => (new_name(), None),
            (Some(earlier), Some(found)) if found == earlier.revision => (earlier.id.clone(), None),
            (Some(_), Some(_)) => (new_name(), Some(CHANGED_ELSEWHERE)),
            (Some(_), None) => (new_name(), Some(DELETED_ELSEWHERE)),
        };
        self.write(&id, &text)?;
        Ok((Stored { id, revision }, notice))
    }

    /// Adds a game from outside, unless it came in before, and returns its id.
    pub fn add(&self, game: &PgnGame) -> io::Result<String> {
        let text = intake::storable(game).map_err(io::Error::other)?;
        Intake::begin(self)?.take(game, &text).map(|(id, _)| id)
    }

    /// The text is on the disk before it replaces anything. The caller has the lock.
    fn write(&self, id: &str, text: &str) -> io::Result<()> {
        self.begin_writing(id, text)?.finish()?;
        self.refresh(id);
        Ok(())
    }

    fn begin_writing(&self, id: &str, text: &str) -> io::Result<AtomicFile> {
        let path = self.folder.join(id);
        if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) {
            return Err(naming(&path)(io::Error::other("the file is read-only")));
        }
        let mut scratch = AtomicFile::begin(&path)?;
        scratch.write_all(text.as_bytes()).map(|()| scratch)
    }

    /// Moves games to the deleted ones, and returns their ids there.
    fn delete<'a>(&self, ids: impl Iterator<Item = &'a str>) -> io::Result<Vec<String>> {
        let _lock = self.lock()?;
        ids.map(|id| self.hand_over(id, &self.deleted())).collect()
    }

    /// A game that has been imported again since it was deleted gets the notes of both.
    fn restore<'a>(&self, ids: impl Iterator<Item = &'a str>) -> io::Result<Vec<String>> {
        let (intake, deleted, _lock) = (Intake::begin(self)?, self.deleted(), self.lock()?);
        let restore = |id: &str| {
            let (game, _) = deleted.read(id)?;
            match intake
                .twin_of(&game)
                .filter(|twin| self.read(twin).is_ok_and(|(twin, _)| has_same_moves(&twin, &game)))
            {
                Some(twin) if intake.merge_into(&twin, &game)?.is_some() => {
                    fs::remove_file(deleted.folder.join(id)).map_err(naming(&deleted.folder))?;
                    deleted.refresh(id);
                    Ok(twin)
                }
                _ => deleted.hand_over(id, self),
            }
        };
        ids.map(restore).collect()
    }

    fn hand_over(&self, id: &str, other: &Library) -> io::Result<String> {
        let source = existing_file(&self.folder, id)?;
        fs::create_dir_all(&other.folder).map_err(naming(&other.folder))?;
        let name =
            names::unused(&other.folder, &source.file_stem().unwrap_or_default().to_string_lossy());
        fs::rename(&source, other.folder.join(&name)).map_err(naming(&source))?;
        self.refresh(id);
        other.refresh(&name);
        Ok(name)
    }
}
