//! Extended Position Description: a position and its operations, one to a line. Plain FENs are
//! read as well.

use std::io;
use std::path::Path;

use crate::chess::{FenError, Position, Setup};
use crate::util::files::{self, Encoding, Lines, MAX_LINE, Text, TextLine};

#[derive(Debug)]
pub struct Epd {
    pub position: Position,
    /// Each an opcode followed by its operands.
    pub operations: Vec<Vec<String>>,
    /// The castling rights that the line gives and the board cannot bear.
    pub dropped_rights: String,
    /// It is the first line of its file that had to be read as Latin-1.
    pub begins_latin_1: bool,
}

impl Epd {
    pub fn parse(line: &str) -> Result<Epd, FenError> {
        let (fen, rest) = split_position(unwrapped(line));
        let position = Position::from_fen(fen)?;
        let is_as_given = fen.split_whitespace().nth(2).is_none_or(|rights| {
            rights.trim_matches('-').len() == position.castling_rooks().count()
        });
        let mut epd = Epd {
            dropped_rights: if is_as_given { String::new() } else { position.dropped_rights(fen) },
            position,
            operations: split_operations(rest),
            begins_latin_1: false,
        };
        let counter = |opcode| epd.operands(opcode)?.first()?.parse::<u16>().ok();
        if let counters @ ((Some(_), _) | (_, Some(_))) = (counter("hmvc"), counter("fmvn")) {
            let mut setup = Setup::from(&epd.position);
            setup.halfmove_clock = counters.0.unwrap_or(setup.halfmove_clock);
            setup.fullmove_number = counters.1.unwrap_or(setup.fullmove_number);
            epd.position = setup.into_position()?;
        }
        Ok(epd)
    }

    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        operands_among(&self.operations, opcode)
    }

    pub fn id(&self) -> Option<String> {
        id_among(&self.operations)
    }
}

fn operands_among<'a>(operations: &'a [Vec<String>], opcode: &str) -> Option<&'a [String]> {
    operations.iter().find(|words| words[0].eq_ignore_ascii_case(opcode)).map(|words| &words[1..])
}

fn id_among(operations: &[Vec<String>]) -> Option<String> {
    operands_among(operations, "id").map(|words| words.join(" "))
}

/// A line that was pasted with quotes round it loses them.
fn unwrapped(line: &str) -> &str {
    let (line, quotes) = (line.trim(), ['"', '\'', '“', '”']);
    line.strip_prefix(quotes).map_or(line, |inner| inner.strip_suffix(quotes).unwrap_or(inner))
}

/// The position is up to four fields and then up to two numbers. A semicolon or an opcode ends it
/// anywhere.
fn split_position(line: &str) -> (&str, &str) {
    let head = line.split(';').next().unwrap_or(line);
    let mut rest = head;
    for field in 0..6 {
        let word = rest.split_whitespace().next().unwrap_or("");
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        if field >= 4 && !is_number || ["bm", "am", "dm", "id"].contains(&word) {
            break;
        }
        rest = &rest.trim_start()[word.len()..];
    }
    line.split_at(head.len() - rest.len())
}

fn is_quote(symbol: char) -> bool {
    matches!(symbol, '"' | '“' | '”')
}

/// Whether a bare word begins an operation, although no semicolon has ended the one that `open`
/// began. Comments such as `c4` look like pawn moves, and are told by the quote that follows them.
fn is_opcode(word: &str, rest: &str, open: &[String]) -> bool {
    const OPCODES: [&str; 12] =
        ["bm", "am", "dm", "id", "pv", "sm", "ce", "acd", "acn", "acs", "hmvc", "fmvn"];
    let is_numbered = |letters: &[char], word: &str| {
        word.strip_prefix(letters).is_some_and(|digits| digits.parse::<u8>().is_ok())
    };
    let is_comment =
        is_numbered(&['c'], word) && (word == "c0" || rest.trim_start().starts_with(is_quote));
    let is_in_comment =
        open.first().is_some_and(|opcode| is_numbered(&['c'], opcode)) && !is_comment;
    open.len() > 1
        && (OPCODES.contains(&word) && !(is_in_comment && open.len() > 2)
            || is_comment
            || is_numbered(&['D'], word) && !is_in_comment)
}

fn split_operations(mut text: &str) -> Vec<Vec<String>> {
    let (mut operations, mut words) = (Vec::new(), Vec::new());
    while !text.trim_start().is_empty() {
        text = text.trim_start();
        if let Some(rest) = text.strip_prefix(';') {
            operations.push(std::mem::take(&mut words));
            text = rest;
        } else if let Some(quoted) = text.strip_prefix(is_quote) {
            let (word, rest) = quoted.split_once(is_quote).unwrap_or((quoted, ""));
            words.push(word.to_owned());
            text = rest;
        } else {
            let (word, rest) = text.split_at(
                text.find(|next: char| next == ';' || next.is_whitespace()).unwrap_or(text.len()),
            );
            if is_opcode(word, rest, &words) {
                operations.push(std::mem::take(&mut words));
            }
            words.push(word.to_owned());
            text = rest;
        }
    }
    operations.push(words);
    operations.retain(|words| !words.is_empty());
    operations
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Unreadable(io::Error),
    #[error("it is over {MAX_LINE} bytes long")]
    TooLong,
    #[error(transparent)]
    Fen(FenError),
}

