//! How the page names the nodes of a tree: by their order, each before what follows it and a line before
//! its alternatives. PGN keeps that order, and the main line's nodes get the numbers of their plies.

use crate::chess::Game;
use crate::notation::pgn::{GameTree, NodeId, PgnGame};
use crate::tools::web::{Refusal, bad_request};

pub fn node_numbered(tree: &GameTree, number: usize) -> Result<NodeId, Refusal> {
    tree.in_order().nth(number).ok_or_else(|| bad_request("The game has no such move."))
}

/// The number of a node, or if that was taken out, of the last one before it that is left.
pub fn number_of(tree: &GameTree, id: NodeId) -> usize {
    let is_attached = |&id: &NodeId| {
        tree[id].parent().is_some_and(|parent| tree.children(parent).any(|child| child == id))
    };
    let last_left = tree.path_to(id).into_iter().take_while(is_attached).last();
    tree.in_order().position(|other| Some(other) == last_left).unwrap_or(0)
}

/// The game up to a node, from its start or from its last null move.
pub fn game_up_to(pgn: &PgnGame, id: NodeId) -> Game {
    let mut game = Game::new(pgn.start.clone());
    pgn.tree.path_to(id).into_iter().for_each(|id| game.play_or_pass(pgn.tree[id].mv()));
    game
}
