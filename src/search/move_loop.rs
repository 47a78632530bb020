//! The loop over a node's moves: principal variation search with late move reductions.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::assessment::Assessment;
use super::depth::Depth;
use super::history::MoveSlots;
use super::node::{Node, NodeKind, Pv, Scout, Searched};
use super::picker::{Picker, Scope};
use super::pruning::Verdict;
use super::root::Variation;
use super::searcher::Searcher;
use crate::chess::{Move, Position};
use crate::score::Score;

/// The outcome of a node's moves.
pub(super) struct Best {
    pub score: Score,
    /// Absent when no move raised alpha.
    pub mv: Option<Move>,
    /// The score comes from a full search of the moves, so it is worth keeping.
    pub is_searched: bool,
}

/// A move about to be searched.
pub(super) struct Candidate {
    pub slots: MoveSlots,
    /// Its place among the node's legal moves, from 1.
    pub number: i32,
    pub history: i32,
}

/// Moves that were searched and were not the best. Any further ones go unpunished.
pub(super) type Failures = ArrayVec<MoveSlots, 32>;

impl Searcher<'_> {
    #[inline(always)]
    pub fn search_moves<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
        seen: &Assessment,
    ) -> Searched<Best> {
        let (mut node, context) = (*node, self.context(node.ply));
        let mut picker =
            Picker::new(Scope::All, seen.table_move, self.stack.frames[node.ply].killer);
        let mut best = Best { score: -Score::INFINITE, mv: None, is_searched: true };
        let (mut failures, mut number) = (Failures::new(), 0);
        while let Some(mv) = picker.next(&self.guide(position, &seen.threats, context)) {
            if Some(mv) == node.excluded || K::ROOT && !self.root.allows(mv) {
                continue;
            }
            self.prefetch(position, Some(mv));
            number += 1;
            let slots = MoveSlots::new(position, mv, seen.threats.all);
            let candidate = Candidate { slots, number, history: self.history.of(slots, context) };
            // Until one move is known not to lose, skipping any could claim a false mate.
            if !K::ROOT && !best.score.is_loss() {
                let verdict = self.parameters.judge_move(position, &node, seen, &candidate);
                if verdict == Verdict::SkipQuietMoves {
                    picker.skip_quiet_moves();
                }
                if verdict != Verdict::Search {
                    continue;
                }
            }
            let extension = match self.singular_extension::<K>(position, &node, seen, mv)? {
                ControlFlow::Continue(extension) => extension,
                ControlFlow::Break(score) => {
                    return Ok(Best { score, mv: None, is_searched: false });
                }
            };
            let score = self.search_move::<K>(position, &node, seen, &candidate, extension)?;
            best.score = best.score.max(score);
            if score <= node.alpha {
                let _ = failures.try_push(slots);
                continue;
            }
            (best.mv, node.alpha) = (Some(mv), score);
            self.record_line::<K>(&node, mv, score);
            if score >= node.beta {
                self.learn_from_cutoff(&node, slots, &failures);
                break;
            }
        }
        if number == 0 {
            best.score = score_without_moves(&node, seen);
        }
        Ok(best)
    }

    /// Makes one move and searches it. Every move after the first is expected to be worse, which a
    /// reduced search with a null window is enough to confirm. Only a surprise is looked at again.
    #[inline(always)]
    fn search_move<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
        seen: &Assessment,
        candidate: &Candidate,
        extension: Depth,
    ) -> Searched {
        let nodes_before = self.nodes;
        if K::ROOT {
            self.announce(candidate);
        }
        self.count_node()?;
        let mut child = position.clone();
        self.make_move(position, node.ply, candidate.slots, &mut child);
        let mut depth = self.extended_depth::<K>(node, seen, candidate, &child, extension);
        let mut score = Score::INFINITE;
        if candidate.number > 1 {
            (score, depth) = self.scout_late_move::<K>(&child, node, seen, candidate, depth)?;
        } else if !K::PV {
            score = -self
                .alpha_beta::<Scout>(&child, node.scout(node.beta, depth, !node.expects_cut))?;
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
        seen: &Assessment,
        candidate: &Candidate,
        mut depth: Depth,
    ) -> Searched<(Score, Depth)> {
        let target = node.alpha + 1;
        let replies_cut = self.stack.frames[node.ply.next()].cutoffs;
        let reduction =
            self.parameters.late_move_reduction::<K>(node, seen, candidate, child, replies_cut);
        let reduced = (depth - reduction).max(Depth::PLY).min(depth);
        let is_reduced = reduced.plies() < depth.plies();
        let mut score = -self.alpha_beta::<Scout>(
            child,
            node.scout(target, reduced, is_reduced || !node.expects_cut),
        )?;
        if is_reduced && score >= target {
            depth += self.parameters.research_adjustment(score - node.alpha);
            if reduced.plies() < depth.plies() {
                score = -self
                    .alpha_beta::<Scout>(child, node.scout(target, depth, !node.expects_cut))?;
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

fn score_without_moves(node: &Node, seen: &Assessment) -> Score {
    if node.excluded.is_some() {
        node.alpha
    } else if seen.in_check {
        Score::mated_at(node.ply)
    } else {
        Score::DRAW
    }
}
