//! Moves as text: long algebraic (`g1f3`), as UCI uses it, and standard algebraic (`Nf3`). Whole
//! games are in [`pgn`].
//!
//! ```
//! use caponier::chess::{Position, Variant};
//! use caponier::notation;
//!
//! let start = Position::start();
//! let mv = notation::parse_move(&start, "Nf3")?;
//! assert_eq!(notation::lan(mv, Variant::Standard), "g1f3");
//! assert_eq!(notation::san(&start, mv).as_deref(), Some("Nf3"));
//! # Ok::<(), notation::MoveError>(())
//! ```

mod decorations;
mod description;
pub(crate) mod epd;
mod lan;
pub mod pgn;
mod positions;
mod san;

pub use lan::lan;
pub use san::san;

pub(crate) use lan::{divided_counts, parse_lan};
pub(crate) use positions::{pick_positions, read_positions};
pub(crate) use san::numbered_line;

use crate::chess::{Game, Move, Position};
use crate::util::files::excerpt;

/// Why a text names no move. Each kind holds the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It does not have the form of a move.
    #[error("{0:?} is not a move")]
    Malformed(String),
    /// No legal move fits it.
    #[error("{0} is not legal")]
    Illegal(String),
    /// Several legal moves fit it.
    #[error("{0} is ambiguous")]
    Ambiguous(String),
    /// Its letter means a pawn in English and a knight in Dutch, and a knight could make the move.
    #[error("{0} may be a pawn's move, or in Dutch a knight's; piece letters must be English")]
    Foreign(String),
}

/// Reads a move in either notation, with any marks after it. Castling may be `e1g1`, `e1h1` or `O-O`.
pub fn parse_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    let (bare, _) = decorations::undecorated(text);
    description::read_bare_move(position, bare).map_err(|error| error.about(text))
}

impl MoveError {
    fn about(mut self, whole: &str) -> MoveError {
        let (MoveError::Malformed(text)
        | MoveError::Illegal(text)
        | MoveError::Ambiguous(text)
        | MoveError::Foreign(text)) = &mut self;
        *text = excerpt(whole);
        self
    }
}

/// Whether a word stands for a pass.
pub(crate) fn is_null_move(word: &str) -> bool {
    matches!(word, "--" | "Z0" | "0000" | "@@@@" | "<>")
}

/// Whether a word is only marks, such as the `+` of `Rd8 +`.
pub(crate) fn is_decoration(word: &str) -> bool {
    decorations::undecorated(word).0.is_empty()
}

/// A fault in a list of moves.
#[derive(Debug, thiserror::Error)]
#[error("move {number} of the list: {error} in {fen}")]
pub(crate) struct MoveListError {
    number: usize,
    error: MoveError,
    fen: String,
}

/// Plays the list of moves that a program sent. Move numbers among them are passed over.
pub(crate) fn play_moves<'a>(
    game: &mut Game,
    words: impl IntoIterator<Item = &'a str>,
) -> Result<(), MoveListError> {
    let texts = words.into_iter().map(without_move_number).filter(|text| !text.is_empty());
    for (index, text) in texts.enumerate() {
        let played = parse_move(game.position(), text)
            .and_then(|mv| game.play(mv).map_err(|_| MoveError::Illegal(excerpt(text))));
        played.map_err(|error| MoveListError {
            number: index + 1,
            error,
            fen: game.position().fen(),
        })?;
    }
    Ok(())
}

fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…']) } else { word }
}
