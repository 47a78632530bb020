//! The protocols' part of the fuzzing: each line is parsed, and what it says is worked out.

use super::uci::command::Command as Uci;
use super::xboard::command::Command as XBoard;
use super::xboard::time_control::TimeControl;
use crate::chess::{Color, Game, Position};
use crate::files::Lines;
use crate::notation::play_moves;

/// Reads the bytes as UCI commands.
pub fn uci(bytes: &[u8]) {
    for line in Lines::of_messages(bytes).flatten() {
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
    let (mut time, mut game) = (TimeControl::default(), Game::default());
    for line in Lines::of_messages(bytes).flatten() {
        match XBoard::parse(&line) {
            XBoard::Time(setting) => time.set(&setting, game.moves().len()),
            XBoard::SetBoard(fen) => game = Position::from_fen(&fen).map_or(game, Game::new),
            XBoard::Move { text, .. } => drop(play_moves(&mut game, [text.as_str()])),
            XBoard::Go => time.charge(&game, time.limits(&game).move_time.unwrap_or_default()),
            _ => {}
        }
    }
}
