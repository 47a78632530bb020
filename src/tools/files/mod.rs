//! The tools' files: output that never destroys anything, and state that is kept as JSON.

mod identity;
mod json;
mod output;

pub use identity::{check_outputs, is_ordinary_output};
pub use json::{read_json, write_json};
pub use output::{AtomicFile, Lock, discard_drafts, has_abandoned_draft, open_to_lock, replace};

pub use crate::util::files::*;
