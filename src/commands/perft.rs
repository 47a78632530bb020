//! `caponier perft`

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, bail, ensure};

use super::{arguments, note};
use crate::chess::{Counting, Game, MAX_PERFT_DEPTH, Perft, Position, Statistics};
use crate::notation::{self, epd};

/// Count the move sequences of a given length, to check and time a move generator
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier perft 6
  caponier perft 4 --moves e4 e5 --divide
  caponier perft 5 --suite positions.epd --threads 4")]
pub struct Arguments {
    /// The length in plies; with --suite, the deepest count to check
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_PERFT_DEPTH)))]
    pub depth: u8,
    /// The position to count from, instead of the start
    #[arg(value_name = "FEN", conflicts_with_all = ["fen", "suite"])]
    position: Vec<String>,
    /// The same, as a flag
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, as e2e4 or e4
    #[arg(long, num_args = 0..)]
    moves: Vec<String>,
    /// Also print the count under each move
    #[arg(long)]
    divide: bool,
    /// For each depth, also count the captures, castles, promotions, checks and mates of its last ply
    #[arg(long, conflicts_with = "divide")]
    stats: bool,
    /// Threads to count with
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = arguments::thread_count())]
    threads: usize,
    /// Megabytes for remembering counts; 0 turns that off
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = arguments::megabytes(0))]
    hash: usize,
    /// Make every move of the last ply too, instead of counting them in bulk
    #[arg(long)]
    no_bulk: bool,
    /// Check a file of lines like "FEN ;D1 20 ;D2 400"
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves", "divide", "stats"])]
    suite: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        match &self.suite {
            Some(path) => check_suite(&self.perft()?, path, self.depth),
            None if self.stats => self.tabulate(&self.perft()?, self.game()?.position()),
            None => self.count(&self.perft()?, self.game()?.position()),
        }
    }

    pub fn perft(&self) -> anyhow::Result<Perft> {
        let counting = if self.no_bulk { Counting::EveryMove } else { Counting::Bulk };
        Perft::new(counting, self.threads, self.hash).with_context(|| {
            format!("cannot have --hash {} and --threads {}", self.hash, self.threads)
        })
    }

    fn game(&self) -> anyhow::Result<Game> {
        // A FEN that was pasted without quotes arrives in pieces.
        let fen = self.fen.clone().or(Some(self.position.join(" ")).filter(|fen| !fen.is_empty()));
        let game = arguments::game_from(fen.as_deref(), &self.moves)?;
        warn_of_rights("", &fen.map_or(String::new(), |fen| game.start().dropped_rights(&fen)));
        Ok(game)
    }

    /// The one position that is asked for, or all those of the suite.
    #[cfg(feature = "tools")]
    pub fn starts(&self) -> anyhow::Result<Vec<Game>> {
        let Some(path) = &self.suite else { return Ok(vec![self.game()?]) };
        Ok(epd::read_all(path)?.into_iter().map(|(_, record)| Game::new(record.position)).collect())
    }

    fn tabulate(&self, perft: &Perft, position: &Position) -> anyhow::Result<()> {
        let mut out = io::stdout();
        writeln!(out, "Depth{}", Statistics::COLUMNS.map(|name| format!(" {name:>11}")).concat())?;
        for depth in (1..=self.depth).filter_map(NonZero::new) {
            let counts = perft.statistics(position, depth).0.map(|count| format!(" {count:>11}"));
            writeln!(out, "{depth:5}{}", counts.concat())?;
        }
        Ok(())
    }

    fn count(&self, perft: &Perft, position: &Position) -> anyhow::Result<()> {
        let (mut out, started) = (io::stdout(), Instant::now());
        let counts =
            perft.divide(position, self.depth, &AtomicBool::new(false)).unwrap_or_default();
        let total =
            if self.depth == 0 { 1 } else { total(counts.iter().map(|&(_, count)| count))? };
        if self.divide && self.depth > 0 {
            write!(out, "{}", notation::divided_counts(&counts, position.plainest_variant()))?;
        }
        let seconds = started.elapsed().as_secs_f64();
        writeln!(out, "Nodes searched: {total}")?;
        note(format_args!(
            "{seconds:.3} s, {:.0} nodes a second",
            total as f64 / seconds.max(1e-9)
        ));
        Ok(())
    }
}

/// Another program may keep such a right, and then counts differently.
fn warn_of_rights(place: &str, dropped: &str) {
    if !dropped.is_empty() {
        note(format_args!(
            "warning: {place}the castling right {dropped} is dropped, since its king or rook is not in place"
        ));
    }
}

/// The sum of some counts, none of which may have run into its limit.
fn total(counts: impl Iterator<Item = u64>) -> anyhow::Result<u128> {
    let exact = counts.map(|count| (count < u64::MAX).then_some(u128::from(count)));
    exact.sum::<Option<u128>>().context("a count does not fit in 64 bits; choose a smaller depth")
}

struct Case {
    line: usize,
    position: Position,
    depth: u8,
    expected: u64,
}

/// The whole file is read before anything is counted, so that a bad line is found at once.
fn read_cases(path: &Path) -> anyhow::Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (line, record) in epd::read_all(path)? {
        let (place, earlier) = (format!("{}, line {line}", path.display()), cases.len());
        warn_of_rights(&format!("{place}: "), &record.dropped_rights);
        for words in &record.operations {
            let Some(depth) =
                words[0].strip_prefix(['D', 'd']).and_then(|digits| digits.parse().ok())
            else {
                continue;
            };
            let Ok(expected) = words[1..].join(" ").parse() else {
                bail!("{place}: {} must be followed by one count in plain digits", words[0]);
            };
            cases.push(Case { line, position: record.position.clone(), depth, expected });
        }
        ensure!(cases.len() > earlier, "{place}: there is no count such as \";D1 20\"");
    }
    Ok(cases)
}

fn check_suite(perft: &Perft, path: &Path, deepest: u8) -> anyhow::Result<()> {
    let mut cases = read_cases(path)?;
    cases.retain(|case| case.depth <= deepest);
    ensure!(!cases.is_empty(), "{} has no count of depth {deepest} or less", path.display());
    let (mut out, mut wrong) = (io::stdout(), 0);
    for Case { line, position, depth, expected } in &cases {
        let counted = total([perft.count(position, *depth)].into_iter())?;
        if counted != u128::from(*expected) {
            wrong += 1;
            writeln!(
                out,
                "line {line}, depth {depth}: counted {counted}, expected {expected}: {}",
                position.fen()
            )?;
        }
    }
    writeln!(out, "perft: {} passed, {wrong} failed", cases.len() - wrong)?;
    ensure!(wrong == 0, "{wrong} of the counts in {} do not match", path.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_count_that_has_run_into_its_limit_is_refused() {
        assert!(super::total([5, u64::MAX].into_iter()).is_err());
    }
}
