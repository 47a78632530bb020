//! One node of the search tree. This file has its window, its depth and its kind, and `alpha_beta`
//! lists its steps.

mod alpha_beta;
pub mod assessment;
mod doubt;
mod extensions;
mod king_hunt;
mod learning;
pub mod move_loop;
mod move_pruning;
mod pruning;
mod quiescence;
mod reductions;
mod rules;

#[cfg(test)]
mod tests;

use super::depth::Depth;
use crate::chess::Move;
use crate::score::{Bound, Ply, Score};

/// The search has been told to end. As an `Err`, it keeps half-finished scores out of the tables.
pub struct Stopped;

pub type Searched<T = Score> = Result<T, Stopped>;

/// Known when compiling, so each kind of node gets a search without the others' branches.
pub trait NodeKind {
    /// The node is on the principal variation: its window is open, and its best line is recorded.
    const PV: bool;
    const ROOT: bool = false;
}

pub struct Root;
pub struct Pv;
/// A node with a null window, which only has to say whether its score reaches beta.
pub struct NonPv;

impl NodeKind for Root {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl NodeKind for Pv {
    const PV: bool = true;
}

impl NodeKind for NonPv {
    const PV: bool = false;
}

#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub ply: Ply,
    /// The first good move is expected to reach beta.
    pub is_cut_node: bool,
    /// A move left out, to see how the position fares without it.
    pub excluded: Option<Move>,
}

impl Node {
    pub fn root(alpha: Score, beta: Score, depth: Depth) -> Node {
        Node { alpha, beta, depth, ply: Ply::ROOT, is_cut_node: false, excluded: None }
    }

    /// The node after a move, with the whole window.
    #[inline(always)]
    pub fn child(&self, depth: Depth) -> Node {
        Node { ply: self.ply.next(), ..Node::root(-self.beta, -self.alpha, depth) }
    }

    /// The node after a move, asked only whether that move scores `target` or more.
    #[inline(always)]
    pub fn scout(&self, target: Score, depth: Depth, is_cut_node: bool) -> Node {
        Node { is_cut_node, ..self.probing(target, depth).child(depth) }
    }

    /// This same node, asked only whether it scores `target` or more.
    #[inline(always)]
    pub fn probing(&self, target: Score, depth: Depth) -> Node {
        Node { alpha: target - 1, beta: target, depth, ..*self }
    }

    /// What a search of this node that returned `score` has shown.
    #[inline(always)]
    pub fn bound_of(&self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}
