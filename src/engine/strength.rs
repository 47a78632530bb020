//! Playing below full strength, the way that a weaker person does.
//!
//! A weak level looks less far ahead, and on each move it is content with some shortfall from the
//! best that it sees: mostly a small one, now and then a blunder. Both are counted in nodes and
//! points, never in time, so a level is as strong on every machine.

use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{Limits, Line};

pub(crate) const ELO_RANGE: RangeInclusive<u32> = 500..=3000;
pub(super) const DEFAULT_ELO: u32 = 1500;
/// This level is full strength.
pub(crate) const TOP_LEVEL: u32 = 20;
const ELO_PER_LEVEL: u32 = 100;
/// Even the weakest level does not shrug off this much, so it takes a hanging queen.
const LARGEST_SHORTFALL: f64 = 650.0;

/// A few ratings with what makes them. Between two rows, each number changes geometrically.
const SCALE: [(u32, Handicap); 8] = [
    (500, Handicap { nodes: 100.0, mean_shortfall: 420.0, lines: 100.0 }),
    (850, Handicap { nodes: 250.0, mean_shortfall: 170.0, lines: 80.0 }),
    (1130, Handicap { nodes: 500.0, mean_shortfall: 95.0, lines: 60.0 }),
    (1400, Handicap { nodes: 880.0, mean_shortfall: 53.0, lines: 34.0 }),
    (1700, Handicap { nodes: 1350.0, mean_shortfall: 29.0, lines: 7.0 }),
    (2000, Handicap { nodes: 7500.0, mean_shortfall: 5.0, lines: 2.0 }),
    (2500, Handicap { nodes: 42_000.0, mean_shortfall: 2.0, lines: 2.0 }),
    (3000, Handicap { nodes: 400_000.0, mean_shortfall: 1.0, lines: 2.0 }),
];

/// The options that set the strength.
pub(super) struct Strength {
    pub is_limited: bool,
    pub elo: u32,
    pub level: u32,
}

impl Default for Strength {
    fn default() -> Strength {
        Strength { is_limited: false, elo: DEFAULT_ELO, level: TOP_LEVEL }
    }
}

/// The rating that a skill level aims at. The top level has none.
pub(crate) fn level_elo(level: u32) -> Option<u32> {
    (level < TOP_LEVEL).then(|| ELO_RANGE.start() + ELO_PER_LEVEL * level)
}

#[derive(Clone, Copy)]
pub(super) struct Handicap {
    nodes: f64,
    mean_shortfall: f64,
    /// How many moves share the nodes, and can be chosen.
    lines: f64,
}

impl Strength {
    pub fn handicap(&self) -> Option<Handicap> {
        let elo = if self.is_limited { self.elo } else { level_elo(self.level)? };
        let &[(from, low), (to, high)] = SCALE.array_windows().find(|[_, (to, _)]| elo <= *to)?;
        let share = f64::from(elo - from) / f64::from(to - from);
        let blend = |low: f64, high: f64| low * (high / low).powf(share);
        Some(Handicap {
            nodes: blend(low.nodes, high.nodes),
            mean_shortfall: blend(low.mean_shortfall, high.mean_shortfall),
            lines: blend(low.lines, high.lines),
        })
    }
}

impl Handicap {
    pub fn lines(self) -> usize {
        self.lines.round() as usize
    }

    pub fn limit(self, limits: &Limits) -> Limits {
        Limits { soft_nodes: Some(self.nodes as u64), ..limits.clone() }
    }

    /// One of `lines`, which are sorted with the best first.
    pub fn choose<'a>(self, lines: &'a [Line], random: &mut impl Rng) -> &'a Line {
        let shortfall = (-self.mean_shortfall * random.random::<f64>().ln()).min(LARGEST_SHORTFALL);
        let is_acceptable = |line: &&Line| f64::from(appeal(&lines[0]) - appeal(line)) <= shortfall;
        let acceptable = lines.iter().take_while(is_acceptable).count();
        lines[..acceptable].choose(random).unwrap_or(&lines[0])
    }
}

/// A line's score, with mates spread out so that a slower one counts as a real shortfall.
fn appeal(line: &Line) -> i32 {
    const PER_PLY: i32 = 250;
    let hurry = line
        .score
        .plies_to_mate()
        .map_or(0, |plies| PER_PLY * (8 - plies).max(0) - PER_PLY / 10 * plies);
    line.score.0 + line.score.0.signum() * hurry
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;

    use super::*;
    use crate::chess::Game;
    use crate::chess::testing::position;
    use crate::engine::Engine;

    /// What the weakest level plays in a hundred tries.
    fn choices(fen: &str) -> Vec<String> {
        let handicap = Strength { level: 0, ..Strength::default() }.handicap().unwrap();
        let mut engine = Engine::new().unwrap();
        engine.settings.lines = handicap.lines();
        let report = engine.search(&Game::new(position(fen)), &handicap.limit(&Limits::default()));
        let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
        (0..100)
            .map(|_| format!("{:?}", handicap.choose(&report.lines, &mut random).moves[0]))
            .collect()
    }

    #[test]
    fn the_weakest_level_varies_but_takes_a_queen_and_sees_mate_in_one() {
        assert!(
            choices("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w")
                .into_iter()
                .collect::<HashSet<_>>()
                .len()
                > 10
        );
        assert!(
            choices("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w")
                .iter()
                .all(|mv| mv == "f3h4")
        );
        assert!(choices("6k1/5ppp/8/8/8/8/5PPP/R5K1 w").iter().all(|mv| mv == "a1a8"));
    }

    #[test]
    fn each_level_looks_further_and_errs_less_than_the_one_below() {
        let handicaps: Vec<_> = (0..=TOP_LEVEL)
            .filter_map(|level| Strength { level, ..Strength::default() }.handicap())
            .collect();
        assert_eq!(handicaps.len(), TOP_LEVEL as usize);
        assert!(handicaps.is_sorted_by(
            |low, high| low.nodes < high.nodes && low.mean_shortfall > high.mean_shortfall
        ));
    }
}
