//! Takes in a position, a game or a file of games.

use std::io::{self, BufRead};

use serde::Serialize;

use super::{Library, format};
use crate::chess::Position;
use crate::notation::epd::Epd;
use crate::notation::pgn::{PgnGame, PgnReader};
use crate::tools::files::{self, Encoding, Lines};
use crate::tools::web::study::check_size;
use crate::tools::web::{Refusal, bad_request};

const MAX_FAULTS_NAMED: usize = 100;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    added: usize,
    /// How many were in the library already.
    known: usize,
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

pub fn import(
    library: &Library,
    body: &[u8],
    encoding: Option<Encoding>,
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
        imported.take(library, games.map(|game| game.map_err(|error| error.to_string())));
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

impl Imported {
    fn take(&mut self, library: &Library, games: impl Iterator<Item = Result<PgnGame, String>>) {
        for (number, game) in (1_u64..).zip(games) {
            let fit = |game: PgnGame| match check_size(&game)
                .and_then(|()| format::check_version(&game))
            {
                Ok(()) => Ok(game),
                Err(cause) => Err(format!("PGN, game {number}: {cause}")),
            };
            match game.and_then(fit).map(|game| self.add(library, &game)) {
                Ok(Ok(())) => {}
                Ok(Err(error)) => return self.save_failure = Some(error.to_string()),
                Err(cause) => {
                    self.skipped += 1;
                    self.faults.extend((self.skipped <= MAX_FAULTS_NAMED).then_some(cause));
                }
            }
        }
    }

    fn add(&mut self, library: &Library, game: &PgnGame) -> io::Result<()> {
        self.first_pgn.get_or_insert_with(|| game.to_string());
        let (id, is_new) = library.add(game)?;
        self.first_id.get_or_insert(id);
        *(if is_new { &mut self.added } else { &mut self.known }) += 1;
        Ok(())
    }
}
