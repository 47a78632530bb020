//! The tools' files: output that never destroys anything, and state that is kept as JSON.

mod identity;
mod json;
mod output;

pub use identity::{check_outputs, is_ordinary_output};
pub use json::{read_json, write_json};
pub use output::{
    AtomicFile, Lock, discard_partial_files, has_abandoned_file, open_to_lock, replace,
};

pub use crate::util::files::*;
