//! What a folder has been through: its finished rounds, and how far the present one has got.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::arena::standings::{Played, count_pair};
use crate::arena::statistics::Pentanomial;
use crate::eval::nnue::Architecture;
use crate::files;

const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    SelfPlay,
    Training,
    Match,
}

/// The seconds that have gone into each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seconds {
    pub self_play: f64,
    pub training: f64,
    pub r#match: f64,
}

impl Seconds {
    pub fn add(&mut self, stage: Stage, seconds: f64) {
        match stage {
            Stage::SelfPlay => self.self_play += seconds,
            Stage::Training => self.training += seconds,
            Stage::Match => self.r#match += seconds,
        }
    }

    pub fn overhead(self) -> f64 {
        self.training + self.r#match
    }

    pub fn total(self) -> f64 {
        self.self_play + self.overhead()
    }
}

/// What training made of the recent games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub architecture: Architecture,
    pub trained_on: usize,
    /// On the same held-out games: the reigning network's loss, and this one's.
    pub losses: [f64; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub seconds: Seconds,
    pub nodes: u64,
    /// Of this round's own self-play.
    pub positions: u64,
    pub candidate: Option<Candidate>,
    /// The candidate's, against the reigning network.
    pub pairs: Pentanomial,
}

impl Round {
    /// A tie goes to the candidate, which has seen more games.
    pub fn is_promoted(&self) -> bool {
        self.pairs.elo().is_some_and(|elo| elo.estimate >= 0.0)
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    version: u64,
    pub rounds: Vec<Round>,
    pub present: Round,
    pub stage: Stage,
    /// Of the present round's match.
    pub games: BTreeMap<u32, Played>,
    /// The files of games, in the order that they were first seen.
    pub files: Vec<String>,
}

impl Journal {
    pub fn load_or_new(path: &Path) -> io::Result<Journal> {
        if path.exists() {
            files::read_json(path, "the journal of a learning folder", VERSION)
        } else {
            Ok(Journal { version: VERSION, ..Journal::default() })
        }
    }

    /// The present round's, from 1.
    pub fn number(&self) -> usize {
        self.rounds.len() + 1
    }

    /// The sum of some measure of time over the finished rounds.
    pub fn spent(&self, part: fn(Seconds) -> f64) -> f64 {
        self.rounds.iter().map(|round| part(round.seconds)).sum()
    }

    pub fn record_game(&mut self, number: u32, played: Played) {
        self.games.insert(number, played);
        count_pair(&self.games, number, &mut self.present.pairs);
    }

    pub fn finish_round(&mut self) {
        self.rounds.push(std::mem::take(&mut self.present));
        (self.stage, self.games) = (Stage::SelfPlay, BTreeMap::new());
    }
}
