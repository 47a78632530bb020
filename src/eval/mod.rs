//! Static evaluation: what a position is worth without looking ahead.

pub mod classical;

use fearless_simd::Level;

use crate::chess::{Move, Position};
use crate::score::{Ply, Score};

/// One search thread's means of evaluating the positions along its current line.
pub struct Evaluator {
    level: Level,
}

impl Evaluator {
    pub fn new() -> Evaluator {
        Evaluator { level: Level::new() }
    }

    pub fn set_root(&mut self, _root: &Position) {}

    /// Notes that the line goes on from `parent`, which is at `ply`, with a move or a pass.
    #[inline(always)]
    pub fn follow(&mut self, _ply: Ply, _parent: &Position, _mv: Option<Move>) {}

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position, _ply: Ply) -> Score {
        classical::evaluate(self.level, position)
    }
}
