//! A player's accuracy over a game.

/// A move that gives away this share of a point is worth half of a perfect one.
const HALVING_LOSS: f64 = 0.1;

/// From 0 to 100, to one decimal. It is the mean of two averages of the moves' worth: the plain
/// one, and the harmonic one, which keeps a single blunder from vanishing among many easy moves.
pub fn of(losses: impl Iterator<Item = f64>) -> Option<f64> {
    let worths: Vec<f64> = losses.map(|loss| 0.5_f64.powf(loss / HALVING_LOSS).max(0.05)).collect();
    let count = Some(worths.len() as f64).filter(|&count| count > 0.0)?;
    let plain = worths.iter().sum::<f64>() / count;
    let harmonic = count / worths.iter().map(|worth| worth.recip()).sum::<f64>();
    Some((1000.0 * f64::midpoint(plain, harmonic)).round() / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn perfect_play_is_100_and_one_blunder_shows() {
        assert_eq!(of([0.0; 30].into_iter()), Some(100.0));
        assert_eq!(of([0.1; 30].into_iter()), Some(50.0));
        assert!(of([0.0; 29].into_iter().chain([0.5])).unwrap() < 85.0);
        assert_eq!(of([].into_iter()), None);
    }
}
