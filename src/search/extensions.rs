//! Extensions: how much more deeply a forcing move is searched.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Parameters;
use super::assessment::Assessment;
use super::depth::Depth;
use super::move_loop::Candidate;
use super::node::{Node, NodeKind, Scout, Searched};
use super::searcher::Searcher;
use crate::chess::{Move, Position};
use crate::score::Score;

impl Searcher<'_> {
    /// Lines stop growing at twice the iteration's depth, or forcing ones would never end.
    #[inline(always)]
    fn may_extend(&self, node: &Node) -> bool {
        node.ply.count() < 2 * self.iteration as i32
    }

    /// Searches the node without its table move. If everything else falls well short, that move is
    /// singular and is extended. If another move also reaches beta, the node is cut off at once
    /// (multi-cut), and the score to return comes as a `Break`.
    #[inline(always)]
    pub fn singular_extension<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
        seen: &Assessment,
        mv: Move,
    ) -> Searched<ControlFlow<Score, Depth>> {
        let stored = if K::ROOT || Some(mv) != seen.table_move {
            None
        } else {
            self.trusted_floor(node, seen)
        };
        let Some(stored) = stored else { return Ok(Continue(Depth::ZERO)) };
        let (plies, parameters) = (node.depth.plies(), self.parameters);
        let target = stored - parameters.singular_margin() * plies / 16;
        let others = Node {
            excluded: Some(mv),
            ..node.probing(
                target,
                Depth::whole((plies - 1) / 2) + Depth::fraction(parameters.root_fraction()),
            )
        };
        let score = self.alpha_beta::<Scout>(position, others)?;

        let may_double = !K::PV
            && self.stack.frames[node.ply].double_extensions < parameters.double_extension_limit();
        Ok(if may_double && score < target - parameters.double_extension_margin() {
            Continue(Depth::fraction(parameters.double_extension()))
        } else if score < target {
            Continue(Depth::fraction(parameters.singular_extension()))
        } else if !K::PV && score >= node.beta && !score.is_proven() {
            Break(score)
        } else if stored >= node.beta || node.expects_cut {
            Continue(Depth::fraction(-parameters.not_singular_reduction()))
        } else {
            Continue(Depth::ZERO)
        })
    }

    /// What the table move is known to score at least, by a search nearly as deep as this one.
    #[inline(always)]
    fn trusted_floor(&self, node: &Node, seen: &Assessment) -> Option<Score> {
        let (plies, entry) = (node.depth.plies(), seen.entry?);
        let is_deep = plies >= self.parameters.singular_min_depth()
            && entry.depth + self.parameters.singular_depth_slack() >= plies;
        entry.floor().filter(|score| {
            is_deep && !score.is_proven() && node.excluded.is_none() && self.may_extend(node)
        })
    }

    /// The depth of `child` before any reduction, given the move's singular extension.
    #[inline(always)]
    pub fn extended_depth<K: NodeKind>(
        &mut self,
        node: &Node,
        seen: &Assessment,
        candidate: &Candidate,
        child: &Position,
        singular: Depth,
    ) -> Depth {
        self.stack.frames[node.ply.next()].double_extensions += i32::from(singular > Depth::PLY);
        let mut depth = node.depth - Depth::PLY + singular;
        if singular == Depth::ZERO && (child.in_check() || seen.is_hunting) && self.may_extend(node)
        {
            depth += self.parameters.forcing_extension(child);
        }
        // A mate in the table is followed to its end, so that its whole line can be reported.
        let follows_mate = K::PV
            && Some(candidate.slots.mv) == seen.table_move
            && seen
                .entry
                .and_then(|entry| entry.result)
                .is_some_and(|(score, _)| score.plies_to_mate().is_some());
        if follows_mate { depth.max(Depth::PLY) } else { depth }
    }
}

impl Parameters {
    /// A move that gives check or leaves few replies is cheap to follow, and often decisive.
    fn forcing_extension(&self, child: &Position) -> Depth {
        Depth::fraction(match (child.in_check(), child.count_legal_moves() as i32) {
            (true, 1) => self.only_reply_extension(),
            (true, _) => self.check_extension(),
            (false, replies) if replies <= self.hunt_few_replies() => {
                self.hunt_few_replies_extension()
            }
            (false, _) => 0,
        })
    }
}
