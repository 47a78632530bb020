//! Arguments that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use anyhow::Context;
use clap::builder::RangedU64ValueParser;

use crate::chess::{Game, Position};
use crate::engine::{Engine, MAX_HASH, MAX_THREADS};
use crate::notation::pgn;

pub fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_THREADS as u64)
}

pub fn megabytes(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=MAX_HASH as u64)
}

pub fn positive() -> RangedU64ValueParser<u64> {
    RangedU64ValueParser::new().range(1..)
}

pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

pub fn fraction(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or_else(|| "it must be a number from 0 to 1".into())
}

pub fn above_zero(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value > 0.0)
        .ok_or_else(|| "it must be a number above 0".into())
}

/// An engine option, as `NAME=VALUE`.
pub fn option(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("it must be NAME=VALUE")?;
    if text.contains(['\n', '\r']) {
        return Err("it must be one line".into());
    }
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

pub fn engine_with(hash_megabytes: usize, options: &[(String, String)]) -> anyhow::Result<Engine> {
    let mut engine = Engine::with_hash(hash_megabytes).context("cannot start the engine")?;
    for (name, value) in options {
        engine.set_option(name, value)?;
    }
    Ok(engine)
}

/// The game from a FEN, or from the start, after some moves.
pub fn game_from(fen: Option<&str>, moves: &[String]) -> anyhow::Result<Game> {
    let start = match fen.map(str::trim) {
        None | Some("startpos") => Position::start(),
        Some(fen) => Position::from_fen(fen).context("bad FEN")?,
    };
    game_after(start, moves)
}

/// The arguments are read together, as the move text of a game.
pub fn game_after(start: Position, moves: &[String]) -> anyhow::Result<Game> {
    pgn::read_moves(start, &moves.join(" ")).context("--moves")
}

/// The files that some options name, such as a network or a book.
pub fn files_among<'a>(options: impl IntoIterator<Item = &'a (String, String)>) -> Vec<PathBuf> {
    options
        .into_iter()
        .map(|(_, value)| PathBuf::from(value))
        .filter(|path| path.is_file())
        .collect()
}
