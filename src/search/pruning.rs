//! Pruning: the rules that give up on a whole node without a full search, and then those that skip
//! one of its moves.

use super::alpha_beta::{Best, Candidate};
use super::history::MoveSlots;
use super::move_picker::{MovePicker, Scope};
use super::node::{Depth, Node, NonPv, Searched, Searcher};
use super::parameters::Parameters;
use super::static_eval::NodeEval;
use crate::chess::{Move, Position};
use crate::score::Score;

impl Searcher<'_> {
    /// A score for a node off the principal variation, if some shortcut makes its outcome plain enough.
    #[inline(always)]
    pub fn prune_node(
        &mut self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
    ) -> Searched<Option<Score>> {
        // An estimate says nothing in check, nor about how soon a mate comes.
        if node_eval.in_check || node.beta.is_decisive() || node.alpha.is_decisive() {
            return Ok(None);
        }
        if self.parameters.reverse_futility_prunes(node, node_eval) {
            return Ok(Some(
                node_eval.evals.estimate.towards(node.beta, self.parameters.guess_caution()),
            ));
        }
        if let Some(score) = self.razoring(position, node, node_eval)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move_pruning(position, node, node_eval)? {
            return Ok(Some(score));
        }
        self.probcut(position, node, node_eval)
    }

    /// Razoring: so far below alpha that only a capture could help, and none does.
    #[inline(always)]
    fn razoring(
        &mut self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
    ) -> Searched<Option<Score>> {
        let (plies, parameters) = (node.depth.plies(), self.parameters);
        let margin = parameters.razoring_margin() * plies + node_eval.uncertainty.margin();
        if plies > parameters.razoring_max_depth()
            || node_eval.evals.estimate + margin >= node.alpha
        {
            return Ok(None);
        }
        let score = self.quiescence::<NonPv>(position, *node)?;
        Ok((score <= node.alpha).then_some(score))
    }

    /// Null move pruning (NMP): if passing still reaches beta, some real move will too.
    #[inline(always)]
    fn null_move_pruning(
        &mut self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
    ) -> Searched<Option<Score>> {
        let just_passed = self.stack.frames[node.ply.back(1)].played.is_none();
        // With pawns alone, having to move is too often the whole trouble.
        let fears_zugzwang = position.board().non_pawn_pieces(position.side_to_move()).is_empty();
        if just_passed
            || fears_zugzwang
            || node_eval.is_hunted
            || node.ply.count() < self.null_move_floor
        {
            return Ok(None);
        }
        let Some(depth) = self.parameters.null_move_depth(node, node_eval) else {
            return Ok(None);
        };
        let child = self.make_null_move(position, node.ply);
        let score =
            -self.alpha_beta::<NonPv>(&child, node.zero_window_child(node.beta, depth, false))?;
        if score < node.beta || !self.null_move_holds(position, node, depth)? {
            return Ok(None);
        }
        // A mate that follows a pass proves nothing.
        Ok(Some(if score.is_decisive() { node.beta } else { score }))
    }

    /// A zugzwang missed near the root is costly, so there real moves must confirm the pass.
    fn null_move_holds(
        &mut self,
        position: &Position,
        node: &Node,
        depth: Depth,
    ) -> Searched<bool> {
        if node.depth.plies() < self.parameters.null_move_verification_depth()
            || self.null_move_floor > 0
        {
            return Ok(true);
        }
        self.null_move_floor = node.ply.count()
            + 1
            + depth.plies() * self.parameters.null_move_verification_reach() / 96;
        let verified = self.alpha_beta::<NonPv>(position, node.zero_window(node.beta, depth));
        self.null_move_floor = 0;
        Ok(verified? >= node.beta)
    }

    /// ProbCut: a capture that clears beta by a wide margin in a shallow search will very likely
    /// clear beta itself in a deep one.
    fn probcut(
        &mut self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
    ) -> Searched<Option<Score>> {
        let margin = self.parameters.probcut_margin() + node_eval.uncertainty.margin();
        let target = node.beta + margin;
        let depth = node.depth - Depth::fraction(self.parameters.probcut_reduction());
        if self.parameters.stored_probcut(position, node, node_eval) {
            return Ok(Some(node.beta));
        }
        let known_to_fail =
            node_eval.entry.and_then(|entry| entry.result).is_some_and(|(score, _)| score < target);
        if node.depth.plies() < self.parameters.probcut_min_depth()
            || known_to_fail
            || target.is_decisive()
        {
            return Ok(None);
        }
        let mut picker = MovePicker::new(Scope::Noisy, node_eval.tt_move, None);
        let context = self.context(node.ply);
        while let Some(mv) = picker.next(&self.orderer(position, &node_eval.threats, context)) {
            self.prefetch(position, Some(mv));
            if !position.see_at_least(mv, target - node_eval.evals.corrected) {
                continue;
            }
            let mut child = position.clone();
            self.enter(
                position,
                node.ply,
                MoveSlots::new(position, mv, node_eval.threats.all),
                &mut child,
            )?;
            let reply = node.zero_window_child(target, depth, !node.is_cut_node);
            let mut score = -self.quiescence::<NonPv>(&child, reply)?;
            if score >= target && !depth.is_spent() {
                score = -self.alpha_beta::<NonPv>(&child, reply)?;
            }
            if score >= target {
                let best = Best { score, mv: Some(mv), is_searched: true };
                self.store_result(
                    position,
                    &node.zero_window(target, depth + Depth::PLY),
                    node_eval,
                    &best,
                );
                return Ok(Some(if score.is_decisive() { score } else { score - margin }));
            }
        }
        Ok(None)
    }
}

