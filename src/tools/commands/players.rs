//! Who plays in a file, for the user who has asked for somebody who does not.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use crate::chess::Color;
use crate::notation::pgn::PgnGame;

const MAX_NAMES_LISTED: usize = 20;
const MAX_NAMES_COUNTED: usize = 100_000;

#[derive(Default)]
pub struct Players(BTreeMap<String, u64>);

impl Players {
    pub fn count(&mut self, game: &PgnGame) {
        for name in Color::ALL.map(|color| game.player(color)) {
            if self.0.len() < MAX_NAMES_COUNTED || self.0.contains_key(&name) {
                *self.0.entry(name).or_default() += 1;
            }
        }
    }

    /// The error for a `player` who is not among them.
    pub fn lack(self, player: &str, path: &Path) -> anyhow::Error {
        let mut names: Vec<_> = self.0.into_iter().collect();
        names.sort_by_key(|&(_, games)| Reverse(games));
        let rows = names
            .iter()
            .take(MAX_NAMES_LISTED)
            .map(|(name, games)| format!("\n{games:>6}  {name}"));
        let more = (names.len() > MAX_NAMES_LISTED)
            .then(|| format!("\n        and {} more", names.len() - MAX_NAMES_LISTED));
        let listed: String = rows.chain(more).collect();
        let others = if names.is_empty() { "" } else { " It has games of:" };
        anyhow::anyhow!("{} has no game of {player:?}.{others}{listed}", path.display())
    }
}
