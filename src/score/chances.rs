//! What a score means: the chances of a win, a draw and a loss, as seen in self-play.

use super::{Evaluation, Score};
use crate::chess::{PieceKind, Position};

/// By how much a known win is printed lower than it is scored.
const KNOWN_WIN_DISCOUNT: i32 = Score::KNOWN_WIN.0 - Score::LARGEST_ESTIMATE;
/// Up to here printed scores are in proportion to raw ones. Beyond it the game is won anyway, and
/// they grow only as the logarithm.
const LINEAR_CENTIPAWNS: f32 = 300.0;
/// In moves.
const LONGEST_MATE: i32 = (Score::MATE.0 - Score::SLOWEST_MATE.0) / 2;

/// The chances of the side to move, in thousandths. They add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances {
    /// Of a win.
    pub win: u32,
    /// Of a draw.
    pub draw: u32,
    /// Of a loss.
    pub loss: u32,
}

impl Chances {
    pub(crate) const DRAW: Chances = Chances { win: 0, draw: 1000, loss: 0 };
}

/// The chance of a win is a logistic curve in the score. Its midpoint and its spread depend on the
/// material: each is given at three amounts and runs straight between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WinModel {
    pub midpoints: [f32; 3],
    pub spreads: [f32; 3],
}

fn compressed(centipawns: f32) -> f32 {
    let size = centipawns.abs() / LINEAR_CENTIPAWNS;
    if size <= 1.0 {
        centipawns
    } else {
        (LINEAR_CENTIPAWNS * (1.0 + size.ln())).copysign(centipawns)
    }
}

fn expanded(centipawns: f32) -> f32 {
    let size = centipawns.abs() / LINEAR_CENTIPAWNS;
    if size <= 1.0 {
        centipawns
    } else {
        (LINEAR_CENTIPAWNS * (size - 1.0).exp()).copysign(centipawns)
    }
}

impl WinModel {
    /// In pawns, for both sides together. The last is the start position's.
    pub const MATERIAL: [u32; 3] = [14, 46, 78];

    pub fn material(position: &Position) -> u32 {
        let worth = |kind| [1, 3, 3, 5, 9, 0][kind] * position.board().all(kind).count() as u32;
        PieceKind::ALL.into_iter().map(worth).sum()
    }

    /// The midpoint and the spread with this much material.
    pub fn curve(&self, material: u32) -> (f32, f32) {
        let [least, middle, most] = WinModel::MATERIAL;
        let material = material.clamp(least, most);
        let (upper, from, to) =
            if material <= middle { (1, least, middle) } else { (2, middle, most) };
        let share = (material - from) as f32 / (to - from) as f32;
        let blend =
            |values: [f32; 3]| values[upper - 1] + share * (values[upper] - values[upper - 1]);
        (blend(self.midpoints), blend(self.spreads))
    }

    pub fn win_chance(&self, score: f32, material: u32) -> f32 {
        let (midpoint, spread) = self.curve(material);
        1.0 / (1.0 + ((midpoint - score) / spread).exp())
    }

    pub fn chances(&self, score: Score, position: &Position) -> Chances {
        let thousandths = |score: Score| {
            (1000.0 * self.win_chance(score.0 as f32, WinModel::material(position))).round() as u32
        };
        let win = thousandths(score);
        let loss = thousandths(-score).min(1000 - win);
        Chances { win, draw: 1000 - win - loss, loss }
    }

    /// Scales an estimate so that 100 centipawns are an even chance of winning.
    pub fn evaluation(&self, score: Score, position: &Position) -> Evaluation {
        match score.plies_to_mate() {
            Some(plies) => Evaluation::Mate(score.0.signum() * ((plies + 1) / 2)),
            // Shown as about 200 pawns, less a centipawn for each ply until the win is known.
            None if score.is_decisive() => {
                Evaluation::Centipawns(score.0 - score.0.signum() * KNOWN_WIN_DISCOUNT)
            }
            None => {
                let (midpoint, _) = self.curve(WinModel::material(position));
                Evaluation::Centipawns(compressed(100.0 * score.0 as f32 / midpoint).round() as i32)
            }
        }
    }

    /// The score behind a printed evaluation, as nearly as its rounding allows.
    pub fn score(&self, evaluation: Evaluation, position: &Position) -> Score {
        match evaluation {
            Evaluation::Mate(moves @ 1..) => Score::MATE - (2 * moves.min(LONGEST_MATE) - 1),
            Evaluation::Mate(moves) => -Score::MATE - 2 * moves.max(-LONGEST_MATE),
            Evaluation::Centipawns(shown) => {
                let shown = Score::estimate(shown).0;
                let known = Score(shown + shown.signum() * KNOWN_WIN_DISCOUNT);
                let (midpoint, _) = self.curve(WinModel::material(position));
                let estimate =
                    Score::estimate((expanded(shown as f32) * midpoint / 100.0).round() as i32);
                if known.is_decisive() { known } else { estimate }
            }
        }
    }

    pub fn is_sane(&self) -> bool {
        self.midpoints.iter().chain(&self.spreads).all(|value| (1.0..=2000.0).contains(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Ply;

    #[test]
    fn a_hundred_centipawns_win_half_the_time() {
        let (model, start) =
            (WinModel { midpoints: [90.0, 120.0, 150.0], spreads: [40.0; 3] }, Position::start());
        assert_eq!(model.evaluation(Score(150), &start), Evaluation::Centipawns(100));
        assert_eq!(model.chances(Score(150), &start), Chances { win: 500, draw: 499, loss: 1 });
        assert_eq!(model.evaluation(Score(-8250), &start), Evaluation::Centipawns(-1173));
        assert_eq!(model.curve(30), (105.0, 40.0));
        assert_eq!(
            model.chances(Score::mated_at(Ply::new(4)), &start),
            Chances { win: 0, draw: 0, loss: 1000 }
        );
        assert_eq!(model.evaluation(Score::mated_at(Ply::new(4)), &start), Evaluation::Mate(-2));
    }

    #[test]
    fn a_printed_score_converts_back() {
        let (model, start) =
            (WinModel { midpoints: [90.0, 120.0, 150.0], spreads: [40.0; 3] }, Position::start());
        let (odd, even) = (Ply::new(7), Ply::new(4));
        let known = Score::known_win_at(odd);
        for score in
            [Score(0), Score(-333), Score::mate_at(odd), Score::mated_at(even), known, -known]
        {
            assert_eq!(model.score(model.evaluation(score, &start), &start), score);
        }
        assert!((model.score(Evaluation::Centipawns(-1173), &start) - Score(-8250)).abs() < 20);
        assert!(model.score(Evaluation::Mate(i32::MIN), &start).is_loss());
        assert!(model.score(Evaluation::Centipawns(i32::MAX), &start).is_win());
    }
}
