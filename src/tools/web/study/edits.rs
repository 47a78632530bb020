//! The changes that the page can make to a game.

use std::time::Duration;

use serde::Deserialize;

use super::play::{self, Defeat};
use super::reviews::RecentReviews;
use crate::chess::Move;
use crate::notation::parse_move;
use crate::notation::pgn::{GameTree, Glyph, NodeId, PgnGame, comment};
use crate::tools::analysis::notes::{Note, Parted, disown_glyph, prose};
use crate::tools::web::{Refusal, bad_request};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Edit {
    /// Saves the game as it was sent, which is how a change is undone.
    Keep,
    /// A move in the position shown, after `spent` milliseconds of thought.
    Play {
        uci: String,
        spent: u64,
    },
    /// The engine's move, at the end of the game whatever is shown.
    Reply {
        uci: String,
        spent: u64,
    },
    /// A line that is only tried, and so never goes on with a game in play.
    Explore {
        moves: Vec<String>,
    },
    TakeBack,
    Lose {
        defeat: Defeat,
    },
    /// Moves the variation that is shown up by one level.
    Promote,
    /// Takes out the move that is shown, and all that follows it.
    Delete,
    /// `mark` is a glyph from `!` to `?!`.
    Comment {
        text: String,
        mark: Option<u8>,
    },
    AddReview,
}

impl Edit {
    /// Returns the node to show next.
    pub fn apply(
        self,
        game: &mut PgnGame,
        shown: NodeId,
        reviews: &RecentReviews,
    ) -> Result<NodeId, Refusal> {
        let (old_end, was_decided_on_board) =
            (game.tree.end(), play::deciding_outcome(game).is_some());
        let next = self.change(game, shown, reviews)?;
        if game.tree.end() != old_end {
            if was_decided_on_board {
                play::reopen(game);
            }
            play::apply_rules(game);
        }
        Ok(next)
    }

    fn change(
        self,
        game: &mut PgnGame,
        shown: NodeId,
        reviews: &RecentReviews,
    ) -> Result<NodeId, Refusal> {
        let end = game.tree.end();
        match self {
            Edit::Keep => {}
            Edit::Play { uci, spent } if shown == end && game.result.is_none() => {
                return Ok(play::advance(
                    game,
                    legal(game, end, &uci)?,
                    Duration::from_millis(spent),
                ));
            }
            Edit::Play { uci, .. } => return explore(game, shown, &[uci]),
            Edit::Reply { uci, spent } => {
                ensure_live(game)?;
                let reply =
                    play::advance(game, legal(game, end, &uci)?, Duration::from_millis(spent));
                return Ok(if shown == end { reply } else { shown });
            }
            Edit::Explore { moves } => return explore(game, shown, &moves),
            Edit::TakeBack => return take_back(game, shown),
            Edit::Lose { defeat } => lose(game, defeat)?,
            Edit::Promote => promote(&mut game.tree, shown)?,
            Edit::Delete => game.tree.remove(shown),
            Edit::Comment { text, mark } => {
                set_comment(&mut game.tree, shown, &text, mark.map(Glyph))
            }
            Edit::AddReview => *game = reviews.written_into(game)?,
        }
        Ok(shown)
    }
}

fn legal(game: &PgnGame, id: NodeId, text: &str) -> Result<Move, Refusal> {
    parse_move(&game.position_at(id), text).map_err(|error| bad_request(format_args!("{error}.")))
}

fn ensure_live(game: &PgnGame) -> Result<(), Refusal> {
    if play::is_live(game) { Ok(()) } else { Err(bad_request("The game is not being played.")) }
}

fn child_with(tree: &GameTree, parent: NodeId, mv: Move) -> Option<NodeId> {
    tree.children(parent).find(|&child| tree[child].mv() == Some(mv))
}

/// Follows the moves that the tree has already, and adds the rest.
fn explore(game: &mut PgnGame, from: NodeId, moves: &[String]) -> Result<NodeId, Refusal> {
    let (mut id, mut position) = (from, game.position_at(from));
    let closed_end = (game.result.is_some() || play::is_live(game)).then(|| game.tree.end());
    for text in moves {
        let mv =
            parse_move(&position, text).map_err(|error| bad_request(format_args!("{error}.")))?;
        let parent =
            if Some(id) == closed_end { twin_of_last_move(&mut game.tree, id, mv)? } else { id };
        id = child_with(&game.tree, parent, mv).unwrap_or_else(|| game.tree.add(parent, Some(mv)));
        position = position.after(mv);
    }
    Ok(id)
}

