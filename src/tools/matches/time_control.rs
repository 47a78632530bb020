//! How long a player may think.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// It is stored as the text that the command line takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum TimeControl {
    /// With `moves`, the base time is given again after each period of that many.
    Clock {
        moves: Option<NonZero<u32>>,
        base: Duration,
        increment: Duration,
    },
    Nodes(u64),
    Depth(NonZero<u8>),
    MoveTime(Duration),
}

impl Default for TimeControl {
    fn default() -> TimeControl {
        let (base, increment) = (Duration::from_secs(2), Duration::from_millis(20));
        TimeControl::Clock { moves: None, base, increment }
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeControl, String> {
        let time_control = match text.split_once('=') {
            Some(("nodes", nodes)) => {
                nodes.parse().ok().filter(|&nodes| nodes > 0).map(TimeControl::Nodes)
            }
            Some(("depth", plies)) => plies.parse().ok().map(TimeControl::Depth),
            Some(("movetime", time)) => {
                seconds(time).filter(|time| !time.is_zero()).map(TimeControl::MoveTime)
            }
            _ => clock(text),
        };
        time_control.ok_or_else(|| {
            "it must be like 10+0.1 (seconds), 40/60, nodes=5000, depth=8 or movetime=0.5"
                .to_owned()
        })
    }
}

/// Seconds, or minutes and seconds as `2:30`.
fn seconds(text: &str) -> Option<Duration> {
    const A_WEEK: f64 = 7.0 * 86_400.0;
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let total = 60.0 * f64::from(minutes.parse::<u32>().ok()?)
        + seconds.parse::<f64>().ok().filter(|&seconds| seconds >= 0.0)?;
    (total <= A_WEEK).then(|| Duration::from_secs_f64(total))
}

fn clock(text: &str) -> Option<TimeControl> {
    let (moves, time) =
        text.split_once('/').map_or((None, text), |(moves, time)| (Some(moves), time));
    let (base, increment) = time.split_once('+').unwrap_or((time, "0"));
    Some(TimeControl::Clock {
        moves: moves.map(str::parse).transpose().ok()?,
        base: seconds(base).filter(|base| !base.is_zero())?,
        increment: seconds(increment)?,
    })
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TimeControl::Clock { moves, base, increment } => {
                moves.map_or(Ok(()), |moves| write!(f, "{moves}/"))?;
                write!(f, "{}+{}", base.as_secs_f64(), increment.as_secs_f64())
            }
            TimeControl::Nodes(nodes) => write!(f, "nodes={nodes}"),
            TimeControl::Depth(plies) => write!(f, "depth={plies}"),
            TimeControl::MoveTime(time) => write!(f, "movetime={}", time.as_secs_f64()),
        }
    }
}

impl From<TimeControl> for String {
    fn from(time_control: TimeControl) -> String {
        time_control.to_string()
    }
}

impl TryFrom<String> for TimeControl {
    type Error = String;

    fn try_from(text: String) -> Result<TimeControl, String> {
        text.parse()
    }
}
