//! Iterative deepening: the root is searched one ply deeper each time, until a limit is reached.
//! Each search has an aspiration window: a narrow one round the last score, which cuts more off, and
//! is widened until the score falls inside.

use std::cmp::Reverse;
use std::time::Duration;

use super::alpha_beta::Candidate;
use super::node::{Depth, Node, Root, Searched, Searcher};
use super::parameters::Parameters;
use super::time_manager::{Difficulty, Limits};
use super::{Line, Progress, Report};
use crate::chess::{Key, Move, Position};
use crate::endgame::{Rank, RankedMove, Ranking, Verdict, built_in};
use crate::score::{Bound, Chances, Ply, Score};

/// A line with the score that one search of the root gave it.
#[derive(Clone)]
pub struct Variation {
    pub moves: Vec<Move>,
    pub score: Score,
}

/// The best lines so far, and the iteration that found them.
#[derive(Clone)]
pub struct Findings {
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
            self.hunts_kings = self.parameters.calls_for_hunt(self.job, findings.lines[0].score);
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
        while lines.len() < wanted && self.root.exclude(&lines, &self.job.limits.candidates) {
            let previous = findings
                .lines
                .iter()
                .find(|line| findings.depth > 0 && self.root.allows(line.moves[0]))
                .cloned();
            match self.aspiration_search(previous.as_ref(), wanted == 1) {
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
}

/// A deeper search may prune its way past a mate that is already proven. The proof still stands.
fn keep_proven_mate(new: Variation, old: Option<Variation>) -> Variation {
    old.filter(|old| {
        old.score.is_win() && old.score.plies_to_mate().is_some() && old.score > new.score
    })
    .unwrap_or(new)
}

struct AspirationWindow {
    node: Node,
    full_depth: Depth,
    width: i32,
}

/// The lower edge of a window round `score`. Past the estimates there is nothing to aim at.
fn below(score: Score, width: i32) -> Score {
    let edge = score - width;
    if edge.is_loss() { -Score::INFINITE } else { edge }
}

fn above(score: Score, width: i32) -> Score {
    -below(-score, width)
}

impl AspirationWindow {
    fn new(
        previous: Option<Score>,
        iteration: i32,
        stagger: Depth,
        parameters: &Parameters,
    ) -> AspirationWindow {
        let size = previous.filter(|score| !score.is_decisive()).map_or(0, |score| score.0.abs());
        let width =
            parameters.aspiration_width() + size * parameters.aspiration_width_per_score() / 1000;
        let full_depth =
            Depth::whole(iteration) + Depth::fraction(parameters.root_fraction()) + stagger;
        let node = match previous.filter(|_| iteration >= parameters.aspiration_min_depth()) {
            Some(score) => Node::root(below(score, width), above(score, width), full_depth),
            None => Node::root(-Score::INFINITE, Score::INFINITE, full_depth),
        };
        AspirationWindow { node, full_depth, width }
    }

    /// The move is already known to be good, so a little less depth will confirm it.
    fn fail_high(&mut self, score: Score, parameters: &Parameters) {
        let least = self.full_depth - Depth::whole(parameters.aspiration_max_plies_saved());
        self.node.beta = above(score, self.width);
        self.node.depth = (self.node.depth - Depth::PLY).max(least).max(Depth::PLY);
    }

    fn fail_low(&mut self, score: Score, parameters: &Parameters) {
        let Node { alpha, beta, .. } = self.node;
        let beta = alpha.towards(beta, parameters.aspiration_beta_kept()).max(alpha + 1);
        self.node = Node::root(below(score, self.width), beta, self.full_depth);
    }
}

impl Searcher<'_> {
    /// The best line of this iteration among the root moves that are allowed.
    pub fn aspiration_search(
        &mut self,
        previous: Option<&Variation>,
        reports_bounds: bool,
    ) -> Searched<Variation> {
        let (position, parameters) = (self.job.game.position(), self.parameters);
        let mut pv = previous.map_or(Vec::new(), |line| line.moves.clone());
        let mut window = AspirationWindow::new(
            previous.map(|line| line.score),
            self.iteration as i32,
            // Threads whose depths round differently reduce different moves, and so share the work.
            Depth::fraction(self.number as i32 * parameters.helper_stagger() % 1024),
            parameters,
        );
        loop {
            self.root.follow(position, &pv);
            let score = self.alpha_beta::<Root>(position, window.node)?;
            let bound = window.node.bound_of(score);
            match (bound, self.root.leader.take()) {
                (Bound::Exact, Some(line)) => return Ok(line),
                (Bound::Lower, Some(line)) => {
                    pv = line.moves;
                    window.fail_high(score, parameters);
                }
                _ => window.fail_low(score, parameters),
            }
            if reports_bounds {
                self.tell_bound(&pv, score, bound);
            }
            window.width += window.width * parameters.aspiration_growth() / 100 + 1;
        }
    }
}

impl Searcher<'_> {
    /// Given the best line of each iteration so far.
    pub fn has_done_enough(&mut self, best_lines: &[Variation]) -> bool {
        let Some((best, earlier)) = best_lines.split_last() else { return false };
        self.time_manager.review(&self.difficulty(best, earlier), self.parameters);
        let is_obvious = self.root.all().len() == 1 || self.is_settled_mate(best, earlier);
        if is_obvious && !self.job.settings.is_analysis {
            self.time_manager.be_satisfied();
        }
        self.is_wanted_mate(best.score)
            || self.job.limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes)
            || self.poll().is_err()
    }

    fn difficulty(&self, best: &Variation, earlier: &[Variation]) -> Difficulty {
        let with_same_move = earlier.iter().rev().take_while(|line| line.moves[0] == best.moves[0]);
        Difficulty {
            best_move_effort: self.root.effort(best.moves[0]),
            stable_iterations: with_same_move.count() as i32,
            score_drop: earlier.iter().nth_back(2).map_or(0, |line| line.score - best.score),
        }
    }

    /// A mate that the tables confirm, or that further iterations have not shortened.
    fn is_settled_mate(&self, best: &Variation, earlier: &[Variation]) -> bool {
        let Some(plies) = best.score.plies_to_mate() else { return false };
        let confirmations =
            earlier.iter().rev().take_while(|line| line.score == best.score).count();
        built_in::probe(self.job.game.position(), Ply::ROOT) == Some(best.score)
            || confirmations as i32 >= self.parameters.time_mate_confirmations()
                && plies <= self.iteration as i32
    }

    fn is_wanted_mate(&self, score: Score) -> bool {
        let own_mate = score.plies_to_mate().filter(|_| score.is_win());
        self.job
            .limits
            .mate
            .zip(own_mate)
            .is_some_and(|(moves, plies)| plies.unsigned_abs() / 2 < moves)
    }
}

