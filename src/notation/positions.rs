//! Files of start positions: EPD or FENs, or PGN games, each of which gives the position at its end.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rand::{Rng, RngExt};

use super::epd;
use super::pgn::PgnReader;
use crate::chess::Position;
use crate::util::files::{self, naming};

/// A smaller book is read whole in a moment.
const LARGE_BOOK_BYTES: u64 = 4 << 20;
/// This much from any place in a book holds the whole of the next position.
const STRETCH_BYTES: u64 = 1 << 14;

/// Hands each position to `visit`. There must be at least one, and any fault is an error.
pub fn read_positions(path: &Path, mut visit: impl FnMut(Position)) -> io::Result<()> {
    let ((start, text), mut is_empty) =
        (files::peek(files::open_text(path)?, 1 << 16).map_err(naming(path))?, true);
    let mut visit = |position| {
        is_empty = false;
        visit(position);
    };
    if is_pgn(&start) {
        for game in PgnReader::new(text, &path.display().to_string()) {
            visit(game.map_err(io::Error::other)?.to_game().position().clone());
        }
    } else {
        for record in epd::records_in(text, path) {
            visit(record.map_err(io::Error::other)?.1.position);
        }
    }
    if is_empty { Err(epd::no_positions(path)) } else { Ok(()) }
}

/// So many positions from random places of a large book, without reading the rest. There are none if
/// the book is small, or cannot be entered in the middle, as when it is compressed.
pub fn pick_positions(
    path: &Path,
    count: u64,
    random: &mut impl Rng,
) -> io::Result<Option<Vec<Position>>> {
    let length = fs::metadata(path).map_or(0, |file| file.len());
    if length < LARGE_BOOK_BYTES {
        return Ok(None);
    }
    let mut file = File::open(path).map_err(naming(path))?;
    let mut pick = || {
        let mut stretch = Vec::new();
        file.seek(SeekFrom::Start(random.random_range(0..length - STRETCH_BYTES))).ok()?;
        file.by_ref().take(STRETCH_BYTES).read_to_end(&mut stretch).ok()?;
        first_whole_position(&stretch, path)
    };
    Ok((0..count).map(|_| pick()).collect())
}

fn first_whole_position(stretch: &[u8], path: &Path) -> Option<Position> {
    let next_line = stretch.iter().position(|byte| b"\r\n".contains(byte))?;
    if is_pgn(&stretch[next_line..]) {
        let next_game = stretch.windows(7).position(|start| start == b"[Event ")?;
        let mut games = PgnReader::new(Box::new(&stretch[next_game..]), "");
        // One that follows shows that the first was not cut short.
        let (game, _) = games.next()?.ok().zip(games.next())?;
        return Some(game.to_game().position().clone());
    }
    let mut records = epd::records_in(Box::new(&stretch[next_line..]), path);
    let ((_, record), _) = records.next()?.ok().zip(records.next())?;
    Some(record.position)
}

/// No line of EPD starts with a tag or with a move number.
fn is_pgn(start: &[u8]) -> bool {
    let mut lines = start.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start);
    lines.any(|line| line.starts_with(b"[") || line.starts_with(b"1."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::random_for;

    #[test]
    fn only_the_lines_that_are_picked_from_a_large_book_are_read() {
        let folder = tempfile::tempdir().unwrap();
        let (path, fen) = (
            folder.path().join("book"),
            "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1",
        );
        for entry in [format!("{fen}\r\n"), "[Event \"?\"]\n[Site \"?\"]\n\n1. d4 *\n\n".to_owned()]
        {
            fs::write(&path, format!("no position\n{}", entry.repeat(150_000))).unwrap();
            let picked = pick_positions(&path, 20, &mut random_for(1, 1)).unwrap().unwrap();
            assert_eq!(picked.iter().map(Position::fen).collect::<Vec<_>>(), [fen; 20]);
        }
    }
}
