//! What a game's `TimeControl` tag and its clocks say of the time that each move took.

use std::time::Duration;

use super::{PgnGame, comment};
use crate::chess::Color;

/// One part of a tag such as `40/5400+30:1800+30`.
#[derive(Clone, Copy)]
struct Period {
    /// Absent for the rest of the game.
    moves: Option<u32>,
    base: Duration,
    increment: Duration,
}

impl Period {
    fn parse(text: &str) -> Option<Period> {
        let (moves, time) =
            text.split_once('/').map_or((None, text), |(moves, time)| (Some(moves), time));
        let (base, increment) = time.split_once('+').unwrap_or((time, "0"));
        Some(Period {
            moves: moves
                .map(|moves| moves.trim().parse())
                .transpose()
                .ok()?
                .filter(|&moves| moves > 0),
            base: comment::duration(base.trim())?,
            increment: comment::duration(increment.trim())?,
        })
    }
}

/// What a clock gains with the move of this number: its increment, and the next period's time if it
/// ends one. The last period repeats.
fn time_gained(periods: &[Period], mut number: u32) -> Duration {
    for (index, period) in periods.iter().enumerate() {
        let (next, is_last) =
            (periods.get(index + 1).unwrap_or(period), index + 1 == periods.len());
        match period.moves {
            Some(moves) if number > moves && !is_last => number -= moves,
            Some(moves) if number.is_multiple_of(moves) => {
                return period.increment.saturating_add(next.base);
            }
            _ => return period.increment,
        }
    }
    Duration::ZERO
}

impl PgnGame {
    fn periods(&self) -> Option<Vec<Period>> {
        self.tags.known("TimeControl")?.split(':').map(Period::parse).collect()
    }

    /// The time that the game begins with, and the increment.
    pub(crate) fn time_control(&self) -> Option<[Duration; 2]> {
        self.periods()?.first().map(|first| [first.base, first.increment])
    }

    /// In Lichess's arenas a side may go berserk: it has no increment, and but for 1+2 half the time.
    /// Its clock then starts at exactly half, or never once rises although the other's does.
    fn is_berserk(&self, color: Color) -> bool {
        let clocks = |color: Color| -> Vec<Duration> {
            let own = self.tree.main_line().skip(usize::from(color != self.start.side_to_move()));
            own.step_by(2).filter_map(|id| self.tree[id].clock()).collect()
        };
        let rises =
            |clocks: Vec<Duration>| clocks.array_windows().any(|[before, after]| after > before);
        match self.time_control() {
            Some(control) if control == [60, 2].map(Duration::from_secs) => {
                !rises(clocks(color)) && rises(clocks(!color))
            }
            control => control.is_some_and(|[base, _]| clocks(color).first() == Some(&(base / 2))),
        }
    }

    /// How long each move of the main line took, where the comments say.
    pub(crate) fn seconds_spent(&self) -> impl Iterator<Item = Option<f64>> {
        let (periods, mut clocks) = (self.periods().unwrap_or_default(), [None; 2]);
        let is_berserk = Color::ALL.map(|color| self.is_berserk(color));
        self.main_line_steps().map(move |(position, id)| {
            let (mover, number) = (position.side_to_move(), position.fullmove_number());
            let gained = time_gained(if is_berserk[mover] { &[] } else { &periods }, number.into());
            let before = std::mem::replace(&mut clocks[mover], self.tree[id].clock());
            let by_clocks = (before.zip(clocks[mover]))
                .map(|(before, after)| before.saturating_add(gained).saturating_sub(after));
            let stated = self.tree[id].command("emt").and_then(comment::duration);
            stated.or(by_clocks).map(|time| time.as_secs_f64())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For White's second and third moves, given each side's clocks in seconds.
    fn spent(control: &str, white: [u32; 3], black: [u32; 3]) -> Vec<f64> {
        let clocks = white.into_iter().zip(black).flat_map(<[u32; 2]>::from);
        let moves = "e4 e5 d4 d5 c4 c5".split(' ').zip(clocks);
        let text: String = moves.map(|(mv, clock)| format!("{mv} {{[%clk {clock}]}} ")).collect();
        let game: PgnGame = format!("[TimeControl \"{control}\"]\n{text}*").parse().unwrap();
        game.seconds_spent().step_by(2).flatten().collect()
    }

    #[test]
    fn each_period_s_time_is_added_at_its_move_and_berserk_has_no_increment() {
        assert_eq!(spent("2/5400+30:1800+10", [5400, 7130, 7120], [0; 3]), [100.0, 20.0]);
        assert_eq!(spent("1/60", [100, 150, 180], [0; 3]), [10.0, 30.0]);
        assert_eq!(spent("180+2", [180, 177, 178], [90, 89, 88]), [5.0, 1.0]);
        assert_eq!(spent("180+2", [90, 87, 86], [180, 181, 182]), [3.0, 1.0]);
        assert_eq!(spent("60+2", [60, 59, 57], [60, 61, 62]), [1.0, 2.0]);
    }
}
