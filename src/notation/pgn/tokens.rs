//! Splits PGN text into tokens, a line at a time.

use std::io::BufRead;
use std::iter::Peekable;

use super::fault::Fault;
use super::numbering::MoveNumber;
use super::results::{self, Termination};
use super::{Glyph, tags};
use crate::notation::decorations::{leading_glyph, undecorated};
use crate::notation::description::Description;
use crate::util::files::{Lines, MAX_LINE, excerpt};

#[derive(Debug)]
pub(super) enum Token {
    Tag(String, String),
    /// A line that was meant as a tag, with the name and value that can be made out.
    MalformedTag(String, String),
    Comment(String),
    Open,
    Close,
    Glyph(Glyph),
    /// A move with its marks, or marks alone, or something that ought to be. `Tokens::word` has it.
    Word(Option<MoveNumber>),
    End(Termination),
    Fault(Box<Fault>),
}

pub(super) struct Tokens<R: BufRead> {
    lines: Peekable<Lines<R>>,
    line: String,
    /// Where in the line the last token began, and where the next one is looked for.
    start: usize,
    at: usize,
    /// The last token is the first of its line, and whether a blank line has come since the one before.
    pub starts_line: bool,
    pub starts_paragraph: bool,
    pub line_number: u64,
    pub bytes_read: u64,
    /// The first line that was not UTF-8, until it has been reported.
    pub unreported_latin_1: Option<u64>,
    has_latin_1: bool,
}

fn fault(fault: Fault) -> Token {
    Token::Fault(Box::new(fault))
}

impl<R: BufRead> Tokens<R> {
    pub fn new(source: R) -> Tokens<R> {
        Tokens {
            lines: Lines::new(source).peekable(),
            line: String::new(),
            start: 0,
            at: 0,
            starts_line: false,
            starts_paragraph: false,
            line_number: 0,
            bytes_read: 0,
            unreported_latin_1: None,
            has_latin_1: false,
        }
    }

    /// The text of the last token.
    pub fn word(&self) -> &str {
        &self.line[self.start..self.at]
    }

    fn rest(&self) -> &str {
        &self.line[self.at..]
    }

    /// Passes over the last token and all that follows it on its line, and returns them.
    pub fn skip_line(&mut self) -> &str {
        self.at = self.line.len();
        self.word().trim_end()
    }

    /// Whether the last token closes its paragraph, with at most a comment behind it.
    pub fn is_closing(&mut self) -> bool {
        let rest = self.rest().trim();
        let is_line_done = rest.is_empty()
            || rest
                .strip_prefix('{')
                .is_some_and(|rest| rest.find('}').is_some_and(|end| end + 1 == rest.len()));
        let goes_on = |text: &str| text.trim_start().starts_with(|first| first != '[');
        is_line_done && !matches!(self.lines.peek(), Some(Ok(line)) if goes_on(&line.text))
    }

    /// Whether there is another line, or what is wrong with it.
    fn next_line(&mut self) -> Result<bool, Fault> {
        let Some(line) = self.lines.next().transpose().map_err(Fault::Unreadable)? else {
            return Ok(false);
        };
        self.bytes_read += line.text.len() as u64 + 1;
        self.line_number += 1;
        if line.foreign_bytes.is_some() && !std::mem::replace(&mut self.has_latin_1, true) {
            self.unreported_latin_1 = Some(self.line_number);
        }
        (self.start, self.at) = (0, 0);
        self.line = if line.is_too_long { String::new() } else { line.text };
        if line.is_too_long { Err(Fault::LongLine) } else { Ok(true) }
    }

    pub fn next(&mut self) -> Option<Token> {
        let mut number = None;
        (self.starts_line, self.starts_paragraph) = (false, false);
        loop {
            let spaces = self.rest().len() - self.rest().trim_start_matches(is_separator).len();
            (self.start, self.at) = (self.at + spaces, self.at + spaces);
            match self.rest().as_bytes().first() {
                None => match self.next_line() {
                    Ok(false) => return None,
                    Ok(true) if number.is_some() => {}
                    Ok(true) => {
                        self.starts_line = true;
                        self.starts_paragraph |= self.line.trim_start().is_empty();
                    }
                    Err(error) => return Some(fault(error)),
                },
                Some(b'%') if self.at == 0 => self.at = self.line.len(),
                Some(b'a'..=b'h' | b'A'..=b'Z') => return Some(self.take_word(number)),
                Some(b'{') => return Some(self.comment().map_or_else(fault, Token::Comment)),
                Some(b';') => return Some(Token::Comment(self.skip_line()[1..].trim().to_owned())),
                Some(b'[') => return Some(self.bracketed()),
                Some(b'(') => return Some(self.advance(1, Token::Open)),
                Some(b')') => return Some(self.advance(1, Token::Close)),
                Some(_) => match self.result_or_glyph() {
                    Some(token) => return Some(token),
                    None if self.take_number(&mut number) => {}
                    None => return Some(self.take_word(number)),
                },
            }
        }
    }

