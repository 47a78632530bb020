//! When a search ends: its limits, the signals of other threads, and time management. A clock gives
//! a soft limit, checked between iterations, and a hard one, checked within them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::parameters::Parameters;
use super::{Job, Settings};
use crate::chess::{Move, Position};

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// What is left now.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// How many moves, this one included, must be made before more time is given.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock for the whole rest of the game.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, moves_to_go: None }
    }
}

/// The first limit to be reached ends the search. With none, it runs until it is stopped or can
/// go no deeper.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Search this many plies deep.
    pub depth: Option<u32>,
    /// Visit this many positions.
    pub nodes: Option<u64>,
    /// Think for this long.
    pub move_time: Option<Duration>,
    /// Think for a fitting share of this clock.
    pub clock: Option<Clock>,
    /// Look for a mate in this many moves, and give up well past the depth that should show it.
    pub mate: Option<u32>,
    /// Choose among these moves only. If none of them is legal, all moves are searched.
    pub root_moves: Vec<Move>,
    /// Start no new iteration after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    /// If there are any, every line after the best one begins with one of these moves.
    pub(crate) candidates: Vec<Move>,
    /// The result is wanted for analysis, whatever the other limits.
    pub(crate) is_analysis: bool,
}

impl Limits {
    /// A search to this depth.
    pub fn depth(plies: u32) -> Limits {
        Limits { depth: Some(plies), ..Limits::default() }
    }

    /// A search of this many positions.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// A search for this long.
    pub fn move_time(time: Duration) -> Limits {
        Limits { move_time: Some(time), ..Limits::default() }
    }

    /// Whether nothing but a stop would end the search.
    pub(crate) fn are_absent(&self) -> bool {
        *self == Limits { root_moves: self.root_moves.clone(), ..Limits::default() }
    }

    /// The legal moves among `root_moves`, or all legal moves if there are none.
    pub(crate) fn allowed_moves(&self, position: &Position) -> Vec<Move> {
        let mut legal = position.legal_moves();
        if legal.iter().any(|mv| self.root_moves.contains(mv)) {
            legal.retain(|mv| self.root_moves.contains(mv));
        }
        legal
    }

    /// Limits for a second look, which takes about four times as long.
    pub(crate) fn deepened(&self) -> Limits {
        Limits {
            depth: self.depth.map(|plies| plies.saturating_add(3)),
            nodes: self.nodes.map(|nodes| nodes.saturating_mul(4)),
            move_time: self.move_time.map(|time| time.saturating_mul(4)),
            ..self.clone()
        }
    }

    pub(super) fn deepest_iteration(&self) -> u32 {
        // Pruning can hide a mate for some plies beyond its length.
        let for_mate = self.mate.map(|moves| moves.saturating_mul(4).saturating_add(12));
        [self.depth, for_mate].into_iter().flatten().fold(super::MAX_DEPTH, u32::min).max(1)
    }
}

/// The controls of one search. Each search gets its own, so that a signal sent before the search
/// starts is not lost, and one sent after it ends does no harm.
#[derive(Debug, Default)]
pub struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Signals {
    /// For a search on the opponent's time: its time limits wait for [`Signals::ponder_hit`].
    pub fn pondering() -> Signals {
        Signals { pondering: AtomicBool::new(true), ..Signals::default() }
    }

    /// Ends the search as soon as it can give a move.
    pub fn stop(&self) {
        self.set(&self.stopped, true);
    }

    /// The opponent has played the expected move, and our clock now runs.
    pub fn ponder_hit(&self) {
        self.set(&self.pondering, false);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.pondering.load(SeqCst)
    }

    pub(crate) fn stop_flag(&self) -> &AtomicBool {
        &self.stopped
    }

    /// Sleeps until the search is stopped or `may_answer` holds.
    pub(crate) fn wait_until(&self, may_answer: impl Fn(&Signals) -> bool) {
        let guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.changed.wait_while(guard, |()| !self.is_stopped() && !may_answer(self)));
    }

    fn set(&self, flag: &AtomicBool, value: bool) {
        let _guard = self.lock.lock();
        flag.store(value, SeqCst);
        self.changed.notify_all();
    }
}

/// What the last iteration says about how hard the move is.
pub struct Difficulty {
    /// The share of all nodes, from 0 to 1, that went into the best move.
    pub best_move_effort: f64,
    /// For how many iterations the best move has stood.
    pub stable_iterations: i32,
    /// How far the score has fallen lately.
    pub score_drop: i32,
}

