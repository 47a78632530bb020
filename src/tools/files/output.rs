//! Safe output: a file is replaced whole or not at all, and kept by one run at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::identity::{destination, folder_of, is_standard_output};
use super::{kept_in, naming, put_in_place};

/// The partial files being written, and the locks held.
static SCRATCH_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static UNFINISHED: AtomicUsize = AtomicUsize::new(0);

/// Whether the writing of some file was begun and not finished.
pub fn has_abandoned_file() -> bool {
    UNFINISHED.load(Relaxed) > 0
}

fn scratch_files() -> MutexGuard<'static, Vec<PathBuf>> {
    SCRATCH_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to exit. No file can be begun while the result is held.
#[must_use]
pub fn discard_partial_files() -> impl Sized {
    let files = scratch_files();
    files.iter().for_each(|path| drop(fs::remove_file(path)));
    files
}

/// Keeps a file on the list of those that an interruption removes.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        scratch_files().retain(|path| *path != self.0);
    }
}

fn begin_scratch(folder: &Path) -> io::Result<(NamedTempFile, Listed)> {
    let mut files = scratch_files();
    let scratch = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    files.push(scratch.path().to_owned());
    let listed = Listed(scratch.path().to_owned());
    Ok((scratch, listed))
}

/// An output that is written under another name and then renamed, so a failure leaves the old file
/// whole. A link is followed, and a pipe, a device or standard output is written directly.
pub struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write>>,
    scratch: Option<(NamedTempFile, Listed)>,
}

impl AtomicFile {
    pub fn begin(path: &Path) -> io::Result<AtomicFile> {
        let open = || -> io::Result<(Box<dyn Write>, _)> {
            if is_standard_output(path) {
                Ok((Box::new(io::stdout()), None))
            } else if path.exists() && !path.is_file() {
                Ok((Box::new(File::create(path)?), None))
            } else {
                let scratch = begin_scratch(folder_of(&destination(path)))?;
                Ok((Box::new(scratch.0.as_file().try_clone()?), Some(scratch)))
            }
        };
        let (file, scratch) = open().map_err(naming(path))?;
        UNFINISHED.fetch_add(1, Relaxed);
        Ok(AtomicFile { path: path.to_owned(), writer: BufWriter::new(file), scratch })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.scratch
            .as_ref()
            .map_or(Ok(()), |(scratch, _)| scratch.as_file().sync_all())
            .map_err(naming(&self.path))?;
        self.finish_hastily()
    }

    /// Without waiting for the disk, so a power cut may yet lose the file.
    pub fn finish_hastily(mut self) -> io::Result<()> {
        self.flush()?;
        drop(self.writer);
        if let Some((mut scratch, _listed)) = self.scratch {
            if let Ok(old) = fs::metadata(&self.path) {
                scratch.as_file().set_permissions(old.permissions()).map_err(naming(&self.path))?;
            }
            match put_in_place(scratch.path(), &destination(&self.path)) {
                // It has gone, so there is nothing left to remove.
                Ok(()) => scratch.disable_cleanup(true),
                Err(error) => return Err(rescue(scratch, error, &self.path)),
            }
        }
        UNFINISHED.fetch_sub(1, Relaxed);
        Ok(())
    }
}

/// Keeps a finished file that could not be put in place, under a name that shows what it is if that is free.
fn rescue(file: NamedTempFile, error: io::Error, path: &Path) -> io::Error {
    let beside = destination(path).with_added_extension("new");
    let kept = match file.persist_noclobber(&beside) {
        Ok(_) => Ok(beside),
        Err(failure) => failure.file.keep().map(|(_, scratch)| scratch),
    };
    match kept {
        Ok(scratch) => kept_in(&scratch, path, &error),
        Err(_) => naming(path)(error),
    }
}

/// Its errors carry the file's name, which tells them from those of standard output.
impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(naming(&self.path))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(naming(&self.path))
    }
}

/// Writes a whole file through a [`AtomicFile`].
pub fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut scratch = AtomicFile::begin(path)?;
    write(&mut scratch)?;
    Ok(scratch.finish()?)
}

/// Windows locks a file only through a handle that may read or write it, and appending is neither.
pub fn open_to_lock(path: &Path) -> io::Result<File> {
    File::options()
        .create(true)
        .read(true)
        .write(true)
        .truncate(false)
        .open(path)
        .map_err(naming(path))
}

/// Keeps other runs off a state file. The system releases it however the program ends.
pub struct Lock {
    /// The state file itself is replaced at every save, so a file beside it bears the lock.
    file: File,
    listed: Listed,
}

impl Lock {
    pub fn acquire(state: &Path) -> io::Result<Lock> {
        let path = destination(state).with_added_extension("lock");
        loop {
            let mut files = scratch_files();
            let file = open_to_lock(&path)?;
            file.try_lock().map_err(|error| match error {
                TryLockError::WouldBlock => {
                    naming(state)(io::Error::other("another run is using it"))
                }
                TryLockError::Error(error) => naming(&path)(error),
            })?;
            // The last holder may have removed the file between our opening and our locking it.
            if same_file::Handle::from_path(&path).ok()
                == Some(same_file::Handle::from_file(file.try_clone()?)?)
            {
                files.push(path.clone());
                return Ok(Lock { file, listed: Listed(path) });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.listed.0);
        let _ = self.file.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        replace(&path, |out| out.write_all(b"old")).unwrap();
        let failed =
            replace(&path, |out| out.write_all(b"new").and(Err(io::Error::other("disk full"))));
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_result_that_cannot_be_put_in_place_is_kept_and_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let error = replace(&path, |out| out.write_all(b"work").and(fs::create_dir(&path)));
        assert!(error.unwrap_err().to_string().ends_with("out.new"));
        assert_eq!(fs::read(folder.path().join("out.new")).unwrap(), b"work");
    }

    #[test]
    fn a_lock_has_one_holder_at_a_time_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        let first = Lock::acquire(&path).unwrap();
        assert!(Lock::acquire(&path).is_err_and(|error| error.to_string().contains("another run")));
        drop(first);
        drop(Lock::acquire(&path).unwrap());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
