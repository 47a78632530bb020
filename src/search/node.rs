//! A node of the search tree: its window, its depth and its kind.

use super::depth::Depth;
use crate::chess::Move;
use crate::score::{Bound, Ply, Score};

/// The search has been told to end. As an `Err`, it keeps half-finished scores out of the tables.
pub(super) struct Stopped;

pub(super) type Searched<T = Score> = Result<T, Stopped>;

/// Known when compiling, so each kind of node gets a search without the others' branches.
pub(super) trait NodeKind {
    /// The window is open, and the node's best line is recorded.
    const PV: bool;
    const ROOT: bool = false;
}

pub(super) struct Root;
pub(super) struct Pv;
/// A node that only has to say whether its score reaches beta.
pub(super) struct Scout;

impl NodeKind for Root {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl NodeKind for Pv {
    const PV: bool = true;
}

impl NodeKind for Scout {
    const PV: bool = false;
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub ply: Ply,
    /// The first good move is expected to reach beta.
    pub expects_cut: bool,
    /// A move left out, to see how the position fares without it.
    pub excluded: Option<Move>,
}

impl Node {
    pub fn root(alpha: Score, beta: Score, depth: Depth) -> Node {
        Node { alpha, beta, depth, ply: Ply::ROOT, expects_cut: false, excluded: None }
    }

    /// The node after a move, with the whole window.
    #[inline(always)]
    pub fn child(&self, depth: Depth) -> Node {
        Node { ply: self.ply.next(), ..Node::root(-self.beta, -self.alpha, depth) }
    }

    /// The node after a move, asked only whether that move scores `target` or more.
    #[inline(always)]
    pub fn scout(&self, target: Score, depth: Depth, expects_cut: bool) -> Node {
        Node { expects_cut, ..self.probing(target, depth).child(depth) }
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
