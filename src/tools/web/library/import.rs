//! Takes in a position, a game or a file of games.

use std::io::{self, BufRead};

use serde::Serialize;

use super::intake::{Intake, Reception, storable};
use super::{Library, format};
use crate::chess::{Color, Position};
use crate::notation::epd::Epd;
use crate::notation::pgn::{PgnGame, PgnReader};
use crate::tools::files::{self, Encoding, Lines};
use crate::tools::openings::repertoire::colors_of;
use crate::tools::web::{Refusal, bad_request};

const MAX_FAULTS_NAMED: usize = 100;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    added: usize,
    /// How many were in the library already, and how many of those have gained notes or moves.
    known: usize,
    merged: usize,
    skipped: usize,
    /// Why, and what was odd about games that are kept.
    faults: Vec<String>,
    /// The first game, which can be opened even if the disk has refused it.
    first_id: Option<String>,
    first_pgn: Option<String>,
    /// What stopped the import before its end.
    save_failure: Option<String>,
}

fn is_link(word: &str) -> bool {
    word.contains("://")
        || word
            .split_once('/')
            .is_some_and(|(host, _)| host.contains('.') && host.ends_with(char::is_alphabetic))
}

/// The position in a line that is meant as a FEN.
pub fn position_in(line: &str) -> Result<Option<Position>, Refusal> {
    let first_word = line.split_whitespace().next().unwrap_or("");
    if first_word.matches('/').count() < 3 || first_word.contains(':') || is_link(first_word) {
        return Ok(None);
    }
    let epd = Epd::parse(line).map_err(|error| bad_request(format_args!("Bad FEN: {error}.")))?;
    Ok(Some(epd.position))
}

/// With a `repertoire`, the games are chapters: of that colour's, unless they show that they are the other's.
pub fn import(
    library: &Library,
    body: &[u8],
    encoding: Option<Encoding>,
    repertoire: Option<Color>,
) -> Result<Imported, Refusal> {
    let (start, text) = files::decode(body, encoding)
        .and_then(|text| files::peek(text, 1 << 16))
        .map_err(bad_request)?;
    let first_line = &filled_lines(&start[..]).next().and_then(Result::ok).unwrap_or_default();
    let (mut imported, mut warnings) = (Imported::default(), Vec::new());
    if position_in(first_line).is_ok_and(|position| position.is_none()) {
        let games = PgnReader::new(text, "PGN").warning(|warning| {
            warnings.extend((warnings.len() < MAX_FAULTS_NAMED).then(|| warning.to_string()))
        });
        let games = games.map(|game| game.map_err(|error| error.to_string()));
        match repertoire {
            Some(color) => imported.take(library, as_chapters(games, color)),
            None => imported.take(library, games),
        }
    } else {
        imported.take(library, filled_lines(text).map(|line| game_from_fen(&line?)));
    }
    match (&imported.first_pgn, imported.faults.is_empty()) {
        (Some(_), _) => imported.faults.extend(warnings),
        (None, false) => return Err(bad_request(imported.faults.join("\n"))),
        (None, true) if first_line.split_whitespace().any(is_link) => {
            return Err(bad_request(
                "That is a link, and Caponier fetches nothing. Download the game there as PGN, and import that.",
            ));
        }
        (None, true) => return Err(bad_request("There is no FEN or game in that text.")),
    }
    Ok(imported)
}

fn filled_lines(text: impl BufRead) -> impl Iterator<Item = Result<String, String>> {
    let lines =
        Lines::new(text).map(|line| line.map(|line| line.text).map_err(|error| error.to_string()));
    lines.filter(|line| !line.as_ref().is_ok_and(|text| text.trim().is_empty()))
}

fn game_from_fen(line: &str) -> Result<PgnGame, String> {
    let position = position_in(line).map_err(|refusal| refusal.text)?;
    position.map(PgnGame::new).ok_or_else(|| format!("{:?} is not a FEN.", files::excerpt(line)))
}

type Reading = Result<PgnGame, String>;

fn as_chapters(
    games: impl Iterator<Item = Reading>,
    otherwise: Color,
) -> impl Iterator<Item = Reading> {
    let (mut chapters, mut faults) = (Vec::new(), Vec::new());
    games.for_each(|game| game.map_or_else(|fault| faults.push(fault), |game| chapters.push(game)));
    let colors = colors_of(&chapters);
    for (chapter, color) in chapters.iter_mut().zip(colors) {
        format::join_repertoire(chapter, color.unwrap_or(otherwise));
    }
    chapters.into_iter().map(Ok).chain(faults.into_iter().map(Err))
}

impl Imported {
    fn take(&mut self, library: &Library, games: impl Iterator<Item = Reading>) {
        let mut intake = None;
        for (number, game) in (1_u64..).zip(games) {
            let fit = |game: PgnGame| match storable(&game) {
                Ok(text) => Ok((game, text)),
                Err(cause) => Err(format!("PGN, game {number}: {cause}")),
            };
            match game.and_then(fit).map(|(game, text)| self.add(library, &mut intake, &game, text))
            {
                Ok(Ok(())) => {}
                Ok(Err(error)) => return self.save_failure = Some(error.to_string()),
                Err(cause) => {
                    self.skipped += 1;
                    self.faults.extend((self.skipped <= MAX_FAULTS_NAMED).then_some(cause));
                }
            }
        }
    }

    /// The intake begins with the first game, which can so be opened even if the disk refuses everything.
    fn add<'a>(
        &mut self,
        library: &'a Library,
        intake: &mut Option<Intake<'a>>,
        game: &PgnGame,
        text: String,
    ) -> io::Result<()> {
        self.first_pgn.get_or_insert_with(|| text.clone());
        let begun = intake.take().map_or_else(|| Intake::begin(library), Ok)?;
        let (id, reception) = intake.insert(begun).take(game, &text)?;
        self.first_id.get_or_insert(id);
        *(if reception == Reception::Added { &mut self.added } else { &mut self.known }) += 1;
        self.merged += usize::from(reception == Reception::Merged);
        Ok(())
    }
}
