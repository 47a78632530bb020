//! The names of the library's files, which also keep their order. No name that the page sends is ever
//! made into a file.

use std::cmp::Reverse;
use std::path::Path;

use super::identity::folded;
use crate::notation::pgn::PgnGame;

const LONGEST_PART: usize = 16;
const MOMENT: &str = "%Y%m%d-%H%M%S%3f";

pub fn is_game_file(name: &str) -> bool {
    let path = Path::new(name);
    path.file_name() == Some(name.as_ref())
        && !name.starts_with('.')
        && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"))
}

/// When a game came into the library, and its place among those that came with it. The latest sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival {
    moment: Reverse<chrono::NaiveDateTime>,
    pub place: u64,
}

impl Arrival {
    pub fn now() -> Arrival {
        Arrival { moment: Reverse(chrono::Utc::now().naive_utc()), place: 1 }
    }

    /// A file that has another kind of name comes after all others.
    pub fn of(id: &str) -> Arrival {
        let read = || {
            let (moment, place) = id.split(['_', '.']).next()?.rsplit_once('-')?;
            let moment = Reverse(chrono::NaiveDateTime::parse_from_str(moment, MOMENT).ok()?);
            Some(Arrival { moment, place: place.parse().ok()? })
        };
        read().unwrap_or(Arrival { moment: Reverse(chrono::NaiveDateTime::MIN), place: 0 })
    }

    /// Such as `20250501-093000123-00003_ann_bob`, in letters that every file system takes.
    pub fn stem(self, game: &PgnGame) -> String {
        let plain = |name: &str| {
            let name = folded(name);
            let words = name
                .split(|symbol: char| !symbol.is_ascii_alphanumeric())
                .filter(|word| !word.is_empty());
            let joined = words.take(LONGEST_PART).collect::<Vec<_>>().join("-");
            format!("_{}", &joined[..joined.len().min(LONGEST_PART)])
        };
        let players: String = ["White", "Black"]
            .into_iter()
            .filter_map(|tag| game.tags.known(tag))
            .map(plain)
            .collect();
        format!("{}-{:05}{players}", self.moment.0.format(MOMENT), self.place)
    }
}

pub fn unused(folder: &Path, stem: &str) -> String {
    let numbered = (2_u64..).map(|number| format!("{stem}_{number}.pgn"));
    let mut names = [format!("{stem}.pgn")].into_iter().chain(numbered);
    names.find(|name| folder.join(name).symlink_metadata().is_err()).unwrap_or_default()
}
