//! `caponier wdl`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::progress::Progress;
use super::{arguments, data};
use crate::eval::nnue::Network;
use crate::score::WinModel;
use crate::tools::files;
use crate::tools::training::calibration::Calibration;
use crate::tools::training::datafile::DataWriter;
use crate::tools::training::datagen::{Datagen, Mix, teacher};
use crate::tools::training::record::GameRecord;
use crate::tools::training::win_fit::Outcomes;

/// Fit the win/draw/loss model to self-play games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier wdl fit.cpg --play 1000 --network new.nnue
  caponier wdl fresh.cpg --play 1000 --network new.nnue --check")]
pub struct Arguments {
    /// Files of games by the evaluation that the model is for
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Also store the model in this network file
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// First add games by the network, or by the built-in one, until the one file holds this many
    #[arg(long, value_name = "GAMES", value_parser = arguments::positive())]
    play: Option<u64>,
    /// In those games, start no new iteration after this many nodes
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = arguments::positive(), requires = "play")]
    nodes: u64,
    /// Fit nothing, and only show how well the network's own model foretells the games
    #[arg(long)]
    check: bool,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs(self.network.iter().filter(|_| !self.check), &self.files)?;
        let mut network = Network::load_or_embedded(self.network.as_deref())?;
        if let Some(games) = self.play {
            ensure!(self.files.len() == 1, "--play adds to one file, not to {}", self.files.len());
            files::check_outputs(&self.files, &self.network)?;
            self.play(&network, &self.files[0], games)?;
        }
        let (mut outcomes, mut own) = (Outcomes::default(), Calibration::new(network.win_model));
        self.visit_games(&network, |game| {
            outcomes.add_game(game);
            own.add_game(game);
        })?;
        ensure!(outcomes.positions() > 0, "the files hold no positions to fit");
        if self.check {
            return Ok(write!(io::stdout(), "{own}")?);
        }
        network.win_model = outcomes.fit();
        self.network.as_deref().map_or(Ok(()), |path| network.save(path))?;
        let mut out = io::stdout();
        writeln!(out, "Positions: {}\nMaterial  Even chance at  Spread", outcomes.positions())?;
        for material in WinModel::MATERIAL {
            let (midpoint, spread) = network.win_model.curve(material);
            writeln!(out, "{material:>8}{midpoint:>16.1}{spread:>8.1}")?;
        }
        Ok(())
    }

    /// A curve that is only printed may be any evaluation's. Otherwise it belongs to `network`.
    fn visit_games(&self, network: &Network, mut visit: impl FnMut(&GameRecord)) -> io::Result<()> {
        let is_for_network = self.network.is_some() || self.check || self.play.is_some();
        let wanted = network.fingerprint();
        for path in &self.files {
            data::read_games(std::slice::from_ref(path), |game| {
                if is_for_network && game.teacher.is_some_and(|teacher| teacher != wanted) {
                    let cause = "another network played its games; name a new file, and use --play";
                    return Err(files::invalid(path, cause));
                }
                visit(&game);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn play(&self, network: &Network, path: &Path, wanted: u64) -> io::Result<()> {
        let (output, mut missing) = (DataWriter::append_to(path)?, wanted);
        self.visit_games(network, |_| missing = missing.saturating_sub(1))?;
        if missing == 0 {
            return Ok(());
        }
        let engines =
            (0..arguments::all_cores()).map(|_| teacher(network)).collect::<io::Result<_>>()?;
        let (datagen, progress) =
            (Datagen::fresh(self.nodes, Mix::PLAIN), Progress::new(Some(missing), "games"));
        datagen.run(engines, &output, &|_| {
            progress.advance(1, String::new());
            Ok(if progress.done() >= missing {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })
    }
}
