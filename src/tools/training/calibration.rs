//! How well a win model foretells: what it says of some games' positions, beside how they ended.

use std::fmt;

use super::record::GameRecord;
use crate::score::WinModel;

/// Each with the least material that it has, in pawns for both sides together.
const PHASES: [(&str, u32); 3] = [("Opening", 68), ("Middlegame", 36), ("Endgame", 0)];

/// Sums of losses, draws and wins, for the side that the score favours.
#[derive(Clone, Copy, Default)]
struct Forecasts {
    positions: u64,
    foretold: [f64; 3],
    seen: [f64; 3],
}

pub struct Calibration {
    model: WinModel,
    phases: [Forecasts; PHASES.len()],
}

impl Calibration {
    pub fn new(model: WinModel) -> Calibration {
        Calibration { model, phases: Default::default() }
    }

    pub fn add_game(&mut self, game: &GameRecord) {
        for sample in game.samples() {
            let (mover, material) =
                (sample.position.side_to_move(), WinModel::material(&sample.position));
            let (leader, lead) =
                if sample.score.0 >= 0 { (mover, sample.score) } else { (!mover, -sample.score) };
            let tally =
                &mut self.phases[PHASES.iter().take_while(|&&(_, least)| material < least).count()];
            let chances = self.model.chances(lead, &sample.position);
            for (sum, chance) in
                tally.foretold.iter_mut().zip([chances.loss, chances.draw, chances.win])
            {
                *sum += f64::from(chance) / 1000.0;
            }
            tally.seen[usize::from(sample.result.half_points(leader))] += 1.0;
            tally.positions += 1;
        }
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "For the side ahead  Positions  Foretold win/draw/loss   Seen")?;
        for ((name, _), tally) in PHASES.iter().zip(&self.phases) {
            let shares = |sums: [f64; 3]| {
                let [loss, draw, win] = sums.map(|sum| 100.0 * sum / tally.positions.max(1) as f64);
                format!("{win:.1}/{draw:.1}/{loss:.1}")
            };
            writeln!(
                f,
                "{name:<18}{:>11}  {:<25}{}",
                tally.positions,
                shares(tally.foretold),
                shares(tally.seen)
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::find_move;
    use crate::chess::{Color, GameResult, Position};
    use crate::score::Score;

    #[test]
    fn a_lead_of_the_midpoint_foretells_half_a_win_for_whoever_has_it() {
        let mut calibration =
            Calibration::new(WinModel { midpoints: [200.0; 3], spreads: [20.0; 3] });
        let start = Position::start();
        let plies = vec![(find_move(&start, "f2f3"), Score(-200))];
        calibration.add_game(&GameRecord {
            start,
            plies,
            teacher: None,
            result: GameResult::Win(Color::Black),
        });
        let text = calibration.to_string();
        assert_eq!(
            text.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
            ["Opening", "1", "50.0/50.0/0.0", "100.0/0.0/0.0"]
        );
    }
}
