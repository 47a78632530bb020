//! A game's moves as a tree: the main line, and every variation.

use std::ops::{Index, IndexMut};

use super::Glyph;
use crate::chess::{Move, Position};

/// Names a node of one tree for as long as that tree lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(u32);

impl NodeId {
    /// The start position, which no move leads to. Its comments come before the first move.
    pub const ROOT: NodeId = NodeId(0);
}

/// A move and what is said about it.
#[derive(Clone, Debug, Default)]
pub struct Node {
    mv: Option<Move>,
    pub glyphs: Vec<Glyph>,
    /// What opens a variation, before its first move.
    pub introduction: Vec<String>,
    pub comments: Vec<String>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
}

impl Node {
    /// Absent for a null move, and at the root.
    pub fn mv(&self) -> Option<Move> {
        self.mv
    }

    /// The position after this node's move.
    pub fn applied_to(&self, position: &Position) -> Position {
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
    pub fn add(&mut self, parent: NodeId, mv: Option<Move>) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node { mv, ..Node::default() });
        match self[parent].last_child.replace(id) {
            Some(elder) => self[elder].next_sibling = Some(id),
            None => self[parent].first_child = Some(id),
        }
        id
    }

    /// Adds a line of legal moves after `parent`, and returns its end.
    pub fn add_line(&mut self, parent: NodeId, moves: &[Move]) -> NodeId {
        moves.iter().fold(parent, |parent, &mv| self.add(parent, Some(mv)))
    }

    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[parent].first_child, |&child| self[child].next_sibling)
    }

    /// A node, and the line that follows it.
    pub fn line_from(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(first), |&id| self[id].first_child)
    }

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
