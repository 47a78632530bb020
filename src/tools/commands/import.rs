//! `caponier data --import`

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::encoding::EncodingFlag;
use super::note;
use super::progress::Progress;
use crate::eval::classical;
use crate::eval::nnue::{Fingerprint, Network};
use crate::notation::pgn::PgnReader;
use crate::score::WinModel;
use crate::tools::files;
use crate::tools::training::datafile::DataWriter;
use crate::tools::training::import::records_of;

#[derive(clap::Args)]
#[group(id = "importing")]
pub struct Arguments {
    /// First add the games of these PGN files, with the scores in their comments; - is standard input
    #[arg(long, value_name = "PGN", num_args = 1..)]
    import: Vec<PathBuf>,
    /// The network that played the imported games [default: the built-in one]
    #[arg(long, value_name = "FILE", requires = "import")]
    network: Option<PathBuf>,
    /// The classical evaluation played the imported games
    #[arg(long, requires = "import", conflicts_with = "network")]
    classical: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
}

#[derive(Default)]
struct ImportCounts {
    added: u64,
    useless: u64,
    unreadable: u64,
}

impl Arguments {
    /// Adds the games, if any were named, to the one file in `targets`.
    pub fn run(&self, targets: &[PathBuf]) -> anyhow::Result<()> {
        if self.import.is_empty() {
            return Ok(());
        }
        ensure!(targets.len() == 1, "--import adds to one file, not to {}", targets.len());
        files::check_inputs(&self.import)?;
        files::check_outputs(targets, self.import.iter().chain(&self.network))?;
        let ImportCounts { added, useless, unreadable } = self.add_to(&targets[0])?;
        note(format_args!(
            "Added {added} games, and left out {useless} with no scores or no true result"
        ));
        ensure!(unreadable == 0, "{unreadable} more games could not be read");
        ensure!(added > 0, "no game has both a result and scores such as {{+0.25/12}}");
        Ok(())
    }

    fn teacher(&self) -> anyhow::Result<(Fingerprint, WinModel)> {
        if self.classical {
            return Ok((Fingerprint::CLASSICAL, classical::WIN_MODEL));
        }
        let network = Network::load_or_embedded(self.network.as_deref())?;
        Ok((network.fingerprint(), network.win_model))
    }

    fn add_to(&self, target: &Path) -> anyhow::Result<ImportCounts> {
        let ((teacher, model), output) = (self.teacher()?, DataWriter::append_to(target)?);
        let (mut tally, progress) = (ImportCounts::default(), Progress::new(None, "games"));
        for path in &self.import {
            for game in PgnReader::open_as(path, self.encoding.named)?
                .warning(|warning| progress.warn(warning))
            {
                match game.map(|game| records_of(&game, teacher, &model)) {
                    Ok(records) if records.is_empty() => tally.useless += 1,
                    Ok(records) => {
                        output.write(&records)?;
                        tally.added += 1;
                    }
                    Err(error) => {
                        progress.warn(&error);
                        tally.unreadable += 1;
                    }
                }
                progress.advance(1, String::new());
            }
        }
        progress.finish();
        Ok(tally)
    }
}
