//! Adding to a text file, such as a log or the games of a match.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::naming;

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

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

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
}
