//! The lines that cost a player the most points, against what they score with that colour on the whole.

use std::collections::HashMap;

use serde::Serialize;

use super::{Line, PlayedGame, Record};
use crate::chess::Key;

const MAX_LINES: usize = 5;
const OPENING_PLIES: usize = 16;
/// Less than this is chance, and nothing to work on.
const MIN_GAMES: u32 = 3;
const MIN_POINTS: f64 = 1.0;
/// A longer line says more, so it is named if it holds nearly all that a shorter one costs.
const PREFERENCE_PER_PLY: f64 = 0.04;

#[derive(Serialize)]
pub struct CostlyLine {
    #[serde(flatten)]
    pub line: Line,
    #[serde(flatten)]
    pub record: Record,
    pub points_lost: f64,
}

struct Cost {
    games: u32,
    points: f64,
    /// The same without the games of the lines that are named already.
    unexplained: f64,
    /// A game that gets there, and after how many plies.
    example: (usize, usize),
}

impl Cost {
    fn urgency(&self) -> f64 {
        let points = self.points.min(self.unexplained);
        let is_worth_naming = self.games >= MIN_GAMES && points >= MIN_POINTS;
        if is_worth_naming {
            points * (1.0 + PREFERENCE_PER_PLY * self.example.1 as f64)
        } else {
            0.0
        }
    }
}

/// Each position of a game's opening once, with its ply.
fn opening_of<'a>(game: &PlayedGame<'a>) -> impl Iterator<Item = (usize, Key)> + use<'a> {
    let keys = &game.course.keys;
    let early = keys.iter().copied().enumerate().take(OPENING_PLIES + 1);
    early.skip(1).filter(|&(ply, key)| !keys[..ply].contains(&key))
}

/// The costliest first. No game is blamed on two of them.
pub fn costliest_lines(games: &[PlayedGame]) -> Vec<CostlyLine> {
    let average = Record::of(games).score.unwrap_or(0.5);
    let shortfall =
        |game: &PlayedGame| game.half_points.map_or(0.0, |half| average - f64::from(half) / 2.0);
    let mut costs = HashMap::<Key, Cost>::new();
    for (index, game) in games.iter().enumerate() {
        for (ply, key) in opening_of(game) {
            let cost = costs.entry(key).or_insert(Cost {
                games: 0,
                points: 0.0,
                unexplained: 0.0,
                example: (index, ply),
            });
            (cost.games, cost.points) = (cost.games + 1, cost.points + shortfall(game));
            cost.unexplained = cost.points;
        }
    }
    costs.retain(|_, cost| cost.urgency() > 0.0);
    let (mut lines, mut unblamed) = (Vec::new(), games.to_vec());
    while lines.len() < MAX_LINES
        && let Some((key, cost)) = most_urgent(&costs)
    {
        let reaches = |game: &PlayedGame| {
            game.course.keys.iter().take(OPENING_PLIES + 1).any(|&own| own == key)
        };
        lines.push(CostlyLine {
            line: Line::of(&games[cost.example.0].first_plies(cost.example.1)),
            record: Record::of(games.iter().filter(|game| reaches(game))),
            points_lost: (10.0 * cost.points).round() / 10.0,
        });
        for game in unblamed.extract_if(.., |game| reaches(game)) {
            for (_, passed) in opening_of(&game) {
                costs.entry(passed).and_modify(|cost| cost.unexplained -= shortfall(&game));
            }
        }
        costs.remove(&key);
    }
    lines.sort_by(|one, other| other.points_lost.total_cmp(&one.points_lost));
    lines
}

fn most_urgent(costs: &HashMap<Key, Cost>) -> Option<(Key, &Cost)> {
    let urgent =
        costs.iter().filter(|(_, cost)| cost.urgency() > 0.0).map(|(&key, cost)| (key, cost));
    urgent.max_by(|(_, one), (_, other)| {
        one.urgency().total_cmp(&other.urgency()).then(other.example.cmp(&one.example))
    })
}
