//! The searches of one position: for the engine's move, for advice, and for analysis.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::streaming::Updates;
use super::study::Place;
use super::study::diagram::MoveView;
use super::{App, Refusal, bad_request};
use crate::chess::{Game, Position};
use crate::engine::{Bound, Clock, Limits, Line, Progress, Report, TOP_LEVEL};
use crate::tools::analysis::after_pass;
use crate::tools::analysis::json::LineJson;

const MOVE_TIME: Duration = Duration::from_millis(1500);
const LONGEST_CLOCK_MOVE: Duration = Duration::from_secs(20);
const ADVICE_TIME: Duration = Duration::from_millis(600);
const ANALYSIS_TIME: Duration = Duration::from_secs(120);
const ANALYSIS_LINES: &str = "3";

#[derive(Deserialize)]
#[serde(tag = "purpose", rename_all = "snake_case")]
enum Purpose {
    /// The clock is the time left and the increment, in milliseconds.
    Move {
        level: u32,
        clock: Option<[u64; 2]>,
    },
    Hint,
    Threat,
    Analysis,
}

#[derive(Deserialize)]
pub struct Request {
    place: Place,
    #[serde(flatten)]
    purpose: Purpose,
}

impl Purpose {
    fn limits(&self) -> Limits {
        match *self {
            Purpose::Move { clock: Some([left, increment]), .. } => Limits {
                clock: Some(Clock::new(
                    Duration::from_millis(left),
                    Duration::from_millis(increment),
                )),
                ..Limits::move_time(LONGEST_CLOCK_MOVE)
            },
            Purpose::Move { level: TOP_LEVEL, .. } => Limits::move_time(MOVE_TIME),
            // A level's own node limit ends its search, however slow the machine.
            Purpose::Move { .. } => Limits::move_time(LONGEST_CLOCK_MOVE),
            Purpose::Hint | Purpose::Threat => Limits::move_time(ADVICE_TIME),
            Purpose::Analysis => Limits::move_time(ANALYSIS_TIME),
        }
    }

    fn game(&self, game: Game) -> Result<Game, Refusal> {
        match self {
            _ if !game.position().has_legal_move() => Err(bad_request("The game is over.")),
            Purpose::Threat => {
                after_pass(&game).ok_or_else(|| bad_request("The threat is the check itself."))
            }
            _ => Ok(game),
        }
    }
}

/// A line, with its first move in the form that the board draws.
pub fn drawn_line(position: &Position, line: &Line) -> Value {
    let mut value = json!(LineJson::new(position, line));
    value["move"] = json!(line.moves.first().copied().map(MoveView::of));
    value
}

pub fn search(app: &App, Request { place, purpose }: Request) -> Result<Updates, Refusal> {
    let (game, limits) = (purpose.game(place.reach()?.2)?, purpose.limits());
    let options: &[_] = match purpose {
        Purpose::Move { level, .. } => {
            &[("Skill Level", &*level.to_string()), ("OwnBook", "true"), ("Move Overhead", "100")]
        }
        Purpose::Analysis => &[("MultiPV", ANALYSIS_LINES)],
        Purpose::Hint | Purpose::Threat => &[],
    };
    app.slots.stream(options, move |mut engine, signals, send| {
        let update = |report: &Report| {
            let lines = report.lines.iter().map(|line| drawn_line(game.position(), line));
            json!({ "depth": report.depth, "lines": lines.collect::<Vec<_>>() })
        };
        let report =
            engine.search_with(&game, &limits, signals, |progress| match (progress, &purpose) {
                (Progress::Lines(report), Purpose::Analysis)
                    if report.best().bound == Bound::Exact =>
                {
                    send(update(report))
                }
                _ => {}
            });
        send(update(&report));
    })
}
