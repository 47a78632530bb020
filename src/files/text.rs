//! Text in: bytes become text here, however they were saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::naming;

/// No line of any input may be longer than this many bytes.
pub const MAX_LINE: usize = 1 << 20;

/// Text as UTF-8 if it is that, and otherwise as Windows-1252, which includes Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Turns UTF-16 into UTF-8, with or without a byte-order mark. Other bytes pass through.
pub fn widen_to_utf8<'a>(
    source: impl Read + Send + 'a,
) -> io::Result<Box<dyn BufRead + Send + 'a>> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let encoding = match source.fill_buf()? {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, _, 0, ..] => UTF_16LE,
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, 0, ..] => UTF_16BE,
        _ => return Ok(Box::new(source)),
    };
    let decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(source);
    Ok(Box::new(BufReader::new(decoder)))
}

/// Opens a text file. `-` is standard input.
pub fn open_text(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    if path == Path::new("-") {
        return widen_to_utf8(io::stdin());
    }
    File::open(path).and_then(widen_to_utf8).map_err(naming(path))
}

/// One line of input.
pub struct TextLine {
    /// Without its ending, and cut short if it is too long.
    pub text: String,
    pub is_too_long: bool,
}

/// The lines of a text, ended by LF, CRLF or CR. An overlong one is never held in memory.
pub struct Lines<R> {
    source: R,
    after_return: bool,
    /// An error ends the lines, since it would only come again.
    has_failed: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Lines<R> {
        Lines { source, after_return: false, has_failed: false }
    }

    fn read_line(&mut self) -> io::Result<Option<TextLine>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            if buffer.is_empty() {
                return Ok((!bytes.is_empty()).then(|| TextLine::new(&bytes)));
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            bytes.extend_from_slice(&buffer[..length.min(MAX_LINE + 1 - bytes.len())]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(TextLine::new(&bytes)));
            }
        }
    }
}

impl TextLine {
    fn new(bytes: &[u8]) -> TextLine {
        // Files that were joined together can have a byte-order mark on any line, and old DOS
        // editors end a file with Ctrl-Z.
        let content = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        let content = content.strip_suffix(b"\x1A").unwrap_or(content);
        TextLine { text: decode(content).into_owned(), is_too_long: bytes.len() > MAX_LINE }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<TextLine>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        self.read_line().inspect_err(|_| self.has_failed = true).transpose()
    }
}

/// The start of a text that may be huge, fit to be quoted in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Vec<String> {
        Lines::new(widen_to_utf8(bytes).unwrap()).map(|line| line.unwrap().text).collect()
    }

    #[test]
    fn every_way_of_saving_reads_alike() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        for saved in [
            "Réti\n\nend".into(),
            "\u{FEFF}Réti\r\n\r\nend\r\n".into(),
            "Réti\r\rend\r".into(),
            b"R\xE9ti\n\nend\x1A".to_vec(),
            utf16("\u{FEFF}Réti\r\n\r\nend", u16::to_le_bytes),
            utf16("\u{FEFF}Réti\n\nend", u16::to_be_bytes),
            utf16("Réti\n\nend", u16::to_le_bytes),
        ] {
            assert_eq!(lines(&saved), ["Réti", "", "end"], "{saved:?}");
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
