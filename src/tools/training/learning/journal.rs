//! What a folder has been through: its finished rounds, and how far the present one has got.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::eval::nnue::Architecture;
use crate::tools::files;
use crate::tools::matches::standings::{Played, count_pair};
use crate::tools::matches::statistics::Pentanomial;

const VERSION: u64 = 2;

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

    pub fn total(self) -> f64 {
        self.self_play + self.training + self.r#match
    }
}

/// What training made of the new games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub architecture: Architecture,
    pub trained_on: usize,
    /// On the same held-out games: the loss before and after.
    pub losses: [f64; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub seconds: Seconds,
    pub nodes: u64,
    /// Of this round's own self-play.
    pub positions: u64,
    pub candidate: Option<Candidate>,
    /// The candidate's against the anchor, in the few rounds that have a match.
    pub pairs: Pentanomial,
    /// The candidate was given up for an earlier network.
    #[serde(default)]
    pub is_undone: bool,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    version: u64,
    /// The fingerprint of the network that the folder began with. Version 1 does not know it.
    #[serde(default)]
    pub start: Option<u32>,
    pub rounds: Vec<Round>,
    pub present: Round,
    pub stage: Stage,
    /// Of the present round's match.
    pub games: BTreeMap<u32, Played>,
    /// The files of games that have been learned from.
    pub files: Vec<String>,
}

impl Journal {
    pub fn load_or_new(path: &Path) -> io::Result<Journal> {
        if !path.exists() {
            return Ok(Journal { version: VERSION, ..Journal::default() });
        }
        let journal: Journal = files::read_json(path, "the journal of a learning folder", VERSION)?;
        Ok(if journal.version == 1 { journal.upgraded() } else { journal })
    }

    /// In version 1 every candidate had to score half in a match. One that was still waiting for
    /// its result is trained again.
    fn upgraded(mut self) -> Journal {
        for round in &mut self.rounds {
            round.is_undone = round.pairs.elo().is_none_or(|elo| elo.estimate < 0.0);
        }
        if self.stage != Stage::SelfPlay {
            let own_games = format!("round-{:04}-", self.number());
            self.files.retain(|name| !name.starts_with(&own_games));
            (self.stage, self.present.pairs) = (Stage::Training, Pentanomial::default());
        }
        Journal { version: VERSION, games: BTreeMap::new(), ..self }
    }

    /// The present round's, from 1.
    pub fn number(&self) -> usize {
        self.rounds.len() + 1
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
