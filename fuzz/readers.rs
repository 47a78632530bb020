//! Fuzzes the reader that the variable `READER` names. One program serves all, to be built once.

#![no_main]

use std::sync::LazyLock;

use caponier::fuzzing;

static READER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("READER").as_deref() {
    Ok("fen") => fuzzing::fen,
    Ok("moves") => fuzzing::moves,
    Ok("pgn") => fuzzing::pgn,
    Ok("epd") => fuzzing::epd,
    Ok("uci") => fuzzing::uci,
    Ok("xboard") => fuzzing::xboard,
    _ => panic!("READER must be fen, moves, pgn, epd, uci or xboard"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| READER(bytes));
