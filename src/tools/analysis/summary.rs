//! One player's games taken together: where the points go, and the habits that cost the most.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::accuracy::Accuracy;
use super::habit::{Finding, Habit};
use crate::book::OpeningName;
use crate::chess::{Color, Move, Position};
use crate::endgame::force;
use crate::notation::numbered_line;
use crate::notation::pgn::PgnGame;

/// No accuracy is given for fewer moves than this, and fewer mistakes of a kind are no habit.
const MIN_MOVES: u32 = 40;
const MIN_MISTAKES: u32 = 3;
const HABITS_NAMED: usize = 3;
const POSITIONS_NAMED: usize = 5;
const OPENINGS_NAMED: usize = 8;
/// Each with the seconds that a move of it took less than.
const THINKING_TIMES: [(&str, f64); 4] =
    [("Under 3 s", 3.0), ("3 to 10 s", 10.0), ("10 to 30 s", 30.0), ("Over 30 s", f64::MAX)];
const PHASES: [&str; 3] = ["Opening", "Middlegame", "Endgame"];
const LAST_OPENING_MOVE: u16 = 12;
/// In pawns, of both sides' pieces together.
const LARGEST_ENDGAME: i32 = 26;

/// A mistake, and where it is.
#[derive(Clone, Serialize)]
pub struct Place {
    /// What the caller calls the game.
    pub game: String,
    pub players: String,
    /// From 1.
    pub ply: usize,
    pub fen: String,
    #[serde(rename = "move")]
    pub mv: String,
    pub loss: f64,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    accuracy: Accuracy,
    points: f64,
}

#[derive(Default)]
struct Mistakes {
    count: u32,
    points: f64,
    costliest: Vec<Place>,
}

/// The sums, which take no more memory however many games there are.
#[derive(Default)]
pub struct Ledger {
    games: u32,
    all: Totals,
    phases: [Totals; PHASES.len()],
    colors: [Totals; 2],
    thinking_times: [Totals; THINKING_TIMES.len()],
    openings: BTreeMap<String, Totals>,
    mistakes: BTreeMap<Habit, Mistakes>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub moves: u32,
    /// Absent if the moves are too few to say.
    pub accuracy: Option<f64>,
    pub points_lost: f64,
}

#[derive(Serialize)]
pub struct Table {
    pub by: &'static str,
    pub rows: Vec<Row>,
}

#[derive(Clone, Serialize)]
pub struct Kind {
    pub code: &'static str,
    pub name: &'static str,
    pub count: u32,
    pub points_lost: f64,
    pub positions: Vec<Place>,
}

#[derive(Serialize)]
pub struct Summary {
    pub player: String,
    pub games: u32,
    pub all: Row,
    pub tables: Vec<Table>,
    /// Costliest first.
    pub kinds: Vec<Kind>,
    pub habits: Vec<Kind>,
}

fn rounded(points: f64) -> f64 {
    (100.0 * points).round() / 100.0
}

fn phase_of(position: &Position) -> usize {
    let pieces: i32 = Color::ALL.into_iter().map(|color| force(position.board(), color)).sum();
    if pieces <= LARGEST_ENDGAME {
        2
    } else {
        usize::from(position.fullmove_number() > LAST_OPENING_MOVE)
    }
}

impl Totals {
    fn row(&self, name: &str) -> Row {
        let Accuracy { moves, .. } = self.accuracy;
        Row {
            name: name.to_owned(),
            moves,
            accuracy: self.accuracy.percent().filter(|_| moves >= MIN_MOVES),
            points_lost: rounded(self.points),
        }
    }
}

impl Ledger {
    /// Adds one side's moves. `findings` has one for each ply of the main line that was reviewed.
    pub fn add_game(
        &mut self,
        name: &str,
        game: &PgnGame,
        color: Color,
        findings: impl Iterator<Item = Option<Finding>>,
    ) {
        self.games += 1;
        let family = OpeningName::of(&game.to_game())
            .map(|opening| format!("{} as {color}", opening.family()));
        let steps = game.main_line_steps().zip(game.seconds_spent()).zip(findings).zip(1..);
        for ((((position, id), seconds), finding), ply) in steps {
            let Some((mv, Finding { loss, habit, .. })) =
                game.tree[id].mv().zip(finding).filter(|_| position.side_to_move() == color)
            else {
                continue;
            };
            let thinking_time = seconds
                .and_then(|seconds| THINKING_TIMES.iter().position(|&(_, limit)| seconds < limit));
            let tallies =
                [&mut self.all, &mut self.phases[phase_of(&position)], &mut self.colors[color]]
                    .into_iter();
            let opening = family.clone().map(|family| self.openings.entry(family).or_default());
            for tally in tallies
                .chain(thinking_time.map(|thinking_time| &mut self.thinking_times[thinking_time]))
                .chain(opening)
            {
                tally.accuracy.add(loss);
                tally.points += loss;
            }
            if let Some(habit) = habit {
                self.mistakes.entry(habit).or_default().add(Place::new(
                    name,
                    game,
                    ply,
                    (&position, mv),
                    loss,
                ));
            }
        }
    }

