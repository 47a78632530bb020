//! The lines of a text, ended by LF, CRLF or CR. An overlong one is never held in memory.

use std::ffi::OsString;
use std::io::{self, BufRead};

/// No line of any input may be longer than this many bytes.
pub const MAX_LINE: usize = 1 << 20;

/// What to say, once, of a file that has such a line.
pub const LATIN_1_NOTICE: &str = "some letters are not UTF-8, and are read as Latin-1; \
    if names come out wrong, give the file's own encoding with --encoding";

/// One line of input.
#[derive(Default)]
pub struct TextLine {
    /// Without its ending, and cut short if it is too long. A control character becomes a space, so
    /// that no file can give orders to a terminal.
    pub text: String,
    pub is_too_long: bool,
    /// The line as it came, if it is not UTF-8.
    pub foreign_bytes: Option<Vec<u8>>,
}

impl TextLine {
    /// The text that ends the line, as the system would read it in a path.
    pub fn as_path(&self, tail: &str) -> OsString {
        let head = self.text.trim_end().strip_suffix(tail).filter(|head| head.is_ascii());
        match self.foreign_bytes.as_ref().zip(head) {
            Some((bytes, head)) => system_text(bytes[head.len()..].trim_ascii_end()),
            None => tail.into(),
        }
    }
}

#[cfg(unix)]
fn system_text(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

/// A Windows program that does not send UTF-8 sends the system's code page.
#[cfg(windows)]
#[expect(unsafe_code)]
fn system_text(bytes: &[u8]) -> OsString {
    use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};
    let (mut wide, length) = (vec![0; bytes.len()], bytes.len() as i32);
    // SAFETY: both buffers have the length that is given, which `MAX_LINE` keeps small.
    let written = unsafe {
        MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), length, wide.as_mut_ptr(), length)
    };
    std::os::windows::ffi::OsStringExt::from_wide(&wide[..written as usize])
}

pub struct Lines<R> {
    source: R,
    bytes: Vec<u8>,
    after_return: bool,
    /// An error ends the lines, since it would only come again.
    has_failed: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Lines<R> {
        Lines { source, bytes: Vec::new(), after_return: false, has_failed: false }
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
        let (mut text, mut is_utf8) = (String::with_capacity(self.bytes.len()), true);
        // Latin-1 is the PGN standard's own encoding, and Windows's code page is a superset of it.
        for chunk in self.bytes.utf8_chunks() {
            text += chunk.valid();
            text += &encoding_rs::WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            is_utf8 &= chunk.invalid().is_empty();
        }
        // Files that were joined together can have a byte-order mark on any line, old DOS editors
        // end a file with Ctrl-Z, and some programs write out the NUL that ends a C string.
        let text = text.trim_start_matches(['\u{FEFF}', '\0']).trim_end_matches(['\x1A', '\0']);
        TextLine {
            text: text.replace(|symbol: char| symbol.is_control() && symbol != '\t', " "),
            is_too_long: self.bytes.len() > MAX_LINE,
            foreign_bytes: (!is_utf8).then(|| self.bytes.clone()),
        }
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
    #[cfg(unix)]
    fn a_path_keeps_its_own_bytes() {
        for path in [&b"/caf\xE9 \xC3\xA9/\xA0"[..], "/Łódź".as_bytes()] {
            let sent = [b"value ", path, b" \n"].concat();
            let line = Lines::new(&sent[..]).next().unwrap().unwrap();
            assert_eq!(line.as_path(line.text[6..].trim()).as_encoded_bytes(), path);
        }
    }

    #[test]
    fn an_overlong_line_is_cut_and_the_next_is_read() {
        let source = io::repeat(b'x').take(5 * MAX_LINE as u64).chain(&b"\nnext"[..]);
        let read: Vec<_> = Lines::new(BufReader::new(source)).map(Result::unwrap).collect();
        assert!(read[0].is_too_long && read[0].text.len() == MAX_LINE + 1);
        assert!(!read[1].is_too_long && read[1].text == "next");
    }
}
