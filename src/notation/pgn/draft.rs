//! A game while its tokens are still coming in. Every move is checked as it comes.

use super::tokens::{Token, tagged_result};
use super::{GameResult, PgnGame, PgnMove, Variation};
use crate::chess::{Color, Position, Variant};
use crate::files::excerpt;
use crate::notation::parse_san;

pub const DEEPEST_NESTING: usize = 64;

/// The main line, or a variation that is not yet closed.
struct OpenLine {
    variation: Variation,
    position: Position,
    /// Where a variation on the last move would start.
    before_last_move: Position,
}

impl OpenLine {
    fn starting_at(position: Position) -> OpenLine {
        OpenLine { variation: Variation::default(), before_last_move: position.clone(), position }
    }

    fn play(&mut self, word: &str) -> Result<(), String> {
        let position = &self.position;
        let mv = match word {
            "--" | "Z0" | "0000" | "@@@@" if position.in_check() => {
                Err("a null move is not possible in check".to_owned())
            }
            "--" | "Z0" | "0000" | "@@@@" => Ok(None),
            _ => parse_san(position, word).map(Some).map_err(|error| error.to_string()),
        };
        let step = PgnMove::new(mv.map_err(|cause| {
            format!("{}'s move {}: {cause}", position.side_to_move(), position.fullmove_number())
        })?);
        self.before_last_move.clone_from(&self.position);
        match step.mv {
            Some(mv) => self.before_last_move.make_on_copy(mv, &mut self.position),
            None => self.position = self.position.after_null_move(),
        }
        self.variation.moves.push(step);
        Ok(())
    }
}

#[derive(Default)]
pub struct Draft {
    tags: Vec<(String, String)>,
    /// Comments that came before any move text.
    preface: Vec<String>,
    start: Option<Position>,
    lines: Vec<OpenLine>,
    result: Option<GameResult>,
    has_move_text: bool,
    /// The first fault and its line. After it the tokens are only watched for the game's end.
    fault: Option<(u64, String)>,
}

impl Draft {
    fn tag(&self, name: &str) -> Option<&str> {
        super::find_tag(&self.tags, name)
    }

    pub fn players(&self) -> String {
        let [white, black] = Color::ALL
            .map(|color| self.tag(&color.to_string()).filter(|name| *name != "?").map(excerpt));
        white.zip(black).map_or(String::new(), |(white, black)| format!(" ({white} - {black})"))
    }

    pub fn is_blank(&self) -> bool {
        self.tags.is_empty() && !self.has_move_text && self.fault.is_none()
    }

    pub fn is_in_variation(&self) -> bool {
        self.lines.len() > 1
    }

    /// Whether this token must belong to the next game, although this one gave no result.
    pub fn is_ended_by(&self, token: &Token) -> bool {
        match token {
            Token::Tag(name, _) => {
                self.has_move_text || name == "Event" && self.tag(name).is_some()
            }
            Token::FirstMoveNumber => {
                matches!(&self.lines[..], [main] if !main.variation.moves.is_empty())
            }
            _ => false,
        }
    }

    pub fn fail(&mut self, line: u64, cause: String) {
        self.fault.get_or_insert((line, cause));
    }

    /// `word` is the token's text.
    pub fn add(&mut self, token: Token, word: &str, line: u64) {
        self.has_move_text |=
            !matches!(token, Token::Tag(..) | Token::Comment(_) | Token::Fault(_));
        match token {
            _ if self.fault.is_none() => {
                self.build(token, word).unwrap_or_else(|cause| self.fail(line, cause))
            }
            Token::Close if self.is_in_variation() => drop(self.lines.pop()),
            _ => {}
        }
    }

    fn build(&mut self, token: Token, word: &str) -> Result<(), String> {
        match token {
            Token::Tag(name, value) => self.tags.push((name, value)),
            Token::Comment(text) if self.lines.is_empty() => self.preface.push(text),
            Token::Comment(text) => self.line()?.variation.last_comments().push(text),
            Token::Word => self.line()?.play(word)?,
            Token::Glyph(glyph) => match self.line()?.variation.moves.last_mut() {
                Some(step) => step.glyphs.push(glyph),
                None => self.line()?.variation.comments.push(word.to_owned()),
            },
            Token::Open => self.open_variation()?,
            Token::Close => self.close_variation()?,
            Token::End(_) if self.is_in_variation() => {
                self.line()?.variation.last_comments().push(word.to_owned())
            }
            Token::End(result) => self.result = result,
            Token::FirstMoveNumber => {}
            Token::Fault(cause) => return Err(cause),
        }
        Ok(())
    }

    /// The innermost open line. The main one is begun when the move text is.
    #[inline(always)]
    fn line(&mut self) -> Result<&mut OpenLine, String> {
        if self.lines.is_empty() {
            let mut main = OpenLine::starting_at(self.start.insert(self.start_position()?).clone());
            main.variation.comments = std::mem::take(&mut self.preface);
            self.lines.push(main);
        }
        let last = self.lines.len() - 1;
        Ok(&mut self.lines[last])
    }

    fn start_position(&self) -> Result<Position, String> {
        let name = self.tag("Variant").unwrap_or("");
        let plain: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
        let is_known = [
            "",
            "standard",
            "chess",
            "normal",
            "fromposition",
            "chess960",
            "960",
            "fischerandom",
            "fischerrandom",
            "frc",
            "dfrc",
            "freestyle",
        ]
        .contains(&plain.to_ascii_lowercase().as_str());
        if !is_known {
            return Err(format!("the variant {:?} is not played", excerpt(name)));
        }
        let fen = self.tag("FEN").filter(|fen| !fen.trim().is_empty());
        fen.map_or_else(
            || Ok(Position::start()),
            |fen| {
                Position::from_fen_as(fen, Variant::Chess960)
                    .map_err(|error| format!("bad FEN tag: {error}"))
            },
        )
    }

    fn open_variation(&mut self) -> Result<(), String> {
        let line = self.line()?;
        if line.variation.moves.is_empty() {
            return Err("a variation comes before any move".to_owned());
        }
        let start = line.before_last_move.clone();
        if self.lines.len() > DEEPEST_NESTING {
            return Err(format!("variations are nested more than {DEEPEST_NESTING} deep"));
        }
        self.lines.push(OpenLine::starting_at(start));
        Ok(())
    }

    fn close_variation(&mut self) -> Result<(), String> {
        let closed = self
            .is_in_variation()
            .then(|| self.lines.pop())
            .flatten()
            .ok_or("a bracket closes no variation")?;
        if let Some(step) = self.line()?.variation.moves.last_mut() {
            step.variations.push(closed.variation);
        }
        Ok(())
    }

    /// The game, or its fault with the line of that.
    pub fn finish(mut self, last_line: u64) -> Result<PgnGame, (u64, String)> {
        if self.is_in_variation() {
            self.fail(last_line, "a variation is never closed".to_owned());
        }
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        let main_line =
            std::mem::take(&mut self.line().map_err(|cause| (last_line, cause))?.variation);
        let result = self.result.or(self.tag("Result").and_then(tagged_result));
        Ok(PgnGame {
            tags: self.tags,
            start: self.start.unwrap_or_else(Position::start),
            main_line,
            result,
        })
    }
}
