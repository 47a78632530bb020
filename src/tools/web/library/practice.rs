//! Chooses which of a player's mistakes, or which moves of a repertoire, to practise. One that is failed
//! comes back at once, and one that is solved after a day, then three, then nine.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Library, coaching, format, openings};
use crate::chess::{Color, Position};
use crate::tools::analysis::Mark;
use crate::tools::files;
use crate::tools::openings::repertoire::steps_of;
use crate::tools::web::study::play::Side;
use crate::tools::web::{Refusal, bad_request};

const FILE: &str = "practice.json";
const VERSION: u64 = 2;
const ROUND: usize = 10;
const DAY: u64 = 24 * 3600;

/// Seconds since 1970.
pub type Time = u64;

#[derive(Default, Deserialize, Serialize)]
struct Record {
    version: u64,
    /// By the first four fields of their FENs.
    positions: BTreeMap<String, Progress>,
    /// The same for a repertoire's positions. Version 1 has none.
    #[serde(default)]
    repertoire: BTreeMap<String, Progress>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// Of a player, or with none of the user.
    Mistakes(Option<String>),
    Repertoire(Side),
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
    /// How many there are in all.
    total: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grade {
    fen: String,
    is_solved: bool,
    #[serde(default)]
    is_repertoire: bool,
}

pub fn now() -> Time {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs())
}

fn key(position: &Position) -> String {
    position.fen().split(' ').take(4).collect::<Vec<_>>().join(" ")
}

impl Record {
    fn section(&mut self, is_repertoire: bool) -> &mut BTreeMap<String, Progress> {
        if is_repertoire { &mut self.repertoire } else { &mut self.positions }
    }
}

fn mistakes(library: &Library, name: Option<&str>) -> io::Result<Vec<Exercise>> {
    let mut exercises = Vec::new();
    coaching::visit_reviewed(library, name, |id, game, color| {
        for (node, ((position, _), finding)) in
            (1..).zip(game.main_line_steps().zip(format::findings(game)))
        {
            let loss = finding.map_or(0.0, |finding| finding.loss);
            if position.side_to_move() == color && Mark::for_loss(loss) >= Some(Mark::Mistake) {
                exercises.push(Exercise { id: id.to_owned(), node, key: key(&position), loss });
            }
        }
    })?;
    Ok(exercises)
}

/// In the order of the lines, so that a round goes down one of them.
fn prepared_moves(library: &Library, color: Color) -> io::Result<Vec<Exercise>> {
    let mut exercises = Vec::new();
    for (id, chapter) in openings::chapters(library, color)? {
        let numbers: HashMap<_, _> = chapter.tree.in_order().zip(0..).collect();
        let own = steps_of(&chapter).filter(|(position, ..)| position.side_to_move() == color);
        exercises.extend(own.map(|(position, node, _)| Exercise {
            id: id.clone(),
            node: numbers[&node],
            key: key(&position),
            loss: 0.0,
        }));
    }
    Ok(exercises)
}

/// Those that were failed come first, then the others that are due, then new ones from the costliest down.
pub fn round(library: &Library, subject: Subject, now: Time) -> Result<Round, Refusal> {
    let (mut record, mut seen) = (library.read_state::<Record>(FILE, VERSION)?, HashSet::new());
    let section = &*record.section(matches!(subject, Subject::Repertoire(_)));
    let mut exercises = match subject {
        Subject::Mistakes(name) => mistakes(library, name.as_deref())?,
        Subject::Repertoire(side) => prepared_moves(library, side.into())?,
    };
    exercises.retain(|exercise| seen.insert(exercise.key.clone()));
    let total = exercises.len();
    let progress = |exercise: &Exercise| section.get(&exercise.key);
    let streak =
        |exercise: &Exercise| progress(exercise).map_or(u32::MAX, |progress| progress.streak);
    exercises.retain(|exercise| progress(exercise).is_none_or(|progress| progress.due <= now));
    exercises.sort_by(|a, b| streak(a).cmp(&streak(b)).then(b.loss.total_cmp(&a.loss)));
    exercises.truncate(ROUND);
    Ok(Round { exercises, total })
}

pub fn grade(
    library: &Library,
    Grade { fen, is_solved, is_repertoire }: Grade,
    now: Time,
) -> Result<(), Refusal> {
    let key = key(&Position::from_fen(&fen).map_err(bad_request)?);
    let _lock = library.lock()?;
    let mut record = Record { version: VERSION, ..library.read_state(FILE, VERSION)? };
    let progress =
        record.section(is_repertoire).entry(key).or_insert(Progress { streak: 0, due: now });
    *progress = match is_solved {
        true => Progress {
            streak: progress.streak.saturating_add(1),
            due: now.saturating_add(DAY.saturating_mul(3_u64.saturating_pow(progress.streak))),
        },
        false => Progress { streak: 0, due: now },
    };
    Ok(files::write_json(&library.folder.join(FILE), &record)?)
}
