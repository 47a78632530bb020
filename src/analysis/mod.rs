//! Analysis for people: test suites, and the review of whole games.

mod accuracy;
mod annotate;
pub mod batch;
pub mod html;
mod parallel;
mod reason;
pub mod review;
pub mod suite;

use serde_json::{Value, json};

use crate::chess::{Color, Game, Position};
use crate::endgame::Verdict;
use crate::engine::{Chances, Evaluation, Line};
use crate::notation::{lan, numbered_line, san};

/// An evaluation and its chances, both from White's side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub evaluation: Evaluation,
    pub chances: Chances,
}

impl Standing {
    /// `mover` is the side that `line` speaks for.
    pub fn of(line: &Line, mover: Color) -> Standing {
        let Chances { win, draw, loss } = line.chances;
        match mover {
            Color::White => Standing { evaluation: line.evaluation, chances: line.chances },
            Color::Black => Standing {
                evaluation: -line.evaluation,
                chances: Chances { win: loss, draw, loss: win },
            },
        }
    }

    /// White's expected result between people, from 0 to 1. They go wrong more often than the
    /// engine does, so this rises far more slowly than its own chances.
    pub fn expectation(self) -> f64 {
        const CENTIPAWNS_FOR_THREE_IN_FOUR: f64 = 270.0;
        match self.evaluation {
            Evaluation::Centipawns(lead) => {
                1.0 / (1.0 + 3_f64.powf(-f64::from(lead) / CENTIPAWNS_FOR_THREE_IN_FOUR))
            }
            // Once mate is on the board, only the chances tell whose it is.
            Evaluation::Mate(_) => f64::from(self.chances.win) / 1000.0,
        }
    }

    pub fn json(self) -> Value {
        let (centipawns, mate) = match self.evaluation {
            Evaluation::Centipawns(centipawns) => (Some(centipawns), None),
            Evaluation::Mate(moves) => (None, Some(moves)),
        };
        let Chances { win, draw, loss } = self.chances;
        json!({ "cp": centipawns, "mate": mate, "wdl": [win, draw, loss], "text": self.evaluation.to_string(), "expectation": (self.expectation() * 1000.0).round() / 1000.0 })
    }
}

/// A line of play from `start`, with its score from White's side.
pub fn line_json(start: &Position, line: &Line) -> Value {
    let variant = start.plainest_variant();
    let positions = start.along(&line.moves);
    let mut score = Standing::of(line, start.side_to_move()).json();
    let mut plies = None;
    if let Some(verdict @ Verdict::TablebaseWin { plies_to_zero, .. }) = line.verdict {
        (score["text"], plies) = (verdict.to_string().into(), plies_to_zero);
    }
    json!({
        "score": score,
        "verdict": line.verdict.map(|verdict| verdict.to_string()),
        "dtz": plies,
        "uci": line.moves.iter().map(|&mv| lan(mv, variant)).collect::<Vec<_>>(),
        "san": positions.zip(&line.moves).filter_map(|(position, &mv)| san(&position, mv)).collect::<Vec<_>>(),
        "text": numbered_line(start, &line.moves),
    })
}

/// The game in which the side to move has passed, which shows what the other side threatens.
pub fn after_pass(game: &Game) -> Option<Game> {
    let position = game.position();
    (!position.in_check() && position.has_legal_move())
        .then(|| Game::new(position.after_null_move()))
}
