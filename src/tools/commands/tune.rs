//! `caponier tune`

use std::path::PathBuf;

use anyhow::ensure;

use super::progress::Progress;
use super::{arguments, data, source};
use crate::tools::files;
use crate::tools::training::tuner::Tuner;

/// Fit the classical evaluation to self-play games, and print its weights as Rust
///
/// It starts from the weights in this binary, and needs about 400 bytes of memory a position.
/// Rebuild afterwards to play with the new ones.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  caponier tune games.cpg -o src/eval/classical/weights.rs && cargo build --release"
)]
pub struct Arguments {
    /// Files written by `datagen`
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Write the source here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// How much the game's result counts in the target, beside the search's score
    #[arg(long, value_name = "SHARE", default_value_t = 0.25, value_parser = arguments::fraction)]
    result_weight: f64,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs(&self.output, &self.files)?;
        let mut tuner = Tuner::new(self.result_weight as f32);
        data::read_games(&self.files, |game| {
            tuner.add_game(&game);
            Ok(())
        })?;
        ensure!(tuner.positions() > 0, "the files hold no positions to learn from");
        let describe = |tuner: &Tuner| {
            let [training, held_out] = tuner.losses();
            format!("loss {training:.6}, held out {held_out:.6}")
        };
        let before = describe(&tuner);
        let progress = Progress::new(Some(self.epochs.into()), "epochs");
        tuner.fit(self.epochs, |tuner| progress.advance(1, describe(tuner)));
        drop(progress);
        let (positions, after) = (tuner.positions(), describe(&tuner));
        let summary = format!("Positions: {positions}\nBefore: {before}\nAfter:  {after}");
        Ok(source::deliver(&tuner.source(), &summary, self.output.as_deref())?)
    }
}
