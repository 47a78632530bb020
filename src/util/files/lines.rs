//! The lines of a text, ended by LF, CRLF or CR. An overlong one is never held in memory.

use std::borrow::Cow;
use std::io::{self, BufRead};

use super::text::decode_message;

/// No line of any input may be longer than this many bytes.
pub const MAX_LINE: usize = 1 << 20;

/// One line of input.
pub struct TextLine {
    /// Without its ending, and cut short if it is too long.
    pub text: String,
    pub is_too_long: bool,
}

pub struct Lines<R> {
    source: R,
    decode: fn(&[u8]) -> Cow<'_, str>,
    bytes: Vec<u8>,
    after_return: bool,
    /// An error ends the lines, since it would only come again.
    has_failed: bool,
}

impl<R: BufRead> Lines<R> {
    /// The source gives UTF-8.
    pub fn new(source: R) -> Lines<R> {
        Lines {
            source,
            decode: String::from_utf8_lossy,
            bytes: Vec::new(),
            after_return: false,
            has_failed: false,
        }
    }

    /// The source is another program, which gives a message to a line in whatever encoding.
    pub fn of_messages(source: R) -> Lines<R> {
        Lines { decode: decode_message, ..Lines::new(source) }
    }

    /// Whether there was another line.
    fn read_line(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        loop {
            let buffer = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            if buffer.is_empty() {
                return Ok(!self.bytes.is_empty());
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..length.min(MAX_LINE + 1 - self.bytes.len())]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
    }

    fn line(&self) -> TextLine {
        // Files that were joined together can have a byte-order mark on any line, old DOS editors
        // end a file with Ctrl-Z, and some programs write out the NUL that ends a C string.
        let text = (self.decode)(&self.bytes);
        let text = text.trim_start_matches(['\u{FEFF}', '\0']).trim_end_matches(['\x1A', '\0']);
        TextLine { text: text.to_owned(), is_too_long: self.bytes.len() > MAX_LINE }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<TextLine>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let has_line = self.read_line().inspect_err(|_| self.has_failed = true);
        has_line.map(|has_line| has_line.then(|| self.line())).transpose()
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read};

    use super::*;

    #[test]
    fn an_overlong_line_is_cut_and_the_next_is_read() {
        let source = io::repeat(b'x').take(5 * MAX_LINE as u64).chain(&b"\nnext"[..]);
        let read: Vec<_> = Lines::new(BufReader::new(source)).map(Result::unwrap).collect();
        assert!(read[0].is_too_long && read[0].text.len() == MAX_LINE + 1);
        assert!(!read[1].is_too_long && read[1].text == "next");
    }
}
