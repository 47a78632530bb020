//! Pruning: the rules that give up on a whole node without a full search.

use super::assessment::Assessment;
use super::move_loop::Best;
use super::{Node, NonPv, Searched};
use crate::chess::Position;
use crate::score::Score;
use crate::search::Parameters;
use crate::search::depth::Depth;
use crate::search::ordering::history::MoveSlots;
use crate::search::ordering::picker::{MovePicker, Scope};
use crate::search::searcher::Searcher;

impl Searcher<'_> {
    /// A score for a node off the principal variation, if some shortcut makes its outcome plain enough.
    #[inline(always)]
    pub fn prune_node(
        &mut self,
        position: &Position,
        node: &Node,
        assessment: &Assessment,
    ) -> Searched<Option<Score>> {
        // An estimate says nothing in check, nor about how soon a mate comes.
        if assessment.in_check || node.beta.is_proven() || node.alpha.is_proven() {
            return Ok(None);
        }
        if self.parameters.reverse_futility_prunes(node, assessment) {
            return Ok(Some(
                assessment.evals.estimate.towards(node.beta, self.parameters.guess_caution()),
            ));
        }
        if let Some(score) = self.razoring(position, node, assessment)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move_pruning(position, node, assessment)? {
            return Ok(Some(score));
        }
        self.probcut(position, node, assessment)
    }

    /// Razoring: so far below alpha that only a capture could help, and none does.
    #[inline(always)]
    fn razoring(
        &mut self,
        position: &Position,
        node: &Node,
        assessment: &Assessment,
    ) -> Searched<Option<Score>> {
        let (plies, parameters) = (node.depth.plies(), self.parameters);
        let margin = parameters.razoring_margin() * plies + assessment.doubt.margin();
        if plies > parameters.razoring_max_depth()
            || assessment.evals.estimate + margin >= node.alpha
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
        assessment: &Assessment,
    ) -> Searched<Option<Score>> {
        let just_passed = self.stack.frames[node.ply.back(1)].played.is_none();
        // With pawns alone, having to move is too often the whole trouble.
        let fears_zugzwang = position.board().non_pawn_pieces(position.side_to_move()).is_empty();
        if just_passed
            || fears_zugzwang
            || assessment.is_hunted
            || node.ply.count() < self.null_move_floor
        {
            return Ok(None);
        }
        let Some(depth) = self.parameters.null_move_depth(node, assessment) else {
            return Ok(None);
        };
        let child = self.make_null_move(position, node.ply);
        let score = -self.alpha_beta::<NonPv>(&child, node.scout(node.beta, depth, false))?;
        if score < node.beta || !self.null_move_holds(position, node, depth)? {
            return Ok(None);
        }
        // A mate that follows a pass proves nothing.
        Ok(Some(if score.is_proven() { node.beta } else { score }))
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
        let verified = self.alpha_beta::<NonPv>(position, node.probing(node.beta, depth));
        self.null_move_floor = 0;
        Ok(verified? >= node.beta)
    }

    /// ProbCut: a capture that clears beta by a wide margin in a shallow search will very likely
    /// clear beta itself in a deep one.
    fn probcut(
        &mut self,
        position: &Position,
        node: &Node,
        assessment: &Assessment,
    ) -> Searched<Option<Score>> {
        let margin = self.parameters.probcut_margin() + assessment.doubt.margin();
        let target = node.beta + margin;
        let depth = node.depth - Depth::fraction(self.parameters.probcut_reduction());
        if self.parameters.stored_probcut(position, node, assessment) {
            return Ok(Some(node.beta));
        }
        let known_to_fail = assessment
            .entry
            .and_then(|entry| entry.result)
            .is_some_and(|(score, _)| score < target);
        if node.depth.plies() < self.parameters.probcut_min_depth()
            || known_to_fail
            || target.is_proven()
        {
            return Ok(None);
        }
        let mut picker = MovePicker::new(Scope::Noisy, assessment.tt_move, None);
        let context = self.context(node.ply);
        while let Some(mv) = picker.next(&self.orderer(position, &assessment.threats, context)) {
            self.prefetch(position, Some(mv));
            if !position.see_at_least(mv, target - assessment.evals.corrected) {
                continue;
            }
            let mut child = position.clone();
            self.enter(
                position,
                node.ply,
                MoveSlots::new(position, mv, assessment.threats.all),
                &mut child,
            )?;
            let scout = node.scout(target, depth, !node.is_cut_node);
            let mut score = -self.quiescence::<NonPv>(&child, scout)?;
            if score >= target && !depth.is_spent() {
                score = -self.alpha_beta::<NonPv>(&child, scout)?;
            }
            if score >= target {
                let best = Best { score, mv: Some(mv), is_searched: true };
                self.store_result(
                    position,
                    &node.probing(target, depth + Depth::PLY),
                    assessment,
                    &best,
                );
                return Ok(Some(if score.is_proven() { score } else { score - margin }));
            }
        }
        Ok(None)
    }
}

impl Parameters {
    /// Reverse futility pruning (RFP): so far above beta that no reply is likely to bring the score back.
    #[inline(always)]
    pub fn reverse_futility_prunes(&self, node: &Node, assessment: &Assessment) -> bool {
        let plies = node.depth.plies();
        let margin = (self.reverse_futility_margin() + self.reverse_futility_growth() * plies)
            * plies
            + assessment.doubt.margin()
            - self.reverse_futility_improving() * i32::from(assessment.is_improving);
        !assessment.was_pv
            && plies <= self.reverse_futility_max_depth()
            && assessment.evals.estimate - margin.max(0) >= node.beta
    }

    /// ProbCut from the table: the shallow search has been done before, and cleared beta by far.
    #[inline(always)]
    pub fn stored_probcut(
        &self,
        position: &Position,
        node: &Node,
        assessment: &Assessment,
    ) -> bool {
        let target = node.beta + self.probcut_stored_margin() + assessment.doubt.margin();
        let shallow = node.depth - Depth::fraction(self.probcut_reduction());
        assessment
            .entry
            .filter(|entry| entry.depth >= shallow.plies().max(1))
            .and_then(|entry| entry.answer(position, &node.probing(target, shallow), self))
            .is_some_and(|score| score >= target && !score.is_proven())
    }

    /// How deep to search after a pass, if one is worth trying.
    #[inline(always)]
    pub fn null_move_depth(&self, node: &Node, assessment: &Assessment) -> Option<Depth> {
        let (plies, surplus) = (node.depth.plies(), assessment.evals.estimate - node.beta);
        let margin = self.null_move_margin() - self.null_move_margin_per_ply() * plies
            + assessment.doubt.margin();
        let is_promising = surplus >= 0 && assessment.evals.corrected - margin >= node.beta;
        let reduction = self.null_move_reduction()
            + self.null_move_reduction_per_ply() * plies
            + self.null_move_reduction_per_point() * surplus.min(self.null_move_surplus_cap());
        (node.is_cut_node && is_promising && plies >= self.null_move_min_depth())
            .then(|| node.depth - Depth::fraction(reduction))
    }
}
