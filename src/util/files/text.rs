//! Text in. A byte-order mark or the user names the encoding, and nothing is guessed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::naming;

const CHUNK: usize = 1 << 16;

/// A source of UTF-8, unless its file was in a legacy encoding that nobody named. [`super::Lines`]
/// reads what is left of that as Latin-1.
pub type Text<'a> = Box<dyn BufRead + Send + 'a>;

pub(super) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// An encoding of text, which is parsed from a name such as `windows-1251` or `latin2`.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Encoding, &'static str> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes())
            .map(Encoding)
            .ok_or("it must be an encoding such as windows-1250, windows-1251, koi8-r or utf-16le")
    }
}

pub(super) fn transcode<'a>(bytes: impl Read + 'a, encoding: Option<Encoding>) -> impl Read + 'a {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(encoding.map(|named| named.0)).bom_override(true).strip_bom(true);
    builder.utf8_passthru(encoding.is_none()).build(bytes)
}

/// The first bytes of a source, and the source as it was.
pub fn peek<'a>(mut source: impl Read + Send + 'a, count: u64) -> io::Result<(Vec<u8>, Text<'a>)> {
    let mut start = Vec::new();
    source.by_ref().take(count).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(BufReader::with_capacity(CHUNK, source)))))
}

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Zstd,
    Bzip2,
    Zip,
}

impl Compression {
    /// By its first bytes, since standard input and an upload have no name.
    fn of(start: &[u8]) -> Option<Compression> {
        match start {
            [0x1F, 0x8B, ..] => Some(Compression::Gzip),
            [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => Some(Compression::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9'] => Some(Compression::Bzip2),
            b"PK\x03\x04" | b"PK\x05\x06" => Some(Compression::Zip),
            _ => None,
        }
    }

    #[cfg(not(feature = "tools"))]
    fn unpack(self, _: Text, _: Option<Encoding>) -> io::Result<Bytes> {
        Err(io::Error::other(
            "it is compressed, and this build is without the tools that read that",
        ))
    }
}

/// The text in some bytes, which may be compressed.
pub fn decode<'a>(
    bytes: impl Read + Send + 'a,
    encoding: Option<Encoding>,
) -> io::Result<Text<'a>> {
    let (start, bytes) = peek(bytes, 4)?;
    let text: Bytes = match Compression::of(&start) {
        Some(compression) => compression.unpack(bytes, encoding)?,
        None => Box::new(transcode(bytes, encoding)),
    };
    Ok(Box::new(BufReader::with_capacity(CHUNK, text)))
}

/// Opens a text file. `-` is standard input.
pub fn open_text(path: &Path) -> io::Result<Text<'static>> {
    open_text_as(path, None)
}

pub fn open_text_as(path: &Path, encoding: Option<Encoding>) -> io::Result<Text<'static>> {
    if path == Path::new("-") {
        return decode(io::stdin(), encoding);
    }
    super::check_inputs([path])?;
    File::open(path).and_then(|file| decode(file, encoding)).map_err(naming(path))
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
    use crate::util::files::Lines;

    fn lines(bytes: &[u8], encoding: Option<&str>) -> Vec<String> {
        let text = decode(bytes, encoding.map(|name| name.parse().unwrap())).unwrap();
        Lines::new(text).map(|line| line.unwrap().text).collect()
    }

    #[test]
    fn every_way_of_saving_reads_alike() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
        };
        for saved in [
            "Hélène\n\nend".into(),
            "\u{FEFF}Hélène\r\n\r\nend\r\n".into(),
            "Hélène\r\rend\r".into(),
            b"H\xE9l\xE8ne\n\nend\x1A".to_vec(),
            utf16("\u{FEFF}Hélène\r\n\r\nend", u16::to_le_bytes),
            utf16("\u{FEFF}Hélène\n\nend", u16::to_be_bytes),
        ] {
            assert_eq!(lines(&saved, None), ["Hélène", "", "end"], "{saved:?}");
        }
    }

    #[test]
    fn a_stray_byte_changes_no_other_letter_and_another_code_page_can_be_named() {
        let mixed = [b"caf\xE9 ", "Łukasz\nMüller".as_bytes()].concat();
        assert_eq!(lines(&mixed, None), ["café Łukasz", "Müller"]);
        assert_eq!(lines(b"\xD2\xE0\xEB\xFC", Some("windows-1251")), ["Таль"]);
        assert_eq!(lines("\u{FEFF}Таль".as_bytes(), Some("latin2")), ["Таль"], "a mark knows best");
    }
}
