//! The games of a match so far, and the file that lets it be resumed.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::referee::Fault;
use super::statistics::Pentanomial;
use crate::tools::files;

const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// What the first engine scored: 0, 1 or 2.
    pub half_points: u8,
    /// The loser's fault, if the game was forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// Which engine it was, if the game was drawn in spite of its fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offender: Option<usize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    version: u64,
    pub plan: Plan,
    /// By number from 0. Games 2n and 2n + 1 are a pair, and the first engine has White in 2n.
    pub games: BTreeMap<u32, Played>,
}

impl Standings {
    pub fn new(plan: Plan) -> Standings {
        Standings { version: VERSION, plan, games: BTreeMap::new() }
    }

    pub fn load(path: &Path) -> io::Result<Standings> {
        let standings: Standings = files::read_json(path, "the state of a match", VERSION)?;
        match standings.games.iter().find(|(_, game)| game.half_points > 2) {
            Some((number, _)) => {
                Err(files::invalid(path, format!("game {number} scores more than a win")))
            }
            None => Ok(standings),
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        files::write_json(path, self)
    }

    /// How many games the first engine scored this much in.
    pub fn count(&self, half_points: u8) -> usize {
        self.games.values().filter(|game| game.half_points == half_points).count()
    }

    /// How often engine 0 or 1 made this fault.
    pub fn faults(&self, engine: usize, fault: Fault) -> usize {
        self.games
            .values()
            .filter(|game| {
                game.fault == Some(fault)
                    && game.offender.unwrap_or(usize::from(game.half_points) / 2) == engine
            })
            .count()
    }

    pub fn pairs(&self) -> Pentanomial {
        pairs_of(&self.games)
    }
}

/// The totals of the pairs that have both their games.
fn pairs_of(games: &BTreeMap<u32, Played>) -> Pentanomial {
    let mut pairs = Pentanomial::default();
    games
        .keys()
        .filter(|number| number.is_multiple_of(2))
        .for_each(|&number| count_pair(games, number, &mut pairs));
    pairs
}

/// Counts the pair that a game belongs to, if both its games are there.
pub fn count_pair(games: &BTreeMap<u32, Played>, number: u32, pairs: &mut Pentanomial) {
    if let Some((first, second)) = games.get(&number).zip(games.get(&(number ^ 1))) {
        pairs.0[usize::from(first.half_points.min(2) + second.half_points.min(2))] += 1;
    }
}
