//! The files of a learning folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::journal::Journal;
use super::report;
use crate::eval::nnue::Network;
use crate::files::{self, Lock, naming};

/// The most time that a kill can strike from the journal.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);
/// A longer gap between two signs of work means that the machine slept, which does not count.
const LONGEST_GAP: Duration = Duration::from_secs(20);

pub struct Folder {
    root: PathBuf,
    pub journal: Journal,
    last_tick: Instant,
    last_save: Instant,
    _lock: Lock,
}

impl Folder {
    /// Creates what is missing. A folder with no best network yet takes `start` for it.
    pub fn open(root: &Path, start: Option<&Path>) -> io::Result<Folder> {
        let start = Network::load_or_embedded(start)?;
        for part in ["games", "networks"] {
            fs::create_dir_all(root.join(part)).map_err(naming(root))?;
        }
        let (path, now) = (root.join("journal.json"), Instant::now());
        let _lock = Lock::acquire(&path)?;
        let folder = Folder {
            root: root.to_owned(),
            journal: Journal::load_or_new(&path)?,
            last_tick: now,
            last_save: now,
            _lock,
        };
        files::check_outputs(
            [&path, &folder.best(), &folder.candidate(), &folder.table(), &folder.curves()],
            [],
        )?;
        if !folder.best().exists() {
            let last_promoted = folder.journal.rounds.iter().rposition(|round| round.is_promoted());
            match last_promoted {
                Some(index) => {
                    Network::load(&folder.network_of(index + 1))?.save(&folder.best())?
                }
                None => start.save(&folder.best())?,
            }
        }
        folder.write_reports().map(|()| folder)
    }

    pub fn best(&self) -> PathBuf {
        self.root.join("best.nnue")
    }

    /// Every round's candidate is kept, so that any two can be matched later.
    pub fn candidate(&self) -> PathBuf {
        self.network_of(self.journal.number())
    }

    fn network_of(&self, round: usize) -> PathBuf {
        self.root.join("networks").join(format!("round-{round:04}.nnue"))
    }

    fn table(&self) -> PathBuf {
        self.root.join("rounds.txt")
    }

    fn curves(&self) -> PathBuf {
        self.root.join("rounds.svg")
    }

    /// The name holds the seed, so that the files of two machines can lie in one folder.
    pub fn new_games(&self, seed: u64) -> PathBuf {
        self.root.join("games").join(format!("round-{:04}-{seed:016x}.cpg", self.journal.number()))
    }

    /// The files of games, latest first. One from elsewhere counts as new when it is first seen.
    pub fn games_by_age(&mut self) -> io::Result<Vec<PathBuf>> {
        let games = self.root.join("games");
        let entries: Vec<fs::DirEntry> =
            fs::read_dir(&games).and_then(Iterator::collect).map_err(naming(&games))?;
        let name_of = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
        let mut names: Vec<String> =
            entries.iter().map(name_of).filter(|name| !name.starts_with('.')).collect();
        names.sort();
        let known = &mut self.journal.files;
        known.retain(|name| names.binary_search(name).is_ok());
        names.retain(|name| !known.contains(name));
        known.append(&mut names);
        Ok(known.iter().rev().map(|name| games.join(name)).collect())
    }

    /// Charges the time since the last tick to the present stage, and saves now and then.
    pub fn tick(&mut self) -> io::Result<()> {
        let gap = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed().min(LONGEST_GAP);
        self.journal.present.seconds.add(self.journal.stage, gap.as_secs_f64());
        if self.last_save.elapsed() >= SAVE_INTERVAL { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> io::Result<()> {
        self.last_save = Instant::now();
        files::write_json(&self.root.join("journal.json"), &self.journal)
    }

    pub fn write_reports(&self) -> io::Result<()> {
        files::replace(&self.table(), |out| {
            out.write_all(report::table(&self.journal.rounds).as_bytes())
        })?;
        files::replace(&self.curves(), |out| {
            out.write_all(report::curves(&self.journal.rounds).as_bytes())
        })
    }
}
