//! What the histories and the correction learn from a searched node.

use super::Node;
use super::assessment::Assessment;
use super::move_loop::{Best, Failures};
use crate::chess::Position;
use crate::score::Bound;
use crate::search::Parameters;
use crate::search::ordering::history::MoveSlots;
use crate::search::searcher::Searcher;

impl Parameters {
    /// A deeper search is better evidence.
    #[inline(always)]
    fn history_bonus(&self, node: &Node) -> i32 {
        (self.history_bonus_per_ply() * node.depth.plies() - self.history_bonus_offset())
            .min(self.history_bonus_cap())
    }
}

impl Searcher<'_> {
    /// Rewards the move that reached beta, and punishes those that were tried before it.
    pub fn learn_from_cutoff(&mut self, node: &Node, winner: MoveSlots, failures: &Failures) {
        let (context, bonus) = (self.context(node.ply), self.parameters.history_bonus(node));
        let is_quiet = !winner.mv.is_noisy();
        let frame = &mut self.stack.frames[node.ply];
        frame.cutoffs += 1;
        if is_quiet {
            frame.killer = Some(winner.mv);
        }
        self.history.reward(winner, context, bonus);
        // That a capture did better says nothing against a quiet move.
        for &failure in failures.iter().filter(|failure| is_quiet || failure.mv.is_noisy()) {
            self.history.reward(failure, context, -bonus * self.parameters.history_malus() / 100);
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
        if bound == Bound::Upper && node.is_cut_node {
            self.reward_surprising_move(node);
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

    /// A refutation was expected here and none came, which speaks for the opponent's last move.
    fn reward_surprising_move(&mut self, node: &Node) {
        let parent = node.ply.back(1);
        if let Some(slots) = self.stack.frames[parent].played.filter(|slots| !slots.mv.is_noisy()) {
            let bonus =
                self.parameters.history_bonus(node) * self.parameters.history_refuter_bonus() / 100;
            self.history.reward(slots, self.context(parent), bonus);
        }
    }
}
