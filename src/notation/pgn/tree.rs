//! A game's moves as a tree: the main line, and every variation.

use std::ops::{Index, IndexMut};
use std::time::Duration;

use super::{Glyph, comment};
use crate::chess::{Move, Position};

/// Names a node of one tree for as long as that tree lives. With another tree it means
/// nothing, and may panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The start position, which no move leads to. Its comments come before the first move.
    pub const ROOT: NodeId = NodeId(0);
}

/// A move and what is said about it.
#[derive(Clone, Debug, Default)]
pub struct Node {
    mv: Option<Move>,
    /// Such as `?` or `±`.
    pub glyphs: Vec<Glyph>,
    /// What opens a variation, before its first move.
    pub introduction: Vec<String>,
    /// Glyphs in front of a variation's first move, such as `$142` for "better is".
    pub leading_glyphs: Vec<Glyph>,
    /// What is said after the move.
    pub comments: Vec<String>,
    /// What is said once the variation that this move opens has closed.
    pub epilogue: Vec<String>,
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
}

impl Node {
    /// Absent for a null move, and at the root.
    pub fn mv(&self) -> Option<Move> {
        self.mv
    }

    /// The node that it follows, unless it is the root.
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// What the mover's clock showed after the move, if a `[%clk]` command says.
    pub fn clock(&self) -> Option<Duration> {
        comment::duration(self.command("clk")?)
    }

    /// What follows the name in the first command of this name.
    pub(crate) fn command(&self, name: &str) -> Option<&str> {
        self.comments.iter().find_map(|text| comment::command(text, name))
    }

    /// The position after this node's move.
    pub(crate) fn applied_to(&self, position: &Position) -> Position {
        self.mv.map_or_else(|| position.after_null_move(), |mv| position.after(mv))
    }
}

/// A node's first child goes on with its line, and the others begin variations.
#[derive(Clone, Debug)]
pub struct GameTree {
    nodes: Vec<Node>,
}

impl Default for GameTree {
    fn default() -> GameTree {
        GameTree { nodes: vec![Node::default()] }
    }
}

impl GameTree {
    /// Adds a move that is legal after `parent`, behind any that are there.
    pub(crate) fn add(&mut self, parent: NodeId, mv: Option<Move>) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node { mv, parent: Some(parent), ..Node::default() });
        self.append(parent, id);
        id
    }

    fn append(&mut self, parent: NodeId, id: NodeId) {
        self[id].next_sibling = None;
        match self[parent].last_child.replace(id) {
            Some(elder) => self[elder].next_sibling = Some(id),
            None => self[parent].first_child = Some(id),
        }
    }

    /// Takes a move out, with all that follows it.
    pub(crate) fn remove(&mut self, id: NodeId) {
        if let Some(parent) = self[id].parent {
            self.retain_children(parent, |child| child != id);
        }
    }

    /// What was said after a variation that goes is no part of it, and stays where it stood.
    pub(crate) fn retain_children(&mut self, parent: NodeId, keep: impl Fn(NodeId) -> bool) {
        let children: Vec<NodeId> = self.children(parent).collect();
        (self[parent].first_child, self[parent].last_child) = (None, None);
        for child in children {
            if keep(child) {
                self.append(parent, child);
                continue;
            }
            let words = std::mem::take(&mut self[child].epilogue);
            match self[parent].last_child {
                Some(elder) if self[parent].first_child != Some(elder) => {
                    self[elder].epilogue.extend(words)
                }
                elder => self[elder.unwrap_or(parent)].comments.extend(words),
            }
        }
    }

    /// Every node, each before what follows it, and a line before its alternatives.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![NodeId::ROOT];
        std::iter::from_fn(move || {
            let id = waiting.pop()?;
            let first_child = waiting.len();
            waiting.extend(self.children(id));
            waiting[first_child..].reverse();
            Some(id)
        })
    }

    /// Puts a move before the others that could be played in its place.
    pub(crate) fn promote(&mut self, id: NodeId) {
        let Some(parent) = self[id].parent else { return };
        let mut siblings: Vec<NodeId> = self.children(parent).collect();
        siblings.sort_by_key(|&sibling| sibling != id);
        (self[parent].first_child, self[parent].last_child) = (None, None);
        siblings.into_iter().for_each(|sibling| self.append(parent, sibling));
    }

    /// The moves that lead to a node, itself included.
    pub fn path_to(&self, id: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> =
            std::iter::successors(Some(id), |&id| self[id].parent).collect();
        path.pop();
        path.reverse();
        path
    }

    /// Adds a line of legal moves after `parent`, and returns its end.
    pub(crate) fn add_line(&mut self, parent: NodeId, moves: &[Move]) -> NodeId {
        moves.iter().fold(parent, |parent, &mv| self.add(parent, Some(mv)))
    }

    /// The moves after a node.
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[parent].first_child, |&child| self[child].next_sibling)
    }

    /// A node, and the line that follows it.
    pub fn line_from(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(first), |&id| self[id].first_child)
    }

    /// The moves of the game itself.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        self.line_from(NodeId::ROOT).skip(1)
    }

    /// The main line's last node, which with no moves is the root.
    pub fn end(&self) -> NodeId {
        self.main_line().last().unwrap_or(NodeId::ROOT)
    }
}

impl Index<NodeId> for GameTree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl IndexMut<NodeId> for GameTree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }
}
