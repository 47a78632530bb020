//! `caponier learn`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::progress::Progress;
use super::{arguments, note, shape};
use crate::eval::nnue::Network;
use crate::tools::training::learning::{self, Folder, Learner, Observer, Schedule, Stage};

/// Improve the network unattended: self-play, training on those games, and again
///
/// The best network so far is always FOLDER/best.nnue, and the rounds are in FOLDER/rounds.txt and
/// rounds.svg. Files of games that are put into FOLDER/games join the next training. It may be killed
/// at any moment, and the same command goes on from there.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier learn run --hours 8
  caponier learn run --hours 20 --nodes 1000 --width 512")]
pub struct Arguments {
    /// Where the games, the networks and the journal are kept
    folder: PathBuf,
    /// Stop once the folder has had this many hours in all
    #[arg(long, value_name = "H", value_parser = arguments::above_zero)]
    hours: f64,
    /// Minutes of self-play in a round [default: as suits the network]
    #[arg(long, value_name = "M", value_parser = arguments::above_zero)]
    minutes: Option<f64>,
    /// In self-play, start no new iteration after this many nodes, or a tenth of them in a round of
    /// tactics [default: as suits the network]
    #[arg(long, value_name = "N", value_parser = arguments::positive())]
    nodes: Option<u64>,
    /// Games in the match that guards against a decline every two hours
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// The network that a fresh folder starts from [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Threads to work with
    #[arg(long, value_name = "N", default_value_t = arguments::all_cores(), value_parser = arguments::thread_count())]
    threads: usize,
    #[command(flatten)]
    shape: shape::Flags,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let folder = Folder::open(&self.folder, self.start.as_deref())?;
        let best = Network::load(&folder.best())?;
        let mut learner = Learner {
            schedule: Schedule {
                seconds: self.hours * 3600.0,
                round_seconds: self.minutes.map(|minutes| minutes * 60.0),
                pairs: self.games.div_ceil(2),
            },
            architecture: self.shape.applied_to(best.architecture)?,
            nodes: self.nodes,
            threads: self.threads,
            program: std::env::current_exe()
                .context("cannot find this program, to play the matches")?,
            observer: &mut Display(None),
            folder,
        };
        learner.run()?;
        let folder = learner.folder;
        note(format_args!("The folder has had its {} hours; a larger --hours goes on", self.hours));
        let table = learning::table(&folder.journal.rounds);
        Ok(writeln!(io::stdout(), "{table}The best network is {}", folder.best().display())?)
    }
}

/// The progress of the present stage.
struct Display(Option<Progress>);

impl Observer for Display {
    fn begin(&mut self, round: usize, stage: Stage, amount: u64) {
        let (name, unit) = match stage {
            Stage::SelfPlay => ("self-play", "seconds"),
            Stage::Training => ("training", "positions"),
            Stage::Match => ("match", "games"),
        };
        self.0 = None;
        note(format_args!("Round {round}: {name}, {amount} {unit}"));
        self.0 = Some(Progress::new(Some(amount), unit));
    }

    fn advance(&mut self, amount: u64, remark: String) {
        if let Some(progress) = &self.0 {
            progress.advance(amount, remark);
        }
    }

    fn warn(&mut self, error: &io::Error) {
        self.0 = None;
        note(format_args!("warning: {error}"));
    }

    fn round_ends(&mut self, table: &str) {
        self.0 = None;
        table.lines().take(1).chain(table.lines().last()).for_each(note);
    }
}
