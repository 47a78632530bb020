//! `caponier completions`

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;

/// Print a script that makes a shell complete commands and flags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(caponier completions bash)")]
pub struct Arguments {
    /// The shell that the script is for
    shell: Shell,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator panics if its output fails, which a vector cannot do.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "caponier", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
