//! Reads games one at a time, in memory that does not grow with the file. A faulty game gives an
//! error that says where, and the games after it are still read.

use std::io::{self, BufRead};
use std::path::Path;

use super::PgnGame;
use super::draft::Draft;
use super::tokens::{Token, Tokens};
use crate::files;

/// No game may take up more of a file than this many bytes.
const LONGEST_GAME: u64 = 4 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{file}, game {game}{players}, line {line}: {cause}")]
pub struct PgnError {
    file: String,
    game: u64,
    players: String,
    line: u64,
    cause: String,
}

pub struct PgnReader<R> {
    /// Gone once the source has ended or failed.
    tokens: Option<Tokens<R>>,
    name: String,
    games: u64,
    /// The tag that showed the last game to be over.
    next_tag: Option<Token>,
}

impl PgnReader<Box<dyn BufRead + Send>> {
    /// `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(PgnReader::new(files::open_text(path)?, &path.display().to_string()))
    }
}

impl<R: BufRead> PgnReader<R> {
    /// `name` stands for the source in errors.
    pub fn new(source: R, name: &str) -> PgnReader<R> {
        PgnReader {
            tokens: Some(Tokens::new(source)),
            name: name.to_owned(),
            games: 0,
            next_tag: None,
        }
    }

    /// Feeds `draft` up to the end of its game. Returns whether the source has more to give.
    fn fill(&mut self, draft: &mut Draft) -> bool {
        let Some(tokens) = &mut self.tokens else { return false };
        let first_byte = tokens.bytes_read;
        loop {
            let token =
                match self.next_tag.take().map_or_else(|| tokens.next(), |tag| Ok(Some(tag))) {
                    Ok(Some(token)) => token,
                    Ok(None) => return false,
                    Err(error) => {
                        draft.fail(tokens.line_number, error.to_string());
                        return false;
                    }
                };
            if draft.is_ended_by(&token) {
                self.next_tag = Some(token);
                return true;
            }
            if tokens.bytes_read - first_byte > LONGEST_GAME {
                draft.fail(
                    tokens.line_number,
                    format!("the game is over {LONGEST_GAME} bytes long"),
                );
            }
            let is_last = matches!(token, Token::End(_)) && !draft.is_in_variation();
            draft.add(token, tokens.word(), tokens.line_number);
            if is_last {
                return true;
            }
        }
    }
}

impl<R: BufRead> Iterator for PgnReader<R> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut draft = Draft::default();
        let has_more = self.fill(&mut draft);
        let last_line = self.tokens.as_ref()?.line_number;
        self.tokens.take_if(|_| !has_more);
        if !has_more && draft.is_blank() {
            return None;
        }
        self.games += 1;
        let players = draft.players();
        let error = |(line, cause)| PgnError {
            file: self.name.clone(),
            game: self.games,
            players,
            line,
            cause,
        };
        Some(draft.finish(last_line).map_err(error))
    }
}
