//! What the root tells the caller, as the search goes and when it ends.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Findings, Variation};
use crate::chess::Move;
use crate::endgame::{Verdict, built_in};
use crate::score::{Bound, Chances, Score};
use crate::search::node::move_loop::Candidate;
use crate::search::searcher::Searcher;
use crate::search::{Line, Progress, Report};

/// Until then only finished iterations are reported, so that a GUI is not flooded.
const LONG_SEARCH: Duration = Duration::from_secs(3);
/// Fewer nodes than this are no long search, so the clock need not even be read.
const LONG_SEARCH_NODES: u64 = 100_000;

impl Searcher<'_> {
    pub fn report(&mut self, findings: &Findings, bound: Bound) -> Report {
        Report {
            lines: findings.lines.iter().map(|line| self.reported_line(line, bound)).collect(),
            depth: findings.depth,
            selective_depth: self.deepest_ply.count() as u32,
            nodes: self.publish_nodes(),
            time: self.timer.elapsed(),
            table_hits: self.shared.tablebase_hits.load(Relaxed),
            is_from_book: false,
            hash_full: self.table.fullness(),
        }
    }

    fn reported_line(&self, line: &Variation, bound: Bound) -> Line {
        let (position, model) = (self.job.game.position(), self.evaluator.win_model());
        let (mut moves, looked_up) = (line.moves.clone(), self.root.looked_up(line));
        let score = looked_up.map_or(line.score, |ranked| ranked.score);
        if score.plies_to_mate().is_some() {
            built_in::finish_line(position, &mut moves);
        }
        let verdict = match looked_up {
            Some(ranked) => Some(ranked.verdict(position.side_to_move())),
            None => {
                Verdict::of_line(self.job.game, &moves, score).filter(|_| bound == Bound::Exact)
            }
        };
        let chances = if verdict.is_some_and(Verdict::is_certain_draw) {
            Chances::DRAW
        } else {
            model.chances(score, position)
        };
        Line {
            moves,
            evaluation: model.evaluation(score, position),
            chances,
            bound,
            score,
            verdict,
        }
    }

    pub fn tell(&mut self, findings: &Findings, bound: Bound) {
        if let Some(observer) = self.observer.take() {
            observer(Progress::Lines(&self.report(findings, bound)));
            self.observer = Some(observer);
        }
    }

    pub fn announce(&mut self, candidate: &Candidate) {
        if let Some(observer) = &mut self.observer
            && self.nodes >= LONG_SEARCH_NODES
            && self.timer.elapsed() >= LONG_SEARCH
        {
            observer(Progress::CurrentMove {
                depth: self.iteration,
                mv: candidate.slots.mv,
                number: candidate.number as usize,
            });
        }
    }

    /// A long search also says when its score has fallen outside the aspiration window.
    pub fn tell_bound(&mut self, moves: &[Move], score: Score, bound: Bound) {
        if !score.is_proven() && self.timer.elapsed() >= LONG_SEARCH {
            let lines = vec![Variation { moves: moves.to_vec(), score }];
            self.tell(&Findings { lines, depth: self.iteration }, bound);
        }
    }
}
