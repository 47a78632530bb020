//! The games of a match so far, and the file that lets it be resumed.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::referee::Fault;
use super::statistics::Pentanomial;
use crate::files::{self, naming};

const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// What the first engine scored: 0, 1 or 2.
    pub half_points: u8,
    /// The loser's fault, if the game was forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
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
        let mut bytes = Vec::new();
        files::open_text(path)?.read_to_end(&mut bytes).map_err(naming(path))?;
        let parsed = Standings::parse(files::decode(&bytes).trim_start_matches('\u{FEFF}'));
        parsed.map_err(|cause| naming(path)(io::Error::new(io::ErrorKind::InvalidData, cause)))
    }

    fn parse(text: &str) -> Result<Standings, String> {
        let foreign = |error| format!("it is not the state of a match: {error}");
        let json: serde_json::Value = serde_json::from_str(text).map_err(foreign)?;
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(format!("format version {version} needs a newer Caponier"));
        }
        let standings: Standings = serde_json::from_value(json).map_err(foreign)?;
        match standings.games.iter().find(|(_, game)| game.half_points > 2) {
            Some((number, _)) => Err(format!("game {number} scores more than a win")),
            None => Ok(standings),
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        files::replace(path, |out| Ok(serde_json::to_writer(out, self)?))
    }

    /// How many games the first engine scored this much in.
    pub fn count(&self, half_points: u8) -> usize {
        self.games.values().filter(|game| game.half_points == half_points).count()
    }

    /// How often engine 0 or 1 lost in this way.
    pub fn faults(&self, engine: usize, fault: Fault) -> usize {
        self.games
            .values()
            .filter(|game| game.fault == Some(fault) && usize::from(game.half_points) == 2 * engine)
            .count()
    }

    pub fn pairs(&self) -> Pentanomial {
        let mut pairs = Pentanomial::default();
        for (number, first) in self.games.iter().filter(|(number, _)| number.is_multiple_of(2)) {
            if let Some(second) = self.games.get(&(number + 1)) {
                pairs.0[usize::from(first.half_points + second.half_points)] += 1;
            }
        }
        pairs
    }
}
