//! The debug log: a copy of the whole conversation with a GUI.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use crate::util::files::TextAppender;

#[derive(Default)]
pub(crate) struct Log(Mutex<Option<(TextAppender, Instant)>>);

impl Log {
    /// Appends to this file from now on. An empty path ends the logging.
    pub fn open(&self, path: &Path) -> io::Result<()> {
        let file = (path != "").then(|| TextAppender::open(path)).transpose()?;
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            file.map(|file| (file, Instant::now()));
        Ok(())
    }

    pub fn record(&self, direction: &str, line: &str) {
        if let Some((file, opened)) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            // A full disk must not cost the game.
            let _ =
                file.append(&format!("{:>8} {direction} {line}\n", opened.elapsed().as_millis()));
        }
    }
}
