//! The searcher that plays the levels.

use std::io;
use std::sync::Arc;

use rand::Rng;

use super::candidate_move::CandidateMove;
use super::choice::Deliberation;
use super::features::{Features, Shortfall, features};
use super::oversight::{noticed_moves, overlooked_pieces};
use super::scale::Handicap;
use super::situation::Situation;
use crate::chess::{Bitboard, Game, Move};
use crate::endgame::Syzygy;
use crate::eval::Evaluator;
use crate::eval::nnue::Network;
use crate::search::{Job, Limits, Report, Settings, Signals, ThreadPool, TranspositionTable};

/// A small, early network of the engine's own. Replacing it means fitting and calibrating again.
const JUDGEMENT: &[u8] = include_bytes!("judgement.nnue");
const HASH_MEGABYTES: usize = 1;

/// Threads, tablebases, the chosen network and what earlier moves left in the table would all make a
/// level's strength depend on the setup, so it has a searcher of its own with none of them.
pub struct SkillLimiter {
    threads: ThreadPool,
    table: TranspositionTable,
}

impl SkillLimiter {
    pub fn new() -> io::Result<SkillLimiter> {
        let network = Network::from_bytes(JUDGEMENT).map_err(io::Error::other)?;
        let threads = ThreadPool::new(Evaluator::new(Some(Arc::new(network))))?;
        Ok(SkillLimiter { threads, table: TranspositionTable::new(HASH_MEGABYTES)? })
    }

    /// Only the chosen line is reported.
    pub fn play(&mut self, job: &Job, handicap: Handicap, random: &mut impl Rng) -> Report {
        let handicap = handicap.suited_to(&Situation::of(job.game, Bitboard::EMPTY), random);
        let overlooked = overlooked_pieces(job.game, handicap.oversight, random);
        self.play_overlooking(overlooked, job, handicap, random)
    }

    pub(super) fn play_overlooking(
        &mut self,
        overlooked: Bitboard,
        job: &Job,
        handicap: Handicap,
        random: &mut impl Rng,
    ) -> Report {
        let situation = Situation::of(job.game, overlooked);
        let (deliberation, report) = self.think(&situation, job, handicap);
        Report { lines: vec![deliberation.choose(&report.lines, random).clone()], ..report }
    }

    /// Every legal move with its features, as they look to an attentive player of this rating.
    pub fn study(&mut self, game: &Game, rating: u32) -> Vec<(Move, Features)> {
        let (limits, signals) = (&Limits::default(), &Signals::default());
        let job = Job {
            game,
            limits,
            signals,
            settings: &Settings::default(),
            syzygy: &Syzygy::default(),
        };
        let situation = Situation::of(game, Bitboard::EMPTY);
        let (deliberation, report) = self.think(&situation, &job, Handicap::for_study(rating));
        let described = |(candidate_move, _): &(CandidateMove, f32)| {
            let line =
                report.lines.iter().find(|line| line.moves.first() == Some(&candidate_move.mv));
            let shortfall =
                line.map(|line| Shortfall::of(line, report.best().score, game.position()));
            (candidate_move.mv, features(candidate_move, shortfall))
        };
        deliberation.candidate_moves.iter().map(described).collect()
    }

    /// Searches the candidates and the best move.
    fn think<'a>(
        &mut self,
        situation: &'a Situation,
        job: &Job,
        handicap: Handicap,
    ) -> (Deliberation<'a>, Report) {
        let moves = noticed_moves(job.limits.allowed_moves(situation.position), situation);
        let deliberation =
            Deliberation::begin(situation, &moves, handicap, self.threads.evaluator());
        let limits = &Limits {
            soft_nodes: Some(handicap.nodes as u64),
            candidates: deliberation.candidates(),
            root_moves: moves,
            ..job.limits.clone()
        };
        let settings = &Settings { lines: 1 + limits.candidates.len(), ..job.settings.clone() };
        self.threads.forget();
        self.table.clear(None);
        let job = Job { limits, settings, syzygy: &Syzygy::default(), ..*job };
        (deliberation, self.threads.search(&job, &mut self.table, &mut |_| {}))
    }
}
