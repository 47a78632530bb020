//! Pruning: the rules that give up on a whole node, or on one move, without a full search.

use super::Parameters;
use super::assessment::Assessment;
use super::depth::Depth;
use super::history::MoveSlots;
use super::move_loop::{Best, Candidate};
use super::node::{Node, Scout, Searched};
use super::picker::{Picker, Scope};
use super::searcher::Searcher;
use crate::chess::Position;
use crate::score::Score;

impl Searcher<'_> {
    /// A score for a scout node, if some shortcut makes its outcome plain enough.
    #[inline(always)]
    pub fn prune_node(
        &mut self,
        position: &Position,
        node: &Node,
        seen: &Assessment,
    ) -> Searched<Option<Score>> {
        // An estimate says nothing in check, nor about how soon a mate comes.
        if seen.in_check || node.beta.is_proven() || node.alpha.is_proven() {
            return Ok(None);
        }
        if self.parameters.is_far_above_beta(node, seen) {
            return Ok(Some(
                seen.evals.estimate.towards(node.beta, self.parameters.guess_caution()),
            ));
        }
        if let Some(score) = self.razor(position, node, seen)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.try_null_move(position, node, seen)? {
            return Ok(Some(score));
        }
        self.try_probcut(position, node, seen)
    }

    /// Razoring: so far below alpha that only a capture could help, and none does.
    #[inline(always)]
    fn razor(
        &mut self,
        position: &Position,
        node: &Node,
        seen: &Assessment,
    ) -> Searched<Option<Score>> {
        let (plies, parameters) = (node.depth.plies(), self.parameters);
        let margin = parameters.razoring_margin() * plies + seen.doubt.margin();
        if plies > parameters.razoring_max_depth() || seen.evals.estimate + margin >= node.alpha {
            return Ok(None);
        }
        let score = self.quiescence::<Scout>(position, *node)?;
        Ok((score <= node.alpha).then_some(score))
    }

    /// Null move: if passing still reaches beta, some real move will too.
    #[inline(always)]
    fn try_null_move(
        &mut self,
        position: &Position,
        node: &Node,
        seen: &Assessment,
    ) -> Searched<Option<Score>> {
        let just_passed = self.stack.frames[node.ply.back(1)].played.is_none();
        // With pawns alone, having to move is too often the whole trouble.
        let fears_zugzwang = position.board().officers(position.side_to_move()).is_empty();
        if just_passed
            || fears_zugzwang
            || self.stack.frames[node.ply].is_cornered
            || node.ply.count() < self.null_move_floor
        {
            return Ok(None);
        }
        let Some(depth) = self.parameters.null_move_depth(node, seen) else { return Ok(None) };
        let child = self.make_null_move(position, node.ply);
        let score = -self.alpha_beta::<Scout>(&child, node.scout(node.beta, depth, false))?;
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
        self.null_move_floor = node.ply.count() + 1 + depth.plies() * 2 / 3;
        let verified = self.alpha_beta::<Scout>(position, node.probing(node.beta, depth));
        self.null_move_floor = 0;
        Ok(verified? >= node.beta)
    }

    /// ProbCut: a capture that clears beta by a wide margin in a shallow search will very likely
    /// clear beta itself in a deep one.
    fn try_probcut(
        &mut self,
        position: &Position,
        node: &Node,
        seen: &Assessment,
    ) -> Searched<Option<Score>> {
        let margin = self.parameters.probcut_margin() + seen.doubt.margin();
        let target = node.beta + margin;
        let depth = node.depth - Depth::fraction(self.parameters.probcut_reduction());
        let known_to_fail =
            seen.entry.and_then(|entry| entry.result).is_some_and(|(score, _)| score < target);
        if node.depth.plies() < self.parameters.probcut_min_depth()
            || known_to_fail
            || target.is_proven()
        {
            return Ok(None);
        }
        let mut picker = Picker::new(Scope::Noisy, seen.table_move, None);
        let context = self.context(node.ply);
        while let Some(mv) = picker.next(&self.guide(position, &seen.threats, context)) {
            self.prefetch(position, Some(mv));
            if !position.exchange_gains(mv, target - seen.evals.corrected) {
                continue;
            }
            self.count_node()?;
            let mut child = position.clone();
            self.make_move(
                position,
                node.ply,
                MoveSlots::new(position, mv, seen.threats.all),
                &mut child,
            );
            let scout = node.scout(target, depth, !node.expects_cut);
            let mut score = -self.quiescence::<Scout>(&child, scout)?;
            if score >= target && !depth.is_spent() {
                score = -self.alpha_beta::<Scout>(&child, scout)?;
            }
            if score >= target {
                let best = Best { score, mv: Some(mv), is_searched: true };
                self.store_result(position, &node.probing(target, depth + Depth::PLY), seen, &best);
                return Ok(Some(if score.is_proven() { score } else { score - margin }));
            }
        }
        Ok(None)
    }
}

