//! The list of games, and the search in it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Library;
use super::index::Entry;
use crate::tools::web::Refusal;

const MAX_DAMAGED_NAMED: usize = 50;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// Words that must all occur among the players, the opening, the event and the date.
    words: String,
    result: String,
    /// How many of the matches are wanted.
    count: usize,
}

#[derive(Serialize)]
pub struct Listing {
    folder: String,
    total: usize,
    matches: usize,
    games: Vec<Entry>,
    /// The ids of all the matches that await a review.
    unreviewed: Vec<String>,
    damaged: Vec<String>,
}

impl Filter {
    fn select(&self, games: Vec<Arc<Entry>>) -> Vec<Arc<Entry>> {
        let words = self.words.to_lowercase();
        let has_words = |entry: &Entry| {
            let Entry { white, black, opening, event, date, result, .. } = entry;
            let text = format!("{white} {black} {opening} {event} {date} {result}").to_lowercase();
            words.split_whitespace().all(|word| text.contains(word))
        };
        let has_result = |entry: &Entry| self.result.is_empty() || entry.result == self.result;
        games.into_iter().filter(|entry| has_result(entry) && has_words(entry)).collect()
    }
}

pub fn list(library: &Library, filter: Filter) -> Result<Listing, Refusal> {
    let mut contents = library.contents()?;
    let total = contents.games.len();
    let matches = filter.select(contents.games);
    let unreviewed =
        matches.iter().filter(|entry| !entry.is_reviewed && !entry.is_live && entry.plies > 0);
    if let Some(more) = contents.damaged.len().checked_sub(MAX_DAMAGED_NAMED + 1) {
        contents.damaged.truncate(MAX_DAMAGED_NAMED);
        contents.damaged.push(format!("and {} more", more + 1));
    }
    Ok(Listing {
        folder: library.folder.display().to_string(),
        total,
        matches: matches.len(),
        games: matches.iter().take(filter.count).map(|entry| Entry::clone(entry)).collect(),
        unreviewed: unreviewed.map(|entry| entry.id.clone()).collect(),
        damaged: contents.damaged,
    })
}

/// All the matches as one PGN text.
pub fn export(library: &Library, filter: Filter) -> Result<String, Refusal> {
    let matches = filter.select(library.contents()?.games);
    matches.iter().map(|entry| Ok(library.read(&entry.id)?.0.to_string())).collect()
}
