//! What settles a node before any search: the rules of the game, the built-in endings, and the
//! distance to a mate that is already known.

use super::{Node, NodeKind};
use crate::chess::Position;
use crate::endgame::built_in;
use crate::score::{Ply, Score};
use crate::search::searcher::Searcher;

impl Searcher<'_> {
    /// Opens a node below the root, and gives its score if that is already decided.
    #[inline(always)]
    pub fn settled_by_rule<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
    ) -> Option<Score> {
        if K::PV {
            self.stack.clear_line(node.ply);
            self.deepest_ply = self.deepest_ply.max(node.ply);
        }
        if self.is_drawn(position, node.ply) {
            return Some(Score::DRAW);
        }
        // The side to move has at least a draw.
        if node.beta <= Score::DRAW && self.stack.can_repeat(position, node.ply) {
            return Some(Score::DRAW);
        }
        if let Some(score) = built_in::probe(position, node.ply) {
            return Some(score);
        }
        if node.ply >= Ply::LAST {
            return Some(self.evaluator.evaluate(position, node.ply));
        }
        mate_distance_pruning(node)
    }

    #[inline(always)]
    fn is_drawn(&self, position: &Position, ply: Ply) -> bool {
        self.stack.is_repetition(ply)
            || position.is_drawn_by_fifty_moves()
            || position.board().has_insufficient_material()
    }
}

/// Mate distance pruning (MDP): no mate from here could be quicker than one that is already known.
#[inline(always)]
pub fn mate_distance_pruning(node: &Node) -> Option<Score> {
    let (worst, best) = (Score::mated_at(node.ply), Score::mate_at(node.ply.next()));
    if worst >= node.beta {
        return Some(worst);
    }
    (best <= node.alpha).then_some(best)
}