/// What to do with a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Search,
    Skip,
    /// Skip this move and every quiet one after it.
    SkipQuietMoves,
}

impl Parameters {
    /// Reverse futility: so far above beta that no reply is likely to bring the score back.
    #[inline(always)]
    fn is_far_above_beta(&self, node: &Node, seen: &Assessment) -> bool {
        let plies = node.depth.plies();
        let margin = self.reverse_futility_margin() * plies + seen.doubt.margin()
            - self.reverse_futility_improving() * i32::from(seen.is_improving);
        !seen.was_pv
            && plies <= self.reverse_futility_max_depth()
            && seen.evals.estimate - margin.max(0) >= node.beta
    }

    /// How deep to search after a pass, if one is worth trying.
    #[inline(always)]
    fn null_move_depth(&self, node: &Node, seen: &Assessment) -> Option<Depth> {
        let (plies, surplus) = (node.depth.plies(), seen.evals.estimate - node.beta);
        let margin =
            self.null_move_margin() - self.null_move_margin_per_ply() * plies + seen.doubt.margin();
        let is_promising = surplus >= 0 && seen.evals.corrected - margin >= node.beta;
        let reduction = self.null_move_reduction()
            + self.null_move_reduction_per_ply() * plies
            + self.null_move_reduction_per_point() * surplus.min(self.null_move_surplus_cap());
        (is_promising && plies >= self.null_move_min_depth())
            .then(|| node.depth - Depth::fraction(reduction))
    }

    #[inline(always)]
    pub(super) fn judge_move(
        &self,
        position: &Position,
        node: &Node,
        seen: &Assessment,
        candidate: &Candidate,
    ) -> Verdict {
        let (mv, plies) = (candidate.slots.mv, node.depth.plies());
        if position.board().officers(position.side_to_move()).is_empty() {
            return Verdict::Search;
        }
        // Exchange pruning: the move loses more material than the depth left could win back.
        let judge_exchange = |affordable: i32| {
            let is_ruinous = plies <= self.exchange_pruning_max_depth()
                && !position.exchange_gains(mv, -affordable);
            if is_ruinous { Verdict::Skip } else { Verdict::Search }
        };
        if mv.is_noisy() {
            return judge_exchange(self.exchange_noisy_margin() * plies + seen.doubt.margin());
        }
        // A check may be a sacrifice that mates, and against a cornered king it often is.
        if position.gives_direct_check(mv) {
            return judge_exchange(self.exchange_check_margin() * plies + seen.doubt.margin());
        }
        if self.is_too_late(plies, seen, candidate) {
            return if seen.is_hunting { Verdict::Skip } else { Verdict::SkipQuietMoves };
        }
        // The remaining rules go by the depth that the move would really be searched to.
        let likely_plies = (node.depth - self.plain_reduction(node, candidate)).plies().max(0);
        if !seen.in_check {
            if self.is_futile(node, seen, likely_plies) {
                return Verdict::Skip;
            }
            if likely_plies < self.history_pruning_max_depth()
                && candidate.history < -self.history_pruning_margin() * plies
            {
                return Verdict::Skip;
            }
        }
        judge_exchange(self.exchange_quiet_margin() * likely_plies * likely_plies)
    }

    /// Late move pruning: after this many moves have failed, the rest will too.
    #[inline(always)]
    fn is_too_late(&self, plies: i32, seen: &Assessment, candidate: &Candidate) -> bool {
        let enough = (self.late_move_base() + plies * plies) >> i32::from(!seen.is_improving);
        plies <= self.late_move_max_depth() && candidate.number > enough
    }

    /// Futility: a quiet move will not gain enough to reach alpha.
    #[inline(always)]
    fn is_futile(&self, node: &Node, seen: &Assessment, likely_plies: i32) -> bool {
        let margin =
            self.futility_base() + self.futility_margin() * likely_plies + seen.doubt.margin();
        likely_plies < self.futility_max_depth() && seen.evals.corrected + margin <= node.alpha
    }
}
