//! `caponier genfens`

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail};
use rand::RngExt;

use super::arguments;
use crate::chess::Position;
use crate::engine::random_opening::{Fairness, random_opening};
use crate::notation::{pick_positions, read_positions};
use crate::util::files::excerpt;
use crate::util::random::random_for;

const USAGE: &str = "genfens takes: N seed SEED book None|FILE";
/// A book may have millions of lines, and no more than this many are held in memory.
const MAX_STARTS: u64 = 100_000;

/// Print openings for self-play, in the form that OpenBench asks for
///
/// Each is 8 or 9 random plies from the start, or from a position of an EPD or PGN book. Any
/// words after the book are passed over.
#[derive(clap::Args)]
#[command(
    override_usage = "caponier genfens <N> seed <SEED> book <None|FILE>",
    after_help = "Example:\n  caponier \"genfens 100 seed 1 book None\" quit"
)]
pub struct Arguments {
    /// The request, as one argument or as several
    #[arg(required = true, allow_hyphen_values = true)]
    request: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let text =
            self.request.strip_suffix(&["quit".to_owned()]).unwrap_or(&self.request).join(" ");
        let [count, "seed", seed, "book", book] = text.splitn(5, ' ').collect::<Vec<_>>()[..]
        else {
            bail!(USAGE);
        };
        let number = |text: &str| {
            text.parse::<u64>()
                .with_context(|| format!("{USAGE}; {:?} is no whole number", excerpt(text)))
        };
        let (count, seed) = (number(count)?, number(seed)?);
        let starts = match book_among(book.trim()) {
            "None" => vec![Position::start()],
            path => sample_book(Path::new(path), count.clamp(1, MAX_STARTS), seed)?,
        };
        let mut judge = arguments::engine_with(1, &[])?;
        for (number, start) in (0..count).zip(starts.iter().cycle()) {
            let opening = random_opening(
                start,
                Fairness::FOR_SELF_PLAY,
                &mut judge,
                &mut random_for(seed, number),
            );
            writeln!(io::stdout(), "info string genfens {}", opening.fen())?;
        }
        Ok(())
    }
}

/// A path may hold spaces, so it is the longest run of words that names a file, or else the first.
fn book_among(words: &str) -> &str {
    let ends = words.match_indices(' ').map(|(end, _)| end).chain([words.len()]);
    let first = words.split(' ').next().unwrap_or(words);
    ends.map(|end| &words[..end]).rfind(|path| Path::new(path).is_file()).unwrap_or(first)
}

/// Up to `wanted` positions, each being as likely as any other (reservoir sampling).
fn sample_book(path: &Path, wanted: u64, seed: u64) -> io::Result<Vec<Position>> {
    let (mut sample, mut random, mut earlier) = (Vec::new(), random_for(seed, u64::MAX), 0);
    if let Some(picked) = pick_positions(path, wanted, &mut random)? {
        return Ok(picked);
    }
    read_positions(path, |position| {
        if earlier < wanted {
            sample.push(position);
        } else if let Some(slot) = sample.get_mut(random.random_range(0..=earlier) as usize) {
            *slot = position;
        }
        earlier += 1;
    })?;
    Ok(sample)
}
