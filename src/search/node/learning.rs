//! What the histories and the correction learn from a searched node.

use super::Node;
use super::assessment::Assessment;
use super::move_loop::{Best, Failures};
use crate::chess::Position;
use crate::score::{Bound, Score};
use crate::search::Parameters;
use crate::search::ordering::history::MoveSlots;
use crate::search::ordering::threats::Threats;
use crate::search::searcher::Searcher;
use crate::search::transposition::Entry;

impl Parameters {
    /// A deeper search is better evidence.
    #[inline(always)]
    fn history_bonus(&self, node: &Node) -> i32 {
        (self.history_bonus_per_ply() * node.depth.plies() - self.history_bonus_offset())
            .min(self.history_bonus_cap())
    }
}

impl Searcher<'_> {
    /// Rewards the move that scored best, and punishes those that failed beside it.
    pub fn learn_from_best_move(
        &mut self,
        node: &Node,
        winner: MoveSlots,
        failures: &Failures,
        score: Score,
    ) {
        let (context, bonus) = (self.context(node.ply), self.parameters.history_bonus(node));
        let (is_quiet, is_cutoff) = (!winner.mv.is_noisy(), score >= node.beta);
        let frame = &mut self.stack.frames[node.ply];
        frame.cutoffs += i32::from(is_cutoff);
        if is_quiet && is_cutoff {
            frame.killer = Some(winner.mv);
        }
        let parameters = self.parameters;
        let share = if is_quiet { 100 } else { parameters.history_noisy_bonus() };
        self.history.reward(winner, context, bonus * share / 100);
        // The first failures were thought the most promising, so their histories are the most wrong.
        let mut quiet_malus = bonus * parameters.history_malus() / 100;
        let noisy_malus = bonus * parameters.history_noisy_malus() / 100;
        for &failure in failures {
            if failure.mv.is_noisy() {
                self.history.reward(failure, context, -noisy_malus);
            } else if is_quiet {
                // That a capture did better says nothing against a quiet move.
                self.history.reward(failure, context, -quiet_malus);
                quiet_malus -= quiet_malus * parameters.history_malus_decay() / 100;
            }
        }
    }

    /// A stored quiet move that cuts the node off has done as well as if it had been searched.
    #[inline(always)]
    pub fn learn_from_tt_cutoff(
        &mut self,
        position: &Position,
        node: &Node,
        entry: Option<Entry>,
        score: Score,
    ) {
        if score >= node.beta
            && node.depth.plies() >= self.parameters.history_tt_min_depth()
            && let Some(mv) = entry.and_then(|entry| entry.best_move)
            && !mv.is_noisy()
            && position.is_pseudo_legal(mv)
        {
            let attacked = Threats::against(position, position.side_to_move()).all;
            let bonus =
                self.parameters.history_bonus(node) * self.parameters.history_tt_bonus() / 100;
            self.history.reward(
                MoveSlots::new(position, mv, attacked),
                self.context(node.ply),
                bonus,
            );
        }
    }

    /// The quiet move that led to this node has changed the static evaluation by `gain`.
    #[inline(always)]
    pub fn learn_from_evaluation(&mut self, node: &Node, gain: i32) {
        let played = self.stack.frames[node.ply.back(1)].played;
        if let Some(slots) = played.filter(|slots| !slots.mv.is_noisy()) {
            let cap = self.parameters.history_eval_cap();
            let bonus = (gain * self.parameters.history_per_eval_point()).clamp(-cap, cap);
            self.history.reward_butterfly(slots, bonus);
        }
    }

    /// A reduced move has been searched again, and has held up or not.
    #[inline(always)]
    pub fn learn_from_research(&mut self, node: &Node, slots: MoveSlots, has_held: bool) {
        if !slots.mv.is_noisy() {
            let size = self.parameters.history_bonus(node)
                * self.parameters.history_research_bonus()
                / 100;
            let bonus = if has_held { size } else { -size };
            self.history.reward_continuations(slots, self.context(node.ply), bonus);
        }
    }

    #[inline(always)]
    pub fn learn_from_result(
        &mut self,
        position: &Position,
        node: &Node,
        assessment: &Assessment,
        best: &Best,
    ) {
        let bound = node.bound_of(best.score);
        if bound == Bound::Upper {
            self.reward_unrefuted_move(node);
        }
        // The evaluation is not to blame for missing a capture, and a bound shows its error only
        // if it lies on the far side.
        let is_quiet = !assessment.in_check && best.mv.is_none_or(|mv| !mv.is_noisy());
        if is_quiet && bound.settles(best.score, assessment.evals.corrected) {
            let (error, last_moves) =
                (best.score - assessment.evals.corrected, self.last_moves(node.ply));
            self.correction.learn(position, last_moves, error, node.depth.plies(), self.parameters);
        }
    }

    /// No refutation came, which speaks for the opponent's last move, the more so if one was expected.
    fn reward_unrefuted_move(&mut self, node: &Node) {
        let (parent, parameters) = (node.ply.back(1), self.parameters);
        if let Some(slots) = self.stack.frames[parent].played.filter(|slots| !slots.mv.is_noisy()) {
            let share = match node.is_cut_node {
                true => parameters.history_refuter_bonus(),
                false => parameters.history_expected_refuter_bonus(),
            };
            let bonus = parameters.history_bonus(node) * share / 100;
            self.history.reward(slots, self.context(parent), bonus);
        }
    }
}
