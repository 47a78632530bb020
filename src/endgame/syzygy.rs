//! Syzygy tablebases: finding the files, and probing them during a search.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::{env, fs, io};

use shakmaty::Chess;
use shakmaty_syzygy::{Syzygy as _, Tablebase, Wdl};

use crate::chess::Position;
use crate::interop;
use crate::score::{Ply, Score};
use crate::util::files::naming;

pub const MAX_PIECES: usize = 7;

/// The tables with their options. The default has no tables, and so never gives an answer.
pub struct Syzygy {
    pub(super) tables: Tablebase<Chess>,
    /// Positions with more pieces than this are not probed.
    pub probe_limit: usize,
    /// Positions with the most pieces are probed only with this much depth left.
    pub probe_depth: i32,
    /// A win that takes more than fifty moves counts as a draw.
    pub minds_fifty_moves: bool,
}

/// What was found in the folders.
#[derive(Default)]
pub struct Found {
    pub wdl: usize,
    pub dtz: usize,
    pub faults: Vec<io::Error>,
}

impl Default for Syzygy {
    fn default() -> Syzygy {
        Syzygy {
            tables: no_tables(),
            probe_limit: MAX_PIECES,
            probe_depth: 1,
            minds_fifty_moves: true,
        }
    }
}

#[cfg(target_pointer_width = "64")]
#[expect(unsafe_code)]
fn no_tables() -> Tablebase<Chess> {
    // SAFETY: a mapped file must not be changed while it is in use, and tablebases are written
    // once and then only read. Mapping makes a probe five times faster.
    let files = unsafe { shakmaty_syzygy::filesystem::MmapFilesystem::new() };
    // A probe needs a few bytes, and reading ahead of them only fills the cache.
    Tablebase::with_filesystem(std::sync::Arc::new(files.with_advise_random(true)))
}

#[cfg(not(target_pointer_width = "64"))]
fn no_tables() -> Tablebase<Chess> {
    Tablebase::new()
}

/// A download that broke off can leave a file of the right size, with zeros for what never came. A
/// table begins with its magic number and ends with a checksum.
fn check_ends(path: &Path) -> io::Result<()> {
    let damaged = || io::Error::new(io::ErrorKind::InvalidData, "it is damaged, and is not used");
    let (mut start, mut end) = ([0; 4], [0; 16]);
    if !fs::metadata(path)?.is_file() {
        return Err(damaged());
    }
    let mut file = fs::File::open(path)?;
    file.read_exact(&mut start)
        .and_then(|()| file.seek(SeekFrom::End(-16)))
        .and_then(|_| file.read_exact(&mut end))
        .map_err(|_| damaged())?;
    let is_whole = [Chess::TBW.magic, Chess::TBZ.magic].contains(&start) && end != [0; 16];
    is_whole.then_some(()).ok_or_else(damaged)
}

impl Syzygy {
    /// Replaces the tables by those in a list of folders, separated as in `PATH`.
    pub fn open(&mut self, folders: &Path) -> Found {
        self.tables = no_tables();
        let mut found = Found::default();
        for folder in env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            match fs::read_dir(&folder) {
                Ok(entries) => {
                    entries.flatten().for_each(|entry| self.add(&entry.path(), &mut found))
                }
                Err(error) => found.faults.push(naming(&folder)(error)),
            }
        }
        found
    }

    /// Files are added one by one, so that a bad one is named and costs only itself.
    fn add(&mut self, path: &Path, found: &mut Found) {
        let count = match path.extension().and_then(|extension| extension.to_str()) {
            Some("rtbw") => &mut found.wdl,
            Some("rtbz") => &mut found.dtz,
            _ => return,
        };
        match check_ends(path).and_then(|()| self.tables.add_file(path)) {
            Ok(()) => *count += 1,
            Err(error) => found.faults.push(naming(path)(error)),
        }
    }

    /// The most pieces that a probe may have. It is zero with no tables.
    #[inline(always)]
    pub fn max_pieces(&self) -> usize {
        self.probe_limit.min(self.tables.max_pieces())
    }

    /// The position in the tables' terms, if they could hold it. They know nothing of castling.
    pub(super) fn admit(&self, position: &Position) -> Option<Chess> {
        let fits = position.board().occupied().count() <= self.max_pieces()
            && position.castling_rooks().is_empty();
        fits.then(|| interop::to_shakmaty(position))?
    }

    pub(super) fn score(&self, wdl: Wdl, ply: Ply) -> Score {
        match wdl {
            Wdl::CursedWin | Wdl::BlessedLoss if self.minds_fifty_moves => Score::DRAW,
            _ => Score(Score::known_win_at(ply).0 * wdl.signum()),
        }
    }

    /// The score of a position with `plies` of depth left. The tables assume a fresh fifty-move
    /// count, so only such positions are probed. A failed probe is no answer, never a draw.
    pub fn probe(&self, position: &Position, plies: i32, ply: Ply) -> Option<Score> {
        let is_too_shallow =
            plies < self.probe_depth && position.board().occupied().count() == self.max_pieces();
        if position.halfmove_clock() > 0 || is_too_shallow {
            return None;
        }
        Some(self.score(self.tables.probe_wdl_after_zeroing(&self.admit(position)?).ok()?, ply))
    }
}
