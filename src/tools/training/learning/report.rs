//! The rounds of a folder, as a table and as curves.

use super::journal::{Candidate, Round};
use crate::tools::plot::{self, Chart, Series};

const HEADING: &str = "Round   Hours  Self-play  Nodes    Positions   Trained on  Held-out loss   Games  Elo against the anchor\n";

/// The sums over a round and all before it.
#[derive(Clone, Copy, Default)]
struct Totals {
    hours: f64,
    self_play_hours: f64,
    positions: u64,
}

fn running_totals(rounds: &[Round]) -> impl Iterator<Item = Totals> {
    rounds.iter().scan(Totals::default(), |totals, round| {
        totals.hours += round.seconds.total() / 3600.0;
        totals.self_play_hours += round.seconds.self_play / 3600.0;
        totals.positions += round.positions;
        Some(*totals)
    })
}

/// What a round's training did to the loss on its held-out games, in percent.
fn change_of_loss(round: &Round) -> f64 {
    round
        .candidate
        .map_or(0.0, |Candidate { losses: [before, after], .. }| 100.0 * (after / before - 1.0))
}

pub fn table(rounds: &[Round]) -> String {
    let row = |(number, (round, totals)): (usize, (&Round, Totals))| {
        let verdict = round.pairs.elo().map_or(String::new(), |elo| {
            let undone = if round.is_undone { ", undone" } else { "" };
            format!("{:>8}  {elo}{undone}", 2 * round.pairs.pairs())
        });
        format!(
            "{number:>5}{:>8.2}{:>10.0}%{:>7}{:>13}{:>13}{:>+14.1}%{verdict}\n",
            totals.hours,
            100.0 * totals.self_play_hours / totals.hours,
            round.nodes,
            totals.positions,
            round.candidate.map_or(0, |candidate| candidate.trained_on),
            change_of_loss(round),
        )
    };
    HEADING.to_owned()
        + &(1..).zip(rounds.iter().zip(running_totals(rounds))).map(row).collect::<String>()
}

pub fn curves(rounds: &[Round]) -> String {
    let chart = |name, value: fn(&Round, Totals) -> f64| {
        let points = rounds.iter().zip(running_totals(rounds));
        let points = points.map(|(round, totals)| (totals.hours, value(round, totals))).collect();
        Chart { along: "hours", series: vec![Series { name, points }] }
    };
    let charts = [
        chart("Change of held-out loss in a round, %", |round, _| change_of_loss(round)),
        chart("Million positions", |_, totals| totals.positions as f64 / 1e6),
    ];
    plot::svg(&charts, charts.len())
}
