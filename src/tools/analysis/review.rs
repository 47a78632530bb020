//! The findings of a review, as typed values. PGN, JSON and the report only print them.

use super::accuracy::Accuracy;
use super::habit::Finding;
use super::puzzles::Puzzle;
use super::{Reason, Standing, Tactic};
use crate::book::OpeningName;
use crate::chess::{Color, Move, Position};
use crate::engine::Line;
use crate::notation::pgn::{Glyph, NodeId, PgnGame};
use crate::notation::{numbered_line, san};

/// How bad a move is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// `?!`
    Inaccuracy,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Mark {
    pub(crate) const ALL: [Mark; 3] = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder];

    /// The mark for giving away this share of a point.
    pub(crate) fn for_loss(loss: f64) -> Option<Mark> {
        Mark::ALL
            .into_iter()
            .zip([0.06, 0.12, 0.26])
            .rfind(|&(_, least)| loss >= least)
            .map(|(mark, _)| mark)
    }

    /// As it is written after a move.
    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub(crate) fn glyph(self) -> Glyph {
        Glyph([6, 2, 4][self as usize])
    }
}

/// What is good about a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Praise {
    /// Every other move is a mistake, and this one is not obvious.
    OnlyMove,
    /// It gives up material, and is as good as any.
    Sacrifice,
}

impl Praise {
    pub(super) fn code(self) -> &'static str {
        ["only_move", "sacrifice"][self as usize]
    }

    pub(super) fn sentence(self) -> &'static str {
        ["The only good move.", "A sound sacrifice."][self as usize]
    }
}

/// One move of a game, and what the review makes of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The position before the move.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// With the move played. A count of moves to mate includes it.
    pub standing: Standing,
    /// The share of a point that it gives away.
    pub loss: f64,
    /// Present if it is marked as bad.
    pub criticism: Option<Criticism>,
    /// Present if it is marked as good.
    pub praise: Option<Praise>,
    /// It leads to a position that the catalogue of openings names, or on the way to one.
    pub is_book: bool,
    pub(crate) puzzle: Option<Puzzle>,
}

/// What is wrong with a move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Criticism {
    /// How bad it is.
    pub mark: Mark,
    /// Why.
    pub reason: Reason,
    /// The game was won before it, and is no longer.
    pub spoils_win: bool,
    /// What should have been played.
    pub better: Line,
    /// The opponent's best answer, from the position after the move. It has no moves after a stalemate.
    pub refutation: Line,
    /// The tactics in that answer.
    pub tactics: Vec<Tactic>,
}

/// A game with its review.
#[derive(Clone, Debug)]
pub struct Review {
    pub(crate) game: PgnGame,
    pub(crate) opening: Option<OpeningName>,
    /// One for each move of the main line. A null move has no review.
    pub(crate) plies: Vec<Option<ReviewedMove>>,
    /// The moves of the side lines, if they were asked for.
    pub(crate) variations: Vec<(NodeId, ReviewedMove)>,
}

impl ReviewedMove {
    pub(crate) fn san(&self) -> String {
        san(&self.position, self.mv).unwrap_or_default()
    }
}

impl Criticism {
    /// The reason, and what it costs if it does not say so itself.
    pub(crate) fn explanation(&self) -> String {
        let says_so = matches!(
            self.reason,
            Reason::Worsens { .. }
                | Reason::Stalemate { .. }
                | Reason::AllowsDraw { .. }
                | Reason::AllowsMate { .. }
        );
        format!(
            "{}{}",
            self.reason,
            if self.spoils_win && !says_so { "; the win is gone" } else { "" }
        )
    }

    /// Such as "Blunder: loses the knight to Qa4+."
    pub fn sentence(&self) -> String {
        format!("{}: {}.", self.mark.name(), self.explanation())
    }
}

impl Review {
    /// The main line's moves come first.
    pub(crate) fn new(game: PgnGame, reviewed: Vec<(NodeId, Option<ReviewedMove>)>) -> Review {
        let mut reviewed = reviewed.into_iter();
        let main_line = reviewed.by_ref().take(game.tree.main_line().count());
        let mut plies: Vec<_> = main_line.map(|(_, step)| step).collect();
        let variations = reviewed.filter_map(|(id, step)| Some((id, step?))).collect();
        let named = OpeningName::last_in(&game.to_game());
        let in_book = plies.iter_mut().take(named.map_or(0, |(plies, _)| plies)).flatten();
        for step in in_book.filter(|step| step.criticism.is_none()) {
            (step.is_book, step.praise) = (true, None);
        }
        Review { opening: named.map(|(_, name)| name), game, plies, variations }
    }

    /// The game as it was given.
    pub fn game(&self) -> &PgnGame {
        &self.game
    }

    /// The moves of the main line, without any null moves.
    pub fn moves(&self) -> impl Iterator<Item = &ReviewedMove> {
        self.plies.iter().flatten()
    }

    /// One for each ply of the main line.
    pub(crate) fn findings(&self) -> Vec<Option<Finding>> {
        self.plies.iter().map(|step| step.as_ref().map(ReviewedMove::finding)).collect()
    }

    /// The moves that lead to a node's own, as text.
    pub(super) fn line_before(&self, id: NodeId) -> String {
        let path = self.game.tree.path_to(id);
        let moves: Vec<Move> =
            path.iter().map_while(|&id| self.game.tree[id].mv()).take(path.len() - 1).collect();
        numbered_line(&self.game.start, &moves)
    }

    fn moves_of(&self, color: Color) -> impl Iterator<Item = &ReviewedMove> {
        self.moves().filter(move |step| step.position.side_to_move() == color)
    }

    /// From 0 to 100, if the player has moved.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        Accuracy::of(self.moves_of(color).map(|step| step.loss)).percent()
    }

    /// How many of a player's moves have this mark.
    pub fn count(&self, color: Color, mark: Mark) -> usize {
        self.moves_of(color)
            .filter(|step| step.criticism.as_ref().is_some_and(|criticism| criticism.mark == mark))
            .count()
    }
}
