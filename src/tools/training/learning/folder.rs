//! The files of a learning folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::journal::Journal;
use super::report;
use crate::eval::nnue::Network;
use crate::tools::files::{self, Lock, naming};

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
        let first = Network::load_or_embedded(start)?;
        for part in ["games", "networks"] {
            fs::create_dir_all(root.join(part)).map_err(naming(root))?;
        }
        let (path, now) = (root.join("journal.json"), Instant::now());
        let _lock = Lock::acquire(&path)?;
        let mut folder = Folder {
            root: root.to_owned(),
            journal: Journal::load_or_new(&path)?,
            last_tick: now,
            last_save: now,
            _lock,
        };
        let networks = [folder.best(), folder.anchor(), folder.candidate(), folder.weights()];
        files::check_outputs(
            networks.iter().chain([&path, &folder.table(), &folder.curves()]),
            [],
        )?;
        if !folder.best().exists() {
            folder.find_best(&first)?.save(&folder.best())?;
        }
        start.map_or(Ok(()), |path| folder.check_start(&first, path))?;
        if !folder.anchor().exists() {
            Network::load(&folder.best())?.save(&folder.anchor())?;
        }
        folder.save()?;
        folder.write_reports().map(|()| folder)
    }

    fn find_best(&mut self, first: &Network) -> io::Result<Network> {
        match self.journal.rounds.iter().rposition(|round| !round.is_undone) {
            Some(index) => Network::load(&self.network_of(index + 1)),
            None => {
                self.journal.start = Some(first.fingerprint().0);
                Ok(first.clone())
            }
        }
    }

    /// The same command goes on, but another start cannot be passed over in silence.
    fn check_start(&self, network: &Network, path: &Path) -> io::Result<()> {
        if self.journal.start.is_none_or(|start| start == network.fingerprint().0) {
            return Ok(());
        }
        let (root, best) = (self.root.display(), self.best());
        let advice = format!("use a new folder, or copy it to {}", best.display());
        Err(files::invalid(path, format!("{root} began from another network; {advice}")))
    }

    pub fn best(&self) -> PathBuf {
        self.root.join("best.nnue")
    }

    /// The last network that did not lose its match, or else the first.
    pub fn anchor(&self) -> PathBuf {
        self.root.join("anchor.nnue")
    }

    /// The best network as floats, since rounding would lose most of a round's small steps.
    pub fn weights(&self) -> PathBuf {
        self.root.join("best.checkpoint")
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

    /// The files of games that have not been learned from, each with its name.
    pub fn new_files(&self) -> io::Result<Vec<(String, PathBuf)>> {
        let games = self.root.join("games");
        let entries: Vec<fs::DirEntry> =
            fs::read_dir(&games).and_then(Iterator::collect).map_err(naming(&games))?;
        let named = |entry: &fs::DirEntry| (entry.file_name().display().to_string(), entry.path());
        let mut files: Vec<_> = entries.iter().map(named).collect();
        files.retain(|(name, _)| !name.starts_with('.') && !self.journal.files.contains(name));
        files.sort();
        Ok(files)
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
