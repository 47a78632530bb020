//! Alpha-beta: one node as a list of its steps, and the loop over its moves, which is a principal
//! variation search (PVS).

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::extensions::Extension;
use super::history::MoveSlots;
use super::iterative_deepening::Variation;
use super::move_picker::{MovePicker, Scope};
use super::node::{Depth, Node, NodeKind, NonPv, Pv, Searched, Searcher};
use super::parameters::Parameters;
use super::pruning::MovePruning;
use super::static_eval::NodeEval;
use super::transposition::Entry;
use crate::chess::{Move, Position};
use crate::endgame::built_in;
use crate::score::{Bound, Ply, Score};

impl Searcher<'_> {
    /// The score of `position`: exact if it lies inside the node's window, and otherwise a bound.
    pub fn alpha_beta<K: NodeKind>(&mut self, position: &Position, mut node: Node) -> Searched {
        if node.depth.is_spent() {
            return self.quiescence::<K>(position, node);
        }
        if !K::ROOT
            && let Some(score) = self.settled_by_rule::<K>(position, &node)
        {
            return Ok(score);
        }
        let entry = self.table.probe(position.key(), node.ply);
        // A search that leaves a move out is not a search of this position, so it takes no
        // shortcuts and leaves no traces.
        let is_whole = node.excluded.is_none();
        if !K::PV
            && is_whole
            && let Some(score) = tt_cutoff(position, &node, entry, self.parameters)
        {
            self.learn_from_tt_cutoff(position, &node, entry, score);
            return Ok(score);
        }
        if !K::ROOT
            && is_whole
            && self.probes_syzygy
            && let Some(score) = self.probe_syzygy(position, &node, entry)
        {
            return Ok(score);
        }
        let node_eval = self.evaluate_node::<K>(position, &node, entry);
        if entry.is_none() {
            self.store_evaluation(position, &node, &node_eval);
        }
        if !K::ROOT && is_whole {
            node.depth += self.reconsider_last_move::<K>(&node);
        }
        if !K::PV
            && is_whole
            && let Some(score) = self.prune_node(position, &node, &node_eval)?
        {
            return Ok(score);
        }
        node.depth -= self.parameters.internal_iterative_reduction::<K>(&node, &node_eval);
        let best = self.search_moves::<K>(position, &node, &node_eval)?;
        if is_whole && best.is_searched {
            self.learn_from_result(position, &node, &node_eval, &best);
            self.store_result(position, &node, &node_eval, &best);
        }
        Ok(best.score)
    }

    /// Now that this node is evaluated, it is known what the move that led to it has changed.
    #[inline(always)]
    fn reconsider_last_move<K: NodeKind>(&mut self, node: &Node) -> Depth {
        let frames = &mut self.stack.frames;
        let reduction = std::mem::take(&mut frames[node.ply.back(1)].reduction);
        let Some((before, after)) = frames[node.ply.back(1)].eval.zip(frames[node.ply].eval) else {
            return Depth::ZERO;
        };
        let gain = -after - before;
        self.learn_from_evaluation(node, gain);
        self.parameters.hindsight::<K>(node, reduction, gain)
    }

    /// A probe may wait for a disk. So the clock is read after it, and its result is kept as if from a
    /// deeper search, which spares the next iterations the same wait.
    #[inline(never)]
    fn probe_syzygy(
        &mut self,
        position: &Position,
        node: &Node,
        old: Option<Entry>,
    ) -> Option<Score> {
        const PLIES_AHEAD: i32 = 8;
        let score = self.job.syzygy.probe(position, node.depth.plies(), node.ply)?;
        self.tablebase_hits += 1;
        self.poll_soon();
        let entry = Entry {
            best_move: None,
            result: Some((score, Bound::Exact)),
            raw_eval: old
                .map_or_else(|| self.evaluator.evaluate(position, node.ply), |old| old.raw_eval),
            depth: node.depth.plies() + PLIES_AHEAD,
            was_pv: false,
        };
        self.table.store(position.key(), node.ply, entry, self.parameters);
        Some(score)
    }

    /// Spares a later visit the evaluation, even if this node is pruned.
    #[inline(always)]
    fn store_evaluation(&self, position: &Position, node: &Node, node_eval: &NodeEval) {
        let entry = Entry {
            best_move: None,
            result: None,
            raw_eval: node_eval.evals.raw,
            depth: 0,
            was_pv: node_eval.was_pv,
        };
        self.table.store(position.key(), node.ply, entry, self.parameters);
    }

    #[inline(always)]
    pub fn store_result(
        &self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
        best: &Best,
    ) {
        // The root's score may rest on only some of its moves.
        if node.ply.index() == 0 && self.root.is_partial() {
            return;
        }
        let entry = Entry {
            best_move: best.mv,
            result: Some((best.score, node.bound_of(best.score))),
            raw_eval: node_eval.evals.raw,
            depth: node.depth.plies(),
            was_pv: node_eval.was_pv,
        };
        self.table.store(position.key(), node.ply, entry, self.parameters);
    }
}

