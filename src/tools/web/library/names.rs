//! The names of the library's files. No name that the page sends is ever made into a file.

use std::path::Path;

use super::Revision;
use crate::notation::pgn::PgnGame;

const LONGEST_PART: usize = 16;

pub fn is_game_file(name: &str) -> bool {
    let path = Path::new(name);
    path.file_name() == Some(name.as_ref())
        && !name.starts_with('.')
        && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"))
}

/// Such as `2025-05-01_ann_bob_1a2b3c4d`, in letters that every file system takes.
pub fn stem(game: &PgnGame, first_revision: Revision) -> String {
    let plain = |text: &str| {
        let words = text
            .split(|symbol: char| !symbol.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let joined = words.take(LONGEST_PART).collect::<Vec<_>>().join("-").to_ascii_lowercase();
        joined[..joined.len().min(LONGEST_PART)].to_owned()
    };
    let parts =
        ["Date", "White", "Black"].into_iter().filter_map(|tag| game.tags.known(tag)).map(plain);
    let parts = parts.filter(|part| !part.is_empty()).chain([format!("{:08x}", first_revision.0)]);
    parts.collect::<Vec<_>>().join("_")
}

pub fn candidates(stem: &str) -> impl Iterator<Item = String> {
    [format!("{stem}.pgn")]
        .into_iter()
        .chain((2_u64..).map(move |number| format!("{stem}_{number}.pgn")))
}

pub fn unused(folder: &Path, stem: &str) -> String {
    candidates(stem).find(|name| folder.join(name).symlink_metadata().is_err()).unwrap_or_default()
}