    fn advance(&mut self, bytes: usize, token: Token) -> Token {
        self.at += bytes;
        token
    }

    fn comment(&mut self) -> Result<String, Fault> {
        let mut text = String::new();
        self.at += 1;
        loop {
            let end = self.rest().find('}');
            if text.len() <= MAX_LINE {
                text += self.rest()[..end.unwrap_or(self.rest().len())].trim_end();
                text.push('\n');
            }
            self.at = end.map_or(self.line.len(), |end| self.at + end + 1);
            if end.is_some() {
                let is_cut = text.len() > MAX_LINE;
                return if is_cut { Err(Fault::LongComment) } else { Ok(text.trim().to_owned()) };
            }
            // A brace left open must not swallow the games after it.
            if !self.next_line()? || self.line.starts_with("[Event \"") {
                return Err(Fault::OpenComment);
            }
        }
    }

    /// A tag, or a command such as a clock that has lost its braces.
    fn bracketed(&mut self) -> Token {
        let rest = self.rest();
        if let Some(end) = rest.starts_with("[%").then(|| rest.find(']')).flatten() {
            return self.advance(end + 1, Token::Comment(rest[..=end].to_owned()));
        }
        if let Some((name, value, after)) = tags::split_tag(&rest[1..]) {
            return self.advance(rest.len() - after.len(), Token::Tag(name.to_owned(), value));
        }
        let token = match tags::salvage_tag(&rest[1..]).filter(|_| self.starts_line) {
            Some((name, value)) => Token::MalformedTag(name.to_owned(), value.to_owned()),
            None => fault(Fault::Misplaced(excerpt(rest))),
        };
        self.advance(rest.len(), token)
    }

    fn result_or_glyph(&mut self) -> Option<Token> {
        let rest = self.rest();
        if let Some(after_sign) = rest.strip_prefix('$') {
            let digits = &after_sign[..after_sign.bytes().take_while(u8::is_ascii_digit).count()];
            return Some(self.advance(1 + digits.len(), Token::Glyph(Glyph(digits.parse().ok()?))));
        }
        if let Some((glyph, after)) = leading_glyph(rest) {
            return Some(self.advance(rest.len() - after.len(), Token::Glyph(glyph)));
        }
        let is_move_number =
            matches!(rest.as_bytes(), [b'2'..=b'9', ..] | [b'1', b'.' | b'0'..=b'9', ..]);
        let (ending, after) = if is_move_number { None } else { results::split_off(rest) }?;
        Some(self.advance(rest.len() - after.len(), Token::End(ending)))
    }

    /// Takes a move number, or the dots that follow one after a space.
    fn take_number(&mut self, number: &mut Option<MoveNumber>) -> bool {
        let rest = self.rest();
        let (digits, after_digits) =
            rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let after_dots = after_digits.trim_start_matches(['.', '…']);
        let dots = &after_digits[..after_digits.len() - after_dots.len()];
        let is_for_black = dots.len() > 1;
        match (digits.parse(), number.as_mut()) {
            (Ok(value), _)
                if !dots.is_empty()
                    || !digits.starts_with('0') && !after_dots.starts_with(['-', '/', ':']) =>
            {
                *number = Some(MoveNumber { value, is_for_black, starts_line: self.starts_line });
            }
            (Err(_), Some(number)) if digits.is_empty() && !dots.is_empty() => {
                number.is_for_black |= is_for_black
            }
            _ if digits.is_empty() && !dots.is_empty() => {}
            _ => return false,
        }
        self.at = self.line.len() - after_dots.len();
        true
    }

    fn take_word(&mut self, number: Option<MoveNumber>) -> Token {
        let rest = self.rest();
        let mut length = word_length(rest);
        // In `a8(Q)` the brackets open no variation.
        if let [b'(', b'Q' | b'R' | b'B' | b'N' | b'q' | b'r' | b'b' | b'n', b')', ..] =
            rest.as_bytes()[length..]
            && rest[..length].ends_with(['1', '8', '='])
        {
            length += 2 + word_length(&rest[length + 2..]);
        }
        self.advance(without_result(&rest[..length]).len(), Token::Word(number))
    }
}

/// A result may touch the last move, as in `Qh4#0-1`.
fn without_result(word: &str) -> &str {
    let is_move = |rest: &&str| Description::of(undecorated(rest).0).is_some();
    let endings = ["1-0", "0-1", "1/2-1/2", "½-½"].into_iter();
    endings.filter_map(|result| word.strip_suffix(result)).find(is_move).unwrap_or(word)
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | '\u{200B}' | '\u{FEFF}')
}

/// The first character is part of the word, whatever it is.
fn word_length(text: &str) -> usize {
    let ends_word = |&(_, symbol): &(usize, char)| {
        is_separator(symbol) || matches!(symbol, '{' | '(' | ')' | ';' | '[' | '$' | '*')
    };
    text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(at, _)| at)
}
