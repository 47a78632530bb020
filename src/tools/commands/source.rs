//! Where the commands that fit built-in weights put their Rust source.

use std::io::{self, Write};
use std::path::Path;

use super::note;
use crate::tools::files;

/// Without a file the source takes standard output, and the summary makes way for it.
pub fn deliver(source: &str, summary: &str, output: Option<&Path>) -> io::Result<()> {
    match output {
        Some(path) => {
            files::replace(path, |out| out.write_all(source.as_bytes()))?;
            writeln!(io::stdout(), "{summary}")
        }
        None => {
            note(summary);
            io::stdout().write_all(source.as_bytes())
        }
    }
}