impl Parameters {
    /// Reverse futility pruning (RFP): so far above beta that no reply is likely to bring the score back.
    #[inline(always)]
    pub fn reverse_futility_prunes(&self, node: &Node, node_eval: &NodeEval) -> bool {
        let plies = node.depth.plies();
        let margin = (self.reverse_futility_margin() + self.reverse_futility_growth() * plies)
            * plies
            + node_eval.uncertainty.margin()
            - self.reverse_futility_improving() * i32::from(node_eval.is_improving);
        !node_eval.was_pv
            && plies <= self.reverse_futility_max_depth()
            && node_eval.evals.estimate - margin.max(0) >= node.beta
    }

    /// ProbCut from the table: the shallow search has been done before, and cleared beta by far.
    #[inline(always)]
    pub fn stored_probcut(&self, position: &Position, node: &Node, node_eval: &NodeEval) -> bool {
        let target = node.beta + self.probcut_stored_margin() + node_eval.uncertainty.margin();
        let shallow = node.depth - Depth::fraction(self.probcut_reduction());
        node_eval
            .entry
            .filter(|entry| entry.depth >= shallow.plies().max(1))
            .and_then(|entry| entry.answer(position, &node.zero_window(target, shallow), self))
            .is_some_and(|score| score >= target && !score.is_decisive())
    }

    /// How deep to search after a pass, if one is worth trying.
    #[inline(always)]
    pub fn null_move_depth(&self, node: &Node, node_eval: &NodeEval) -> Option<Depth> {
        let (plies, surplus) = (node.depth.plies(), node_eval.evals.estimate - node.beta);
        let margin = self.null_move_margin() - self.null_move_margin_per_ply() * plies
            + node_eval.uncertainty.margin();
        let is_promising = surplus >= 0 && node_eval.evals.corrected - margin >= node.beta;
        let reduction = self.null_move_reduction()
            + self.null_move_reduction_per_ply() * plies
            + self.null_move_reduction_per_point() * surplus.min(self.null_move_surplus_cap());
        (node.is_cut_node && is_promising && plies >= self.null_move_min_depth())
            .then(|| node.depth - Depth::fraction(reduction))
    }
}

/// What to do with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MovePruning {
    Search,
    Skip,
    /// Skip this move and every quiet one after it.
    SkipQuietMoves,
}

