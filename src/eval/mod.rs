//! Static evaluation: what a position is worth without looking ahead.

pub mod classical;
mod explain;
pub mod nnue;

use std::sync::Arc;

use fearless_simd::Level;

use crate::chess::{Move, Position};
use crate::score::{Ply, Score, WinModel};
use nnue::{Accumulators, Network};

/// One search thread's means of evaluating the positions along its current line.
pub struct Evaluator {
    level: Level,
    /// Without one, the classical evaluation plays.
    network: Option<Arc<Network>>,
    accumulators: Accumulators,
}

impl Evaluator {
    pub fn new(network: Option<Arc<Network>>) -> Evaluator {
        Evaluator { level: Level::new(), network, accumulators: Accumulators::new() }
    }

    pub fn set_root(&mut self, root: &Position) {
        if let Some(network) = &self.network {
            self.accumulators.set_root(self.level, network, root);
        }
    }

    /// Notes that the line goes on from `parent`, which is at `ply`, with a move or a pass.
    #[inline(always)]
    pub fn follow(&mut self, ply: Ply, parent: &Position, mv: Option<Move>) {
        self.accumulators.follow(ply, parent, mv);
    }

    /// The score of the position that the line has reached at `ply`.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position, ply: Ply) -> Score {
        match &self.network {
            // Self-play games end before a king is bare, so the network knows nothing of mating one.
            Some(network) if classical::against_bare_king(position.board()).is_none() => {
                self.accumulators.evaluate(self.level, network, position, ply)
            }
            _ => classical::evaluate(self.level, position),
        }
    }

    /// The score of a position that is on no line.
    pub fn evaluate_afresh(&mut self, position: &Position) -> Score {
        self.set_root(position);
        self.evaluate(position, Ply::ROOT)
    }

    /// What this evaluator's scores mean.
    pub fn win_model(&self) -> WinModel {
        self.network.as_ref().map_or(classical::WIN_MODEL, |network| network.win_model)
    }
}
