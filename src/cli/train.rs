//! `caponier train`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, bail};

use super::progress::Progress;
use super::{arguments, data, note, shape};
use crate::eval::nnue::{Architecture, Network};
use crate::files::{self, Lock};
use crate::training::trainer::{Dataset, Model, Origin, Recipe, Trainer, Workspace};
use crate::training::win_fit::Outcomes;

/// Train a network on self-play games
///
/// After each epoch it writes OUTPUT.checkpoint and the loss curve OUTPUT.svg. If the checkpoint
/// is there, the same command goes on from it. The checkpoint is removed once the network is written.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier train games.cpg -o new.nnue
  caponier train *.cpg -o next.nnue --warm-start --epochs 2 --rate 0.001 --width 512")]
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
    /// The same with eight men or fewer [default: as --result-weight]
    #[arg(long, value_name = "SHARE", value_parser = arguments::fraction)]
    ending_result_weight: Option<f64>,
    /// How much the scores of the following moves count in the target
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = arguments::fraction)]
    lookahead: f64,
    /// How strongly a piece's weights are drawn to those on the next squares; fewer games need more
    #[arg(long, default_value_t = 0.04, value_parser = arguments::fraction)]
    smoothing: f64,
    /// Chooses the first weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to train with
    #[arg(long, value_name = "N", default_value_t = arguments::all_cores(), value_parser = arguments::thread_count())]
    threads: usize,
    #[command(flatten)]
    shape: shape::Flags,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs([&self.output, &self.checkpoint(), &self.curve()], &self.files)?;
        // The output may replace the network that it starts from, but nothing else may.
        files::check_outputs(
            [&self.checkpoint(), &self.curve()],
            self.warm_start.iter().flatten(),
        )?;
        files::check_inputs(&self.files)?;
        let _lock = Lock::acquire(&self.checkpoint())?;
        let start = self
            .warm_start
            .as_ref()
            .map(|path| Network::load_or_embedded(path.as_deref()))
            .transpose()?;
        let architecture = self
            .shape
            .applied_to(start.as_ref().map_or(Architecture::PLAIN, |start| start.architecture))?;
        let (mut data, mut outcomes) = (Dataset::default(), Outcomes::default());
        for path in &self.files {
            data::warn_of_damage(path, &data.add_file(path, |game| outcomes.add_game(game))?);
        }
        let origin = Origin { data: data.checksum(), start: start.as_ref().map(Network::checksum) };
        let mut trainer = match start {
            _ if self.checkpoint().exists() => self.resume(origin, architecture)?,
            Some(start) => Trainer::new(
                self.recipe(),
                Some(origin),
                Model::from_network(&start, architecture, self.seed)?,
            )?,
            None => {
                Trainer::new(self.recipe(), Some(origin), Model::random(architecture, self.seed)?)?
            }
        };
        let mut space = trainer.workspace(&data, self.threads)?;
        let ((training, held_out), epoch) = (data.sizes(), trainer.losses.len() + 1);
        note(format_args!(
            "{training} positions to train on, {held_out} held out, from epoch {epoch}"
        ));
        self.train(&mut trainer, &mut space, training)?;

        let network = trainer.model.to_network(outcomes.fit());
        network.check_ranges().context("the trained network cannot be used")?;
        network.save(&self.output)?;
        std::fs::remove_file(self.checkpoint()).map_err(files::naming(&self.checkpoint()))?;
        if let Some(last) = trainer.losses.last() {
            let rounding = trainer.rounding_error(&network, &mut space)?;
            writeln!(
                io::stdout(),
                "Loss {:.6}, held out {:.6}; rounding moves a score by {rounding:.1}",
                last.training,
                last.held_out
            )?;
        }
        Ok(())
    }

    fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }

    fn curve(&self) -> PathBuf {
        self.output.with_added_extension("svg")
    }

    fn recipe(&self) -> Recipe {
        Recipe {
            epochs: self.epochs,
            batch: self.batch as usize,
            rate: self.rate as f32,
            decay: self.decay as f32,
            result_weight: self.result_weight as f32,
            ending_result_weight: self.ending_result_weight.map(|weight| weight as f32),
            lookahead: self.lookahead as f32,
            smoothing: self.smoothing as f32,
            seed: self.seed,
        }
    }

    /// The run in the checkpoint, if it is the one that was asked for.
    fn resume(&self, origin: Origin, architecture: Architecture) -> anyhow::Result<Trainer> {
        let trainer = Trainer::load(&self.checkpoint())?;
        let shape = trainer.model.architecture;
        let difference = match trainer.origin {
            _ if trainer.recipe != self.recipe() => format!("other settings: {:?}", trainer.recipe),
            Some(saved) if saved.data != origin.data => "other games".to_owned(),
            Some(saved) if saved.start != origin.start => "another start".to_owned(),
            Some(_) if shape == architecture => return Ok(trainer),
            // It does not say what it began with, and the built-in network may have grown since.
            None if self.shape.applied_to(shape)? == shape => return Ok(trainer),
            _ => format!("another shape: {shape}"),
        };
        bail!(
            "{} belongs to a run with {difference}; remove it to start afresh",
            self.checkpoint().display()
        )
    }

    fn train(
        &self,
        trainer: &mut Trainer,
        space: &mut Workspace,
        positions: usize,
    ) -> io::Result<()> {
        let epochs_left = u64::from(self.epochs).saturating_sub(trainer.losses.len() as u64);
        let (progress, started) =
            (Progress::new(Some(epochs_left * positions as u64), "positions"), Instant::now());
        while !trainer.is_finished() {
            let held_out = trainer
                .losses
                .last()
                .map_or(String::new(), |last| format!(", held out {:.6}", last.held_out));
            trainer.run_epoch(space, |positions, loss| {
                progress.advance(positions as u64, format!("loss {loss:.6}{held_out}"));
                Ok(())
            })?;
            trainer.save(&self.checkpoint())?;
            files::replace(&self.curve(), |out| out.write_all(trainer.loss_curve().as_bytes()))?;
        }
        note(format_args!(
            "{:.0} positions a second",
            progress.finish() as f64 / started.elapsed().as_secs_f64()
        ));
        Ok(())
    }
}
