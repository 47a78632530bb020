//! Reductions: how much less deeply an unpromising move or node is searched.

use super::alpha_beta::Candidate;
use super::node::{Depth, Node, NodeKind};
use super::parameters::Parameters;
use super::static_eval::NodeEval;
use super::transposition::Entry;
use crate::chess::Position;

/// Binary logarithms in sixteenths. They are integers so that every platform searches alike.
const LOGARITHMS: [u8; 64] = {
    let mut table = [0; 64];
    let mut number: u128 = 1;
    while number < 64 {
        table[number as usize] = number.pow(16).ilog2() as u8;
        number += 1;
    }
    table
};

#[inline(always)]
fn logarithm(number: i32) -> i32 {
    LOGARITHMS[number.clamp(0, 63) as usize].into()
}

impl Parameters {
    /// Internal iterative reduction (IIR): a node that ought to have a best move from before, and has none, was of little interest to
    /// the last iteration and would be badly ordered now.
    #[inline(always)]
    pub fn internal_iterative_reduction<K: NodeKind>(
        &self,
        node: &Node,
        node_eval: &NodeEval,
    ) -> Depth {
        let lacks_move = !K::ROOT && (K::PV || node.is_cut_node) && node_eval.tt_move.is_none();
        let applies = lacks_move && node.depth.plies() >= self.iir_min_depth();
        Depth::fraction(self.iir_reduction() * i32::from(applies))
    }

    /// The part of a move's reduction that is known before it is made: more for later moves and
    /// deeper nodes, and less for a good history.
    #[inline(always)]
    pub fn base_reduction(&self, node: &Node, candidate: &Candidate) -> Depth {
        let (base, relief) = match candidate.slots.mv.is_noisy() {
            true => (self.lmr_noisy_base(), self.lmr_noisy_history_relief()),
            false => (self.lmr_quiet_base(), self.lmr_history_relief()),
        };
        let lateness =
            logarithm(node.depth.plies()) * logarithm(candidate.number) * self.lmr_growth() / 256;
        Depth::fraction(base + lateness - candidate.by_history(relief))
    }

    /// Late move reduction (LMR). `replies_cut` counts the earlier moves here that were refuted at once.
    #[inline(always)]
    pub fn late_move_reduction<K: NodeKind>(
        &self,
        node: &Node,
        node_eval: &NodeEval,
        candidate: &Candidate,
        child: &Position,
        replies_cut: i32,
    ) -> Depth {
        if node.depth.plies() < self.lmr_min_depth()
            || K::ROOT && candidate.number <= self.lmr_unreduced_root_moves()
        {
            return Depth::ZERO;
        }
        let when = |condition: bool, amount: i32| Depth::fraction(amount * i32::from(condition));
        let reduction = self.base_reduction(node, candidate)
            + self.reduction_by_outlook(node, node_eval)
            + when(node.is_cut_node, self.lmr_cut_node())
            + when(!node_eval.is_improving, self.lmr_not_improving())
            + when(node_eval.tt_move.is_some_and(|mv| mv.is_noisy()), self.lmr_noisy_tt_move())
            + when(replies_cut > self.lmr_many_cutoffs(), self.lmr_easy_replies())
            + when(node_eval.is_hunted, self.hunt_defence_reduction())
            - when(K::PV, self.lmr_pv_relief())
            - when(node_eval.was_pv, self.lmr_former_pv_relief())
            - when(child.in_check(), self.lmr_check_relief())
            - when(candidate.is_killer, self.lmr_killer_relief())
            - when(child.in_check() && node_eval.is_hunting, self.hunt_check_relief())
            - node_eval.uncertainty.relief(self);
        reduction.max(Depth::fraction(-self.lmr_max_extension()))
    }

    /// The less hope that the evaluation and the table give of reaching alpha, the more is reduced.
    #[inline(always)]
    fn reduction_by_outlook(&self, node: &Node, node_eval: &NodeEval) -> Depth {
        // A side that is hunting the king has often given up material on purpose.
        let is_eval_blind = node_eval.in_check || node_eval.is_hunting;
        let cap = if is_eval_blind { 0 } else { self.lmr_shortfall_cap() };
        let shortfall = (node.alpha - node_eval.evals.estimate).clamp(-cap / 2, cap);
        let mut amount = shortfall * self.lmr_shortfall() / 128;
        if let Some(Entry { result: Some((score, _)), depth, was_pv: true, .. }) = node_eval.entry {
            amount += self.lmr_former_pv_failed() * i32::from(score <= node.alpha)
                - self.lmr_deep_entry_relief() * i32::from(depth >= node.depth.plies());
        }
        Depth::fraction(amount)
    }

    /// Hindsight: the move to this node was reduced before its effect on the evaluation, a `gain` for
    /// the side that made it, was known.
    #[inline(always)]
    pub fn hindsight<K: NodeKind>(&self, node: &Node, reduction: Depth, gain: i32) -> Depth {
        let was_too_much = reduction >= Depth::fraction(self.hindsight_deepening_reduction());
        let can_spare_ply = !K::PV && reduction >= Depth::PLY && node.depth.plies() >= 2;
        Depth::whole(
            i32::from(was_too_much && gain > 0)
                - i32::from(can_spare_ply && gain < -self.hindsight_loss_margin()),
        )
    }

    /// The depth for a node's remaining moves, once one has raised alpha without a cut-off.
    #[inline(always)]
    pub fn depth_after_raise<K: NodeKind>(&self, node: &Node) -> Depth {
        let shallower = node.depth - Depth::fraction(self.raised_alpha_reduction());
        if K::ROOT || shallower.plies() < 2 || node.alpha.is_decisive() {
            node.depth
        } else {
            shallower
        }
    }

    /// A reduced move has beaten alpha by `lead`. A wide lead earns it an extra ply in the second
    /// look, and a narrow one costs it a ply.
    #[inline(always)]
    pub fn research_adjustment(&self, lead: i32) -> Depth {
        Depth::whole(
            i32::from(lead > self.deeper_research_margin())
                - i32::from(lead < self.shallower_research_margin()),
        )
    }
}
