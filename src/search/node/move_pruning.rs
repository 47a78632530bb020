//! The rules that skip one move of a node without searching it.

use super::Node;
use super::assessment::Assessment;
use super::move_loop::Candidate;
use crate::chess::{Move, Position};
use crate::score::Score;
use crate::search::Parameters;

/// What to do with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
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
        assessment: &Assessment,
        candidate: &Candidate,
        best: Score,
    ) -> Verdict {
        let (mv, plies) = (candidate.slots.mv, node.depth.plies());
        if position.board().non_pawn_pieces(position.side_to_move()).is_empty() {
            return Verdict::Search;
        }
        // In a king hunt, a later quiet move may be a check that mates.
        let skip_the_rest =
            if assessment.is_hunting { Verdict::Skip } else { Verdict::SkipQuietMoves };
        let affordable = if mv.is_noisy() {
            if self.capture_futility_prunes(position, node, assessment, candidate) {
                return Verdict::Skip;
            }
            self.see_noisy_margin() * plies
                + candidate.by_history(self.see_noisy_history_relief())
                + assessment.doubt.margin()
        } else if position.gives_direct_check(mv) {
            // A check may be a sacrifice that mates, and against a cornered king it often is.
            self.see_check_margin() * plies + assessment.doubt.margin()
        } else if self.late_move_prunes(plies, assessment, candidate)
            && !self.is_blunder(assessment, best)
        {
            return skip_the_rest;
        } else {
            // The remaining rules go by the depth that the move would really be searched to.
            let reduced_plies = (node.depth - self.base_reduction(node, candidate)).plies().max(0);
            if !assessment.in_check
                && self.futility_prunes(node, assessment, candidate, reduced_plies)
            {
                return skip_the_rest;
            }
            if !assessment.in_check && self.history_prunes(node, candidate, reduced_plies) {
                return Verdict::Skip;
            }
            self.see_quiet_margin() * reduced_plies * reduced_plies
                + candidate.by_history(self.see_quiet_history_relief())
        };
        if self.see_prunes(position, mv, plies, affordable.max(0)) {
            Verdict::Skip
        } else {
            Verdict::Search
        }
    }

    /// Late move pruning (LMP): after this many moves have failed, the rest will too.
    #[inline(always)]
    fn late_move_prunes(&self, plies: i32, assessment: &Assessment, candidate: &Candidate) -> bool {
        let (base, growth) = match assessment.is_improving {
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
    fn is_blunder(&self, assessment: &Assessment, score: Score) -> bool {
        !assessment.in_check && score < assessment.evals.corrected - self.late_move_blunder_margin()
    }

    /// Futility pruning (FP): a quiet move will not gain enough to reach alpha.
    #[inline(always)]
    fn futility_prunes(
        &self,
        node: &Node,
        assessment: &Assessment,
        candidate: &Candidate,
        reduced_plies: i32,
    ) -> bool {
        let margin = self.futility_base()
            + self.futility_margin() * reduced_plies
            + candidate.by_history(self.futility_history_relief())
            + assessment.doubt.margin();
        reduced_plies < self.futility_max_depth()
            && assessment.evals.corrected + margin <= node.alpha
    }

    /// Futility pruning of a capture: even what it takes will not be enough.
    #[inline(always)]
    fn capture_futility_prunes(
        &self,
        position: &Position,
        node: &Node,
        assessment: &Assessment,
        candidate: &Candidate,
    ) -> bool {
        let (mv, plies) = (candidate.slots.mv, node.depth.plies());
        let margin = self.capture_futility_base()
            + self.capture_futility_margin() * plies
            + candidate.history / self.order_history_per_see_point()
            + assessment.doubt.margin();
        plies <= self.capture_futility_max_depth()
            && !assessment.in_check
            && assessment.evals.corrected + position.immediate_gain(mv) + margin <= node.alpha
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
