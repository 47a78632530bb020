//! `caponier train`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, ensure};

use super::progress::Progress;
use super::{arguments, data, note};
use crate::eval::nnue::{MAX_BUCKETS, Network};
use crate::files;
use crate::training::trainer::{Dataset, Model, Recipe, Trainer, loss_curve};
use crate::training::win_fit::Outcomes;

/// Train a network on self-play games
///
/// After each epoch it writes OUTPUT.checkpoint and the loss curve OUTPUT.svg. If the checkpoint
/// is there, the same command goes on from it. The checkpoint is removed once the network is written.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier train games.cpg -o new.nnue
  caponier train *.cpg -o next.nnue --warm-start --epochs 8")]
pub struct Arguments {
    /// Files written by `datagen`
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The network file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Start from this network, or with no file from the built-in one
    #[arg(long, value_name = "FILE")]
    warm_start: Option<Option<PathBuf>>,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    epochs: u32,
    /// Positions in each step
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    batch: u32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.003, value_parser = arguments::fraction)]
    rate: f64,
    /// Weight decay
    #[arg(long, default_value_t = 0.03, value_parser = arguments::fraction)]
    decay: f64,
    /// How much the game's result counts in the target, beside the search's score
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, value_parser = arguments::fraction)]
    result_weight: f64,
    /// How much the scores of the following moves count in the target
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = arguments::fraction)]
    lookahead: f64,
    /// How strongly a piece's weights are drawn to those on the next squares; fewer games need more
    #[arg(long, default_value_t = 0.04, value_parser = arguments::fraction)]
    smoothing: f64,
    /// Output layers, chosen by the number of men
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MAX_BUCKETS as i64))]
    buckets: u8,
    /// Chooses the first weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to train with
    #[arg(long, value_name = "N", default_value_t = arguments::all_cores(), value_parser = arguments::thread_count())]
    threads: usize,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        arguments::ensure_not_an_input(&self.output, &self.files)?;
        let checkpoint = self.output.with_added_extension("checkpoint");
        let mut trainer =
            if checkpoint.exists() { Trainer::load(&checkpoint)? } else { self.new_trainer()? };
        ensure!(
            trainer.recipe == self.recipe(),
            "{} belongs to a run with other settings: {:?}",
            checkpoint.display(),
            trainer.recipe
        );

        let (mut data, mut outcomes) = (Dataset::default(), Outcomes::default());
        data::read_games(&self.files, |game| {
            data.add_game(&game, &trainer.recipe);
            outcomes.add_game(&game);
            Ok(())
        })?;
        let (training, held_out) = data.sizes();
        ensure!(training > 0 && held_out > 0, "training needs at least two games");
        ensure!(u32::try_from(training).is_ok(), "training takes at most {} positions", u32::MAX);
        note(format_args!(
            "{training} positions to train on, {held_out} held out, from epoch {}",
            trainer.losses.len() + 1
        ));

        self.train(&mut trainer, &data, &checkpoint)?;
        let network = trainer.model.to_network(self.buckets.into(), outcomes.fit());
        network.check_ranges().context("the trained network cannot be used")?;
        files::replace(&self.output, |out| out.write_all(&network.to_bytes()))?;
        std::fs::remove_file(&checkpoint).map_err(files::naming(&checkpoint))?;
        if let Some(last) = trainer.losses.last() {
            let rounding = trainer.model.rounding_error(&network, &data);
            writeln!(
                io::stdout(),
                "Loss {:.6}, held out {:.6}; rounding moves a score by {rounding:.1}",
                last.training,
                last.held_out
            )?;
        }
        Ok(())
    }

    fn recipe(&self) -> Recipe {
        Recipe {
            epochs: self.epochs,
            batch: self.batch as usize,
            rate: self.rate as f32,
            decay: self.decay as f32,
            result_weight: self.result_weight as f32,
            lookahead: self.lookahead as f32,
            smoothing: self.smoothing as f32,
            buckets: self.buckets.into(),
            seed: self.seed,
        }
    }

    fn new_trainer(&self) -> io::Result<Trainer> {
        let model = match &self.warm_start {
            None => Model::random(self.seed),
            Some(path) => Model::from_network(
                &Network::load_or_embedded(path.as_deref())?,
                self.buckets.into(),
            ),
        };
        Ok(Trainer::new(self.recipe(), model))
    }

    fn train(
        &self,
        trainer: &mut Trainer,
        data: &Dataset,
        checkpoint: &std::path::Path,
    ) -> io::Result<()> {
        let epochs_left = u64::from(self.epochs).saturating_sub(trainer.losses.len() as u64);
        let (progress, started) =
            (Progress::new(Some(epochs_left * data.sizes().0 as u64), "positions"), Instant::now());
        while !trainer.is_finished() {
            let held_out = trainer
                .losses
                .last()
                .map_or(String::new(), |last| format!(", held out {:.6}", last.held_out));
            trainer.run_epoch(data, self.threads, |positions, loss| {
                progress.advance(positions as u64, format!("loss {loss:.6}{held_out}"))
            });
            trainer.save(checkpoint)?;
            files::replace(&self.output.with_added_extension("svg"), |out| {
                out.write_all(loss_curve(&trainer.losses).as_bytes())
            })?;
        }
        note(format_args!(
            "{:.0} positions a second",
            progress.finish() as f64 / started.elapsed().as_secs_f64()
        ));
        Ok(())
    }
}
