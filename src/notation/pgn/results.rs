//! The ways that a game's result is written.

use crate::chess::{Color, GameResult};

/// What a game closes with. An unfinished one has no result.
pub(super) type Termination = Option<GameResult>;

const WHITE_WINS: Termination = Some(GameResult::Win(Color::White));
const BLACK_WINS: Termination = Some(GameResult::Win(Color::Black));
const DRAWN: Termination = Some(GameResult::Draw);

/// Each side's points, and what they come to.
const SCORES: [(&str, &str, Termination); 7] = [
    ("1/2", "1/2", DRAWN),
    ("½", "½", DRAWN),
    ("0.5", "0.5", DRAWN),
    ("0,5", "0,5", DRAWN),
    ("1", "0", WHITE_WINS),
    ("0", "1", BLACK_WINS),
    ("=", "=", DRAWN),
];
const SINGLE_WORDS: [(&str, Termination); 6] = [
    ("1/2", DRAWN),
    ("½", DRAWN),
    ("*", None),
    ("+:-", WHITE_WINS),
    ("-:+", BLACK_WINS),
    ("-:-", None),
];
/// These are also the marks for a clear advantage.
const FORFEITS: [(&str, Termination); 4] =
    [("+/-", WHITE_WINS), ("-/+", BLACK_WINS), ("+-", WHITE_WINS), ("-+", BLACK_WINS)];

/// The result that a text starts with, if it can be nothing else, and the text after it.
pub(super) fn split_off(text: &str) -> Option<(Termination, &str)> {
    let is_dash = |symbol: char| matches!(symbol, '-' | ':' | '‐'..='—' | '−');
    let score = SCORES.iter().find_map(|&(white, black, ending)| {
        let rest = text.strip_prefix(white)?.trim_start().strip_prefix(is_dash)?;
        Some((ending, rest.trim_start().strip_prefix(black)?))
    });
    let word =
        || SINGLE_WORDS.iter().find_map(|&(word, ending)| Some((ending, text.strip_prefix(word)?)));
    let goes_on = |next: char| next.is_alphanumeric() || is_dash(next) || next == '/';
    score.or_else(word).filter(|(_, rest)| !rest.starts_with(goes_on))
}

/// What a `Result` tag says, or a word that closes a game.
pub(super) fn read(text: &str) -> Option<Termination> {
    let forfeit = FORFEITS.iter().find(|(word, _)| *word == text.trim()).map(|&(_, ending)| ending);
    forfeit.or_else(|| Some(split_off(text.trim())?.0))
}

/// The result that a game's last word stands for, though elsewhere it would be a mark or a move.
pub(super) fn of_closing_word(word: &str, tag: Option<&str>) -> Option<Termination> {
    match tag.map(str::trim) {
        Some(tag) if tag == word => Some(read(word).flatten()),
        Some(tag) => read(word).filter(|&ending| read(tag) == Some(ending)),
        None => read(word).filter(|_| word.contains('/')),
    }
}