struct RootMove {
    mv: Move,
    nodes: u64,
    ranked: Option<RankedMove>,
    /// It heads a better line of this iteration, or the tables rank another move higher.
    is_left_out: bool,
}

impl RootMove {
    fn rank(&self) -> Option<Rank> {
        self.ranked.map(|ranked| ranked.rank)
    }
}

pub struct RootMoves {
    moves: Vec<RootMove>,
    legal_count: usize,
    /// The last line to raise alpha in the present search of the root.
    pub leader: Option<Variation>,
    /// The previous best line, each move with the key of the position that it is played in.
    previous_pv: Vec<(Key, Move)>,
}

impl RootMoves {
    pub fn new(position: &Position, limits: &Limits, ranking: Option<&Ranking>) -> RootMoves {
        let legal_count = position.legal_move_list().len();
        let ranked = |mv| ranking?.moves.iter().find(|ranked| ranked.mv == mv).copied();
        let mut moves: Vec<_> = limits
            .allowed_moves(position)
            .into_iter()
            .map(|mv| RootMove { mv, nodes: 0, ranked: ranked(mv), is_left_out: false })
            .collect();
        moves.sort_by_key(|root_move| Reverse(root_move.rank()));
        RootMoves { moves, legal_count, leader: None, previous_pv: Vec::new() }
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Move> {
        self.moves.iter().map(|root_move| root_move.mv)
    }

    pub fn allows(&self, mv: Move) -> bool {
        self.moves.iter().any(|root_move| root_move.mv == mv && !root_move.is_left_out)
    }

    /// Whether some legal move is being left out.
    pub fn is_partial(&self) -> bool {
        self.moves.iter().filter(|root_move| !root_move.is_left_out).count() < self.legal_count
    }

    /// Leaves out the first moves of these lines, any that is no candidate once there is a line, and
    /// of the rest all but the best ranked. Returns whether a move is left.
    pub fn exclude(&mut self, better: &[Variation], candidates: &[Move]) -> bool {
        let is_narrowed = !better.is_empty() && !candidates.is_empty();
        let is_taken = |root_move: &RootMove| {
            better.iter().any(|line| line.moves[0] == root_move.mv)
                || is_narrowed && !candidates.contains(&root_move.mv)
        };
        let best_rank =
            self.moves.iter().find(|root_move| !is_taken(root_move)).and_then(RootMove::rank);
        for root_move in &mut self.moves {
            root_move.is_left_out = is_taken(root_move) || root_move.rank() < best_rank;
        }
        self.moves.iter().any(|root_move| !root_move.is_left_out)
    }

    fn ranked(&self, line: &Variation) -> Option<RankedMove> {
        self.moves.iter().find(|root_move| line.moves.first() == Some(&root_move.mv))?.ranked
    }

    pub fn sort(&self, lines: &mut [Variation]) {
        lines
            .sort_by_key(|line| Reverse((self.ranked(line).map(|ranked| ranked.rank), line.score)));
    }

    /// The tables know better than the search, unless that has found a mate.
    pub fn looked_up(&self, line: &Variation) -> Option<RankedMove> {
        self.ranked(line).filter(|_| line.score.plies_to_mate().is_none())
    }

    /// Has the next search try this line first.
    pub fn follow(&mut self, root: &Position, line: &[Move]) {
        self.previous_pv.clear();
        self.previous_pv
            .extend(root.along(line).zip(line).map(|(position, &mv)| (position.key(), mv)));
    }

    /// The previous best line's move, if the search is still on that line.
    #[inline(always)]
    pub fn previous_pv_move(&self, position: &Position, ply: Ply) -> Option<Move> {
        self.previous_pv
            .get(ply.index())
            .filter(|(key, _)| *key == position.key())
            .map(|&(_, mv)| mv)
    }

    pub fn charge(&mut self, mv: Move, nodes: u64) {
        if let Some(root_move) = self.moves.iter_mut().find(|root_move| root_move.mv == mv) {
            root_move.nodes += nodes;
        }
    }

    /// The share of all nodes that went into this move.
    pub fn effort(&self, mv: Move) -> f64 {
        let own = self
            .moves
            .iter()
            .find(|root_move| root_move.mv == mv)
            .map_or(0, |root_move| root_move.nodes);
        own as f64 / self.moves.iter().map(|root_move| root_move.nodes).sum::<u64>().max(1) as f64
    }
}

/// Until then only finished iterations are reported, so that a GUI is not flooded.
const LONG_SEARCH: Duration = Duration::from_secs(3);
/// Fewer nodes than this are no long search, so the clock need not even be read.
const LONG_SEARCH_NODES: u64 = 100_000;

impl Searcher<'_> {
    pub fn report(&mut self, findings: &Findings, bound: Bound) -> Report {
        self.publish_counts();
        Report {
            lines: findings.lines.iter().map(|line| self.reported_line(line, bound)).collect(),
            depth: findings.depth,
            selective_depth: self.deepest_ply.count() as u32,
            nodes: self.shared.nodes(),
            time: self.time_manager.elapsed(),
            table_hits: self.shared.tablebase_hits(),
            is_from_book: false,
            hash_full: self.table.hashfull(),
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
            && self.time_manager.elapsed() >= LONG_SEARCH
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
        if !score.is_decisive() && self.time_manager.elapsed() >= LONG_SEARCH {
            let lines = vec![Variation { moves: moves.to_vec(), score }];
            self.tell(&Findings { lines, depth: self.iteration }, bound);
        }
    }
}
