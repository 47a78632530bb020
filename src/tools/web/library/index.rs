//! What the library holds. A file is read again only when its time or its size has changed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use super::entry::Entry;
use super::{Library, names};
use crate::tools::files::naming;
use crate::util::threads;

/// Looking at more files than this takes a noticeable time. Our own changes still show at once, and
/// those of other programs are then looked for in the background, at most this often.
const LARGE_LIBRARY: usize = 3000;
const RESCAN_AFTER: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    changed: SystemTime,
    bytes: u64,
}

/// An entry, or what is wrong with the file.
type Reading = Result<Arc<Entry>, String>;

#[derive(Default)]
pub struct Index {
    known: Mutex<Known>,
    /// Held during a scan, so that there is one at a time.
    scanner: Mutex<()>,
}

#[derive(Default)]
struct Known {
    files: HashMap<String, (Stamp, Reading)>,
    /// Made from `files` when it is next wanted.
    contents: Option<Arc<Contents>>,
    scanned: Option<Instant>,
}

#[derive(Default)]
pub struct Contents {
    /// The latest to arrive first, and those of one file in its order.
    pub games: Vec<Arc<Entry>>,
    /// What is wrong with each of the other files.
    pub damaged: Vec<String>,
}

impl Contents {
    fn of<'a>(readings: impl Iterator<Item = &'a Reading>) -> Contents {
        let mut contents = Contents::default();
        for reading in readings {
            match reading {
                Ok(entry) => contents.games.push(entry.clone()),
                Err(cause) => contents.damaged.push(cause.clone()),
            }
        }
        contents.games.sort_by_cached_key(|entry| {
            (entry.arrival, Reverse(entry.day), entry.caption.id.clone())
        });
        contents.damaged.sort();
        contents
    }
}

impl Library {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.index.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stamp(&self, id: &str) -> Option<Stamp> {
        let facts = fs::metadata(self.folder.join(id)).ok().filter(fs::Metadata::is_file)?;
        Some(Stamp { changed: facts.modified().ok()?, bytes: facts.len() })
    }

    fn stamps(&self) -> io::Result<HashMap<String, Stamp>> {
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(HashMap::new()),
            other => other.map_err(naming(&self.folder))?,
        };
        let ids = files.flatten().filter_map(|file| file.file_name().into_string().ok());
        let stamped = |id: String| self.stamp(&id).map(|stamp| (id, stamp));
        Ok(ids.filter(|id| names::is_game_file(id)).filter_map(stamped).collect())
    }

    /// Takes note of a file that has been written, or has gone.
    pub(super) fn refresh(&self, id: &str) {
        let mut known = self.known();
        let read = || self.read(id).map(|(game, _)| Arc::new(Entry::new(id, &game)));
        match self.stamp(id) {
            Some(stamp) => known
                .files
                .insert(id.to_owned(), (stamp, read().map_err(|error| error.to_string()))),
            None => known.files.remove(id),
        };
        known.contents = None;
    }

    /// Finds what has changed in the folder.
    pub fn scan(&self) -> io::Result<()> {
        let _only_scan = self.index.scanner.lock();
        let mut found = self.stamps()?;
        let has_changed =
            |(id, (stamp, _)): &(&String, &(Stamp, Reading))| found.remove(*id) != Some(*stamp);
        let changed: Vec<String> =
            self.known().files.iter().filter(has_changed).map(|(id, _)| id.clone()).collect();
        changed.iter().chain(found.keys()).for_each(|id| self.refresh(id));
        self.known().scanned = Some(Instant::now());
        Ok(())
    }

    pub fn contents(&self) -> io::Result<Arc<Contents>> {
        let mut known = self.known();
        match known.scanned.filter(|_| known.files.len() > LARGE_LIBRARY) {
            Some(scanned) if scanned.elapsed() < RESCAN_AFTER => {}
            Some(_) => {
                let library = self.clone();
                known.scanned = Some(Instant::now());
                threads::spawn(move || library.scan())?;
            }
            None => {
                drop(known);
                self.scan()?;
                known = self.known();
            }
        }
        let Known { files, contents, .. } = &mut *known;
        let made = || Arc::new(Contents::of(files.values().map(|(_, reading)| reading)));
        Ok(contents.get_or_insert_with(made).clone())
    }

    /// The game that was changed last.
    pub fn latest(&self) -> Option<String> {
        let mut stamps: Vec<_> = self.stamps().ok()?.into_iter().collect();
        stamps.sort_by_key(|(_, stamp)| Reverse(stamp.changed));
        stamps.into_iter().map(|(id, _)| id).find(|id| self.read(id).is_ok())
    }
}
