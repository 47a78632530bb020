//! The finished games of a review that is under way, from which the same command goes on.
//!
//! The file has a line of JSON with its version and the settings, and then one for each game. It is
//! read and written a game at a time, and a line that a kill has cut short is written again.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::outputs::Finished;
use crate::notation::pgn::PgnGame;
use crate::tools::files::{self, Lock, naming};

const VERSION: u64 = 1;

/// The default keeps nothing.
#[derive(Default)]
pub struct Journal(Option<Open>);

struct Open {
    path: PathBuf,
    heading: Value,
    /// It is made with the first finished game.
    file: Option<BufReader<File>>,
    /// Where the lines that still hold end.
    length: u64,
    _lock: Lock,
}

/// What tells a game at its place in the file from any other.
fn key(number: u64, game: &PgnGame) -> u32 {
    crc32fast::hash(format!("{number} {game}").as_bytes())
}

impl Open {
    fn next_line(&mut self) -> Option<(Value, u64)> {
        let mut line = Vec::new();
        self.file.as_mut()?.read_until(b'\n', &mut line).ok()?;
        Some((serde_json::from_slice(line.strip_suffix(b"\n")?).ok()?, line.len() as u64))
    }

    fn append(&mut self, entry: &Value) -> io::Result<()> {
        let reader = match &mut self.file {
            Some(reader) => reader,
            none => none.insert(BufReader::new(File::create_new(&self.path)?)),
        };
        let heading = (self.length == 0).then_some(&self.heading);
        let text: String =
            heading.into_iter().chain([entry]).map(|line| format!("{line}\n")).collect();
        let file = reader.get_mut();
        file.set_len(self.length)?;
        file.seek(SeekFrom::Start(self.length))?;
        self.length += text.len() as u64;
        file.write_all(text.as_bytes())
    }
}

impl Journal {
    /// One that was begun with other settings is begun again.
    pub fn open(path: &Path, settings: Value) -> io::Result<Journal> {
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(naming(path))?;
        let _lock = Lock::acquire(path)?;
        let earlier = path.exists().then(|| File::options().read(true).write(true).open(path));
        let file = earlier.transpose().map_err(naming(path))?.map(BufReader::new);
        let heading = json!({ "review": "progress", "version": VERSION, "settings": settings });
        let mut open = Open { path: path.to_owned(), heading, file, length: 0, _lock };
        match open.next_line() {
            Some((heading, length)) if heading == open.heading => open.length = length,
            Some((heading, _))
                if heading["review"] == "progress" && heading["version"] == VERSION => {}
            _ if fs::metadata(path).is_ok_and(|file| file.len() > 0) => {
                return Err(files::invalid(
                    path,
                    "it is not the progress of a review by this Caponier",
                ));
            }
            _ => {}
        }
        Ok(Journal(Some(open)))
    }

    /// The next game that the journal has, if it is this one.
    pub fn finished(&mut self, number: u64, game: &PgnGame) -> Option<Finished> {
        let open = self.0.as_mut().filter(|open| open.length > 0)?;
        let (entry, length) =
            open.next_line().filter(|(entry, _)| entry["game"] == key(number, game))?;
        let finished = serde_json::from_value(entry).ok()?;
        open.length += length;
        Some(finished)
    }

    pub fn add(&mut self, number: u64, game: &PgnGame, finished: &Finished) -> io::Result<()> {
        let Some(open) = &mut self.0 else { return Ok(()) };
        let mut entry = json!(finished);
        entry["game"] = key(number, game).into();
        open.append(&entry).map_err(naming(&open.path))
    }

    /// For a review whose outputs are written.
    pub fn remove(self) {
        if let Some(Open { path, file, .. }) = self.0 {
            drop(file);
            let _ = fs::remove_file(path);
        }
    }
}
