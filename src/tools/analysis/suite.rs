//! Test positions with a known answer: a best move (`bm`), one to avoid (`am`), or a mate (`dm`).

use std::time::Duration;

use crate::chess::{Game, Move, Position};
use crate::engine::{Bound, Engine, Evaluation, Limits, Progress, Report, Signals};
use crate::notation::epd::Epd;
use crate::notation::{is_decoration, parse_move, san};

pub struct Problem {
    pub id: Option<String>,
    pub position: Position,
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// In moves. It is negative if the side to move gets mated.
    mate: Option<i32>,
}

pub struct Attempt {
    pub report: Report,
    /// The time and the nodes after which the engine had the answer and never let go of it.
    pub solved_after: Option<(Duration, u64)>,
}

impl Problem {
    pub fn from_epd(epd: &Epd) -> Result<Problem, String> {
        let words = |opcode| {
            epd.operands(opcode)
                .unwrap_or_default()
                .iter()
                .flat_map(|word| word.split(','))
                .filter(|word| !is_decoration(word))
        };
        let moves = |opcode| {
            let texts = words(opcode).filter(|word| !word.starts_with('#'));
            texts
                .map(|text| {
                    parse_move(&epd.position, text).map_err(|error| format!("{opcode}: {error}"))
                })
                .collect::<Result<Vec<_>, _>>()
        };
        // Collections of mates often write `bm #3` for `dm 3`.
        let mate = words("dm").next().or(words("bm").find_map(|word| word.strip_prefix('#')));
        let problem = Problem {
            id: epd.id(),
            position: epd.position.clone(),
            best: moves("bm")?,
            avoid: moves("am")?,
            mate: mate
                .map(|text| {
                    text.parse().map_err(|_| format!("the mate length {text:?} is not a number"))
                })
                .transpose()?,
        };
        let has_answer =
            !problem.best.is_empty() || !problem.avoid.is_empty() || problem.mate.is_some();
        has_answer.then_some(problem).ok_or_else(|| "there is no bm, am or dm".to_owned())
    }

    /// What is wanted, in words.
    pub fn answer(&self) -> String {
        let list = |moves: &[Move]| {
            moves.iter().filter_map(|&mv| san(&self.position, mv)).collect::<Vec<_>>().join(" or ")
        };
        let parts = [
            (!self.best.is_empty()).then(|| list(&self.best)),
            (!self.avoid.is_empty()).then(|| format!("not {}", list(&self.avoid))),
            self.mate.map(|moves| format!("mate in {moves}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn is_solved_by(&self, report: &Report) -> bool {
        let is_good = |mv: Move| {
            (self.best.is_empty() || self.best.contains(&mv)) && !self.avoid.contains(&mv)
        };
        let is_short_enough = |wanted: i32| matches!(report.best().evaluation, Evaluation::Mate(found) if found.signum() == wanted.signum() && found.unsigned_abs() <= wanted.unsigned_abs());
        report.best_move().is_some_and(is_good) && self.mate.is_none_or(is_short_enough)
    }

    pub fn attempt(&self, engine: &mut Engine, limits: &Limits) -> Attempt {
        let mut solved_after = None;
        let mut follow = |report: &Report| {
            solved_after = solved_after
                .or(Some((report.time, report.nodes)))
                .filter(|_| self.is_solved_by(report));
        };
        engine.new_game();
        let report = engine.search_with(
            &Game::new(self.position.clone()),
            limits,
            &Signals::default(),
            |progress| match progress {
                Progress::Lines(report) if report.best().bound == Bound::Exact => follow(report),
                _ => {}
            },
        );
        follow(&report);
        Attempt { report, solved_after }
    }
}
