//! A network's error on positions that a stronger player has judged. It tells two networks apart in
//! a second, where a match would need thousands of games. Nothing is trained on those positions.

use std::io;
use std::path::Path;

use super::sigmoid;
use crate::chess::Position;
use crate::eval::nnue::Network;
use crate::tools::files::{self, Lines, excerpt, naming};

/// The scales that are tried, in raw score for each unit of log-odds.
const SCALES: std::ops::Range<f32> = 10.0..2000.0;
/// Standard deviations that cover 95% of a normal distribution.
const CONFIDENCE: f64 = 1.96;

pub struct Yardstick {
    /// Each with White's expected result.
    positions: Vec<(Position, f32)>,
}

pub struct Measurement {
    /// The `k` of `sigmoid(score / k)` that suits this network best.
    pub scale: f32,
    squared_errors: Vec<f64>,
}

impl Yardstick {
    /// Reads lines of `FEN | expected result`.
    pub fn load(path: &Path) -> io::Result<Yardstick> {
        let mut positions = Vec::new();
        for (number, line) in (1..).zip(Lines::new(files::open_text(path)?)) {
            let text = line.map_err(naming(path))?.text;
            if !text.trim().is_empty() && !text.starts_with('#') {
                let at_line = |cause| files::invalid(path, format!("line {number}: {cause}"));
                positions.push(judged_position(&text).map_err(at_line)?);
            }
        }
        if positions.is_empty() {
            return Err(files::invalid(path, "it holds no positions"));
        }
        Ok(Yardstick { positions })
    }

    pub fn measure(&self, network: &Network) -> Measurement {
        let for_white = |position: &Position| {
            network.evaluate_without(position, None).0 * position.side_to_move().sign()
        };
        let pairs: Vec<(f32, f32)> = (self.positions.iter())
            .map(|(position, judged)| (for_white(position) as f32, *judged))
            .collect();
        let errors = |scale: f32| {
            pairs
                .iter()
                .map(move |(score, judged)| f64::from(sigmoid(score / scale) - judged).powi(2))
        };
        let scale = minimise(SCALES, |scale| errors(scale).sum());
        Measurement { scale, squared_errors: errors(scale).collect() }
    }
}

fn judged_position(line: &str) -> Result<(Position, f32), String> {
    let (fen, judged) = (line.split_once('|'))
        .ok_or_else(|| format!("\"{}\" is not \"FEN | expected result\"", excerpt(line)))?;
    let position = Position::from_fen(fen.trim()).map_err(|error| format!("bad FEN: {error}"))?;
    match judged.trim().parse() {
        Ok(result) if (0.0..=1.0).contains(&result) => Ok((position, result)),
        _ => Err(format!("\"{}\" is not an expected result from 0 to 1", excerpt(judged.trim()))),
    }
}

/// Where a function with one dip is least, by ternary search.
fn minimise(mut range: std::ops::Range<f32>, function: impl Fn(f32) -> f64) -> f32 {
    while range.end - range.start > 0.1 {
        let third = (range.end - range.start) / 3.0;
        if function(range.start + third) <= function(range.end - third) {
            range.end -= third;
        } else {
            range.start += third;
        }
    }
    range.start
}

impl Measurement {
    /// The mean squared error in expected result.
    pub fn error(&self) -> f64 {
        self.squared_errors.iter().sum::<f64>() / self.squared_errors.len() as f64
    }

    /// The change of error as a share of the base's, and its 95% margin. Both networks saw the same
    /// positions, so the margin is that of the differences.
    pub fn change_from(&self, base: &Measurement) -> (f64, f64) {
        let (change, count) = (self.error() - base.error(), self.squared_errors.len() as f64);
        let pairs = self.squared_errors.iter().zip(&base.squared_errors);
        let variance = pairs.map(|(own, base)| (own - base - change).powi(2)).sum::<f64>() / count;
        let whole = base.error().max(f64::MIN_POSITIVE);
        (change / whole, CONFIDENCE * (variance / count).sqrt() / whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_plies;

    #[test]
    fn a_network_has_no_error_against_its_own_opinions_at_any_scale() {
        let network = Network::embedded().unwrap();
        let judge = |(position, _): (Position, _)| {
            let score =
                network.evaluate_without(&position, None).0 * position.side_to_move().sign();
            (position, sigmoid(score as f32 / 321.0))
        };
        let measured =
            Yardstick { positions: random_plies(2).map(judge).collect() }.measure(&network);
        assert!((measured.scale - 321.0).abs() < 1.0 && measured.error() < 1e-7);
    }

    #[test]
    fn a_bad_line_names_its_fault() {
        let fault = |line| judged_position(line).unwrap_err();
        assert!(fault("8/8/8/8/8/8/8/K6k w - - 0 1").contains("FEN | expected result"));
        assert!(fault("8/8 w | 0.5").contains("bad FEN"));
        assert!(fault("8/8/8/8/8/8/8/K6k w - - 0 1 | 0,5").contains("\"0,5\" is not"));
    }
}