/// A line that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{file}, line {line}: {fault}")]
pub struct EpdError {
    file: String,
    pub line: usize,
    pub id: Option<String>,
    pub fault: Fault,
}

/// A position and its operations, with the number of their line.
pub type Record = (usize, Epd);

/// The records of a file. Blank lines and comments are passed over.
pub fn records(
    path: &Path,
    encoding: Option<Encoding>,
) -> io::Result<impl Iterator<Item = Result<Record, EpdError>>> {
    Ok(records_in(files::open_text_as(path, encoding)?, path))
}

pub(super) fn records_in(
    text: Text,
    path: &Path,
) -> impl Iterator<Item = Result<Record, EpdError>> {
    let mut has_latin_1 = false;
    Lines::new(text).zip(1..).filter_map(move |(text, line)| {
        let error = |id, fault| EpdError { file: path.display().to_string(), line, id, fault };
        Some(match text {
            Err(cause) => Err(error(None, Fault::Unreadable(cause))),
            Ok(TextLine { is_too_long: true, .. }) => Err(error(None, Fault::TooLong)),
            Ok(TextLine { text, .. }) if is_blank(&text) => return None,
            Ok(TextLine { text, foreign_bytes, .. }) => {
                let begins_latin_1 =
                    foreign_bytes.is_some() && !std::mem::replace(&mut has_latin_1, true);
                Epd::parse(&text).map(|epd| (line, Epd { begins_latin_1, ..epd })).map_err(
                    |cause| {
                        error(
                            id_among(&split_operations(split_position(unwrapped(&text)).1)),
                            Fault::Fen(cause),
                        )
                    },
                )
            }
        })
    })
}

pub(super) fn no_positions(path: &Path) -> io::Error {
    files::invalid(path, "it holds no positions")
}

/// Every record of a file, which must have at least one.
pub fn read_all(path: &Path) -> io::Result<Vec<Record>> {
    let all: Vec<_> = records(path, None)?.collect::<Result<_, _>>().map_err(io::Error::other)?;
    if all.is_empty() { Err(no_positions(path)) } else { Ok(all) }
}

fn is_blank(line: &str) -> bool {
    let line = line.trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == ';');
    line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("//")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const BOARD: &str = "4k3/8/8/6p1/8/5N2/8/4K3 w - -";

    #[test]
    fn a_quoted_semicolon_stays_in_its_comment() {
        let epd = Epd::parse(&format!("{BOARD} bm Nxg5; c0 \"a; b\";")).unwrap();
        assert_eq!(epd.operations, [["bm", "Nxg5"], ["c0", "a; b"]]);
    }

    #[test]
    fn a_missing_semicolon_is_made_up_for() {
        for (tail, expected) in [
            (
                "bm Nxg5 id \"a b\" c4 \"x\"",
                &[&["bm", "Nxg5"][..], &["id", "a b"], &["c4", "x"]][..],
            ),
            ("id a bm c4 c3", &[&["id", "a"], &["bm", "c4", "c3"]]),
            ("D1 5 D2 20", &[&["D1", "5"], &["D2", "20"]]),
            ("c0 here I am not", &[&["c0", "here", "I", "am", "not"]]),
        ] {
            assert_eq!(Epd::parse(&format!("{BOARD} {tail}")).unwrap().operations, expected);
        }
    }

    #[test]
    fn counters_are_kept_however_they_are_written() {
        for tail in [" 7 42", " 7 42;", " 7 42 ;D1 5", " 7 42 bm Nxg5", " hmvc 7; fmvn 42;"] {
            assert_eq!(
                Epd::parse(&format!("{BOARD}{tail}")).unwrap().position.fen(),
                format!("{BOARD} 7 42")
            );
        }
        assert_eq!(
            Epd::parse(&format!(" \"{BOARD} 7 42\" ")).unwrap().position.halfmove_clock(),
            7
        );
    }

    proptest! {
        #![proptest_config(crate::chess::testing::seeded())]

        #[test]
        fn no_tail_changes_the_board(tail in "[ ;][\\PC;\" ]{0,40}") {
            // Only a number, which is a counter, can be out of range.
            let is_counter = tail.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '-');
            match Epd::parse(&format!("{BOARD}{tail}")) {
                Ok(epd) => prop_assert!(epd.position.fen().starts_with(BOARD)),
                Err(error) => prop_assert!(is_counter, "{}", error),
            }
        }
    }
}
