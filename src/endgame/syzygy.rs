//! Syzygy tablebases: finding the files, and probing them during a search.

use std::path::Path;
use std::{env, fs, io};

use shakmaty::Chess;
use shakmaty_syzygy::{Tablebase, Wdl};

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
    unsafe { Tablebase::with_mmap_filesystem() }
}

#[cfg(not(target_pointer_width = "64"))]
fn no_tables() -> Tablebase<Chess> {
    Tablebase::new()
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
        match self.tables.add_file(path) {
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
