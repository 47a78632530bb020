//! Safe output: a file is replaced whole or not at all, added to on a clean line, and kept by one
//! run at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::identity::{destination, folder_of, is_standard_output};
use super::naming;

/// The drafts being written, and the locks held.
static SCRATCH_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static UNFINISHED: AtomicUsize = AtomicUsize::new(0);

/// Whether the writing of some file was begun and not finished.
pub fn has_abandoned_draft() -> bool {
    UNFINISHED.load(Relaxed) > 0
}

fn scratch_files() -> MutexGuard<'static, Vec<PathBuf>> {
    SCRATCH_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to exit. No draft can be begun while the result is held.
#[must_use]
pub fn discard_drafts() -> impl Sized {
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
    let draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    files.push(draft.path().to_owned());
    let listed = Listed(draft.path().to_owned());
    Ok((draft, listed))
}

/// An output that is written under another name and then renamed, so a failure leaves the old file
/// whole. A link is followed, and a pipe, a device or standard output is written directly.
pub struct Draft {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write>>,
    scratch: Option<(NamedTempFile, Listed)>,
}

impl Draft {
    pub fn begin(path: &Path) -> io::Result<Draft> {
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
        Ok(Draft { path: path.to_owned(), writer: BufWriter::new(file), scratch })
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
        if let Some((scratch, _listed)) = self.scratch {
            if let Ok(old) = fs::metadata(&self.path) {
                scratch.as_file().set_permissions(old.permissions()).map_err(naming(&self.path))?;
            }
            scratch
                .persist(destination(&self.path))
                .map_err(|failure| naming(&self.path)(failure.error))?;
        }
        UNFINISHED.fetch_sub(1, Relaxed);
        Ok(())
    }
}

/// Its errors carry the file's name, which tells them from those of standard output.
impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(naming(&self.path))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(naming(&self.path))
    }
}

/// Writes a whole file through a [`Draft`].
pub fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut draft = Draft::begin(path)?;
    write(&mut draft)?;
    Ok(draft.finish()?)
}

/// A text file that is added to.
pub struct TextAppender {
    file: File,
    path: PathBuf,
    /// What must come before the first addition.
    separator: &'static str,
}

impl TextAppender {
    /// If the file's last line was left open, the first addition starts after a blank line.
    pub fn open(path: &Path) -> io::Result<TextAppender> {
        let file = File::options().create(true).append(true).open(path).map_err(naming(path))?;
        let is_open_ended = path.is_file() && last_byte(path).is_ok_and(|last| last != b'\n');
        Ok(TextAppender {
            file,
            path: path.to_owned(),
            separator: if is_open_ended { "\n\n" } else { "" },
        })
    }

    /// The text goes out in one write, so threads and processes can share a file.
    pub fn append(&mut self, text: &str) -> io::Result<()> {
        let text = [std::mem::take(&mut self.separator), text].concat();
        self.file.write_all(text.as_bytes()).map_err(naming(&self.path))
    }
}

fn last_byte(path: &Path) -> io::Result<u8> {
    let (mut file, mut last) = (File::open(path)?, [0]);
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last).map(|()| last[0])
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
            let file =
                File::options().create(true).append(true).open(&path).map_err(naming(&path))?;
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
    fn an_addition_starts_on_a_clean_line() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        for (before, after) in [("", "a\nb\n"), ("x\n", "x\na\nb\n"), ("torn", "torn\n\na\nb\n")] {
            fs::write(&path, before).unwrap();
            let mut appender = TextAppender::open(&path).unwrap();
            appender.append("a\n").and_then(|()| appender.append("b\n")).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), after);
        }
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
