//! Chooses which of a player's mistakes to practise. One that is failed comes back at once, and one
//! that is solved after a day, then three, then nine.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::coaching::Student;
use super::{Library, format};
use crate::chess::Position;
use crate::tools::analysis::Mark;
use crate::tools::files;
use crate::tools::web::{Refusal, bad_request};

const VERSION: u64 = 1;
const ROUND: usize = 10;
const DAY: u64 = 24 * 3600;

/// Seconds since 1970.
pub type Time = u64;

#[derive(Deserialize, Serialize)]
struct Record {
    version: u64,
    /// By the first four fields of their FENs.
    positions: BTreeMap<String, Progress>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
struct Progress {
    /// How often it has been solved since it was last failed.
    streak: u32,
    due: Time,
}

#[derive(Serialize)]
pub struct Exercise {
    id: String,
    node: usize,
    #[serde(skip)]
    key: String,
    #[serde(skip)]
    loss: f64,
}

#[derive(Serialize)]
pub struct Round {
    exercises: Vec<Exercise>,
    /// How many mistakes there are in all.
    total: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grade {
    fen: String,
    is_solved: bool,
}

pub fn now() -> Time {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}

fn key(position: &Position) -> String {
    position.fen().split(' ').take(4).collect::<Vec<_>>().join(" ")
}

impl Record {
    fn path(library: &Library) -> PathBuf {
        library.folder.join("practice.json")
    }

    fn read(library: &Library) -> io::Result<Record> {
        match Record::path(library) {
            path if path.exists() => files::read_json(&path, "a record of practice", VERSION),
            _ => Ok(Record { version: VERSION, positions: BTreeMap::new() }),
        }
    }
}

fn mistakes(library: &Library, student: &Student) -> Vec<Exercise> {
    let (mut exercises, mut seen) = (Vec::new(), HashSet::new());
    for (id, game, color) in student.reviewed_games(library) {
        for (node, ((position, _), finding)) in
            (1..).zip(game.main_line_steps().zip(format::findings(&game)))
        {
            let loss = finding.map_or(0.0, |finding| finding.loss);
            if position.side_to_move() == color
                && Mark::for_loss(loss) >= Some(Mark::Mistake)
                && seen.insert(key(&position))
            {
                exercises.push(Exercise { id: id.to_owned(), node, key: key(&position), loss });
            }
        }
    }
    exercises
}

/// Those that were failed come first, then the others that are due, then new ones from the costliest down.
pub fn round(library: &Library, name: Option<String>, now: Time) -> Result<Round, Refusal> {
    let record = Record::read(library)?;
    let mut exercises = mistakes(library, &Student::find(library, name)?);
    let total = exercises.len();
    let progress = |exercise: &Exercise| record.positions.get(&exercise.key);
    let streak =
        |exercise: &Exercise| progress(exercise).map_or(u32::MAX, |progress| progress.streak);
    exercises.retain(|exercise| progress(exercise).is_none_or(|progress| progress.due <= now));
    exercises.sort_by(|a, b| streak(a).cmp(&streak(b)).then(b.loss.total_cmp(&a.loss)));
    exercises.truncate(ROUND);
    Ok(Round { exercises, total })
}

pub fn grade(library: &Library, Grade { fen, is_solved }: Grade, now: Time) -> Result<(), Refusal> {
    let key = key(&Position::from_fen(&fen).map_err(bad_request)?);
    let _lock = library.lock()?;
    let mut record = Record::read(library)?;
    let progress = record.positions.entry(key).or_insert(Progress { streak: 0, due: now });
    *progress = match is_solved {
        true => Progress {
            streak: progress.streak.saturating_add(1),
            due: now.saturating_add(DAY.saturating_mul(3_u64.saturating_pow(progress.streak))),
        },
        false => Progress { streak: 0, due: now },
    };
    Ok(files::write_json(&Record::path(library), &record)?)
}
