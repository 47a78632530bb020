//! A player's accuracy over some moves.

/// A move that gives away this share of a point is worth half of a perfect one.
const HALVING_LOSS: f64 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct Accuracy {
    pub moves: u32,
    worths: f64,
    reciprocals: f64,
}

impl Accuracy {
    pub fn of(losses: impl Iterator<Item = f64>) -> Accuracy {
        let mut accuracy = Accuracy::default();
        losses.for_each(|loss| accuracy.add(loss));
        accuracy
    }

    pub fn add(&mut self, loss: f64) {
        let worth = 0.5_f64.powf(loss / HALVING_LOSS).max(0.05);
        self.moves += 1;
        self.worths += worth;
        self.reciprocals += worth.recip();
    }

    /// From 0 to 100, to one decimal. It is the mean of two averages of the moves' worth: the plain
    /// one, and the harmonic one, which keeps a single blunder from vanishing among many easy moves.
    pub fn percent(self) -> Option<f64> {
        let count = Some(f64::from(self.moves)).filter(|&count| count > 0.0)?;
        Some((1000.0 * f64::midpoint(self.worths / count, count / self.reciprocals)).round() / 10.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn perfect_play_is_100_and_one_blunder_shows() {
        let of = |losses: &[f64]| Accuracy::of(losses.iter().copied()).percent();
        assert_eq!([of(&[0.0; 30]), of(&[0.1; 30]), of(&[])], [Some(100.0), Some(50.0), None]);
        assert!(of(&[&[0.0; 29][..], &[0.5]].concat()).unwrap() < 85.0);
    }
}
