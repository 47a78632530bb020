//! The rounds of a folder, as a table and as curves.

use super::journal::Round;
use crate::plot::{self, Chart, Series};

const HEADING: &str = "Round   Hours  Self-play  Nodes    Positions   Trained on  Held-out loss   Games             Elo  Promoted  Sum of gains\n";

/// The sums over a round and all before it.
#[derive(Clone, Copy, Default)]
struct Totals {
    hours: f64,
    self_play_hours: f64,
    positions: u64,
    /// Of the promoted networks. Luck helps a network to be promoted, so this runs high.
    elo: f64,
}

fn running_totals(rounds: &[Round]) -> impl Iterator<Item = Totals> {
    rounds.iter().scan(Totals::default(), |totals, round| {
        totals.hours += round.seconds.total() / 3600.0;
        totals.self_play_hours += round.seconds.self_play / 3600.0;
        totals.positions += round.positions;
        totals.elo += round
            .pairs
            .elo()
            .map(|elo| elo.estimate)
            .filter(|elo| elo.is_finite())
            .map_or(0.0, |elo| elo.max(0.0));
        Some(*totals)
    })
}

pub fn table(rounds: &[Round]) -> String {
    let row = |(number, (round, totals)): (usize, (&Round, Totals))| {
        let (trained_on, [before, after]) = round
            .candidate
            .map_or((0, [1.0; 2]), |candidate| (candidate.trained_on, candidate.losses));
        format!(
            "{number:>5}{:>8.2}{:>10.0}%{:>7}{:>13}{trained_on:>13}{:>+14.1}%{:>8}{:>16}{:>10}{:>+14.0}\n",
            totals.hours,
            100.0 * totals.self_play_hours / totals.hours,
            round.nodes,
            totals.positions,
            100.0 * (after / before - 1.0),
            2 * round.pairs.pairs(),
            round.pairs.elo().map_or(String::new(), |elo| elo.to_string()),
            if round.is_promoted() { "yes" } else { "no" },
            totals.elo,
        )
    };
    HEADING.to_owned()
        + &(1..).zip(rounds.iter().zip(running_totals(rounds))).map(row).collect::<String>()
}

pub fn curves(rounds: &[Round]) -> String {
    let totals: Vec<Totals> =
        [Totals::default()].into_iter().chain(running_totals(rounds)).collect();
    let chart = |name, value: fn(&Totals) -> f64| Chart {
        along: "round",
        series: vec![Series {
            name,
            points: (0..).map(f64::from).zip(totals.iter().map(value)).collect(),
        }],
    };
    let charts = [
        chart("Elo, as the sum of gains", |totals| totals.elo),
        chart("Million positions", |totals| totals.positions as f64 / 1e6),
        chart("Hours", |totals| totals.hours),
    ];
    plot::svg(&charts, charts.len())
}