/// TT cut-off: the score of an earlier search that was deep enough and answers this node's question.
#[inline(always)]
fn tt_cutoff(
    position: &Position,
    node: &Node,
    entry: Option<Entry>,
    parameters: &Parameters,
) -> Option<Score> {
    entry.filter(|entry| entry.depth >= node.depth.plies())?.answer(position, node, parameters)
}

/// The outcome of a node's moves.
pub struct Best {
    pub score: Score,
    /// Absent when no move raised alpha.
    pub mv: Option<Move>,
    /// The score comes from a full search of the moves, so it is worth keeping.
    pub is_searched: bool,
}

/// A move about to be searched.
pub struct Candidate {
    pub slots: MoveSlots,
    /// Its place among the node's legal moves, from 1.
    pub number: i32,
    pub history: i32,
    pub is_killer: bool,
}

impl Candidate {
    /// So much for each 1024 points of its history, which may be negative.
    #[inline(always)]
    pub fn by_history(&self, amount: i32) -> i32 {
        self.history * amount / 1024
    }
}

/// Moves that were searched and were not the best. Any further ones go unpunished.
pub type Failures = ArrayVec<MoveSlots, 32>;

impl Searcher<'_> {
    #[inline(always)]
    pub fn search_moves<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
    ) -> Searched<Best> {
        let (whole_node, mut node, context) = (node, *node, self.context(node.ply));
        let killer = self.stack.frames[node.ply].killer;
        let mut picker = MovePicker::new(Scope::All, node_eval.tt_move, killer);
        let mut best = Best { score: -Score::INFINITE, mv: None, is_searched: true };
        let (mut winner, mut failures, mut number) = (None, Failures::new(), 0);
        while let Some(mv) = picker.next(&self.orderer(position, &node_eval.threats, context)) {
            if Some(mv) == node.excluded || K::ROOT && !self.root.allows(mv) {
                continue;
            }
            self.prefetch(position, Some(mv));
            number += 1;
            let slots = MoveSlots::new(position, mv, node_eval.threats.all);
            let history = self.history.of(slots, context, self.parameters);
            let candidate = Candidate { slots, number, history, is_killer: Some(mv) == killer };
            // Until one move is known not to lose, skipping any could claim a false mate.
            if !K::ROOT && !best.score.is_loss() {
                let verdict =
                    self.parameters.judge_move(position, &node, node_eval, &candidate, best.score);
                if verdict == MovePruning::SkipQuietMoves {
                    picker.skip_quiet_moves();
                }
                if verdict != MovePruning::Search {
                    continue;
                }
            }
            let extension = match self.singular_extension::<K>(position, &node, node_eval, mv)? {
                ControlFlow::Continue(extension) => extension,
                ControlFlow::Break(score) => {
                    return Ok(Best { score, mv: None, is_searched: false });
                }
            };
            let score = self.search_move::<K>(position, &node, node_eval, &candidate, extension)?;
            best.score = best.score.max(score);
            if score <= node.alpha {
                let _ = failures.try_push(slots);
                continue;
            }
            (best.mv, node.alpha) = (Some(mv), score);
            self.record_line::<K>(&node, mv, score);
            winner = Some(slots);
            if score >= node.beta {
                best.score = self.parameters.tempered(score, &node);
                break;
            }
            node.depth = self.parameters.depth_after_raise::<K>(&node);
        }
        if let Some(winner) = winner {
            self.learn_from_best_move(whole_node, winner, &failures, best.score);
        }
        if number == 0 {
            best.score = score_without_moves(&node, node_eval);
        }
        Ok(best)
    }

    /// PVS: makes one move and searches it. Every move after the first is expected to be worse, which a
    /// reduced search with a null window is enough to confirm. Only a surprise is looked at again.
    #[inline(always)]
    fn search_move<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
        candidate: &Candidate,
        extension: Extension,
    ) -> Searched {
        let nodes_before = self.nodes;
        if K::ROOT {
            self.announce(candidate);
        }
        let mut child = position.clone();
        self.enter(position, node.ply, candidate.slots, &mut child)?;
        let mut depth = self.extended_depth::<K>(node, node_eval, candidate, &child, extension);
        let mut score = Score::INFINITE;
        if candidate.number > 1 {
            (score, depth) =
                self.search_late_move::<K>(&child, node, node_eval, candidate, depth)?;
        } else if !K::PV {
            score = -self.alpha_beta::<NonPv>(
                &child,
                node.zero_window_child(node.beta, depth, !node.is_cut_node),
            )?;
        }
        if K::PV && score > node.alpha {
            score = -self.alpha_beta::<Pv>(&child, node.child(depth))?;
        }
        if K::ROOT {
            self.root.charge(candidate.slots.mv, self.nodes - nodes_before);
        }
        Ok(score)
    }

    /// Asks whether a late move beats alpha. Returns its score and the depth that it has earned.
    #[inline(always)]
    fn search_late_move<K: NodeKind>(
        &mut self,
        child: &Position,
        node: &Node,
        node_eval: &NodeEval,
        candidate: &Candidate,
        mut depth: Depth,
    ) -> Searched<(Score, Depth)> {
        let target = node.alpha + 1;
        let replies_cut = self.stack.frames[node.ply.next()].cutoffs;
        let reduction = self.parameters.late_move_reduction::<K>(
            node,
            node_eval,
            candidate,
            child,
            replies_cut,
        );
        let reduced = (depth - reduction).max(Depth::PLY.min(depth));
        let is_reduced = reduced.plies() < depth.plies();
        self.stack.frames[node.ply].reduction = depth - reduced;
        let mut score = -self.alpha_beta::<NonPv>(
            child,
            node.zero_window_child(target, reduced, is_reduced || !node.is_cut_node),
        )?;
        self.stack.frames[node.ply].reduction = Depth::ZERO;
        if is_reduced && score >= target {
            depth += self.parameters.research_adjustment(score - node.alpha);
            if reduced.plies() < depth.plies() {
                score = -self.alpha_beta::<NonPv>(
                    child,
                    node.zero_window_child(target, depth, !node.is_cut_node),
                )?;
                self.learn_from_research(node, candidate.slots, score >= target);
            }
        }
        Ok((score, depth))
    }

    #[inline(always)]
    pub fn record_line<K: NodeKind>(&mut self, node: &Node, mv: Move, score: Score) {
        if K::PV {
            self.stack.extend_line(node.ply, mv);
        }
        if K::ROOT {
            self.root.leader = Some(Variation { moves: self.stack.line(node.ply).to_vec(), score });
        }
    }
}

