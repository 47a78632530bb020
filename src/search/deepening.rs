//! Iterative deepening: the root is searched one ply deeper each time, inside a narrow window round
//! the last score, until a limit is reached.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::clock::Difficulty;
use super::depth::Depth;
use super::move_loop::Candidate;
use super::node::{Node, Root, Searched};
use super::root::Variation;
use super::searcher::Searcher;
use super::{Line, Progress, Report};
use crate::endgame::built_in;
use crate::score::{Bound, Chances, Ply, Score};

/// Until then only finished iterations are reported, so that a GUI is not flooded.
const LONG_SEARCH: Duration = Duration::from_secs(3);
/// Fewer nodes than this are no long search, so the clock need not even be read.
const LONG_SEARCH_NODES: u64 = 100_000;
/// A mate that this many further iterations have not shortened is settled.
const MATE_CONFIRMATIONS: usize = 4;

/// The best lines so far, and the iteration that found them.
#[derive(Clone)]
pub(super) struct Findings {
    pub lines: Vec<Variation>,
    pub depth: u32,
}

impl Searcher<'_> {
    pub fn deepen(&mut self) -> Findings {
        let mut findings = self.unsearched_findings();
        if self.root.all().len() == 0 {
            return findings;
        }
        let mut best_lines: Vec<Variation> = Vec::new();
        for iteration in 1..=self.job.limits.deepest_iteration() {
            self.iteration = iteration;
            self.hunts_kings =
                self.parameters.calls_for_hunt(self.job.game.position(), findings.lines[0].score);
            if self.iterate(&mut findings).is_err() {
                break;
            }
            best_lines.push(findings.lines[0].clone());
            if self.has_done_enough(&best_lines) || iteration == self.job.limits.deepest_iteration()
            {
                break;
            }
            self.tell(&findings, Bound::Exact);
        }
        findings
    }

    /// What to answer if not even one iteration can be finished, or the game is over.
    fn unsearched_findings(&mut self) -> Findings {
        let position = self.job.game.position();
        let moves: Vec<_> = self.root.all().take(1).collect();
        let score = match (moves.is_empty(), position.in_check()) {
            (true, true) => Score::mated_at(Ply::ROOT),
            (true, false) => Score::DRAW,
            _ => self.evaluator.evaluate(position, Ply::ROOT),
        };
        Findings { lines: vec![Variation { moves, score }], depth: 0 }
    }

    /// Finds each wanted line in turn, every one without the first moves of those before it.
    fn iterate(&mut self, findings: &mut Findings) -> Searched<()> {
        let wanted = self.job.settings.lines.clamp(1, self.root.all().len());
        let mut lines = Vec::with_capacity(wanted);
        while lines.len() < wanted {
            self.root.exclude(&lines);
            let previous = findings
                .lines
                .iter()
                .find(|line| findings.depth > 0 && self.root.allows(line.moves[0]))
                .cloned();
            match self.search_line(previous.as_ref(), wanted == 1) {
                Ok(line) => lines.push(keep_proven_mate(line, previous)),
                Err(stopped) => {
                    // An unfinished iteration counts if it has an exact score for some move, but
                    // not if that is a loss which a later move might still avoid.
                    let leader =
                        self.root.leader.take().filter(|line| wanted == 1 && !line.score.is_loss());
                    if let Some(line) = leader {
                        *findings = Findings {
                            lines: vec![keep_proven_mate(line, previous)],
                            depth: self.iteration,
                        };
                    }
                    return Err(stopped);
                }
            }
        }
        self.root.sort(&mut lines);
        *findings = Findings { lines, depth: self.iteration };
        Ok(())
    }

    /// Searches the root in an aspiration window, which is widened until the score falls inside.
    fn search_line(
        &mut self,
        previous: Option<&Variation>,
        reports_bounds: bool,
    ) -> Searched<Variation> {
        let (position, parameters) = (self.job.game.position(), self.parameters);
        let mut guide = previous.map_or(Vec::new(), |line| line.moves.clone());
        let size =
            previous.filter(|line| !line.score.is_proven()).map_or(0, |line| line.score.0.abs());
        let mut width =
            parameters.aspiration_width() + size * parameters.aspiration_width_per_score() / 1000;
        let full_depth =
            Depth::whole(self.iteration as i32) + Depth::fraction(parameters.root_fraction());
        let mut node = Node::root(-Score::INFINITE, Score::INFINITE, full_depth);
        if let Some(previous) =
            previous.filter(|_| self.iteration as i32 >= parameters.aspiration_min_depth())
        {
            (node.alpha, node.beta) =
                (below(previous.score, width), -below(-previous.score, width));
        }
        loop {
            self.root.follow(position, &guide);
            let score = self.alpha_beta::<Root>(position, node)?;
            let bound = node.bound_of(score);
            match (bound, self.root.leader.take()) {
                (Bound::Exact, Some(line)) => return Ok(line),
                (Bound::Lower, Some(line)) => {
                    guide = line.moves;
                    node.beta = -below(-score, width);
                    // The move is already known to be good, so a little less depth will confirm it.
                    node.depth =
                        (node.depth - Depth::PLY).max(full_depth - Depth::whole(2)).max(Depth::PLY);
                }
                _ => {
                    node = Node::root(
                        below(score, width),
                        node.alpha.towards(node.beta, 50).max(node.alpha + 1),
                        full_depth,
                    );
                }
            }
            if reports_bounds && !score.is_proven() && self.timer.elapsed() >= LONG_SEARCH {
                self.tell(
                    &Findings {
                        lines: vec![Variation { moves: guide.clone(), score }],
                        depth: self.iteration,
                    },
                    bound,
                );
            }
            width += width * parameters.aspiration_growth() / 100 + 1;
        }
    }

    /// Whether to start no further iteration, given the best line of each one so far.
    fn has_done_enough(&mut self, best_lines: &[Variation]) -> bool {
        let Some((best, earlier)) = best_lines.split_last() else { return false };
        let limits = self.job.limits;
        let difficulty = Difficulty {
            best_move_effort: self.root.effort(best.moves[0]),
            stable_iterations: earlier
                .iter()
                .rev()
                .take_while(|line| line.moves[0] == best.moves[0])
                .count() as i32,
            score_drop: earlier.iter().nth_back(2).map_or(0, |line| line.score - best.score),
        };
        self.timer.review(&difficulty, self.parameters);
        let confirmations =
            earlier.iter().rev().take_while(|line| line.score == best.score).count();
        let is_exact = built_in::probe(self.job.game.position(), Ply::ROOT) == Some(best.score);
        let is_settled_mate = best.score.plies_to_mate().is_some_and(|plies| {
            is_exact || confirmations >= MATE_CONFIRMATIONS && plies <= self.iteration as i32
        });
        if !self.job.settings.is_analysis && (is_settled_mate || self.root.all().len() == 1) {
            self.timer.be_satisfied();
        }
        let own_mate = best.score.plies_to_mate().filter(|_| best.score.is_win());
        let found_mate = limits
            .mate
            .zip(own_mate)
            .is_some_and(|(moves, plies)| plies.unsigned_abs() / 2 < moves);
        found_mate
            || limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes)
            || self.poll().is_err()
    }

    pub fn report(&mut self, findings: &Findings, bound: Bound) -> Report {
        let (position, model) = (self.job.game.position(), self.evaluator.win_model());
        let line = |line: &Variation| {
            let (mut moves, score) = (line.moves.clone(), self.root.reported_score(line));
            if score.plies_to_mate().is_some() {
                built_in::finish_line(position, &mut moves);
            }
            let is_known = moves.is_empty()
                || self.shared.ranking.is_some()
                || built_in::probe(position, Ply::ROOT).is_some();
            let chances = if is_known && score == Score::DRAW {
                Chances::DRAW
            } else {
                model.chances(score, position)
            };
            Line { moves, evaluation: model.evaluation(score, position), chances, bound, score }
        };
        Report {
            lines: findings.lines.iter().map(line).collect(),
            depth: findings.depth,
            selective_depth: self.deepest_ply.count() as u32,
            nodes: self.publish_nodes(),
            time: self.timer.elapsed(),
            table_hits: self.shared.table_hits.load(Relaxed),
            is_from_book: false,
            hash_full: self.table.fullness(),
        }
    }

    fn tell(&mut self, findings: &Findings, bound: Bound) {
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
}

/// The lower edge of a window round `score`. Past the estimates there is nothing to aim at.
fn below(score: Score, width: i32) -> Score {
    let edge = score - width;
    if edge.is_loss() { -Score::INFINITE } else { edge }
}

/// A deeper search may prune its way past a mate that is already proven. The proof still stands.
fn keep_proven_mate(new: Variation, old: Option<Variation>) -> Variation {
    old.filter(|old| {
        old.score.is_win() && old.score.plies_to_mate().is_some() && old.score > new.score
    })
    .unwrap_or(new)
}
