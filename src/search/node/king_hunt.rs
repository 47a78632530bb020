//! King hunts. When a king is short of squares, material counts for little and the usual pruning
//! hides sacrifices that mate. Looking for those costs more depth than it is worth in a game, unless
//! that is decided anyway. Elsewhere it is enough that the enemy king is cornered at the root.

use crate::chess::{Color, Position, attacks};
use crate::score::Score;
use crate::search::ordering::threats::Threats;
use crate::search::{Limits, Parameters};

impl Threats {
    /// Whether they cover most of the squares that this side's men leave open to its king.
    #[inline(always)]
    pub fn corner_king(&self, position: &Position, color: Color) -> bool {
        let board = position.board();
        let open = attacks::king(board.king(color)) & !board.men(color);
        (open & self.all).count() > (open & !self.all).count()
    }
}

impl Parameters {
    /// Whether to hunt kings in a search of `root` whose last iteration scored `score`.
    pub fn calls_for_hunt(&self, root: &Position, limits: &Limits, score: Score) -> bool {
        let them = !root.side_to_move();
        let is_game = limits.clock.is_some() || limits.soft_nodes.is_some();
        limits.mate.is_some()
            || score.0.abs() >= self.hunt_decided_score()
            || !is_game && Threats::against(root, them).corner_king(root, them)
    }
}
