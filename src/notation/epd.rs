//! Extended Position Description: a position and its operations, one to a line. Plain FENs are
//! read as well.

use std::io;
use std::path::Path;

use crate::chess::{FenError, Position, Setup};
use crate::files::{self, Lines, MAX_LINE, TextLine};

#[derive(Debug)]
pub struct Epd {
    pub position: Position,
    /// Each an opcode followed by its operands.
    pub operations: Vec<Vec<String>>,
}

impl Epd {
    pub fn parse(line: &str) -> Result<Epd, FenError> {
        let (fen, rest) = split_position(unwrapped(line));
        let mut epd =
            Epd { position: Position::from_fen(fen)?, operations: split_operations(rest) };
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
        self.operations
            .iter()
            .find(|words| words[0].eq_ignore_ascii_case(opcode))
            .map(|words| &words[1..])
    }
}

/// A line that was pasted with quotes round it loses them.
fn unwrapped(line: &str) -> &str {
    let (line, quotes) = (line.trim(), ['"', '\'', '“', '”']);
    line.strip_prefix(quotes).map_or(line, |inner| inner.strip_suffix(quotes).unwrap_or(inner))
}

/// The position is up to four fields and then up to two numbers. A semicolon ends it anywhere.
fn split_position(line: &str) -> (&str, &str) {
    let head = line.split(';').next().unwrap_or(line);
    let mut rest = head;
    for field in 0..6 {
        let word = rest.split_whitespace().next().unwrap_or("");
        if field >= 4 && !word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
            break;
        }
        rest = &rest.trim_start()[word.len()..];
    }
    line.split_at(head.len() - rest.len())
}

fn split_operations(text: &str) -> Vec<Vec<String>> {
    let (mut operations, mut words) = (Vec::new(), Vec::new());
    let mut symbols = text.chars().peekable();
    let is_quote = |symbol: char| matches!(symbol, '"' | '“' | '”');
    while let Some(symbol) = symbols.next() {
        if symbol == ';' {
            operations.push(std::mem::take(&mut words));
        } else if is_quote(symbol) {
            words.push(symbols.by_ref().take_while(|&next| !is_quote(next)).collect());
        } else if !symbol.is_whitespace() {
            let rest = std::iter::from_fn(|| {
                symbols.next_if(|&next| next != ';' && !next.is_whitespace())
            });
            words.push(std::iter::once(symbol).chain(rest).collect());
        }
    }
    operations.push(words);
    operations.retain(|words| !words.is_empty());
    operations
}

/// The records of a file, each with its line number. Blank lines and comments are passed over, and
/// an error names the file and the line.
pub fn records(path: &Path) -> io::Result<impl Iterator<Item = io::Result<(usize, Epd)>>> {
    let lines = Lines::new(files::open_text(path)?).zip(1..);
    Ok(lines.filter_map(move |(line, number)| {
        let fault = |cause: String| {
            io::Error::new(
                io::ErrorKind::InvalidData,
                format!("{}, line {number}: {cause}", path.display()),
            )
        };
        match line {
            Err(error) => Some(Err(files::naming(path)(error))),
            Ok(TextLine { is_too_long: true, .. }) => {
                Some(Err(fault(format!("it is over {MAX_LINE} bytes long"))))
            }
            Ok(TextLine { text, .. }) if is_blank(&text) => None,
            Ok(TextLine { text, .. }) => Some(
                Epd::parse(&text)
                    .map(|epd| (number, epd))
                    .map_err(|error| fault(error.to_string())),
            ),
        }
    }))
}

/// Every record of a file, which must have at least one.
pub fn read_all(path: &Path) -> io::Result<Vec<(usize, Epd)>> {
    let all: Vec<_> = records(path)?.collect::<io::Result<_>>()?;
    if all.is_empty() {
        return Err(files::naming(path)(io::Error::new(
            io::ErrorKind::InvalidData,
            "it holds no positions",
        )));
    }
    Ok(all)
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
            if let Ok(epd) = Epd::parse(&format!("{BOARD}{tail}")) {
                prop_assert!(epd.position.fen().starts_with(BOARD));
            }
        }
    }
}
