//! Users' files: text is read however it was saved, and output never destroys anything.

mod identity;
mod json;
mod lines;
mod output;
mod text;

use std::error::Error;
use std::io;
use std::path::Path;

pub use identity::{check_inputs, check_outputs};
pub use json::{read_json, write_json};
pub use lines::{Lines, MAX_LINE, TextLine};
pub use output::{Draft, Lock, TextAppender, discard_drafts, has_abandoned_draft, replace};
pub use text::{Text, decode, excerpt, open_text};

/// Adds the file's name to an error about it.
pub fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// The error for a file whose contents cannot be used.
pub fn invalid(path: &Path, cause: impl Into<Box<dyn Error + Send + Sync>>) -> io::Error {
    naming(path)(io::Error::new(io::ErrorKind::InvalidData, cause))
}
