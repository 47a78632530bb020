//! Time management: a soft limit, checked between iterations, and a hard one, checked within them.

use std::time::{Duration, Instant};

use super::{Clock, Job, Parameters, Settings, Signals};

/// What the last iteration says about how hard the move is.
pub struct Difficulty {
    /// The share of all nodes, from 0 to 1, that went into the best move.
    pub best_move_effort: f64,
    /// For how many iterations the best move has stood.
    pub stable_iterations: i32,
    /// How far the score has fallen lately.
    pub score_drop: i32,
}

pub struct Timer {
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

impl Timer {
    pub fn start(&Job { game, limits, settings, signals, .. }: &Job) -> Timer {
        let (started, move_number) = (Instant::now(), game.position().fullmove_number());
        let (soft, hard) = limits.clock.map(|clock| allot(clock, move_number, settings)).unzip();
        // A fixed time is often analysis, so the overhead may take only a small part of it.
        let fixed = limits.move_time.map(|time| time - settings.move_overhead.min(time / 10));
        Timer {
            started,
            clock_started: (!signals.is_pondering()).then_some(started),
            soft,
            hard: hard.into_iter().chain(fixed).min(),
            satisfied: false,
        }
    }

    /// A timer that never runs out, for the helper threads.
    pub fn unlimited() -> Timer {
        Timer {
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

    /// Notes that more thought would be wasted, if we are on a clock.
    pub fn be_satisfied(&mut self) {
        self.satisfied = self.soft.is_some();
    }

    /// Weighs the time spent, pondering included, against what this move deserves.
    pub fn review(&mut self, difficulty: &Difficulty, parameters: &Parameters) {
        let effort = percent(parameters.time_effort_base())
            - percent(parameters.time_effort_weight()) * difficulty.best_move_effort;
        let steadiness = parameters.time_per_stable_iteration()
            * difficulty.stable_iterations.min(parameters.time_most_stable_iterations());
        let worry = 100
            + (parameters.time_per_point_lost() * difficulty.score_drop)
                .clamp(-parameters.time_most_relief(), parameters.time_most_worry());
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
