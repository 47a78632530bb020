//! What the fuzzers in `fuzz/` ask of our readers: no input makes one panic, and whatever is read
//! can be written and read again as the same.

use crate::chess::{Position, Variant};
use crate::files::{Lines, decode};
use crate::notation::epd::Epd;
use crate::notation::pgn::{PgnReader, read_moves};
use crate::notation::{lan, numbered_line, parse_move, san};

pub use crate::protocol::fuzzing::{uci, xboard};

fn survives_its_fen(position: &Position) {
    assert_eq!(Position::from_fen(&position.fen()).as_ref(), Ok(position));
    position.legal_moves().into_iter().for_each(|mv| assert!(position.play(mv).is_ok()));
}

/// Reads the bytes as a FEN.
pub fn fen(bytes: &[u8]) {
    for variant in [Variant::Standard, Variant::Chess960] {
        Position::from_fen_as(&String::from_utf8_lossy(bytes), variant)
            .iter()
            .for_each(survives_its_fen);
    }
}

/// Reads the first line as a FEN, or else takes the start, and reads the rest as moves.
pub fn moves(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (fen, moves) = text.split_once('\n').unwrap_or(("", &text));
    let start = Position::from_fen(fen).unwrap_or_else(|_| Position::start());
    for mv in moves.split(' ').filter_map(|word| parse_move(&start, word).ok()) {
        for written in
            [san(&start, mv).expect("a move that was read is legal"), lan(mv, Variant::Chess960)]
        {
            assert_eq!(parse_move(&start, &written), Ok(mv));
        }
    }
    if let Ok(game) = read_moves(start.clone(), moves) {
        assert_eq!(
            read_moves(start.clone(), &numbered_line(&start, game.moves())).ok(),
            Some(game)
        );
    }
}

/// Reads the bytes as a PGN file.
pub fn pgn(bytes: &[u8]) {
    for game in PgnReader::new(decode(bytes), "fuzz").flatten() {
        let written = game.to_string();
        let again: Vec<String> = PgnReader::new(written.as_bytes(), "written")
            .map(|game| game.map_or_else(|error| error.to_string(), |game| game.to_string()))
            .collect();
        assert_eq!(again, [written]);
    }
}

/// Reads the bytes as an EPD file.
pub fn epd(bytes: &[u8]) {
    for epd in Lines::new(decode(bytes)).flatten().filter_map(|line| Epd::parse(&line.text).ok()) {
        survives_its_fen(&epd.position);
        let _ = crate::analysis::suite::Problem::from_epd(&epd);
    }
}
