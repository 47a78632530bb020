//! Changes to the shape of a game's tree. Each leaves every note with the move that it is about.

use crate::chess::{Move, Variant};
use crate::notation::lan;
use crate::notation::pgn::{GameTree, NodeId};
use crate::tools::analysis::notes::{Note, Parted, is_review_line};
use crate::tools::web::{Refusal, bad_request};

pub fn child_with(tree: &GameTree, parent: NodeId, mv: Move) -> Option<NodeId> {
    tree.children(parent).find(|&child| tree[child].mv() == Some(mv))
}

/// PGN can show what might follow a game's last move only in a variation that repeats that move.
pub fn twin_of_last_move(tree: &mut GameTree, last: NodeId, next: Move) -> Result<NodeId, Refusal> {
    let parent = tree[last]
        .parent()
        .ok_or_else(|| bad_request("A game with no moves can have no variation."))?;
    let is_fit = |&other: &NodeId| {
        tree[other].mv() == tree[last].mv()
            && (tree[other].introduction.is_empty() || child_with(tree, other, next).is_some())
    };
    let twin = tree.children(parent).skip(1).find(is_fit);
    Ok(twin.unwrap_or_else(|| tree.add(parent, tree[last].mv())))
}

/// Makes a node's move the last of its line, and what followed it a variation.
pub fn set_aside_what_follows(tree: &mut GameTree, id: NodeId) -> Result<(), Refusal> {
    let parent = tree[id]
        .parent()
        .ok_or_else(|| bad_request("The first move has notes. Delete it to take it back."))?;
    let twin = tree.add(parent, tree[id].mv());
    tree[twin].comments = std::mem::take(&mut tree[id].comments);
    tree[twin].glyphs = std::mem::take(&mut tree[id].glyphs);
    tree.promote(twin);
    Ok(())
}

/// Only a variation can have anything in front of its first move. In the line that it leaves, that
/// would be read as being about the move before.
fn move_introduction_behind(tree: &mut GameTree, id: NodeId) {
    let node = &mut tree[id];
    node.comments.splice(..0, Parted::of(&std::mem::take(&mut node.introduction)).users);
    node.glyphs.append(&mut node.leading_glyphs);
}

/// Moves the variation that holds `shown` up by one level.
pub fn promote(tree: &mut GameTree, shown: NodeId) -> Result<(), Refusal> {
    let leader = |id: NodeId| tree.children(tree[id].parent()?).next().filter(|&first| first != id);
    let mut path = tree.path_to(shown).into_iter().rev();
    let (first, overtaken) = path
        .find_map(|id| Some((id, leader(id)?)))
        .ok_or_else(|| bad_request("That is the main line."))?;
    move_introduction_behind(tree, first);
    // What was said once the variation had closed went on with the line that it interrupted.
    let resumed = std::mem::take(&mut tree[first].epilogue);
    tree[overtaken].comments.extend(resumed);
    tree.promote(first);
    Ok(())
}

/// Takes a move out with all that follows it, and with a review's lines about it. In a game that was
/// played, `keeps_line` stops a variation from taking the move's place, unless it is the first move.
pub fn delete(tree: &mut GameTree, id: NodeId, keeps_line: bool) -> Result<NodeId, Refusal> {
    let Some(parent) = tree[id].parent() else { return Ok(id) };
    let uci = tree[id].mv().map(|mv| lan(mv, Variant::Chess960));
    let was_first = tree.children(parent).next() == Some(id);
    let is_about_it = |&line: &NodeId| {
        let is_named =
            Note::opening(&tree[line]).is_some_and(|note| note.get("for") == uci.as_deref());
        was_first && is_named && is_review_line(tree, line)
    };
    let gone: Vec<NodeId> = tree.children(parent).filter(is_about_it).chain([id]).collect();
    tree.retain_children(parent, |child| !gone.contains(&child));
    let Some(heir) = tree.children(parent).next().filter(|_| was_first) else { return Ok(parent) };
    move_introduction_behind(tree, heir);
    if keeps_line && parent != NodeId::ROOT {
        set_aside_what_follows(tree, parent)?;
        return Ok(tree.end());
    }
    Ok(parent)
}
