//! The games on disk: a folder with one PGN file for each. Several servers may share it.

pub mod coaching;
pub mod format;
pub mod import;
mod index;
pub mod listing;
mod names;
pub mod practice;

#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::notation::pgn::{Fault, PgnGame, PgnReader};
use crate::tools::files::{self, AtomicFile, naming};
use index::Index;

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

pub struct Library {
    folder: PathBuf,
    index: Index,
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

impl Library {
    /// The folder is made when there is something to save.
    pub fn new(folder: PathBuf) -> Library {
        Library { folder, index: Index::default() }
    }

    /// Keeps every other writer waiting, in this process or another, until it is dropped.
    fn lock(&self) -> io::Result<File> {
        let open = || {
            fs::create_dir_all(&self.folder)?;
            let file = files::open_to_lock(&self.folder.join(".lock"))?;
            file.lock().map(|()| file)
        };
        open().map_err(naming(&self.folder))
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

    /// A file is refused unless saving its game again would keep all that it holds.
    pub fn read(&self, id: &str) -> io::Result<(PgnGame, Revision)> {
        let (bytes, mut dropped) = (self.bytes_of(id)?, None);
        let games = PgnReader::from_bytes(&bytes[..], id).warning(|warning| {
            if matches!(warning.fault, Fault::StrayText(_)) {
                dropped = Some(warning);
            }
        });
        let mut games = games.take(2).collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
        let invalid = |cause: &str| files::invalid(Path::new(id), cause);
        let game = games.pop().ok_or_else(|| invalid("it holds no game"))?;
        if !games.is_empty() {
            return Err(invalid("it holds several games; import it instead"));
        }
        format::check_version(&game).map_err(|cause| invalid(&cause))?;
        dropped.map_or(Ok((game, Revision::of(&bytes))), |warning| Err(io::Error::other(warning)))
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
        let new_name = || names::unused(&self.folder, &names::stem(game, revision));
        let (id, notice) = match (earlier, on_disk()) {
            (None, _) => (new_name(), None),
            (Some(earlier), Some(found)) if found == earlier.revision => (earlier.id.clone(), None),
            (Some(_), Some(_)) => (new_name(), Some(CHANGED_ELSEWHERE)),
            (Some(_), None) => (new_name(), Some(DELETED_ELSEWHERE)),
        };
        self.draft(&id, &text)?.finish()?;
        Ok((Stored { id, revision }, notice))
    }

    /// Adds a game from outside, unless it came in before. Returns its id, and whether it is new.
    pub fn add(&self, game: &PgnGame) -> io::Result<(String, bool)> {
        let (text, _lock) = (game.to_string(), self.lock()?);
        let stem = names::stem(game, Revision::of(text.as_bytes()));
        let mut taken = names::candidates(&stem).take_while(|id| self.folder.join(id).exists());
        if let Some(id) =
            taken.find(|id| self.read(id).is_ok_and(|(known, _)| has_same_moves(&known, game)))
        {
            return Ok((id, false));
        }
        let id = names::unused(&self.folder, &stem);
        // Waiting for the disk after each of thousands of games would take minutes, and their source remains.
        self.draft(&id, &text)?.finish_hastily().map(|()| (id, true))
    }

    fn draft(&self, id: &str, text: &str) -> io::Result<AtomicFile> {
        let path = self.folder.join(id);
        if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) {
            return Err(naming(&path)(io::Error::other("the file is read-only")));
        }
        let mut draft = AtomicFile::begin(&path)?;
        draft.write_all(text.as_bytes()).map(|()| draft)
    }

    /// Moves a game into a folder of deleted ones, and returns its id there.
    pub fn delete(&self, id: &str) -> io::Result<String> {
        self.relocate(id, &self.folder, &self.folder.join(DELETED))
    }

    pub fn restore(&self, id: &str) -> io::Result<String> {
        self.relocate(id, &self.folder.join(DELETED), &self.folder)
    }

    fn relocate(&self, id: &str, from: &Path, to: &Path) -> io::Result<String> {
        let _lock = self.lock()?;
        let source = existing_file(from, id)?;
        fs::create_dir_all(to).map_err(naming(to))?;
        let name = names::unused(to, &source.file_stem().unwrap_or_default().to_string_lossy());
        fs::rename(&source, to.join(&name)).map_err(naming(&source)).map(|()| name)
    }
}
