//! King hunts. When a king is short of squares, material counts for little and the usual pruning
//! hides sacrifices that mate. Looking for those costs depth, so it is done only where the root
//! gives cause: the enemy king is already cornered, or the game is decided anyway.

use crate::chess::{Color, Position, attacks};
use crate::score::Score;
use crate::search::Parameters;
use crate::search::ordering::threats::Threats;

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
    /// Whether to hunt kings in the search of `root`, which last scored `score`.
    pub fn calls_for_hunt(&self, root: &Position, score: Score) -> bool {
        let them = !root.side_to_move();
        score.0.abs() >= self.hunt_decided_score()
            || Threats::against(root, them).corner_king(root, them)
    }
}
