//! How the page names the nodes of a tree: by their order, each before what follows it and a line before
//! its alternatives. PGN keeps that order, and the main line's nodes get the numbers of their plies.

use crate::chess::Game;
use crate::notation::pgn::{GameTree, NodeId, PgnGame};
use crate::tools::web::{Refusal, bad_request};

pub fn in_order(tree: &GameTree) -> impl Iterator<Item = NodeId> {
    let mut waiting = vec![NodeId::ROOT];
    std::iter::from_fn(move || {
        let id = waiting.pop()?;
        let first_child = waiting.len();
        waiting.extend(tree.children(id));
        waiting[first_child..].reverse();
        Some(id)
    })
}

pub fn node_numbered(tree: &GameTree, number: usize) -> Result<NodeId, Refusal> {
    in_order(tree).nth(number).ok_or_else(|| bad_request("The game has no such move."))
}

/// The number of a node, or if that was taken out, of the last one before it that is left.
pub fn number_of(tree: &GameTree, id: NodeId) -> usize {
    let is_attached = |&id: &NodeId| {
        tree[id].parent().is_some_and(|parent| tree.children(parent).any(|child| child == id))
    };
    let last_left = tree.path_to(id).into_iter().take_while(is_attached).last();
    in_order(tree).position(|other| Some(other) == last_left).unwrap_or(0)
}

/// The game up to a node, from its start or from its last null move.
pub fn game_up_to(pgn: &PgnGame, id: NodeId) -> Game {
    let mut game = Game::new(pgn.start.clone());
    pgn.tree.path_to(id).into_iter().for_each(|id| game.play_or_pass(pgn.tree[id].mv()));
    game
}