impl Parameters {
    /// A fail-high from a shallow search tends to overshoot, so it is pulled back towards beta.
    #[inline(always)]
    fn tempered(&self, score: Score, node: &Node) -> Score {
        if score.is_decisive() || node.beta.is_decisive() || node.ply == Ply::ROOT {
            return score;
        }
        score.towards(node.beta, 2 * self.fail_high_caution() / (node.depth.plies().max(1) + 1))
    }
}

fn score_without_moves(node: &Node, node_eval: &NodeEval) -> Score {
    if node.excluded.is_some() {
        node.alpha
    } else if node_eval.in_check {
        Score::mated_at(node.ply)
    } else {
        Score::DRAW
    }
}

impl Searcher<'_> {
    /// Opens a node below the root, and gives its score if that is already decided.
    #[inline(always)]
    pub fn settled_by_rule<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
    ) -> Option<Score> {
        if K::PV {
            self.stack.clear_line(node.ply);
            self.deepest_ply = self.deepest_ply.max(node.ply);
        }
        if self.is_drawn(position, node.ply) {
            return Some(Score::DRAW);
        }
        // The side to move has at least a draw.
        if node.beta <= Score::DRAW && self.stack.can_repeat(position, node.ply) {
            return Some(Score::DRAW);
        }
        if let Some(score) = built_in::probe(position, node.ply) {
            return Some(score);
        }
        if node.ply >= Ply::LAST {
            return Some(self.evaluator.evaluate(position, node.ply));
        }
        mate_distance_pruning(node)
    }

    #[inline(always)]
    fn is_drawn(&self, position: &Position, ply: Ply) -> bool {
        self.stack.is_repetition(ply)
            || position.is_drawn_by_fifty_moves()
            || position.board().has_insufficient_material()
    }
}

/// Mate distance pruning (MDP): no mate from here could be quicker than one that is already known.
#[inline(always)]
pub fn mate_distance_pruning(node: &Node) -> Option<Score> {
    let (worst, best) = (Score::mated_at(node.ply), Score::mate_at(node.ply.next()));
    if worst >= node.beta {
        return Some(worst);
    }
    (best <= node.alpha).then_some(best)
}
