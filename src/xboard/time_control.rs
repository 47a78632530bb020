//! The protocol's clocks, which the engine must keep itself, turned into a search's limits.

use std::time::Duration;

use crate::chess::Game;
use crate::engine::{Clock, Limits};

/// With time measured in nodes, a game with no control is taken to last this many more moves.
const NODE_HORIZON: u32 = 30;

#[derive(Debug, PartialEq)]
pub enum Setting {
    /// Zero moves means the whole game.
    Level {
        moves: u32,
        base: Duration,
        increment: Duration,
    },
    PerMove(Duration),
    Depth(u32),
    /// This many nodes stand for a second. Zero means real time.
    NodeRate(u64),
    Remaining(Duration),
}

pub struct Clocks {
    moves: u32,
    /// How many plies the game had when the first period began.
    first_ply: usize,
    base: Duration,
    increment: Duration,
    per_move: Option<Duration>,
    depth: Option<u32>,
    pub node_rate: Option<u64>,
    remaining: Duration,
}

/// XBoard's own default: forty moves in five minutes.
impl Default for Clocks {
    fn default() -> Clocks {
        let base = Duration::from_secs(300);
        Clocks {
            moves: 40,
            first_ply: 0,
            base,
            increment: Duration::ZERO,
            per_move: None,
            depth: None,
            node_rate: None,
            remaining: base,
        }
    }
}

impl Clocks {
    /// The game has had so many `plies`.
    pub fn set(&mut self, setting: &Setting, plies: usize) {
        match *setting {
            Setting::Level { moves, base, increment } => {
                *self = Clocks {
                    moves,
                    first_ply: plies,
                    base,
                    increment,
                    per_move: None,
                    remaining: base,
                    ..*self
                };
            }
            Setting::PerMove(time) => self.per_move = Some(time),
            Setting::Depth(depth) => self.depth = Some(depth),
            Setting::NodeRate(rate) => self.node_rate = Some(rate).filter(|&rate| rate > 0),
            Setting::Remaining(time) => self.remaining = time,
        }
    }

    pub fn new_game(&mut self) {
        (self.remaining, self.depth, self.node_rate) = (self.base, None, None);
        self.new_position();
    }

    pub fn new_position(&mut self) {
        self.first_ply = 0;
    }

    fn moves_to_go(&self, game: &Game) -> Option<u32> {
        (game.moves().len().saturating_sub(self.first_ply) as u32 / 2)
            .checked_rem(self.moves)
            .map(|made| self.moves - made)
    }

    /// Keeps our clock for the move about to be made, since pondering starts before the GUI
    /// sends the new time.
    pub fn charge(&mut self, game: &Game, spent: Duration) {
        let new_period = if self.moves_to_go(game) == Some(1) { self.base } else { Duration::ZERO };
        self.remaining = self.remaining.saturating_sub(spent) + self.increment + new_period;
    }

    pub fn limits(&self, game: &Game) -> Limits {
        let clock = Clock {
            remaining: self.remaining,
            increment: self.increment,
            moves_to_go: self.moves_to_go(game),
        };
        let limits = match (self.node_rate, self.per_move) {
            (Some(rate), per_move) => {
                let share = clock.remaining
                    / (clock.moves_to_go.unwrap_or(NODE_HORIZON).saturating_add(1))
                    + clock.increment;
                Limits::nodes(
                    (per_move.unwrap_or(share.min(clock.remaining / 2)).as_secs_f64() * rate as f64)
                        as u64,
                )
            }
            (None, Some(time)) => Limits::move_time(time),
            (None, None) => Limits { clock: Some(clock), ..Limits::default() },
        };
        Limits { depth: self.depth, ..limits }
    }
}

/// Whether a search that was begun with the `assumed` limits keeps to those that hold `now`. It
/// never plans to use up its clock, so a tenth either way does not matter.
pub fn still_hold(assumed: &Limits, now: &Limits) -> bool {
    let Some((then, clock)) = assumed.clock.zip(now.clock) else { return assumed == now };
    let but_for_the_time =
        Limits { clock: Some(Clock { remaining: clock.remaining, ..then }), ..assumed.clone() };
    but_for_the_time == *now && clock.remaining.abs_diff(then.remaining) <= then.remaining / 10
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_moves_to_go_count_down_and_the_next_period_adds_its_time() {
        let (mut control, mut game, second) =
            (Clocks::default(), Game::default(), Duration::from_secs(1));
        control.set(&Setting::Level { moves: 2, base: 10 * second, increment: Duration::ZERO }, 0);
        crate::notation::play_moves(&mut game, ["e4", "e5", "d4"]).unwrap();
        assert_eq!(control.limits(&game).clock.unwrap().moves_to_go, Some(1));
        control.charge(&game, 4 * second);
        assert_eq!(control.remaining, 16 * second);
        control.set(&Setting::NodeRate(1000), 3);
        control.set(&Setting::PerMove(second / 2), 3);
        assert_eq!(control.limits(&game), Limits::nodes(500));
    }

    #[test]
    fn a_level_in_the_middle_of_a_game_counts_its_moves_from_there() {
        let (mut control, mut game) = (Clocks::default(), Game::default());
        crate::notation::play_moves(&mut game, ["e4", "e5", "d4", "d5", "c4"]).unwrap();
        control.set(
            &Setting::Level { moves: 3, base: Duration::from_secs(60), increment: Duration::ZERO },
            4,
        );
        assert_eq!(control.limits(&game).clock.unwrap().moves_to_go, Some(3));
    }

    #[test]
    fn a_pondered_search_goes_on_only_if_the_clock_is_much_as_it_took_it_to_be() {
        let limits = |seconds| {
            let mut control = Clocks::default();
            control.set(&Setting::Remaining(Duration::from_secs_f64(seconds)), 0);
            control.limits(&Game::default())
        };
        assert_eq!(
            [59.9, 0.3, 200.0].map(|now| still_hold(&limits(60.0), &limits(now))),
            [true, false, false]
        );
    }
}
