//! `caponier train`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, bail};

use super::progress::Progress;
use super::{arguments, data, note, shape};
use crate::eval::nnue::{Architecture, Network};
use crate::tools::files::{self, Lock};
use crate::tools::training::trainer::{
    Dataset, Model, Origin, Start, Trainer, TrainingConfig, Workspace,
};
use crate::tools::training::win_fit::Outcomes;

/// Train a network on self-play games
///
/// Settings that are not given are chosen by how much the starting network has learned from, and by
/// whether the games have detours.
/// After each epoch it writes OUTPUT.checkpoint and the loss curve OUTPUT.svg. If the checkpoint
/// is there, the same command goes on from it. The checkpoint is removed once the network is written.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier train games.cpg -o new.nnue
  caponier train *.cpg -o next.nnue --warm-start")]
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
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    epochs: Option<u32>,
    /// Positions in each step
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    batch: Option<u32>,
    /// The learning rate at the start
    #[arg(long, value_parser = arguments::fraction)]
    rate: Option<f64>,
    /// Weight decay
    #[arg(long, value_parser = arguments::fraction)]
    decay: Option<f64>,
    /// How much the game's result counts in the target, beside the search's score
    #[arg(long, value_name = "SHARE", value_parser = arguments::fraction)]
    result_weight: Option<f64>,
    /// How much the scores of the following moves count in the target
    #[arg(long, value_name = "SHARE", value_parser = arguments::fraction)]
    lookahead: Option<f64>,
    /// How strongly a piece's weights are drawn to those on the next squares; fewer games need more
    #[arg(long, value_parser = arguments::fraction)]
    smoothing: Option<f64>,
    /// How much of the way a warm start moves to where its training ends; fewer games deserve less
    #[arg(long, value_name = "SHARE", value_parser = arguments::fraction, requires = "warm_start")]
    trust: Option<f64>,
    /// Chooses the first weights and the order of the positions
    #[arg(long)]
    seed: Option<u64>,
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
        let origin = Origin { data: data.checksum(), start: self.start(start.as_ref()) };
        let mut trainer = if self.checkpoint().exists() {
            self.resume(origin, architecture)?
        } else {
            self.begin(origin, architecture, start.as_ref(), &data)?
        };
        let mut space = trainer.workspace(&data, self.threads)?;
        let ((training, held_out), epoch) = (data.sizes(), trainer.losses.len() + 1);
        note(format_args!(
            "{training} positions to train on, {held_out} held out, from epoch {epoch}"
        ));
        self.train(&mut trainer, &mut space, training)?;

        let network = match &start {
            Some(start) => {
                let weights =
                    Model::from_network(start, trainer.model.architecture, trainer.config.seed)?;
                trainer.successor_of(start, &weights, &mut space)?
            }
            None => {
                Network { experience: training as u64, ..trainer.model.to_network(outcomes.fit()) }
            }
        };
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

    fn start(&self, network: Option<&Network>) -> Start {
        match network {
            None => Start::Nothing,
            Some(_) if self.warm_start == Some(None) => Start::BuiltIn,
            Some(network) => Start::of(network),
        }
    }

    /// `base`, with the settings that were given in place of its own.
    fn config(&self, base: &TrainingConfig) -> TrainingConfig {
        let or = |given: Option<f64>, base: f32| given.map_or(base, |given| given as f32);
        TrainingConfig {
            epochs: self.epochs.unwrap_or(base.epochs),
            batch: self.batch.map_or(base.batch, |batch| batch as usize),
            rate: or(self.rate, base.rate),
            decay: or(self.decay, base.decay),
            result_weight: or(self.result_weight, base.result_weight),
            lookahead: or(self.lookahead, base.lookahead),
            smoothing: or(self.smoothing, base.smoothing),
            trust: or(self.trust, base.trust),
            seed: self.seed.unwrap_or(base.seed),
            ..*base
        }
    }

    fn begin(
        &self,
        origin: Origin,
        architecture: Architecture,
        start: Option<&Network>,
        data: &Dataset,
    ) -> io::Result<Trainer> {
        let experience = start.map_or(0, |start| start.experience);
        let config = self.config(&data.config_for(experience));
        let model = match start {
            Some(start) => Model::from_network(start, architecture, config.seed)?,
            None => Model::random(architecture, config.seed)?,
        };
        Trainer::new(config, Some(origin), model)
    }

    /// The run in the checkpoint, if it is the one that was asked for.
    fn resume(&self, origin: Origin, architecture: Architecture) -> anyhow::Result<Trainer> {
        let trainer = Trainer::load(&self.checkpoint())?;
        let shape = trainer.model.architecture;
        let difference = match trainer.origin {
            _ if trainer.config != self.config(&trainer.config) => {
                format!("other settings: {:?}", trainer.config)
            }
            Some(saved) if saved.data != origin.data => "other games".to_owned(),
            Some(saved) if !saved.start.serves(origin.start) => "another start".to_owned(),
            _ if shape == architecture => return Ok(trainer),
            // The built-in network may have grown since the run began.
            _ if origin.start == Start::BuiltIn && self.shape.applied_to(shape)? == shape => {
                return Ok(trainer);
            }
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
        let epochs_left =
            u64::from(trainer.config.epochs).saturating_sub(trainer.losses.len() as u64);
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
