//! The games of a match so far, and the file that lets it be resumed.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::contestant::{Checksums, checksum};
use super::plan::Plan;
use super::referee::Fault;
use super::statistics::Pentanomial;
use crate::tools::files;

const VERSION: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// What the first engine of the pairing scored: 0, 1 or 2.
    pub half_points: u8,
    /// The loser's fault, if the game was forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// Which of the pairing's two it was, if the game was drawn in spite of its fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offender: Option<usize>,
}

impl Played {
    /// As the second engine of the pairing saw it.
    fn reversed(self) -> Played {
        Played {
            half_points: 2 - self.half_points,
            offender: self.offender.map(|side| side ^ 1),
            ..self
        }
    }

    pub fn own_fault(self) -> Option<Fault> {
        self.fault.filter(|_| self.offender.map_or(self.half_points == 0, |side| side == 0))
    }
}

/// By number from 0. Games 2n and 2n + 1 are a pair, and its first engine has White in 2n.
pub type Games = BTreeMap<u32, Played>;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    version: u64,
    pub plan: Plan,
    /// Of the files that played. Version 1 has none.
    #[serde(default)]
    checksums: Checksums,
    /// What the engines call themselves, once they have said.
    #[serde(default)]
    pub names: Vec<String>,
    pub games: Games,
}

fn checksums_of(plan: &Plan) -> io::Result<Checksums> {
    plan.files().into_iter().map(|(role, path)| Ok((role, checksum(&path)?))).collect()
}

impl Standings {
    pub fn new(plan: Plan) -> io::Result<Standings> {
        let checksums = checksums_of(&plan)?;
        Ok(Standings { version: VERSION, plan, checksums, names: Vec::new(), games: Games::new() })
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

    /// The saved match, if the files at its paths are still the ones that played it. For version 1
    /// that can only be told by their being older than the state, which is at `path`.
    pub fn vouched_for(self, path: &Path) -> io::Result<Standings> {
        let now = checksums_of(&self.plan)?;
        let changed = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        let mut files = self.plan.files().into_iter();
        let other = match self.version {
            1 => files.find(|(_, file)| changed(file) > changed(path)),
            _ => files.find(|(role, _)| now.get(role) != self.checksums.get(role)),
        };
        let culprit = other.map(|(_, file)| file.display().to_string());
        let is_missing = self.checksums.keys().find(|role| !now.contains_key(*role));
        match culprit.as_ref().or(is_missing) {
            Some(file) => Err(files::invalid(
                path,
                format!(
                    "{file} has changed since its games were played; begin again with another --state"
                ),
            )),
            None => Ok(Standings { version: VERSION, checksums: now, ..self }),
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        files::write_json(path, self)
    }

    /// The games of one engine from its own side, against one opponent or all.
    pub fn games_of(&self, engine: usize, opponent: Option<usize>) -> Games {
        let pairings = self.plan.pairings();
        let seen = |(&number, &game): (&u32, &Played)| {
            let pairing = pairings[number as usize / 2 % pairings.len()];
            let side = pairing.iter().position(|&seated| seated == engine)?;
            let is_wanted = opponent.is_none_or(|opponent| pairing[side ^ 1] == opponent);
            is_wanted.then(|| (number, if side == 0 { game } else { game.reversed() }))
        };
        self.games.iter().filter_map(seen).collect()
    }
}

/// The totals of the pairs that have both their games.
pub fn pairs_of(games: &Games) -> Pentanomial {
    let mut pairs = Pentanomial::default();
    games
        .keys()
        .filter(|number| number.is_multiple_of(2))
        .for_each(|&number| count_pair(games, number, &mut pairs));
    pairs
}

/// Counts the pair that a game belongs to, if both its games are there.
pub fn count_pair(games: &Games, number: u32, pairs: &mut Pentanomial) {
    if let Some((first, second)) = games.get(&number).zip(games.get(&(number ^ 1))) {
        pairs.0[usize::from(first.half_points.min(2) + second.half_points.min(2))] += 1;
    }
}
