//! What a match is to be: who plays, how fast, and from which positions.

use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::chess::Position;
use crate::engine::Engine;
use crate::engine::random_opening::{Fairness, double_chess960, random_opening};
use crate::util::random::random_for;

const FAIRNESS: Fairness = Fairness { largest_lead: 120, nodes: 4000 };

/// How long a player may think. It is stored as the text that the command line takes.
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
    MoveTime(Duration),
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeControl, String> {
        let time_control = match text.split_once('=') {
            Some(("nodes", nodes)) => {
                nodes.parse().ok().filter(|&nodes| nodes > 0).map(TimeControl::Nodes)
            }
            Some(("movetime", time)) => {
                seconds(time).filter(|time| !time.is_zero()).map(TimeControl::MoveTime)
            }
            _ => clock(text),
        };
        time_control.ok_or_else(|| {
            "it must be like 10+0.1 (seconds), 40/60, nodes=5000 or movetime=0.5".to_owned()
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

/// UCI options, as names and values.
pub type Options = Vec<(String, String)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contestant {
    pub program: PathBuf,
    pub options: Options,
    #[serde(rename = "pace")]
    pub time_control: TimeControl,
}

/// Everything that must stay the same for a match to be resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub contestants: [Contestant; 2],
    /// Openings are generated if there is no file.
    pub openings: Option<PathBuf>,
    pub chess960: bool,
    pub adjudicates: bool,
    pub seed: u64,
}

/// Gives each pair of games its start position.
pub struct Openings {
    listed: Vec<Position>,
    chess960: bool,
    seed: u64,
}

impl Openings {
    /// With nothing `listed`, openings are generated.
    pub fn new(mut listed: Vec<Position>, plan: &Plan) -> Openings {
        listed.shuffle(&mut random_for(plan.seed, 0));
        Openings { listed, chess960: plan.chess960, seed: plan.seed }
    }

    pub fn need_chess960(&self) -> bool {
        self.chess960 || self.listed.iter().any(Position::needs_chess960)
    }

    pub fn for_pair(&self, pair: u32, judge: &mut Engine) -> Position {
        if !self.listed.is_empty() {
            return self.listed[pair as usize % self.listed.len()].clone();
        }
        let mut random = random_for(self.seed, pair.into());
        let array = if self.chess960 { double_chess960(&mut random) } else { Position::start() };
        random_opening(&array, FAIRNESS, judge, &mut random)
    }
}
