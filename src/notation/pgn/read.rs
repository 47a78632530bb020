//! Reads games one at a time, in memory that does not grow with the file. This file decides where
//! a game begins and ends. A faulty game gives an error that says where, and those after it are
//! still read.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::str::FromStr;

use super::builder::GameBuilder;
use super::fault::{Fault, LONGEST_GAME, PgnError};
use super::tokens::{Token, Tokens};
use super::{PgnGame, results};
use crate::chess::{Game, Position};
use crate::notation::decorations::undecorated;
use crate::notation::description::Description;
use crate::notation::is_null_move;
use crate::util::files::{self, Encoding, Text, excerpt};

/// The games of a file, one at a time. After a faulty game it goes on with the next.
pub struct PgnReader<'a> {
    tokens: Tokens<Text<'a>>,
    name: String,
    games: u64,
    /// The token that showed the last game to be over.
    next_token: Option<Token>,
    /// Comments between two games that belong to the second.
    preface: Vec<String>,
    warnings: Vec<PgnError>,
}

impl<'a> PgnReader<'a> {
    /// Opens a file, which is read as by [`PgnReader::from_bytes`]. `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> io::Result<PgnReader<'a>> {
        PgnReader::open_as(path, None)
    }

    /// The same for a file whose encoding may be known.
    pub fn open_as(
        path: impl AsRef<Path>,
        encoding: Option<Encoding>,
    ) -> io::Result<PgnReader<'a>> {
        let path = path.as_ref();
        Ok(PgnReader::new(files::open_text_as(path, encoding)?, &path.display().to_string()))
    }

    /// Reads UTF-8, UTF-16 with its byte-order mark, or else Latin-1. With the `tools` feature the
    /// bytes may be compressed by zstd, gzip, bzip2 or zip. `name` stands for them in errors.
    pub fn from_bytes(bytes: impl Read + Send + 'a, name: &str) -> PgnReader<'a> {
        match files::decode(bytes, None) {
            Ok(text) => PgnReader::new(text, name),
            Err(error) => PgnReader {
                next_token: Some(Token::Fault(Box::new(Fault::Unreadable(error)))),
                ..PgnReader::new(io::empty(), name)
            },
        }
    }

    /// The source gives UTF-8.
    pub(crate) fn new(source: impl BufRead + Send + 'a, name: &str) -> PgnReader<'a> {
        let (tokens, name) = (Tokens::new(Box::new(source) as Text), name.to_owned());
        PgnReader {
            tokens,
            name,
            games: 0,
            next_token: None,
            preface: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The games, with `warn` told of whatever was odd about them and still read.
    pub fn warning(
        mut self,
        mut warn: impl FnMut(PgnError),
    ) -> impl Iterator<Item = Result<PgnGame, PgnError>> {
        std::iter::from_fn(move || {
            let game = self.next();
            self.warnings.drain(..).for_each(&mut warn);
            game
        })
    }

    /// Feeds `builder` up to its result, or to what must belong to the next game.
    fn read_body(&mut self, builder: &mut GameBuilder) {
        let (mut first_byte, mut has_gap) = (self.tokens.bytes_read, false);
        while !builder.has_ended()
            && let Some(token) = self.next_token.take().or_else(|| self.tokens.next())
        {
            let line = self.tokens.line_number;
            has_gap = !builder.is_blank() && (has_gap || self.tokens.starts_paragraph);
            if builder.is_blank() && !self.can_begin_game(&token) {
                builder.warn(line, Fault::StrayText(excerpt(self.tokens.skip_line())));
                first_byte = self.tokens.bytes_read;
            } else if self.begins_another_game(builder, &token, has_gap) {
                return self.next_token = Some(token);
            } else {
                if self.tokens.bytes_read - first_byte > LONGEST_GAME {
                    builder.fail(line, Fault::LongGame);
                }
                let token = self.as_closing_result(builder, &token).unwrap_or(token);
                builder.add(token, self.tokens.word(), line);
            }
        }
    }

    /// Titles and rules of stars cannot.
    fn can_begin_game(&self, token: &Token) -> bool {
        match token {
            Token::Word(Some(number)) if number.value == 1 => true,
            Token::Word(_) => {
                let (text, _) = undecorated(self.tokens.word());
                Description::of(text).is_some() || is_null_move(text) && !text.starts_with('-')
            }
            Token::Fault(fault) => !matches!(**fault, Fault::Misplaced(_)),
            Token::Tag(..) | Token::MalformedTag(..) | Token::Comment(_) => true,
            Token::Open | Token::Close | Token::Glyph(_) | Token::End(_) => false,
        }
    }

    /// `has_gap` says whether a blank line has come since the game began.
    fn begins_another_game(&self, builder: &GameBuilder, token: &Token, has_gap: bool) -> bool {
        match token {
            Token::Tag(name, _) | Token::MalformedTag(name, _) => {
                builder.has_move_text
                    || (has_gap || name == "Event") && builder.tags.get(name).is_some()
            }
            Token::Word(Some(number)) => builder.is_restarted_by(*number, self.tokens.word()),
            _ => false,
        }
    }

    fn as_closing_result(&mut self, builder: &GameBuilder, token: &Token) -> Option<Token> {
        let word = self.tokens.word();
        let is_plainly_a_move = word.starts_with(char::is_alphabetic)
            && word.ends_with(|last: char| last.is_ascii_digit());
        if !matches!(token, Token::Word(None)) || is_plainly_a_move || builder.is_in_variation() {
            return None;
        }
        let ending = results::of_closing_word(word, builder.tags.get("Result"))?;
        self.tokens.is_closing().then_some(Token::End(ending))
    }

    /// What follows a result stays with its game, except for a paragraph that leads into the next.
    fn read_epilogue(&mut self, builder: &mut GameBuilder) {
        let (first_byte, mut is_apart) = (self.tokens.bytes_read, false);
        while self.tokens.bytes_read - first_byte <= LONGEST_GAME {
            let token = self.tokens.next();
            let is_move_text = matches!(token, Some(Token::Word(_)));
            if token.is_none() || self.tokens.starts_paragraph && !is_move_text {
                self.preface.drain(..).for_each(|text| builder.add_comment(text));
            }
            is_apart |= self.tokens.starts_paragraph;
            match token {
                Some(Token::Comment(text)) if is_apart => self.preface.push(text),
                Some(Token::Comment(text)) => builder.add_comment(text),
                Some(token)
                    if !is_apart && !self.tokens.starts_line && !self.can_begin_game(&token) =>
                {
                    builder.add_comment(self.tokens.skip_line().replace(['{', '}'], ""));
                }
                token => return self.next_token = token,
            }
        }
    }
}

impl Iterator for PgnReader<'_> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut builder = GameBuilder::default();
        self.preface.drain(..).for_each(|text| builder.add_comment(text));
        self.read_body(&mut builder);
        let last_line = self.tokens.line_number;
        if builder.has_ended() {
            self.read_epilogue(&mut builder);
        }
        if let Some(line) = self.tokens.unreported_latin_1.take() {
            builder.warnings.push((line, Fault::Latin1));
        }
        self.games += 1;
        let players = builder.players();
        let located = |(line, fault)| PgnError {
            file: self.name.as_str().into(),
            game: self.games,
            players: players.as_str().into(),
            line,
            fault,
        };
        let game = (!builder.is_blank()).then(|| builder.finish(last_line).map_err(located));
        self.warnings = builder.warnings.into_iter().map(located).collect();
        game
    }
}

/// Reads a text that holds exactly one game.
impl FromStr for PgnGame {
    type Err = PgnError;

    fn from_str(text: &str) -> Result<PgnGame, PgnError> {
        PgnReader::new(text.as_bytes(), "PGN").only_game()
    }
}

impl PgnReader<'_> {
    pub(crate) fn only_game(mut self) -> Result<PgnGame, PgnError> {
        let first = self.next().transpose()?.filter(|_| self.next().is_none());
        let (file, line) = (self.name.into(), self.tokens.line_number);
        first.ok_or(PgnError {
            file,
            game: self.games,
            players: Box::default(),
            line,
            fault: Fault::NotOneGame,
        })
    }
}

/// The game that some move text makes from a position. Here nothing is let pass with a warning.
pub fn read_moves(start: Position, text: &str) -> Result<Game, Fault> {
    let (mut tokens, mut builder) = (Tokens::new(text.as_bytes()), GameBuilder::starting_at(start));
    while let Some(token) = tokens.next() {
        let is_move = matches!(token, Token::Word(_));
        if matches!(token, Token::Tag(..) | Token::MalformedTag(..))
            || is_move && (builder.has_ended() || is_null_move(undecorated(tokens.word()).0))
        {
            return Err(Fault::Misplaced(excerpt(tokens.word())));
        }
        builder.add(token, tokens.word(), tokens.line_number);
    }
    let game = builder.finish(0).map_err(|(_, fault)| fault)?;
    builder.warnings.pop().map_or_else(|| Ok(game.to_game()), |(_, fault)| Err(fault))
}
