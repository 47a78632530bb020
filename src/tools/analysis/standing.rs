//! What a score is worth between people.

use crate::chess::Color;
use crate::engine::{Chances, Evaluation, Line};

/// As `tests/peers/reviews.py curve` fits it to the results of real games.
const CENTIPAWNS_FOR_THREE_IN_FOUR: f64 = 360.0;

/// An evaluation and its chances, both from White's side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Positive if White is better.
    pub evaluation: Evaluation,
    /// In games of the engine against itself.
    pub chances: Chances,
}

/// The expected result of the side that an evaluation speaks for. People go wrong more often than
/// the engine does, so this rises far more slowly than its own chances.
pub(crate) fn expectation(evaluation: Evaluation) -> f64 {
    match evaluation {
        Evaluation::Centipawns(lead) => {
            1.0 / (1.0 + 3_f64.powf(-f64::from(lead) / CENTIPAWNS_FOR_THREE_IN_FOUR))
        }
        Evaluation::Mate(moves) => f64::from(moves > 0),
    }
}

impl Standing {
    /// `mover` is the side that `line` speaks for.
    pub(crate) fn of(line: &Line, mover: Color) -> Standing {
        let Chances { win, draw, loss } = line.chances;
        match mover {
            Color::White => Standing { evaluation: line.evaluation, chances: line.chances },
            Color::Black => Standing {
                evaluation: -line.evaluation,
                chances: Chances { win: loss, draw, loss: win },
            },
        }
    }

    /// White's expected result between people, from 0 to 1.
    pub fn expectation(self) -> f64 {
        match self.evaluation {
            // Once mate is on the board, only the chances tell whose it is.
            Evaluation::Mate(0) => f64::from(self.chances.win) / 1000.0,
            other => expectation(other),
        }
    }
}
