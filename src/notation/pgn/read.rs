//! Reads games one at a time, in memory that does not grow with the file. This file decides where
//! a game begins and ends. A faulty game gives an error that says where, and those after it are
//! still read.

use std::io::{self, BufRead};
use std::path::Path;

use super::draft::Draft;
use super::fault::{Fault, LONGEST_GAME, PgnError};
use super::tokens::{Token, Tokens};
use super::{PgnGame, results};
use crate::chess::{Game, Position};
use crate::files::{self, Text, excerpt};
use crate::notation::decorations::undecorated;
use crate::notation::description::Description;
use crate::notation::is_null_move;

pub struct PgnReader<R: BufRead> {
    tokens: Tokens<R>,
    name: String,
    games: u64,
    /// The token that showed the last game to be over.
    next_token: Option<Token>,
    /// Comments between two games that belong to the second.
    preface: Vec<String>,
    warnings: Vec<PgnError>,
}

impl PgnReader<Text<'static>> {
    /// `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(PgnReader::new(files::open_text(path)?, &path.display().to_string()))
    }
}

impl<R: BufRead> PgnReader<R> {
    /// The source gives UTF-8, and `name` stands for it in errors.
    pub fn new(source: R, name: &str) -> PgnReader<R> {
        let (tokens, name) = (Tokens::new(source), name.to_owned());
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

    /// Feeds `draft` up to its result, or to what must belong to the next game.
    fn read_body(&mut self, draft: &mut Draft) {
        let (mut first_byte, mut has_gap) = (self.tokens.bytes_read, false);
        while !draft.has_ended()
            && let Some(token) = self.next_token.take().or_else(|| self.tokens.next())
        {
            let line = self.tokens.line_number;
            has_gap = !draft.is_blank() && (has_gap || self.tokens.starts_paragraph);
            if draft.is_blank() && !self.can_begin_game(&token) {
                draft.warn(line, Fault::StrayText(excerpt(self.tokens.skip_line())));
                first_byte = self.tokens.bytes_read;
            } else if self.begins_another_game(draft, &token, has_gap) {
                return self.next_token = Some(token);
            } else {
                if self.tokens.bytes_read - first_byte > LONGEST_GAME {
                    draft.fail(line, Fault::LongGame);
                }
                let token = self.as_closing_result(draft, &token).unwrap_or(token);
                draft.add(token, self.tokens.word(), line);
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
    fn begins_another_game(&self, draft: &Draft, token: &Token, has_gap: bool) -> bool {
        match token {
            Token::Tag(name, _) | Token::MalformedTag(name, _) => {
                draft.has_move_text
                    || (has_gap || name == "Event") && draft.tags.get(name).is_some()
            }
            Token::Word(Some(number)) => draft.is_restarted_by(*number, self.tokens.word()),
            _ => false,
        }
    }

    fn as_closing_result(&mut self, draft: &Draft, token: &Token) -> Option<Token> {
        let word = self.tokens.word();
        if !matches!(token, Token::Word(None))
            || word.starts_with(|first: char| first.is_ascii_alphabetic())
                && word.ends_with(|last: char| !last.is_ascii_alphabetic())
            || draft.is_in_variation()
        {
            return None;
        }
        let ending = results::of_closing_word(word, draft.tags.get("Result"))?;
        self.tokens.is_closing().then_some(Token::End(ending))
    }

    /// What follows a result stays with its game, except for a paragraph that leads into the next.
    fn read_epilogue(&mut self, draft: &mut Draft) {
        let (first_byte, mut is_apart) = (self.tokens.bytes_read, false);
        while self.tokens.bytes_read - first_byte <= LONGEST_GAME {
            let token = self.tokens.next();
            let is_move_text = matches!(token, Some(Token::Word(_)));
            if token.is_none() || self.tokens.starts_paragraph && !is_move_text {
                self.preface.drain(..).for_each(|text| draft.add_comment(text));
            }
            is_apart |= self.tokens.starts_paragraph;
            match token {
                Some(Token::Comment(text)) if is_apart => self.preface.push(text),
                Some(Token::Comment(text)) => draft.add_comment(text),
                Some(token)
                    if !is_apart && !self.tokens.starts_line && !self.can_begin_game(&token) =>
                {
                    draft.add_comment(self.tokens.skip_line().replace(['{', '}'], ""));
                }
                token => return self.next_token = token,
            }
        }
    }
}

impl<R: BufRead> Iterator for PgnReader<R> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut draft = Draft::default();
        self.preface.drain(..).for_each(|text| draft.add_comment(text));
        self.read_body(&mut draft);
        let last_line = self.tokens.line_number;
        if draft.has_ended() {
            self.read_epilogue(&mut draft);
        }
        self.games += 1;
        let players = draft.players();
        let located = |(line, fault)| PgnError {
            file: self.name.clone(),
            game: self.games,
            players: players.clone(),
            line,
            fault,
        };
        let game = (!draft.is_blank()).then(|| draft.finish(last_line).map_err(located));
        self.warnings = draft.warnings.into_iter().map(located).collect();
        game
    }
}

/// The game that some move text makes from a position. Here nothing is let pass with a warning.
pub fn read_moves(start: Position, text: &str) -> Result<Game, Fault> {
    let (mut tokens, mut draft) = (Tokens::new(text.as_bytes()), Draft::starting_at(start));
    while let Some(token) = tokens.next() {
        let is_move = matches!(token, Token::Word(_));
        if matches!(token, Token::Tag(..) | Token::MalformedTag(..))
            || is_move && (draft.has_ended() || is_null_move(undecorated(tokens.word()).0))
        {
            return Err(Fault::Misplaced(excerpt(tokens.word())));
        }
        draft.add(token, tokens.word(), tokens.line_number);
    }
    let game = draft.finish(0).map_err(|(_, fault)| fault)?;
    draft.warnings.pop().map_or_else(|| Ok(game.to_game()), |(_, fault)| Err(fault))
}
