//! Text in: bytes become text here and nowhere else. A byte-order mark names the encoding, and
//! without one `chardetng` guesses it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::naming;

const CHUNK: usize = 1 << 18;

/// A source of UTF-8.
pub type Text<'a> = Box<dyn BufRead + Send + 'a>;

fn guess_encoding(sample: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    // A few names are little to go by. As if from a European domain, they are not taken for Chinese.
    detector.guess(Some(b"eu"), Utf8Detection::Allow)
}

/// One message of a protocol, which stands alone: no earlier one says how it is encoded.
pub(super) fn decode_message(bytes: &[u8]) -> Cow<'_, str> {
    guess_encoding(&[bytes, b"\n"].concat()).decode_without_bom_handling(bytes).0
}

/// Every encoding agrees on ASCII, so the guess waits for the first chunk that holds anything else.
struct Decoder<'a> {
    source: Text<'a>,
    has_guessed: bool,
}

impl Read for Decoder<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if !self.has_guessed && !self.source.fill_buf()?.is_ascii() {
            let mut source = std::mem::replace(&mut self.source, Box::new(io::empty()));
            let mut sample = source.fill_buf()?.to_vec();
            source.consume(sample.len());
            if !sample.ends_with(b"\n") {
                source.by_ref().take(CHUNK as u64).read_until(b'\n', &mut sample)?;
            }
            let decoded = DecodeReaderBytesBuilder::new()
                .encoding(Some(guess_encoding(&sample)))
                .bom_override(true)
                .strip_bom(true)
                .build(Cursor::new(sample).chain(source));
            (self.source, self.has_guessed) = (Box::new(BufReader::new(decoded)), true);
        }
        self.source.read(out)
    }
}

pub fn decode<'a>(bytes: impl Read + Send + 'a) -> Text<'a> {
    let source = Box::new(BufReader::with_capacity(CHUNK, bytes));
    Box::new(BufReader::with_capacity(CHUNK, Decoder { source, has_guessed: false }))
}

/// Opens a text file. `-` is standard input.
pub fn open_text(path: &Path) -> io::Result<Text<'static>> {
    if path == Path::new("-") {
        return Ok(decode(io::stdin()));
    }
    super::check_inputs([path])?;
    File::open(path).map(decode).map_err(naming(path))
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
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;
    use crate::util::files::Lines;

    fn lines(bytes: &[u8]) -> Vec<String> {
        Lines::new(decode(bytes)).map(|line| line.unwrap().text).collect()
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
        ] {
            assert_eq!(lines(&saved), ["Réti", "", "end"], "{saved:?}");
        }
    }

    #[test]
    fn legacy_code_pages_are_told_apart_however_late_their_first_letter_comes() {
        for (encoding, text) in [
            (WINDOWS_1251, "[White \"Ботвинник, Михаил\"]"),
            (WINDOWS_1251, "[White \"Таль\"] [Black \"Петросян\"]"),
            (WINDOWS_1250, "[White \"Wojtaszek, Radosław\"] [Site \"Łódź\"]"),
            (WINDOWS_1250, "[White \"Dvořák, Jiří\"] [Black \"Šťastný\"]"),
            (WINDOWS_1252, "[White \"Hübner\"] [Black \"Ståhlberg, Høi, Muñoz, Lèbre\"]"),
            (WINDOWS_1252, "[White \"Peña\"]"),
            (WINDOWS_1252, "[White \"Sjöberg, Åke\"]"),
            (WINDOWS_1252, "[White \"Friðrik Ólafsson\"]"),
            (WINDOWS_1252, "[White \"João Gonçalves\"]"),
            (WINDOWS_1252, "1. e4 e5 ½-½"),
            (WINDOWS_1252, "1. e4\u{A0}e5 *"),
            (WINDOWS_1252, "1. e4± e5 2. d4 e×d4 {“good” – very…} ½"),
        ] {
            for padding in [0, CHUNK - 12, 3 * CHUNK] {
                let saved = [&vec![b' '; padding], &b"\n"[..], &encoding.encode(text).0].concat();
                assert_eq!(lines(&saved)[1], text);
            }
        }
    }

    #[test]
    fn a_message_is_decoded_by_itself() {
        let read = Lines::of_messages(&b"\xFF\xFE\nC:\\caf\xE9\n/caf\xC3\xA9"[..]);
        assert_eq!(
            read.skip(1).map(|line| line.unwrap().text).collect::<Vec<_>>(),
            ["C:\\café", "/café"]
        );
    }
}
