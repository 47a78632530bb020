//! What can be wrong with a game.

use std::io;

use crate::chess::{Color, FenError};
use crate::notation::MoveError;
use crate::util::files::{LATIN_1_NOTICE, MAX_LINE};

pub(super) const DEEPEST_NESTING: usize = 64;
pub(super) const MAX_TAGS: usize = 256;
/// No game may take up more of a file than this many bytes.
pub(super) const LONGEST_GAME: u64 = 4 << 20;

/// What is wrong with a game, or odd about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each has its message")]
pub enum Fault {
    #[error(transparent)]
    Unreadable(io::Error),
    #[error("a line is over {MAX_LINE} bytes long")]
    LongLine,
    #[error("a comment is over {MAX_LINE} bytes long")]
    LongComment,
    #[error("the game is over {LONGEST_GAME} bytes long")]
    LongGame,
    #[error("the game has over {MAX_TAGS} tags")]
    ManyTags,
    #[error("the variant {0:?} is not played")]
    Variant(String),
    #[error("bad FEN tag: {0}")]
    Fen(FenError),
    #[error("{side}'s move {number}: {error}")]
    Move { side: Color, number: u16, error: MoveError },
    #[error("{side}'s move {number}: {text} is not English, and {cause}")]
    Language { side: Color, number: u16, text: String, cause: String },
    #[error("{side}'s move {number}: a null move is not possible in check")]
    NullMoveInCheck { side: Color, number: u16 },
    #[error(
        "{written} stands where {side}'s move {due} is due, so a move is missing or one too many"
    )]
    WrongSide { written: String, side: Color, due: i64 },
    #[error("the moves start at number {0}, and no position is given for that")]
    LateStart(u32),
    #[error("a comment is never closed")]
    OpenComment,
    #[error("a variation is never closed")]
    OpenVariation,
    #[error("a bracket closes no variation")]
    StrayBracket,
    #[error("a variation comes before any move")]
    EarlyVariation,
    #[error("variations are nested more than {DEEPEST_NESTING} deep")]
    DeepNesting,
    #[error("{0:?} does not belong among the moves")]
    Misplaced(String),

    #[error("there is not exactly one game")]
    NotOneGame,

    // The game is still read after those below, and they come as warnings.
    #[error("{0:?} is no part of a game, and is passed over")]
    StrayText(String),
    #[error("{text:?} is not a proper tag, and is read as {name} {value:?}")]
    MalformedTag { text: String, name: String, value: String },
    #[error("move {due} is numbered {written}, so moves may be missing")]
    WrongNumber { written: u32, due: i64 },
    #[error("the Result tag says {tag}, but the moves end with {ending}, which is taken")]
    TwoResults { tag: String, ending: String },
    #[error("some letters could not be decoded, and stand as \u{FFFD}")]
    Garbled,
    #[error("{LATIN_1_NOTICE}")]
    Latin1,
}

/// A fault, and where it is.
#[derive(Debug, thiserror::Error)]
#[error("{file}, game {game}{players}, line {line}: {fault}")]
pub struct PgnError {
    pub(super) file: Box<str>,
    /// The game's number in its file, from 1.
    pub game: u64,
    pub(super) players: Box<str>,
    /// From 1.
    pub line: u64,
    /// What is wrong.
    pub fault: Fault,
}