impl Parameters {
    /// The node's earlier moves have scored at most `best`.
    #[inline(always)]
    pub fn judge_move(
        &self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
        candidate: &Candidate,
        best: Score,
    ) -> MovePruning {
        let (mv, plies) = (candidate.slots.mv, node.depth.plies());
        if position.board().non_pawn_pieces(position.side_to_move()).is_empty() {
            return MovePruning::Search;
        }
        // In a king hunt, a later quiet move may be a check that mates.
        let skip_the_rest =
            if node_eval.is_hunting { MovePruning::Skip } else { MovePruning::SkipQuietMoves };
        let affordable = if mv.is_noisy() {
            if self.capture_futility_prunes(position, node, node_eval, candidate) {
                return MovePruning::Skip;
            }
            self.see_noisy_margin() * plies
                + candidate.by_history(self.see_noisy_history_relief())
                + node_eval.uncertainty.margin()
        } else if position.gives_direct_check(mv) {
            // A check may be a sacrifice that mates, and against a cornered king it often is.
            self.see_check_margin() * plies + node_eval.uncertainty.margin()
        } else if self.late_move_prunes(plies, node_eval, candidate)
            && !self.is_blunder(node_eval, best)
        {
            return skip_the_rest;
        } else {
            // The remaining rules go by the depth that the move would really be searched to.
            let reduced_plies = (node.depth - self.base_reduction(node, candidate)).plies().max(0);
            if !node_eval.in_check
                && self.futility_prunes(node, node_eval, candidate, reduced_plies)
            {
                return skip_the_rest;
            }
            if !node_eval.in_check && self.history_prunes(node, candidate, reduced_plies) {
                return MovePruning::Skip;
            }
            self.see_quiet_margin() * reduced_plies * reduced_plies
                + candidate.by_history(self.see_quiet_history_relief())
        };
        if self.see_prunes(position, mv, plies, affordable.max(0)) {
            MovePruning::Skip
        } else {
            MovePruning::Search
        }
    }

    /// Late move pruning (LMP): after this many moves have failed, the rest will too.
    #[inline(always)]
    fn late_move_prunes(&self, plies: i32, node_eval: &NodeEval, candidate: &Candidate) -> bool {
        let (base, growth) = match node_eval.is_improving {
            true => (self.late_move_improving_base(), self.late_move_improving_growth()),
            false => (self.late_move_base(), self.late_move_growth()),
        };
        let enough =
            base + growth * plies * plies + candidate.by_history(self.late_move_history_relief());
        plies <= self.late_move_max_depth() && 100 * candidate.number > enough
    }

    /// While every move so far is one, the order has failed and says nothing of the rest. To stop there
    /// would score the node as if a piece had to be lost.
    #[inline(always)]
    fn is_blunder(&self, node_eval: &NodeEval, score: Score) -> bool {
        !node_eval.in_check && score < node_eval.evals.corrected - self.late_move_blunder_margin()
    }

    /// Futility pruning (FP): a quiet move will not gain enough to reach alpha.
    #[inline(always)]
    fn futility_prunes(
        &self,
        node: &Node,
        node_eval: &NodeEval,
        candidate: &Candidate,
        reduced_plies: i32,
    ) -> bool {
        let margin = self.futility_base()
            + self.futility_margin() * reduced_plies
            + candidate.by_history(self.futility_history_relief())
            + node_eval.uncertainty.margin();
        reduced_plies < self.futility_max_depth()
            && node_eval.evals.corrected + margin <= node.alpha
    }

    /// Futility pruning of a capture: even what it takes will not be enough.
    #[inline(always)]
    fn capture_futility_prunes(
        &self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
        candidate: &Candidate,
    ) -> bool {
        let (mv, plies) = (candidate.slots.mv, node.depth.plies());
        let margin = self.capture_futility_base()
            + self.capture_futility_margin() * plies
            + candidate.history / self.order_history_per_see_point()
            + node_eval.uncertainty.margin();
        plies <= self.capture_futility_max_depth()
            && !node_eval.in_check
            && node_eval.evals.corrected + position.immediate_gain(mv) + margin <= node.alpha
            && !position.gives_direct_check(mv)
    }

    /// History pruning: the move has failed too often elsewhere.
    #[inline(always)]
    fn history_prunes(&self, node: &Node, candidate: &Candidate, reduced_plies: i32) -> bool {
        reduced_plies < self.history_pruning_max_depth()
            && candidate.history < -self.history_pruning_margin() * node.depth.plies()
    }

    /// SEE pruning: by static exchange evaluation, the move loses more than the depth left could win back.
    #[inline(always)]
    fn see_prunes(&self, position: &Position, mv: Move, plies: i32, affordable: i32) -> bool {
        plies <= self.see_pruning_max_depth() && !position.see_at_least(mv, -affordable)
    }
}
