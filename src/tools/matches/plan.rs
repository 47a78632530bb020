//! What a match is to be: who plays, how fast, and from which positions.

use std::path::PathBuf;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::contestant::Contestant;
use crate::chess::Position;
use crate::engine::Engine;
use crate::engine::random_opening::{Fairness, double_chess960, random_opening};
use crate::util::random::random_for;

const FAIRNESS: Fairness = Fairness { largest_lead: 120, nodes: 4000 };

/// Everything that must stay the same for a match to be resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// At least two.
    pub contestants: Vec<Contestant>,
    /// The first plays all the others, who do not play each other.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_gauntlet: bool,
    /// Openings are generated if there is no file.
    pub openings: Option<PathBuf>,
    pub chess960: bool,
    pub adjudicates: bool,
    pub seed: u64,
}

impl Plan {
    /// A match from generated openings.
    pub fn between(contestants: [Contestant; 2], seed: u64) -> Plan {
        let contestants = contestants.into();
        Plan {
            contestants,
            is_gauntlet: false,
            openings: None,
            chess960: false,
            adjudicates: true,
            seed,
        }
    }

    /// Who meets whom.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let engines = self.contestants.len();
        let firsts = 0..if self.is_gauntlet { 1 } else { engines };
        firsts.flat_map(|first| (first + 1..engines).map(move |second| [first, second])).collect()
    }

    /// The pairing that plays a game, and the number of its opening. The pairings take turns with a
    /// pair of games from the same opening, so the table is fair whenever the match is stopped.
    pub fn fixture(&self, game: u32) -> ([usize; 2], u32) {
        let (pairings, pair) = (self.pairings(), game as usize / 2);
        (pairings[pair % pairings.len()], (pair / pairings.len()) as u32)
    }

    /// Every file that the results depend on, each with its part in the match.
    pub fn files(&self) -> Vec<(String, PathBuf)> {
        let of_engines = (1..).zip(&self.contestants).flat_map(|(engine, contestant)| {
            let files = (1..).zip(contestant.files());
            files.map(move |(number, path)| (format!("file {number} of engine {engine}"), path))
        });
        let openings = self.openings.iter().filter(|path| path.is_file());
        of_engines.chain(openings.map(|path| ("the openings".to_owned(), path.clone()))).collect()
    }
}

/// Gives each pair of games its start position.
pub struct Openings {
    listed: Vec<Position>,
    chess960: bool,
    seed: u64,
}

impl Openings {
    /// With nothing `listed`, openings are generated.
    pub fn new(mut listed: Vec<Position>, plan: &Plan) -> Openings {
        listed.shuffle(&mut random_for(plan.seed, 0));
        Openings { listed, chess960: plan.chess960, seed: plan.seed }
    }

    pub fn need_chess960(&self) -> bool {
        self.chess960 || self.listed.iter().any(Position::needs_chess960)
    }

    pub fn for_pair(&self, pair: u32, judge: &mut Engine) -> Position {
        if !self.listed.is_empty() {
            return self.listed[pair as usize % self.listed.len()].clone();
        }
        let mut random = random_for(self.seed, pair.into());
        let array = if self.chess960 { double_chess960(&mut random) } else { Position::start() };
        random_opening(&array, FAIRNESS, judge, &mut random)
    }
}
