//! Splits PGN text into tokens, a line at a time.

use std::io::{self, BufRead};

use super::GameResult;
use crate::chess::Color;
use crate::files::{Lines, MAX_LINE, excerpt};

#[derive(Debug)]
pub enum Token {
    Tag(String, String),
    Comment(String),
    Open,
    Close,
    /// The number 1 with one dot, after a blank line: perhaps a new game.
    FirstMoveNumber,
    Glyph(u8),
    /// A move, or something that ought to be one. `Tokens::word` has its text.
    Word,
    End(Option<GameResult>),
    Fault(String),
}

pub struct Tokens<R> {
    lines: Lines<R>,
    line: String,
    /// Where in the line the last token began, and where the next one is looked for.
    start: usize,
    at: usize,
    follows_blank_line: bool,
    pub line_number: u64,
    pub bytes_read: u64,
}

/// The marks that stand for glyphs, with their numbers in the standard.
#[rustfmt::skip]
const MARKS: [(&str, u8); 24] = [
    ("!", 1), ("?", 2), ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("□", 7), ("=", 10), ("∞", 13),
    ("⩲", 14), ("+=", 14), ("+/=", 14), ("⩱", 15), ("=+", 15), ("=/+", 15), ("±", 16), ("+/-", 16),
    ("∓", 17), ("-/+", 17), ("+-", 18), ("+−", 18), ("-+", 19), ("−+", 19), ("N", 146),
];

fn result_of(word: &str) -> Option<Option<GameResult>> {
    Some(match word {
        "1-0" | "1–0" | "1:0" => Some(GameResult::Win(Color::White)),
        "0-1" | "0–1" | "0:1" => Some(GameResult::Win(Color::Black)),
        "1/2-1/2" | "1/2–1/2" | "½-½" | "½–½" | "1/2" | "0.5-0.5" => Some(GameResult::Draw),
        "*" => None,
        _ => return None,
    })
}

/// What a `Result` tag says.
pub fn tagged_result(value: &str) -> Option<GameResult> {
    result_of(value.trim()).flatten()
}

impl<R: BufRead> Tokens<R> {
    pub fn new(source: R) -> Tokens<R> {
        Tokens {
            lines: Lines::new(source),
            line: String::new(),
            start: 0,
            at: 0,
            follows_blank_line: false,
            line_number: 0,
            bytes_read: 0,
        }
    }

    pub fn word(&self) -> &str {
        &self.line[self.start..self.at]
    }

    fn rest(&self) -> &str {
        &self.line[self.at..]
    }

    /// Whether the new line is whole. There is none at the end of the text.
    fn next_line(&mut self) -> io::Result<Option<bool>> {
        let Some(line) = self.lines.next().transpose()? else { return Ok(None) };
        self.follows_blank_line = self.line.trim().is_empty();
        self.bytes_read += line.text.len() as u64 + 1;
        self.line_number += 1;
        (self.line, self.start, self.at) =
            (if line.is_too_long { String::new() } else { line.text }, 0, 0);
        Ok(Some(!line.is_too_long))
    }

    pub fn next(&mut self) -> io::Result<Option<Token>> {
        loop {
            self.at = self.line.len() - self.rest().trim_start().len();
            self.start = self.at;
            let token = match self.rest().as_bytes().first() {
                Some(b'%') if self.at == 0 => {
                    self.at = self.line.len();
                    None
                }
                None => match self.next_line()? {
                    None => return Ok(None),
                    Some(is_whole) => (!is_whole)
                        .then(|| Token::Fault(format!("a line is over {MAX_LINE} bytes long"))),
                },
                Some(b'{') => Some(self.comment()?),
                Some(b';') => Some(self.advance(
                    self.rest().len(),
                    Token::Comment(self.rest()[1..].trim().to_owned()),
                )),
                Some(b'[') => Some(self.tag()),
                Some(b'(') => Some(self.advance(1, Token::Open)),
                Some(b')') => Some(self.advance(1, Token::Close)),
                Some(_) => self.symbol(),
            };
            if token.is_some() {
                return Ok(token);
            }
        }
    }

