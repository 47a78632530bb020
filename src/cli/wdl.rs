//! `caponier wdl`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;

use super::data;
use crate::eval::nnue::Network;
use crate::files;
use crate::score::WinModel;
use crate::training::win_fit::Outcomes;

/// Fit the win/draw/loss model to self-play games
#[derive(clap::Args)]
#[command(after_help = "Example:
  caponier datagen own.cpg --positions 300000 --option EvalFile=new.nnue
  caponier wdl own.cpg --network new.nnue")]
pub struct Arguments {
    /// Files written by `datagen` with the evaluation that the model is for
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Also store the model in this network file
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs(&self.network, &self.files)?;
        let network = self.network.as_deref().map(Network::load).transpose()?;
        let mut outcomes = Outcomes::default();
        data::read_games(&self.files, |game| {
            outcomes.add_game(&game);
            Ok(())
        })?;
        ensure!(outcomes.positions() > 0, "the files hold no positions to fit");
        let win_model = outcomes.fit();
        if let Some((path, mut network)) = self.network.zip(network) {
            network.win_model = win_model;
            network.save(&path)?;
        }
        let mut out = io::stdout();
        writeln!(out, "Positions: {}\nMaterial  Even chance at  Spread", outcomes.positions())?;
        for material in WinModel::MATERIAL {
            let (midpoint, spread) = win_model.curve(material);
            writeln!(out, "{material:>8}{midpoint:>16.1}{spread:>8.1}")?;
        }
        Ok(())
    }
}
