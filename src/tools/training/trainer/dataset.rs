//! The training data, left on disk. An index cuts it into runs of games, and a shard of randomly
//! chosen runs is unpacked at a time, so memory does not grow with the data.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::TrainingConfig;
use super::example::Example;
use crate::tools::files::{self, naming};
use crate::tools::training::datafile::{self, Contents, Frame};
use crate::tools::training::lesson::Lesson;
use crate::tools::training::record::GameRecord;
use crate::tools::training::side_lines::{GameCounter, is_side_line};

/// One game in this many is held out, whole and with its side lines, since its
/// positions are too alike to test each other.
const HOLD_OUT: u64 = 64;
/// The positions in memory at once: 256 MB, from some 100,000 games.
pub(super) const SHARD_POSITIONS: usize = 1 << 23;

struct Source {
    path: PathBuf,
    /// What came through a pipe, which cannot be read twice.
    spool: Option<Mutex<File>>,
}

/// Games that lie together in one file.
#[derive(Clone)]
pub(super) struct Run {
    source: usize,
    bytes: Range<u64>,
    pub positions: usize,
}

#[derive(Default)]
pub struct Dataset {
    sources: Vec<Source>,
    pub(super) training: Vec<Run>,
    pub(super) held_out: Vec<Run>,
    games: u64,
    side_line_positions: usize,
    checksums: crc32fast::Hasher,
}

pub(super) fn positions(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.positions).sum()
}

/// Cuts runs into stretches of at most `most` positions, or of one run.
pub(super) fn shards(runs: &[Run], most: usize) -> impl Iterator<Item = &[Run]> {
    let mut rest = runs;
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = rest.iter().take_while(|run| {
            total += run.positions;
            total <= most
        });
        rest.split_off(..fitting.count().max(1))
    })
}

impl Dataset {
    /// Indexes a file, and shows each of its games to `visit`. After an error nothing of it is kept.
    pub fn add_file(
        &mut self,
        path: &Path,
        mut visit: impl FnMut(&GameRecord),
    ) -> io::Result<Contents> {
        let (file, is_spooled) = open_seekable(path).map_err(naming(path))?;
        let (mut training, mut held_out) = (Vec::<Run>::new(), Vec::new());
        let (mut checksums, mut side_line_positions) = (self.checksums.clone(), 0);
        let mut counter = GameCounter::default();
        let contents = datafile::read_frames(&file, path, |game, Frame { bytes, checksum }| {
            visit(&game);
            checksums.update(&checksum.to_le_bytes());
            let positions = game.samples().filter(Example::can_hold).count();
            let run = Run { source: self.sources.len(), bytes, positions };
            // Counting within the file holds the same games out whichever files come with it.
            // Files of one game each would then hold nothing out, so the second of all goes too.
            let number = counter.number(&game);
            let is_held_out = number % HOLD_OUT == 1 || self.games + number == 1;
            if is_side_line(&game) {
                side_line_positions += positions;
            }
            match training.last_mut() {
                _ if is_held_out => held_out.push(run),
                Some(last) if last.bytes.end == run.bytes.start => {
                    (last.bytes.end, last.positions) = (run.bytes.end, last.positions + positions);
                }
                _ => training.push(run),
            }
            Ok(())
        })?;
        self.sources
            .push(Source { path: path.to_owned(), spool: is_spooled.then(|| Mutex::new(file)) });
        self.training.append(&mut training);
        self.held_out.append(&mut held_out);
        (self.games, self.checksums) = (self.games + counter.games, checksums);
        self.side_line_positions += side_line_positions;
        Ok(contents)
    }

    /// How many positions are for training, and how many are held out.
    pub fn sizes(&self) -> (usize, usize) {
        (positions(&self.training), positions(&self.held_out))
    }

    /// Only detours make side lines the greater part.
    pub(super) fn lesson(&self) -> Lesson {
        let (training, held_out) = self.sizes();
        if 2 * self.side_line_positions > training + held_out {
            Lesson::Tactics
        } else {
            Lesson::Strategy
        }
    }

    /// The settings that suit these games, and a network that has learned from `experience` positions.
    pub fn config_for(&self, experience: u64) -> TrainingConfig {
        TrainingConfig::suited_to(experience, positions(&self.training), self.lesson())
    }

    /// What tells these games, in this order, from any others.
    pub fn checksum(&self) -> u32 {
        self.checksums.clone().finalize()
    }

    /// Unpacks the runs into `examples`, which has a place for each of their positions.
    pub(super) fn unpack(
        &self,
        runs: &[Run],
        config: &TrainingConfig,
        pool: &ThreadPool,
        examples: &mut [Example],
    ) -> io::Result<()> {
        let mut rest = examples;
        let shares = runs.chunks(runs.len().div_ceil(pool.current_num_threads()).max(1));
        let shares = shares.filter_map(|runs| Some((runs, rest.split_off_mut(..positions(runs))?)));
        let unpack_share = |(runs, examples): (&[Run], &mut [Example])| {
            let mut places = examples.iter_mut();
            runs.iter().try_for_each(|run| self.unpack_run(run, config, &mut places))
        };
        let shares: Vec<_> = shares.collect();
        pool.install(|| shares.into_par_iter().try_for_each(unpack_share))
    }

    fn unpack_run<'a>(
        &self,
        run: &Run,
        config: &TrainingConfig,
        places: &mut impl Iterator<Item = &'a mut Example>,
    ) -> io::Result<()> {
        let (source, mut count) = (&self.sources[run.source], 0);
        let bytes = source.read(run.bytes.clone()).map_err(naming(&source.path))?;
        datafile::read_frames(&bytes[..], &source.path, |game, _| {
            count += Example::of_game(&game, config)
                .zip(&mut *places)
                .map(|(example, place)| *place = example)
                .count();
            Ok(())
        })?;
        if count == run.positions {
            Ok(())
        } else {
            Err(files::invalid(&source.path, "it was changed during training"))
        }
    }
}

/// The file, or a nameless copy if it is a pipe, and whether it is that copy.
fn open_seekable(path: &Path) -> io::Result<(File, bool)> {
    let mut file = File::open(path)?;
    if file.metadata()?.is_file() {
        return Ok((file, false));
    }
    let mut spool = tempfile::tempfile()?;
    io::copy(&mut file, &mut spool)?;
    spool.rewind().map(|()| (spool, true))
}

impl Source {
    fn read(&self, bytes: Range<u64>) -> io::Result<Vec<u8>> {
        let read_from = |file: &mut File| {
            let mut buffer = vec![0; (bytes.end - bytes.start) as usize];
            file.seek(SeekFrom::Start(bytes.start))?;
            file.read_exact(&mut buffer).map(|()| buffer)
        };
        match &self.spool {
            Some(spool) => read_from(&mut spool.lock().unwrap_or_else(PoisonError::into_inner)),
            None => read_from(&mut File::open(&self.path)?),
        }
    }
}