    fn advance(&mut self, bytes: usize, token: Token) -> Token {
        self.at += bytes;
        token
    }

    fn comment(&mut self) -> io::Result<Token> {
        let mut text = String::new();
        self.at += 1;
        loop {
            let end = self.rest().find('}');
            if text.len() <= MAX_LINE {
                text += &self.rest()[..end.unwrap_or(self.rest().len())];
                text.push(' ');
            }
            self.at = end.map_or(self.line.len(), |end| self.at + end + 1);
            if end.is_some() {
                let overlong = || Token::Fault(format!("a comment is over {MAX_LINE} bytes long"));
                return Ok(if text.len() > MAX_LINE {
                    overlong()
                } else {
                    Token::Comment(text.trim().to_owned())
                });
            }
            // A brace left open must not swallow the games after it.
            if self.next_line()? != Some(true) || self.line.starts_with("[Event \"") {
                return Ok(Token::Fault("a comment is never closed".to_owned()));
            }
        }
    }

    fn tag(&mut self) -> Token {
        match split_tag(&self.rest()[1..]) {
            Some((name, value, rest)) => {
                self.advance(self.rest().len() - rest.len(), Token::Tag(name.to_owned(), value))
            }
            None => self.advance(
                self.rest().len(),
                Token::Fault(format!("{:?} is not a tag", excerpt(self.rest()))),
            ),
        }
    }

    /// A move, a result, a glyph, or (giving nothing) a move number.
    fn symbol(&mut self) -> Option<Token> {
        let rest = self.rest();
        let is_mark = |symbol: char| symbol == '!' || symbol == '?';
        let begins_with_mark = rest.starts_with(is_mark);
        let ends_word = |&(at, symbol): &(usize, char)| {
            at > 0
                && (symbol.is_whitespace()
                    || matches!(symbol, '{' | '(' | ')' | ';' | '[' | '$' | '*')
                    || is_mark(symbol) != begins_with_mark)
        };
        let word = &rest[..rest.char_indices().find(ends_word).map_or(rest.len(), |(at, _)| at)];
        let (length, token) = classify(word, self.follows_blank_line && self.at == 0);
        self.at += length;
        token
    }
}

/// How much of `word` the token takes up, and the token unless it means nothing.
fn classify(word: &str, opens_paragraph: bool) -> (usize, Option<Token>) {
    if word.len() > 1 && word.as_bytes()[0].is_ascii_alphabetic() {
        return (word.len(), (word != "e.p." && word != "ep").then_some(Token::Word));
    }
    if let Some(result) = result_of(word) {
        return (word.len(), Some(Token::End(result)));
    }
    let after_digits = word.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…']);
    if after_dots.len() < after_digits.len() || after_digits.is_empty() && !word.starts_with('0') {
        let number = &word[..word.len() - after_dots.len()];
        return (
            number.len(),
            (opens_paragraph && number == "1.").then_some(Token::FirstMoveNumber),
        );
    }
    let by_number = word.strip_prefix('$').and_then(|digits| digits.parse().ok());
    let glyph = by_number.or(MARKS.iter().find(|(mark, _)| *mark == word).map(|&(_, glyph)| glyph));
    (word.len(), Some(glyph.map_or(Token::Word, Token::Glyph)))
}

/// The name, the value and what follows the tag. Some programs do not escape a quote in a value,
/// so only a quote in front of a bracket ends it.
fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, quoted) = text.split_once(['"', '“'])?;
    let name = Some(name.trim()).filter(|name| {
        !name.is_empty()
            && name.chars().all(|symbol| symbol.is_alphanumeric() || "_-".contains(symbol))
    })?;
    let (mut value, mut symbols) = (String::new(), quoted.chars());
    loop {
        match (symbols.next()?, symbols.as_str()) {
            ('\\', rest) if rest.starts_with(['"', '\\']) && rest.trim_end() != "\"]" => {
                value.extend(symbols.next())
            }
            ('"' | '”', rest) if rest.trim_start().starts_with(']') => {
                return Some((name, value, &rest.trim_start()[1..]));
            }
            (symbol, _) => value.push(symbol),
        }
    }
}
