//! `caponier datagen`

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::progress::Progress;
use super::{arguments, note};
use crate::chess::Key;
use crate::tools::files;
use crate::tools::training::datafile::{self, DataWriter};
use crate::tools::training::datagen::{Datagen, HASH_MEGABYTES, Mix};

/// Play games against itself and append them to a file, for `tune` and `train`
///
/// It may be killed at any moment; only the games in progress are lost.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caponier datagen games.cpg --positions 1000000")]
pub struct Arguments {
    /// The file to create or add to
    output: PathBuf,
    /// Stop after this many positions that training can use [default: go on until killed]
    #[arg(long, value_name = "N", value_parser = arguments::positive())]
    positions: Option<u64>,
    /// Start no new iteration after this many nodes
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = arguments::positive())]
    nodes: u64,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = arguments::all_cores(), value_parser = arguments::thread_count())]
    threads: usize,
    /// The same seed plays the same games, less those that the file has [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// The share of games that start from double Chess960
    #[arg(long, value_name = "SHARE", default_value_t = 0.15, value_parser = arguments::fraction)]
    chess960: f64,
    /// The share of games that start from a random ending, and are played out
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = arguments::fraction)]
    endings: f64,
    /// The share of the other games that are played out, however clear their result
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = arguments::fraction)]
    played_out: f64,
    /// Search a move again if its player's score soon falls, and go on from the better move
    #[arg(long)]
    takebacks: bool,
    /// Beside each game, store short lines that begin with a random move
    #[arg(long)]
    detours: bool,
    /// An engine option for both sides; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = arguments::option)]
    option: Vec<(String, String)>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs([&self.output], &arguments::files_among(&self.option))?;
        let engines =
            (0..self.threads).map(|_| arguments::engine_with(HASH_MEGABYTES, &self.option));
        let engines = engines.collect::<anyhow::Result<_>>()?;
        let output = DataWriter::append_to(&self.output)?;
        let datagen = Datagen {
            seed: self.seed.unwrap_or_else(rand::random),
            nodes: self.nodes,
            mix: Mix {
                chess960: self.chess960,
                endings: self.endings,
                played_out: self.played_out,
                has_takebacks: self.takebacks,
                has_detours: self.detours,
                ..Mix::PLAIN
            },
            used_starts: self.used_starts(),
        };
        note(format_args!("Seed {}", datagen.seed));
        let progress = Progress::new(self.positions, "positions");
        datagen.run(engines, &output, &|positions| {
            progress.advance(positions, String::new());
            let has_enough = self.positions.is_some_and(|wanted| progress.done() >= wanted);
            Ok(if has_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        note(format_args!("Added {} positions to {}", progress.finish(), self.output.display()));
        Ok(())
    }

    /// A seed that was given may have been given before.
    fn used_starts(&self) -> HashSet<Key> {
        let mut starts = HashSet::new();
        if self.seed.is_some() && self.output.is_file() {
            // A file that holds only the torn beginning of one game has nothing to repeat.
            let _ = datafile::read(&self.output, |game| {
                starts.insert(game.start.key());
                Ok(())
            });
        }
        starts
    }
}