    pub fn summary(&self, player: &str) -> Summary {
        let rows = |names: &[&str], tallies: &[Totals]| -> Vec<Row> {
            names
                .iter()
                .zip(tallies)
                .map(|(name, tally)| tally.row(name))
                .filter(|row| row.moves > 0)
                .collect()
        };
        let mut openings: Vec<Row> = self
            .openings
            .iter()
            .map(|(name, tally)| tally.row(name))
            .filter(|row| row.accuracy.is_some())
            .collect();
        openings.sort_by_key(|row| std::cmp::Reverse(row.moves));
        openings.truncate(OPENINGS_NAMED);
        let tables = [
            ("Phase", rows(&PHASES, &self.phases)),
            ("Colour", rows(&["White", "Black"], &self.colors)),
            ("Opening", openings),
            ("Time on the move", rows(&THINKING_TIMES.map(|(name, _)| name), &self.thinking_times)),
        ];
        let mut kinds: Vec<Kind> =
            self.mistakes.iter().map(|(&habit, mistakes)| mistakes.kind(habit)).collect();
        kinds.sort_by(|a, b| b.points_lost.total_cmp(&a.points_lost));
        // What has no name is nothing that one could train against.
        let is_habit =
            |kind: &&Kind| kind.count >= MIN_MISTAKES && kind.code != Habit::Positional.code();
        Summary {
            player: player.to_owned(),
            games: self.games,
            all: self.all.row("All moves"),
            tables: tables
                .into_iter()
                .filter(|(_, rows)| !rows.is_empty())
                .map(|(by, rows)| Table { by, rows })
                .collect(),
            habits: kinds.iter().filter(is_habit).take(HABITS_NAMED).cloned().collect(),
            kinds,
        }
    }
}

impl Place {
    fn new(
        name: &str,
        game: &PgnGame,
        ply: usize,
        (position, mv): (&Position, Move),
        loss: f64,
    ) -> Place {
        let players = Color::ALL.map(|color| game.player(color)).join(" – ");
        Place {
            game: name.to_owned(),
            players,
            ply,
            fen: position.fen(),
            mv: numbered_line(position, &[mv]),
            loss: rounded(loss),
        }
    }
}

impl Mistakes {
    fn add(&mut self, place: Place) {
        (self.count, self.points) = (self.count + 1, self.points + place.loss);
        self.costliest
            .insert(self.costliest.partition_point(|other| other.loss >= place.loss), place);
        self.costliest.truncate(POSITIONS_NAMED);
    }

    fn kind(&self, habit: Habit) -> Kind {
        Kind {
            code: habit.code(),
            name: habit.name(),
            count: self.count,
            points_lost: rounded(self.points),
            positions: self.costliest.clone(),
        }
    }
}

impl Row {
    pub fn accuracy_text(&self) -> String {
        self.accuracy.map_or_else(|| "too few".to_owned(), |accuracy| format!("{accuracy:.1}%"))
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{:<44}{:>7}{:>10}{:>13.2}",
            self.name,
            self.moves,
            self.accuracy_text(),
            self.points_lost
        )
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = format!("{}, {} games", self.player, self.games);
        write!(f, "{title:<44}  Moves  Accuracy  Points lost\n{}", self.all)?;
        for table in &self.tables {
            writeln!(f, "\n{}", table.by)?;
            table.rows.iter().try_for_each(|row| write!(f, "{row}"))?;
        }
        writeln!(f, "\nKind of mistake")?;
        for kind in &self.kinds {
            writeln!(f, "{:<44}{:>7}{:>23.2}", kind.name, kind.count, kind.points_lost)?;
        }
        writeln!(
            f,
            "\n{}",
            if self.habits.is_empty() {
                "No kind of mistake recurs often enough to be a habit."
            } else {
                "The costliest habits"
            }
        )?;
        for (number, habit) in (1..).zip(&self.habits) {
            writeln!(
                f,
                "{number}. {}: {} times, {:.2} points",
                habit.name, habit.count, habit.points_lost
            )?;
            habit.positions.iter().try_for_each(|place| {
                writeln!(f, "   game {} ({}), {}", place.game, place.players, place.mv)
            })?;
        }
        Ok(())
    }
}
