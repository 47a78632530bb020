//! `caponier yardstick`

use std::io::{self, Write};
use std::path::PathBuf;

use crate::eval::nnue::Network;
use crate::tools::training::yardstick::{Measurement, Yardstick};

/// Measure networks' errors on positions that a stronger player has judged
///
/// The error is the mean of (sigmoid(raw score / k) − expected result)², with the k that fits best.
/// The built-in network comes first, and each other is compared with it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  caponier yardstick judged.txt run/networks/*.nnue")]
pub struct Arguments {
    /// Lines of "FEN | White's expected result, from 0 to 1"
    positions: PathBuf,
    /// Network files
    networks: Vec<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let (yardstick, built_in) = (Yardstick::load(&self.positions)?, Network::embedded()?);
        let base = yardstick.measure(&built_in);
        let print = |name: &str, network: &Network, measured: &Measurement| {
            let (change, margin) = measured.change_from(&base);
            writeln!(
                io::stdout(),
                "{:.5}{:>+8.1}% ± {:<4.1}{:>5.0}{:>13.1}M  {name}",
                measured.error(),
                100.0 * change,
                100.0 * margin,
                measured.scale,
                network.experience as f64 / 1e6,
            )
        };
        writeln!(io::stdout(), "Error     Change           k  Learned from  Network")?;
        print("built in", &built_in, &base)?;
        for path in &self.networks {
            let network = Network::load(path)?;
            print(&path.display().to_string(), &network, &yardstick.measure(&network))?;
        }
        Ok(())
    }
}
