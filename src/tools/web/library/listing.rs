//! The list of games, the search in it, and what is done to the games that are found.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Library;
use super::entry::{Caption, Entry};
use super::identity::{Day, folded, name_key};
use super::people::Student;
use crate::chess::{Key, Move, Position};
use crate::notation::parse_move;
use crate::tools::web::study::play::Side;
use crate::tools::web::{Refusal, bad_request};

const MAX_DAMAGED_NAMED: usize = 50;

/// A game must meet every part that is given.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    /// Words that must all occur among the players, the opening, the event and the date.
    words: String,
    /// A player's whole name.
    name: String,
    result: String,
    from: String,
    to: String,
    /// A position that the game reaches, and perhaps the move that it makes there.
    fen: Option<String>,
    uci: Option<String>,
    /// A player, or with none the user, who had this side.
    side: Option<Side>,
    student: Option<String>,
    /// The chapters of this colour's repertoire.
    repertoire: Option<Side>,
    ids: Option<HashSet<String>>,
    /// Look among the deleted games.
    deleted: bool,
    by_date: bool,
    /// How many of the matches are wanted.
    count: usize,
}

#[derive(Serialize)]
pub struct Listing {
    folder: String,
    total: usize,
    matches: usize,
    games: Vec<Found>,
    /// How many of the matches await a review.
    unreviewed: usize,
    damaged: Vec<String>,
}

#[derive(Serialize)]
struct Found {
    #[serde(flatten)]
    caption: Caption,
    /// Where it reaches the position that was looked for.
    ply: Option<usize>,
}

impl Filter {
    fn shelf(&self, library: &Library) -> Library {
        if self.deleted { library.deleted() } else { library.clone() }
    }

    fn position(&self) -> Result<Option<(Key, Option<Move>)>, Refusal> {
        let Some(fen) = &self.fen else { return Ok(None) };
        let position = Position::from_fen(fen)
            .map_err(|error| bad_request(format_args!("Bad FEN: {error}.")))?;
        let mv = self
            .uci
            .as_ref()
            .map(|uci| parse_move(&position, uci))
            .transpose()
            .map_err(bad_request)?;
        Ok(Some((position.key(), mv)))
    }

    pub fn select(&self, library: &Library) -> Result<Vec<Arc<Entry>>, Refusal> {
        let (words, name, position) = (folded(&self.words), name_key(&self.name), self.position()?);
        let student =
            self.side.map(|_| Student::find(library, self.student.as_deref())).transpose()?;
        let days = Some([&self.from, &self.to].map(|text| Day::parse(text)))
            .filter(|days| *days != [Day::default(); 2]);
        let is_match = |entry: &&Arc<Entry>| {
            self.ids.as_ref().is_none_or(|ids| ids.contains(&entry.caption.id))
                && self.repertoire.is_none_or(|side| entry.repertoire == Some(side.into()))
                && (self.result.is_empty() || entry.caption.result == self.result)
                && (name.is_empty() || entry.name_keys.contains(&name))
                && days.is_none_or(|[first, last]| entry.day.is_between(first, last))
                && student
                    .as_ref()
                    .is_none_or(|student| student.side_in(entry) == self.side.map(Into::into))
                && words.split_whitespace().all(|word| entry.words.contains(word))
                && position.is_none_or(|(key, mv)| match mv {
                    Some(mv) => entry.course.moves_from(key).any(|played| played == mv),
                    None => entry.course.ply_of(key).is_some(),
                })
        };
        let mut matches: Vec<_> =
            self.shelf(library).contents()?.games.iter().filter(is_match).cloned().collect();
        if self.by_date {
            matches.sort_by_cached_key(|entry| Reverse(entry.day));
        }
        Ok(matches)
    }
}

pub fn list(library: &Library, filter: Filter) -> Result<Listing, Refusal> {
    let (matches, position) = (filter.select(library)?, filter.position()?);
    let contents = filter.shelf(library).contents()?;
    let more = contents.damaged.len().checked_sub(MAX_DAMAGED_NAMED).filter(|&more| more > 0);
    let damaged = contents.damaged.iter().take(MAX_DAMAGED_NAMED).cloned();
    let found = |entry: &Arc<Entry>| Found {
        caption: entry.caption.clone(),
        ply: position.and_then(|(key, _)| entry.course.ply_of(key)),
    };
    Ok(Listing {
        folder: filter.shelf(library).folder.display().to_string(),
        total: contents.games.len(),
        matches: matches.len(),
        games: matches.iter().take(filter.count).map(found).collect(),
        unreviewed: matches.iter().filter(|entry| entry.caption.awaits_review).count(),
        damaged: damaged.chain(more.map(|more| format!("and {more} more"))).collect(),
    })
}

/// All the matches as one PGN text.
pub fn export(library: &Library, filter: Filter) -> Result<String, Refusal> {
    let (matches, shelf) = (filter.select(library)?, filter.shelf(library));
    matches.iter().map(|entry| Ok(shelf.read(&entry.caption.id)?.0.to_string())).collect()
}

/// Moves the matches to the deleted games, or if they are there, back. Returns their new ids.
pub fn relocate(library: &Library, filter: Filter) -> Result<Vec<String>, Refusal> {
    let matches = filter.select(library)?;
    let ids = matches.iter().map(|entry| entry.caption.id.as_str());
    Ok(if filter.deleted { library.restore(ids)? } else { library.delete(ids)? })
}
