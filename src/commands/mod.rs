//! The commands that come with the engine itself, one to a file, and what all commands share. Results
//! go to standard output, and everything else to standard error.

pub mod arguments;
pub mod bench;
pub mod genfens;
pub mod perft;
#[cfg(feature = "tune")]
pub mod spsa;

use std::io::{self, Write};

/// Writes to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
