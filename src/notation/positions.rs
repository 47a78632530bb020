//! Files of start positions: EPD or FENs, or PGN games, each of which gives the position at its end.

use std::io;
use std::path::Path;

use super::epd;
use super::pgn::PgnReader;
use crate::chess::Position;
use crate::util::files::{self, naming};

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

/// No line of EPD starts with a tag or with a move number.
fn is_pgn(start: &[u8]) -> bool {
    let mut lines = start.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start);
    lines.any(|line| line.starts_with(b"[") || line.starts_with(b"1."))
}
