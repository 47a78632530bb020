//! Tag pairs, and the start position that they describe.

use super::fault::Fault;
use crate::chess::{Position, Variant};
use crate::util::files::excerpt;

pub(super) const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

/// What programs call a game by the rules of chess or Chess960, in small letters and digits.
#[rustfmt::skip]
const STANDARD_NAMES: [&str; 17] = [
    "", "standard", "chess", "normal", "classical", "classic", "regular", "orthodox", "fromposition", "setup",
    "odds", "oddschess", "bullet", "lightning", "blitz", "rapid", "untimed",
];
#[rustfmt::skip]
const CHESS960_NAMES: [&str; 10] = [
    "chess960", "960", "fischerandom", "fischerrandom", "fischerrandomchess", "frc", "dfrc", "wildfr", "freestyle",
    "freestylechess",
];

/// A game's tag pairs. Names are found in any case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags(pub(crate) Vec<(String, String)>);

impl Tags {
    /// Each name with its value, in the order that they came in.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of a tag.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    /// The value, unless it only says that it is unknown.
    pub(crate) fn known(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| !value.trim_matches(['?', '.', ' ']).is_empty())
    }

    /// Takes a tag away.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
    }

    /// Adds a tag or replaces its value. Whatever a name may not hold becomes `_`.
    pub fn set(&mut self, name: &str, value: &str) {
        let name = &name.replace(|symbol| !is_in_name(symbol), "_");
        let pair = (name.to_owned(), value.to_owned());
        match self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(old) => *old = pair,
            None => self.0.push(pair),
        }
    }

    pub(super) fn start_position(&self) -> Result<Position, Fault> {
        let name = self.known("Variant").unwrap_or("");
        let plain: String = name.chars().filter(|symbol| symbol.is_alphanumeric()).collect();
        let [is_standard, is_chess960] = [&STANDARD_NAMES[..], &CHESS960_NAMES]
            .map(|names| names.contains(&plain.to_ascii_lowercase().as_str()));
        if !is_standard && !is_chess960 {
            return Err(Fault::Variant(excerpt(name)));
        }
        let Some(fen) = self.known("FEN") else { return Ok(Position::start()) };
        // In standard chess a right whose king has left home is stale. Only a starting array shows
        // that a game is Chess960 although no tag says so.
        let is_array = fen.contains("/pppppppp/8/8/8/8/PPPPPPPP/");
        let variant = if is_chess960 || is_array { Variant::Chess960 } else { Variant::Standard };
        Position::from_fen_as(fen, variant).map_err(Fault::Fen)
    }
}

fn is_in_name(symbol: char) -> bool {
    symbol.is_alphanumeric() || "_-".contains(symbol)
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_in_name)
}

/// The name, the value and what follows a tag, given the text after its bracket. Some programs do
/// not escape a quote in a value, so only a quote in front of a bracket ends it.
pub(super) fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, quoted) = text.split_once(['"', '“'])?;
    // Inside plain quotes, typographic ones are text.
    let is_plain = text[name.len()..].starts_with('"') && quoted.contains('"');
    let name = Some(name.trim()).filter(|name| is_name(name))?;
    let (mut value, mut symbols) = (String::new(), quoted.chars());
    loop {
        match (symbols.next()?, symbols.as_str()) {
            ('\\', rest) if rest.starts_with(['"', '\\']) && !closes_line(rest) => {
                value.extend(symbols.next())
            }
            (quote @ ('"' | '”'), rest)
                if rest.trim_start().starts_with(']') && (quote == '"' || !is_plain) =>
            {
                return Some((name, value, &rest.trim_start()[1..]));
            }
            (symbol, _) => value.push(symbol),
        }
    }
}

fn closes_line(text: &str) -> bool {
    text.strip_prefix("\"]").is_some_and(|rest| rest.trim_start().is_empty())
}

/// What a line that is no proper tag, such as `[White Smith]`, was meant to say.
pub(super) fn salvage_tag(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let (name, value) = text.split_at(text.find([' ', '\t', '"', '=', ']']).unwrap_or(text.len()));
    let value =
        value.trim_matches(|symbol: char| symbol.is_whitespace() || "\"'“”‘’=]".contains(symbol));
    (name.starts_with(char::is_alphabetic) && is_name(name)).then_some((name, value))
}
