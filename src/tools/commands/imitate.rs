//! `caponier imitate`

use std::path::PathBuf;

use anyhow::ensure;

use super::encoding::EncodingFlag;
use super::progress::Progress;
use super::source;
use crate::notation::pgn::PgnReader;
use crate::tools::files;
use crate::tools::training::imitation::{Accuracy, Imitation};

/// Fit the weak levels' choice of moves to people's games, and print its weights as Rust
///
/// It learns from players with a rating, outside bullet, and from at most 20 games of each. Every
/// fifth game is held out. It needs about 4 KB of memory a position. Rebuild afterwards to play with
/// the new weights.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  caponier imitate rated.pgn -o src/levels/weights.rs && cargo build --release"
)]
pub struct Arguments {
    /// PGN files with WhiteElo and BlackElo tags
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Write the source here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the games that were held out to this PGN file
    #[arg(long, value_name = "FILE")]
    held_out: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_inputs(&self.games)?;
        files::check_outputs(self.output.iter().chain(&self.held_out), &self.games)?;
        let (mut imitation, mut held_out) = (Imitation::new()?, String::new());
        let (progress, mut skipped) = (Progress::new(None, "games"), 0);
        for path in &self.games {
            for game in PgnReader::open_as(path, self.encoding.named)?
                .warning(|warning| progress.warn(warning))
            {
                match &game {
                    Ok(game) if imitation.add_game(game) => held_out += &format!("{game}\n"),
                    Ok(_) => {}
                    Err(error) => progress.warn(error),
                }
                skipped += u64::from(game.is_err());
                progress.advance(game.is_ok().into(), String::new());
            }
        }
        let games = progress.finish();
        ensure!(
            imitation.has_positions(),
            "none of the {games} readable games has a rated player's move to learn from"
        );
        imitation.fit();
        if let Some(path) = &self.held_out {
            files::replace(path, |out| out.write_all(held_out.as_bytes()))?;
        }
        let parts = ["Fitted", "Held out"].into_iter().zip(imitation.accuracies());
        let summary = parts.map(describe).collect::<Vec<_>>().join("\n");
        source::deliver(&imitation.source(), &summary, self.output.as_deref())?;
        ensure!(
            skipped == 0,
            "the weights are written, but {skipped} of the games could not be read"
        );
        Ok(())
    }
}

fn describe((part, Accuracy { positions, matched, loss }): (&str, Accuracy)) -> String {
    let percent = 100.0 * matched;
    format!("{part}: {positions} positions, {percent:.1}% foretold, loss {loss:.3}")
}
