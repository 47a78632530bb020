//! Static evaluation: what a position is worth without looking ahead.

pub mod classical;
mod explain;
pub mod nnue;

use std::sync::Arc;

use fearless_simd::Level;

use crate::chess::{Move, Position};
use crate::endgame::rules;
use crate::score::{Ply, Score, WinModel};
use nnue::{Accumulators, Network};

/// One search thread's means of evaluating the positions along its current line.
pub struct Evaluator {
    level: Level,
    /// Without a network, the classical evaluation plays.
    accumulators: Option<Accumulators>,
}

impl Evaluator {
    pub fn new(network: Option<Arc<Network>>) -> Evaluator {
        Evaluator { level: Level::new(), accumulators: network.map(Accumulators::new) }
    }

    /// For another thread.
    pub fn another(&self) -> Evaluator {
        Evaluator::new(self.accumulators.as_ref().map(|accumulators| accumulators.network.clone()))
    }

    fn network(&self) -> Option<&Network> {
        self.accumulators.as_ref().map(|accumulators| &*accumulators.network)
    }

    pub fn set_root(&mut self, root: &Position) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.set_root(self.level, root);
        }
    }

    /// Notes that the line goes on from `parent`, which is at `ply`, with a move or a pass.
    #[inline(always)]
    pub fn follow(&mut self, ply: Ply, parent: &Position, mv: Option<Move>) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.follow(ply, parent, mv);
        }
    }

    /// The score of the position that the line has reached at `ply`.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position, ply: Ply) -> Score {
        rules::judge(
            position,
            #[inline(always)]
            || self.estimate(position, ply),
        )
    }

    #[inline(always)]
    fn estimate(&mut self, position: &Position, ply: Ply) -> Score {
        match &mut self.accumulators {
            Some(accumulators) => accumulators.evaluate(self.level, position, ply),
            None => classical::evaluate(self.level, position),
        }
    }

    /// The score of a position that is on no line.
    pub fn evaluate_afresh(&mut self, position: &Position) -> Score {
        self.set_root(position);
        self.evaluate(position, Ply::ROOT)
    }

    /// What this evaluator's scores mean.
    pub fn win_model(&self) -> WinModel {
        self.network().map_or(classical::WIN_MODEL, |network| network.win_model)
    }
}