/// PGN can show what might follow a game's last move only in a variation that repeats that move.
fn twin_of_last_move(tree: &mut GameTree, last: NodeId, next: Move) -> Result<NodeId, Refusal> {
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

fn lose(game: &mut PgnGame, defeat: Defeat) -> Result<(), Refusal> {
    ensure_live(game)?;
    let position = game.position_at(game.tree.end());
    let loser = match (defeat, play::engine_side(game)) {
        (Defeat::Resignation, Some(engine)) => !engine,
        _ => position.side_to_move(),
    };
    play::end(game, defeat.of(loser, &position));
    Ok(())
}

/// Undoes a resignation or a fallen flag, or else goes back to the player's last turn.
fn take_back(game: &mut PgnGame, shown: NodeId) -> Result<NodeId, Refusal> {
    if !play::is_played_here(game) || shown != game.tree.end() {
        return Err(bad_request("A move can be taken back only at the end of a game played here."));
    }
    if game.result.is_some() && play::deciding_outcome(game).is_none() {
        play::reopen(game);
        return Ok(shown);
    }
    let is_players_turn = play::engine_side(game) == Some(!game.position_at(shown).side_to_move());
    let line = game.tree.path_to(shown);
    let kept = line.len().checked_sub(1 + usize::from(is_players_turn));
    let (kept, gone) =
        line.split_at(kept.ok_or_else(|| bad_request("There is no move to take back."))?);
    // Variations hang on a move, so they would go with it, or one of them would become the game.
    let has_variations = |&id: &NodeId| {
        game.tree[id].parent().is_some_and(|parent| game.tree.children(parent).count() > 1)
    };
    let is_annotated =
        |id: &NodeId| has_variations(id) || !prose(&game.tree[*id].comments).is_empty();
    let (end, notes) =
        (kept.last().copied().unwrap_or(NodeId::ROOT), gone.iter().any(is_annotated));
    if notes {
        set_aside_what_follows(&mut game.tree, end)?;
    } else {
        game.tree.remove(gone[0]);
    }
    Ok(if notes { game.tree.end() } else { end })
}

/// Makes a node's move the last of the game, and what followed it a variation.
fn set_aside_what_follows(tree: &mut GameTree, id: NodeId) -> Result<(), Refusal> {
    let parent = tree[id]
        .parent()
        .ok_or_else(|| bad_request("The first move has notes. Delete it to take it back."))?;
    let twin = tree.add(parent, tree[id].mv());
    tree[twin].comments = std::mem::take(&mut tree[id].comments);
    tree[twin].glyphs = std::mem::take(&mut tree[id].glyphs);
    tree.promote(twin);
    Ok(())
}

fn promote(tree: &mut GameTree, shown: NodeId) -> Result<(), Refusal> {
    let opens_variation = |&id: &NodeId| {
        tree[id].parent().is_some_and(|parent| tree.children(parent).next() != Some(id))
    };
    let first = tree
        .path_to(shown)
        .into_iter()
        .rfind(opens_variation)
        .ok_or_else(|| bad_request("That is the main line."))?;
    tree[first].introduction = Parted::of(&tree[first].introduction).users;
    tree.promote(first);
    Ok(())
}

/// Replaces what people have said. Clocks, other commands and the review's remark stay.
fn set_comment(tree: &mut GameTree, id: NodeId, text: &str, mark: Option<Glyph>) {
    let node = &mut tree[id];
    if prose(&node.comments).join(" ") != text {
        let Parted { notes, users } = Parted::of(&node.comments);
        let added = Note::on(node).filter(|note| note.get("adds").is_some());
        let evaluation = added.and_then(|note| Some(format!("[%eval {}]", note.get("eval")?)));
        let commands = users.iter().flat_map(|text| comment::commands(text));
        let commands: Vec<String> =
            commands.map(|command| format!("[%{command}]")).chain(evaluation).collect();
        let ours = notes.into_iter().map(|(note, words)| format!("{note} {words}"));
        let comments = [commands.join(" "), text.trim().replace('}', ")")].into_iter().chain(ours);
        node.comments = comments.filter(|text| !text.is_empty()).collect();
    }
    let mark = mark.filter(|mark| mark.judges_move());
    if id != NodeId::ROOT && mark != node.glyphs.iter().copied().find(|glyph| glyph.judges_move()) {
        disown_glyph(node);
        node.glyphs.retain(|glyph| !glyph.judges_move());
        node.glyphs.splice(..0, mark);
    }
}
