//! When a search ends.

use std::time::Duration;

use crate::chess::{Move, Position};

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// What is left now.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// How many moves, this one included, must be made before more time is given.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock for the whole rest of the game.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, moves_to_go: None }
    }
}

/// The first limit to be reached ends the search. With none, it runs until it is stopped or can
/// go no deeper.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Search this many plies deep.
    pub depth: Option<u32>,
    /// Visit this many positions.
    pub nodes: Option<u64>,
    /// Think for this long.
    pub move_time: Option<Duration>,
    /// Think for a fitting share of this clock.
    pub clock: Option<Clock>,
    /// Look for a mate in this many moves, and give up well past the depth that should show it.
    pub mate: Option<u32>,
    /// Choose among these moves only. If none of them is legal, all moves are searched.
    pub root_moves: Vec<Move>,
    /// Start no new iteration after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    /// If there are any, every line after the best one begins with one of these moves.
    pub(crate) candidates: Vec<Move>,
    /// The result is wanted for analysis, whatever the other limits.
    pub(crate) is_analysis: bool,
}

impl Limits {
    /// A search to this depth.
    pub fn depth(plies: u32) -> Limits {
        Limits { depth: Some(plies), ..Limits::default() }
    }

    /// A search of this many positions.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// A search for this long.
    pub fn move_time(time: Duration) -> Limits {
        Limits { move_time: Some(time), ..Limits::default() }
    }

    /// Whether nothing but a stop would end the search.
    pub(crate) fn are_absent(&self) -> bool {
        *self == Limits { root_moves: self.root_moves.clone(), ..Limits::default() }
    }

    /// The legal moves among `root_moves`, or all legal moves if there are none.
    pub(crate) fn allowed_moves(&self, position: &Position) -> Vec<Move> {
        let mut legal = position.legal_moves();
        if legal.iter().any(|mv| self.root_moves.contains(mv)) {
            legal.retain(|mv| self.root_moves.contains(mv));
        }
        legal
    }

    /// Limits for a second look, which takes about four times as long.
    pub(crate) fn deepened(&self) -> Limits {
        Limits {
            depth: self.depth.map(|plies| plies.saturating_add(3)),
            nodes: self.nodes.map(|nodes| nodes.saturating_mul(4)),
            move_time: self.move_time.map(|time| time.saturating_mul(4)),
            ..self.clone()
        }
    }

    pub(super) fn deepest_iteration(&self) -> u32 {
        // Pruning can hide a mate for some plies beyond its length.
        let for_mate = self.mate.map(|moves| moves.saturating_mul(4).saturating_add(12));
        [self.depth, for_mate].into_iter().flatten().fold(super::MAX_DEPTH, u32::min).max(1)
    }
}
