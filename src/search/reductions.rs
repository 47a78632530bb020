//! Reductions: how much less deeply an unpromising move or node is searched.

use super::Parameters;
use super::assessment::Assessment;
use super::depth::Depth;
use super::move_loop::Candidate;
use super::node::{Node, NodeKind};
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
    /// A node that ought to have a best move from before, and has none, was of little interest to
    /// the last iteration and would be badly ordered now.
    #[inline(always)]
    pub(super) fn unguided_node_reduction<K: NodeKind>(
        &self,
        node: &Node,
        seen: &Assessment,
    ) -> Depth {
        let is_unguided = !K::ROOT && (K::PV || node.expects_cut) && seen.table_move.is_none();
        let applies = is_unguided && node.depth.plies() >= self.unguided_min_depth();
        Depth::fraction(self.unguided_reduction() * i32::from(applies))
    }

    /// The part of a move's reduction that is known before it is made: more for later moves and
    /// deeper nodes, and less for a good history.
    #[inline(always)]
    pub(super) fn plain_reduction(&self, node: &Node, candidate: &Candidate) -> Depth {
        let base = if candidate.slots.mv.is_noisy() {
            self.reduction_noisy_base()
        } else {
            self.reduction_quiet_base()
        };
        let lateness =
            logarithm(node.depth.plies()) * logarithm(candidate.number) * self.reduction_growth()
                / 256;
        Depth::fraction(
            base + lateness - candidate.history * self.reduction_history_relief() / 1024,
        )
    }

    /// `replies_cut` counts the earlier moves here that were refuted at once.
    #[inline(always)]
    pub(super) fn late_move_reduction<K: NodeKind>(
        &self,
        node: &Node,
        seen: &Assessment,
        candidate: &Candidate,
        child: &Position,
        replies_cut: i32,
    ) -> Depth {
        if node.depth.plies() < self.reduction_min_depth() || K::ROOT && candidate.number <= 2 {
            return Depth::ZERO;
        }
        let when = |condition: bool, amount: i32| Depth::fraction(amount * i32::from(condition));
        self.plain_reduction(node, candidate)
            + when(node.expects_cut, self.reduction_cut_node())
            + when(!seen.is_improving, self.reduction_not_improving())
            + when(
                seen.table_move.is_some_and(|mv| mv.is_noisy()),
                self.reduction_noisy_table_move(),
            )
            + when(replies_cut > 2, self.reduction_easy_replies())
            - when(K::PV, self.reduction_pv_relief())
            - when(seen.was_pv, self.reduction_former_pv_relief())
            - when(child.in_check(), self.reduction_check_relief())
            - when(child.in_check() && seen.is_hunting, self.hunt_check_relief())
            - seen.doubt.relief(self)
    }

    /// A reduced move has beaten alpha by `lead`. A wide lead earns it an extra ply in the second
    /// look, and a narrow one costs it a ply.
    #[inline(always)]
    pub(super) fn research_adjustment(&self, lead: i32) -> Depth {
        Depth::whole(
            i32::from(lead > self.deeper_research_margin())
                - i32::from(lead < self.shallower_research_margin()),
        )
    }
}
