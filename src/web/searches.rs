//! Searches and reviews. Each runs on a thread with an engine of its own, streams one JSON object
//! to a line, and is stopped as soon as its page stops listening.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};

use super::game::SentGame;
use super::view::move_json;
use super::{Refusal, bad_request};
use crate::analysis::review::{Review, Reviewer, Stretch};
use crate::analysis::{after_pass, line_json};
use crate::chess::{Game, Position};
use crate::engine::{Bound, Clock, Engine, Limits, Line, Progress, Report, Signals, TOP_LEVEL};
use crate::threads;

const MOVE_TIME: Duration = Duration::from_millis(1500);
const LONGEST_CLOCK_MOVE: Duration = Duration::from_secs(20);
const ADVICE_TIME: Duration = Duration::from_millis(600);
const ANALYSIS_TIME: Duration = Duration::from_secs(120);
const ANALYSIS_LINES: &str = "3";
const REVIEW_NODES: u64 = 100_000;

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
    game: SentGame,
    #[serde(flatten)]
    purpose: Purpose,
}

/// The body of a response. The server drops it when the connection closes.
struct Updates {
    lines: mpsc::UnboundedReceiver<String>,
    signals: Arc<Signals>,
}

impl futures_core::Stream for Updates {
    type Item = Result<String, Infallible>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.lines.poll_recv(context).map(|line| line.map(Ok))
    }
}

impl Drop for Updates {
    fn drop(&mut self) {
        self.signals.stop();
    }
}

/// Runs `work` in the background, and streams whatever it sends.
fn stream(
    slots: Arc<Semaphore>,
    options: &[(&str, &str)],
    work: impl FnOnce(&mut Engine, &Signals, &dyn Fn(Value)) + Send + 'static,
) -> Result<Body, Refusal> {
    let busy = |_| {
        (
            StatusCode::TOO_MANY_REQUESTS,
            "The engine is busy in other tabs. Try again in a moment.".to_owned(),
        )
    };
    let unavailable = |error: std::io::Error| (StatusCode::SERVICE_UNAVAILABLE, error.to_string());
    let (slot, mut engine) =
        (slots.try_acquire_owned().map_err(busy)?, Engine::new().map_err(unavailable)?);
    options
        .iter()
        .try_for_each(|(name, value)| engine.set_option(name, value))
        .map_err(bad_request)?;
    let ((sender, lines), signals) = (mpsc::unbounded_channel(), Arc::new(Signals::default()));
    let updates = Updates { lines, signals: signals.clone() };
    let run = move || {
        work(&mut engine, &signals, &|update| drop(sender.send(format!("{update}\n"))));
        drop(slot);
    };
    threads::spawn(run).map_err(unavailable)?;
    Ok(Body::from_stream(updates))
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
fn drawn_line(position: &Position, line: &Line) -> Value {
    let mut value = line_json(position, line);
    value["move"] = line.moves.first().map(|&mv| move_json(mv)).into();
    value
}

pub async fn search(
    State(slots): State<Arc<Semaphore>>,
    Json(Request { game, purpose }): Json<Request>,
) -> Result<Body, Refusal> {
    let (game, limits) = (purpose.game(game.replay()?)?, purpose.limits());
    let options: &[_] = match purpose {
        Purpose::Move { level, .. } => {
            &[("Skill Level", &*level.to_string()), ("OwnBook", "true"), ("Move Overhead", "100")]
        }
        Purpose::Analysis => &[("MultiPV", ANALYSIS_LINES)],
        Purpose::Hint | Purpose::Threat => &[],
    };
    stream(slots, options, move |engine, signals, send| {
        let update = |report: &Report| json!({ "depth": report.depth, "lines": report.lines.iter().map(|line| drawn_line(game.position(), line)).collect::<Vec<_>>() });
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

pub async fn review(
    State(slots): State<Arc<Semaphore>>,
    Json(sent): Json<SentGame>,
) -> Result<Body, Refusal> {
    let pgn = sent.pgn(&sent.replay()?);
    stream(slots, &[], move |engine, signals, send| {
        let mut done = 0;
        let mut reviewer = Reviewer { engine, limits: &Limits::nodes(REVIEW_NODES), signals };
        let mut on_move = || {
            done += 1;
            send(json!({ "done": done }));
        };
        let stretches = Stretch::all_of(&pgn, usize::MAX).into_iter();
        let moves = stretches.flat_map(|stretch| reviewer.review(stretch, &mut on_move)).collect();
        let review = Review::new(pgn, moves);
        let mut value = review.json();
        for (index, step) in review.moves.iter().flatten().enumerate() {
            if let Some(criticism) = &step.criticism {
                value["moves"][index]["better"] = drawn_line(&step.position, &criticism.better);
                value["moves"][index]["sentence"] = criticism.sentence().into();
            }
        }
        send(json!({ "done": done, "review": value, "pgn": review.annotated().to_string() }));
    })
}
