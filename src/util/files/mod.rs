//! Users' files: text is read however it was saved, and an error names its file.

mod appender;
#[cfg(feature = "tools")]
mod compression;
mod lines;
mod text;

use std::error::Error;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

pub use appender::TextAppender;
pub use lines::{LATIN_1_NOTICE, Lines, MAX_LINE, TextLine};
pub use text::{Encoding, Text, decode, excerpt, open_text, open_text_as, peek};

/// Adds the file's name to an error about it.
pub fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// The error for a file whose contents cannot be used.
pub fn invalid(path: &Path, cause: impl Into<Box<dyn Error + Send + Sync>>) -> io::Error {
    naming(path)(io::Error::new(io::ErrorKind::InvalidData, cause))
}

/// Renames a finished `scratch` to `target`. Windows refuses while another program has the target
/// open, which a virus scanner or a viewer does only for a moment.
pub fn put_in_place(scratch: &Path, target: &Path) -> io::Result<()> {
    const RETRIES: u32 = 100;
    for _ in (0..RETRIES).filter(|_| cfg!(windows)) {
        match fs::rename(scratch, target) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                std::thread::sleep(Duration::from_millis(20));
            }
            other => return other,
        }
    }
    fs::rename(scratch, target)
}

/// The error for a finished `scratch` that cannot take the place of `path`, as on Windows while another
/// program has that open.
pub fn kept_in(scratch: &Path, path: &Path, cause: &io::Error) -> io::Error {
    let message =
        format!("it cannot be replaced ({cause}), so the result is in {}", scratch.display());
    naming(path)(io::Error::new(cause.kind(), message))
}

/// Refuses, before any work is done, an input that is missing, a folder, or closed to us.
pub fn check_inputs(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<()> {
    let check = |path: &Path| match fs::metadata(path)? {
        metadata if metadata.is_dir() => Err(folder_error()),
        metadata if metadata.is_file() => File::open(path).map(drop),
        _ => Ok(()),
    };
    let mut files = inputs.into_iter().filter(|path| path.as_ref() != Path::new("-"));
    files.try_for_each(|path| check(path.as_ref()).map_err(naming(path.as_ref())))
}

pub fn folder_error() -> io::Error {
    io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file")
}
