//! The debug log: a copy of the whole conversation with a GUI.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use crate::files;

#[derive(Default)]
pub(crate) struct Log(Mutex<Option<(File, Instant)>>);

impl Log {
    /// Appends to this file from now on. An empty path ends the logging.
    pub fn open(&self, path: &str) -> io::Result<()> {
        let path = Path::new(path);
        let open =
            || File::options().create(true).append(true).open(path).map_err(files::naming(path));
        let file = (!path.as_os_str().is_empty()).then(open).transpose()?;
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            file.map(|file| (file, Instant::now()));
        Ok(())
    }

    pub fn record(&self, direction: &str, line: &str) {
        if let Some((file, opened)) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            // A full disk must not cost the game.
            let _ = file.write_all(
                format!("{:>8} {direction} {line}\n", opened.elapsed().as_millis()).as_bytes(),
            );
        }
    }
}
