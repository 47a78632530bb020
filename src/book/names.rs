//! The names of openings. They belong to positions, so a transposition has its name too.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use super::REPERTOIRE;
use crate::chess::{Game, Key, Position};
use crate::notation::pgn::{PgnGame, PgnReader};

/// No line of the repertoire is this long, so a game is not looked at any further.
const LAST_NAMED_PLY: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct OpeningName {
    /// Known once the variation is.
    pub eco: Option<String>,
    pub name: String,
}

impl fmt::Display for OpeningName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.eco.as_ref().map_or(Ok(()), |eco| write!(f, " ({eco})"))
    }
}

/// What the lines through one position say about it.
struct Claim {
    /// The `Opening` tag that all of them share, if they do.
    family: Option<String>,
    /// A line's comment on the move that leads here.
    variation: Option<OpeningName>,
}

static CLAIMS: LazyLock<HashMap<Key, Claim>> = LazyLock::new(|| {
    let mut claims = HashMap::new();
    PgnReader::new(REPERTOIRE, "repertoire")
        .flatten()
        .for_each(|line| add_line(&mut claims, &line));
    claims
});

fn add_line(claims: &mut HashMap<Key, Claim>, line: &PgnGame) {
    let (mut position, family) = (line.start.clone(), line.tags.get("Opening"));
    for step in line.tree.main_line().map(|id| &line.tree[id]) {
        position = step.applied_to(&position);
        let claim = claims
            .entry(position.key())
            .or_insert_with(|| Claim { family: family.map(str::to_owned), variation: None });
        claim.family.take_if(|shared| Some(shared.as_str()) != family);
        if let Some(name) = step.comments.first() {
            claim.variation = Some(OpeningName {
                eco: line.tags.get("ECO").map(str::to_owned),
                name: name.clone(),
            });
        }
    }
}

impl OpeningName {
    /// The name of the last named position that the game has passed through.
    pub fn of(game: &Game) -> Option<OpeningName> {
        let mut found: Option<OpeningName> = None;
        for claim in
            game.positions().take(LAST_NAMED_PLY).filter_map(|position| CLAIMS.get(&position.key()))
        {
            // A variation's name is not given up for the bare name of its own family.
            let is_news = |family: &&String| {
                found.as_ref().is_none_or(|found| !found.name.starts_with(*family))
            };
            let family = claim
                .family
                .as_ref()
                .filter(is_news)
                .map(|name| OpeningName { eco: None, name: name.clone() });
            found = claim.variation.clone().or(family).or(found);
        }
        found
    }

    /// Whether some line of the repertoire passes through this position.
    pub fn is_theory(position: &Position) -> bool {
        CLAIMS.contains_key(&position.key())
    }
}
