//! Piece letters in other languages. A game is in one language throughout, so each move rules some
//! out, and a move is read only if all that are left agree on it.

use super::fault::Fault;
use crate::chess::{Move, Position};
use crate::notation::MoveError;
use crate::notation::description::read_bare_move;
use crate::util::files::excerpt;

type Letters = [&'static str; 5];

/// For the king, queen, rook, bishop and knight.
const ENGLISH: Letters = ["K", "Q", "R", "B", "N"];
const LANGUAGES: [(&str, Letters); 11] = [
    ("English", ENGLISH),
    ("German", ["K", "D", "T", "L", "S"]),
    ("French", ["R", "D", "T", "F", "C"]),
    ("Spanish or Italian", ["R", "D", "T", "A", "C"]),
    ("Portuguese", ["R", "D", "T", "B", "C"]),
    ("Dutch", ["K", "D", "T", "L", "P"]),
    ("Polish", ["K", "H", "W", "G", "S"]),
    ("Czech", ["K", "D", "V", "S", "J"]),
    ("Hungarian", ["K", "V", "B", "F", "H"]),
    ("Finnish", ["K", "D", "T", "L", "R"]),
    ("Russian", ["Кр", "Ф", "Л", "С", "К"]),
];

/// Which of [`LANGUAGES`] a game may still be in.
pub(super) struct Languages([bool; LANGUAGES.len()]);

impl Default for Languages {
    fn default() -> Languages {
        Languages([true; LANGUAGES.len()])
    }
}

/// The piece that a move starts with and the one that it promotes to, as places in `letters`, with
/// the text between. There is nothing if it has a capital that is not among them.
fn split<'a>(text: &'a str, letters: &Letters) -> Option<(Option<usize>, &'a str, Option<usize>)> {
    let text = text.strip_suffix(')').unwrap_or(text);
    let mover = letters.iter().position(|letter| text.starts_with(letter));
    let rest = &text[mover.map_or(0, |kind| letters[kind].len())..];
    let promotion = letters.iter().position(|letter| rest.ends_with(letter));
    let middle = &rest[..rest.len() - promotion.map_or(0, |kind| letters[kind].len())];
    let is_foreign = |symbol: char| symbol.is_uppercase() && !"OXОΟ".contains(symbol);
    (!middle.contains(is_foreign)).then_some((mover, middle, promotion))
}

fn read_in(position: &Position, text: &str, letters: &Letters) -> Option<Move> {
    let (mover, middle, promotion) = split(text, letters)?;
    let [mover, promotion] = [mover, promotion].map(|kind| kind.map_or("", |kind| ENGLISH[kind]));
    read_bare_move(position, &format!("{mover}{middle}{promotion}")).ok()
}

impl Languages {
    /// Reads a move that has no marks after it. English goes first while it is possible.
    pub fn read(&mut self, position: &Position, text: &str) -> Result<Move, Fault> {
        let (side, number) = (position.side_to_move(), position.fullmove_number());
        let error = match read_bare_move(position, text) {
            Ok(mv) if self.0[0] => {
                self.keep_those_like_english(text);
                return Ok(mv);
            }
            Err(error @ MoveError::Foreign(_)) if self.0[0] => {
                return Err(Fault::Move { side, number, error });
            }
            other => other.err().unwrap_or_else(|| MoveError::Illegal(excerpt(text))),
        };
        let readings = LANGUAGES.map(|(_, letters)| read_in(position, text, &letters));
        let fitting = |is_left: bool| {
            let all = LANGUAGES.iter().zip(readings).zip(self.0);
            all.filter_map(move |((&(name, _), mv), left)| {
                Some((name, mv.filter(|_| left == is_left)?))
            })
        };
        let fault = |cause| Fault::Language { side, number, text: excerpt(text), cause };
        let Some((name, mv)) = fitting(true).next() else {
            return Err(match fitting(false).find(|&(name, _)| name != LANGUAGES[0].0) {
                Some((name, _)) if matches!(error, MoveError::Malformed(_)) => {
                    fault(format!("would be a move in {name}, which the earlier ones are not in"))
                }
                _ => Fault::Move { side, number, error },
            });
        };
        if let Some((other, _)) = fitting(true).find(|&(_, other)| other != mv) {
            return Err(fault(format!("is one move in {name} and another in {other}")));
        }
        self.0
            .iter_mut()
            .zip(readings)
            .for_each(|(is_left, reading)| *is_left &= reading.is_some());
        Ok(mv)
    }

    fn keep_those_like_english(&mut self, text: &str) {
        if self.0[1..].contains(&true) && text.contains(char::is_uppercase) {
            let english = split(text, &ENGLISH);
            for (is_left, (_, letters)) in self.0.iter_mut().zip(&LANGUAGES).skip(1) {
                *is_left &= english.is_some() && split(text, letters) == english;
            }
        }
    }
}
