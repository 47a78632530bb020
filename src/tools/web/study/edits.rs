//! The changes that the page can make to a game.

use std::time::Duration;

use serde::Deserialize;

use super::lines;
use super::play::{self, Defeat, Status};
use super::reviews::RecentReviews;
use crate::chess::Move;
use crate::notation::parse_move;
use crate::notation::pgn::{GameTree, Glyph, NodeId, PgnGame, comment};
use crate::tools::analysis::notes::{Parted, disown_glyph, prose};
use crate::tools::analysis::shapes;
use crate::tools::web::library::identity::Identity;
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
    /// All the arrows and circles of the position shown.
    Draw {
        shapes: Vec<String>,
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
        let (old_end, old_identity) = (game.tree.end(), Identity::of(game));
        let next = self.change(game, shown, reviews)?;
        // A result belongs to the moves that led to it.
        if game.tree.end() != old_end {
            old_identity.keep_as_origin(game);
            play::reopen(game);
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
        let (end, status) = (game.tree.end(), Status::of(game));
        let advance = |game: &mut PgnGame, uci: &str, spent: u64| {
            Ok(play::advance(game, legal(game, end, uci)?, Duration::from_millis(spent)))
        };
        match (self, status) {
            (Edit::Keep, _) => {}
            (Edit::Play { uci, spent }, Status::Live) if shown == end => {
                return advance(game, &uci, spent);
            }
            (Edit::Play { uci, .. }, _) => return explore(game, shown, &[uci]),
            (Edit::Reply { uci, spent }, Status::Live) => {
                return advance(game, &uci, spent)
                    .map(|reply| if shown == end { reply } else { shown });
            }
            (Edit::Lose { defeat }, Status::Live) => lose(game, defeat),
            (Edit::Reply { .. } | Edit::Lose { .. }, Status::Open | Status::Over) => {
                return Err(bad_request("The game is not being played."));
            }
            (Edit::Explore { moves }, _) => return explore(game, shown, &moves),
            (Edit::TakeBack, _) => return take_back(game, shown),
            (Edit::Promote, _) => lines::promote(&mut game.tree, shown)?,
            (Edit::Delete, _) => {
                let keeps_line =
                    status != Status::Open && game.tree.main_line().any(|id| id == shown);
                return lines::delete(&mut game.tree, shown, keeps_line);
            }
            (Edit::Comment { text, mark }, _) => {
                set_comment(&mut game.tree, shown, &text, mark.map(Glyph))
            }
            (Edit::Draw { shapes }, _) => shapes::set(&mut game.tree[shown], &shapes),
            (Edit::AddReview, _) => *game = reviews.written_into(game)?,
        }
        Ok(shown)
    }
}

pub fn can_take_back(game: &PgnGame) -> bool {
    take_back(&mut game.clone(), game.tree.end()).is_ok()
}

fn legal(game: &PgnGame, id: NodeId, text: &str) -> Result<Move, Refusal> {
    parse_move(&game.position_at(id), text).map_err(|error| bad_request(format_args!("{error}.")))
}

/// Follows the moves that the tree has already, and adds the rest.
fn explore(game: &mut PgnGame, from: NodeId, moves: &[String]) -> Result<NodeId, Refusal> {
    let (mut id, mut position) = (from, game.position_at(from));
    // A position with a result and no moves is a puzzle, and the result is what it promises.
    if let Some(result) =
        game.result.filter(|_| game.tree.end() == NodeId::ROOT && !moves.is_empty())
    {
        game.tree[NodeId::ROOT].comments.push(format!("Result: {result}"));
        game.set_result(None);
    }
    let closed_end = (Status::of(game) != Status::Open).then(|| game.tree.end());
    for text in moves {
        let mv =
            parse_move(&position, text).map_err(|error| bad_request(format_args!("{error}.")))?;
        let parent = if Some(id) == closed_end {
            lines::twin_of_last_move(&mut game.tree, id, mv)?
        } else {
            id
        };
        id = lines::child_with(&game.tree, parent, mv)
            .unwrap_or_else(|| game.tree.add(parent, Some(mv)));
        position = position.after(mv);
    }
    Ok(id)
}

fn lose(game: &mut PgnGame, defeat: Defeat) {
    let loser = match (defeat, play::engine_side(game)) {
        (Defeat::Resignation, Some(engine)) => !engine,
        _ => game.position_at(game.tree.end()).side_to_move(),
    };
    defeat.end(game, loser);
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
        lines::set_aside_what_follows(&mut game.tree, end)?;
    } else {
        game.tree.remove(gone[0]);
    }
    Ok(if notes { game.tree.end() } else { end })
}

/// Replaces what people have said. Clocks, other commands and the review's remark stay.
fn set_comment(tree: &mut GameTree, id: NodeId, text: &str, mark: Option<Glyph>) {
    let node = &mut tree[id];
    if prose(&node.comments).join(" ") != text {
        let parted = Parted::of(&node.comments);
        let commands = parted.users.iter().flat_map(|text| comment::commands(text));
        let commands: Vec<String> = commands.map(|command| format!("[%{command}]")).collect();
        let comments = [commands.join(" "), text.trim().to_owned()]
            .into_iter()
            .chain(parted.notes_as_comments());
        node.comments = comments.filter(|text| !text.is_empty()).collect();
    }
    let mark = mark.filter(|mark| mark.judges_move());
    if id != NodeId::ROOT && mark != node.glyphs.iter().copied().find(|glyph| glyph.judges_move()) {
        disown_glyph(node);
        node.glyphs.retain(|glyph| !glyph.judges_move());
        node.glyphs.splice(..0, mark);
    }
}
