//! What the fuzzers in `fuzz/` ask of our readers: no input makes one panic, and whatever is read
//! can be written and read again as the same.

use crate::chess::{Color, Game, Position, Variant};
use crate::notation::epd::Epd;
use crate::notation::pgn::{PgnReader, read_moves};
use crate::notation::{lan, numbered_line, parse_move, play_moves, san};
use crate::util::files::Lines;

use crate::uci::command::Command as Uci;
use crate::xboard::command::Command as XBoard;
use crate::xboard::time_control::Clocks;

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
    for game in PgnReader::from_bytes(bytes, "fuzz").flatten() {
        let written = game.to_string();
        let again: Vec<String> = PgnReader::new(written.as_bytes(), "written")
            .map(|game| game.map_or_else(|error| error.to_string(), |game| game.to_string()))
            .collect();
        assert_eq!(again, [written]);
    }
}

/// Reads the bytes as an EPD file.
pub fn epd(bytes: &[u8]) {
    for epd in Lines::new(bytes).flatten().filter_map(|line| Epd::parse(&line.text).ok()) {
        survives_its_fen(&epd.position);
        #[cfg(feature = "tools")]
        let _ = crate::tools::analysis::suite::Problem::from_epd(&epd);
    }
}

/// Reads the bytes as UCI commands.
pub fn uci(bytes: &[u8]) {
    for line in Lines::new(bytes).flatten() {
        match Uci::parse(&line) {
            Uci::Go(go) => drop(Color::ALL.map(|color| go.limits(color))),
            Uci::Position(Ok(text)) => {
                let start = text.fen.as_deref().and_then(|fen| Position::from_fen(fen).ok());
                let mut game = Game::new(start.unwrap_or_else(Position::start));
                let _ = play_moves(&mut game, text.moves.split_whitespace());
                assert_eq!(
                    Position::from_fen(&game.position().fen()).as_ref(),
                    Ok(game.position())
                );
            }
            _ => {}
        }
    }
}

/// Reads the bytes as XBoard commands.
pub fn xboard(bytes: &[u8]) {
    let (mut time, mut game) = (Clocks::default(), Game::default());
    for line in Lines::new(bytes).flatten() {
        match XBoard::parse(&line) {
            XBoard::Time(setting) => time.set(&setting, game.moves().len()),
            XBoard::SetBoard(fen) => game = Position::from_fen(&fen).map_or(game, Game::new),
            XBoard::Move { text, .. } => drop(play_moves(&mut game, [text.as_str()])),
            XBoard::Go => time.charge(&game, time.limits(&game).move_time.unwrap_or_default()),
            _ => {}
        }
    }
}