pub struct TimeManager {
    started: Instant,
    /// When our own clock began to run, which is later than `started` after pondering.
    clock_started: Option<Instant>,
    soft: Option<Duration>,
    hard: Option<Duration>,
    /// The search would have ended by now, had it not been pondering.
    satisfied: bool,
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

/// How many moves the clock has to last. Few games are decided early, so early moves get less.
fn horizon(clock: Clock, move_number: u16, parameters: &Parameters) -> f64 {
    let [first, last] = [parameters.time_first_horizon(), parameters.time_horizon()].map(f64::from);
    let progress = (f64::from(move_number) / f64::from(parameters.time_horizon_moves())).min(1.0);
    let guess = first + (last - first) * progress;
    clock.moves_to_go.map_or(guess, |moves| f64::from(moves).clamp(1.0, 2.0 * guess))
}

/// The soft and the hard limit for one move.
fn allot(clock: Clock, move_number: u16, settings: &Settings) -> (Duration, Duration) {
    let parameters = &settings.parameters;
    let moves = horizon(clock, move_number, parameters);
    let now = clock.remaining.saturating_sub(settings.move_overhead).as_secs_f64();
    // Each later move brings its increment and costs its overhead. This move's increment comes
    // only once it is made.
    let later =
        (moves - 1.0) * (clock.increment.as_secs_f64() - settings.move_overhead.as_secs_f64());
    let bonus = if settings.may_ponder { percent(parameters.time_ponder_bonus()) } else { 0.0 };
    let soft = (now + later).max(now * percent(parameters.time_least_share())) / moves
        * percent(parameters.time_soft_share())
        * (1.0 + bonus);
    // Living on the increment alone would leave nothing in hand for a delay outside the engine.
    let soft = soft.min(now / moves.min(parameters.time_reserve_moves().into()));
    let hard = (soft * percent(parameters.time_hard_factor()))
        .min(now * percent(parameters.time_hard_share()));
    (Duration::from_secs_f64(soft.min(hard)), Duration::from_secs_f64(hard))
}

impl TimeManager {
    pub fn start(&Job { game, limits, settings, signals, .. }: &Job) -> TimeManager {
        let (started, move_number) = (Instant::now(), game.position().fullmove_number());
        let (soft, hard) = limits.clock.map(|clock| allot(clock, move_number, settings)).unzip();
        // A fixed time is often analysis, so the overhead may take only a small part of it.
        let fixed = limits.move_time.map(|time| time - settings.move_overhead.min(time / 10));
        TimeManager {
            started,
            clock_started: (!signals.is_pondering()).then_some(started),
            soft,
            hard: hard.into_iter().chain(fixed).min(),
            satisfied: false,
        }
    }

    /// A timer that never runs out, for the helper threads.
    pub fn unlimited() -> TimeManager {
        TimeManager {
            started: Instant::now(),
            clock_started: None,
            soft: None,
            hard: None,
            satisfied: false,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn must_stop(&mut self, signals: &Signals) -> bool {
        let Some(hard) = self.hard.filter(|_| !signals.is_pondering()) else { return false };
        self.satisfied || self.clock_started.get_or_insert_with(Instant::now).elapsed() >= hard
    }

    /// The root's tablebase probes may have half of the time. The search needs the rest to find a move.
    pub fn has_time_to_probe(&mut self, signals: &Signals) -> bool {
        let is_late = self.hard.filter(|_| !signals.is_pondering()).is_some_and(|hard| {
            self.clock_started.get_or_insert_with(Instant::now).elapsed() >= hard / 2
        });
        !is_late
    }

    /// Notes that more thought would be wasted, if we are on a clock.
    pub fn be_satisfied(&mut self) {
        self.satisfied = self.soft.is_some();
    }

    /// Weighs the time spent, pondering included, against what this move deserves.
    pub fn review(&mut self, difficulty: &Difficulty, parameters: &Parameters) {
        let effort = percent(parameters.time_effort_base())
            - percent(parameters.time_effort_weight()) * difficulty.best_move_effort;
        let steadiness = parameters.time_per_stable_iteration()
            * difficulty.stable_iterations.min(parameters.time_max_stable_iterations());
        let worry = 100
            + (parameters.time_per_point_lost() * difficulty.score_drop)
                .clamp(-parameters.time_max_relief(), parameters.time_max_worry());
        let scale = effort * percent(parameters.time_unstable() - steadiness) * percent(worry);
        self.satisfied = self
            .soft
            .is_some_and(|soft| self.elapsed().as_secs_f64() >= soft.as_secs_f64() * scale);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_ever_overdrawn() {
        let settings = Settings { may_ponder: true, ..Settings::default() };
        for remaining in [0, 1, 9, 50, 500, 60_000, u64::MAX].map(Duration::from_millis) {
            for increment in [0, 10, 2000, u64::MAX].map(Duration::from_millis) {
                for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                    let (soft, hard) =
                        allot(Clock { remaining, increment, moves_to_go }, 60, &settings);
                    assert!(
                        soft <= hard && hard <= remaining.saturating_sub(settings.move_overhead)
                    );
                }
            }
        }
    }

    #[test]
    fn a_minute_is_spread_over_many_moves_and_the_first_get_less() {
        let minute = Clock::new(Duration::from_secs(60), Duration::ZERO);
        let [early, late] = [1, 60].map(|number| allot(minute, number, &Settings::default()).0);
        assert!(Duration::from_secs(1) < early && early < late && late < Duration::from_secs(5));
    }
}
