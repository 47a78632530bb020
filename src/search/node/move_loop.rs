//! The loop over a node's moves: principal variation search (PVS) with late move reductions (LMR).

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::assessment::Assessment;
use super::extensions::Extension;
use super::move_pruning::Verdict;
use super::{Node, NodeKind, NonPv, Pv, Searched};
use crate::chess::{Move, Position};
use crate::score::{Ply, Score};
use crate::search::Parameters;
use crate::search::depth::Depth;
use crate::search::ordering::history::MoveSlots;
use crate::search::ordering::picker::{MovePicker, Scope};
use crate::search::root::Variation;
use crate::search::searcher::Searcher;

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
        assessment: &Assessment,
    ) -> Searched<Best> {
        let (whole_node, mut node, context) = (node, *node, self.context(node.ply));
        let killer = self.stack.frames[node.ply].killer;
        let mut picker = MovePicker::new(Scope::All, assessment.tt_move, killer);
        let mut best = Best { score: -Score::INFINITE, mv: None, is_searched: true };
        let (mut winner, mut failures, mut number) = (None, Failures::new(), 0);
        while let Some(mv) = picker.next(&self.orderer(position, &assessment.threats, context)) {
            if Some(mv) == node.excluded || K::ROOT && !self.root.allows(mv) {
                continue;
            }
            self.prefetch(position, Some(mv));
            number += 1;
            let slots = MoveSlots::new(position, mv, assessment.threats.all);
            let history = self.history.of(slots, context, self.parameters);
            let candidate = Candidate { slots, number, history, is_killer: Some(mv) == killer };
            // Until one move is known not to lose, skipping any could claim a false mate.
            if !K::ROOT && !best.score.is_loss() {
                let verdict =
                    self.parameters.judge_move(position, &node, assessment, &candidate, best.score);
                if verdict == Verdict::SkipQuietMoves {
                    picker.skip_quiet_moves();
                }
                if verdict != Verdict::Search {
                    continue;
                }
            }
            let extension = match self.singular_extension::<K>(position, &node, assessment, mv)? {
                ControlFlow::Continue(extension) => extension,
                ControlFlow::Break(score) => {
                    return Ok(Best { score, mv: None, is_searched: false });
                }
            };
            let score =
                self.search_move::<K>(position, &node, assessment, &candidate, extension)?;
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
            best.score = score_without_moves(&node, assessment);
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
        assessment: &Assessment,
        candidate: &Candidate,
        extension: Extension,
    ) -> Searched {
        let nodes_before = self.nodes;
        if K::ROOT {
            self.announce(candidate);
        }
        let mut child = position.clone();
        self.enter(position, node.ply, candidate.slots, &mut child)?;
        let mut depth = self.extended_depth::<K>(node, assessment, candidate, &child, extension);
        let mut score = Score::INFINITE;
        if candidate.number > 1 {
            (score, depth) =
                self.scout_late_move::<K>(&child, node, assessment, candidate, depth)?;
        } else if !K::PV {
            score = -self
                .alpha_beta::<NonPv>(&child, node.scout(node.beta, depth, !node.is_cut_node))?;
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
    fn scout_late_move<K: NodeKind>(
        &mut self,
        child: &Position,
        node: &Node,
        assessment: &Assessment,
        candidate: &Candidate,
        mut depth: Depth,
    ) -> Searched<(Score, Depth)> {
        let target = node.alpha + 1;
        let replies_cut = self.stack.frames[node.ply.next()].cutoffs;
        let reduction = self.parameters.late_move_reduction::<K>(
            node,
            assessment,
            candidate,
            child,
            replies_cut,
        );
        let reduced = (depth - reduction).max(Depth::PLY.min(depth));
        let is_reduced = reduced.plies() < depth.plies();
        self.stack.frames[node.ply].reduction = depth - reduced;
        let mut score = -self.alpha_beta::<NonPv>(
            child,
            node.scout(target, reduced, is_reduced || !node.is_cut_node),
        )?;
        self.stack.frames[node.ply].reduction = Depth::ZERO;
        if is_reduced && score >= target {
            depth += self.parameters.research_adjustment(score - node.alpha);
            if reduced.plies() < depth.plies() {
                score = -self
                    .alpha_beta::<NonPv>(child, node.scout(target, depth, !node.is_cut_node))?;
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
        if score.is_proven() || node.beta.is_proven() || node.ply == Ply::ROOT {
            return score;
        }
        score.towards(node.beta, 2 * self.fail_high_caution() / (node.depth.plies().max(1) + 1))
    }
}

fn score_without_moves(node: &Node, assessment: &Assessment) -> Score {
    if node.excluded.is_some() {
        node.alpha
    } else if assessment.in_check {
        Score::mated_at(node.ply)
    } else {
        Score::DRAW
    }
}
