//! `caponier suite`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use serde_json::json;

use super::encoding::{EncodingFlag, warn_of_latin_1};
use super::note;
use super::progress::Progress;
use super::search_flags::SearchFlags;
use crate::engine::Limits;
use crate::notation::{epd, san};
use crate::tools::analysis::Standing;
use crate::tools::analysis::json::LineJson;
use crate::tools::analysis::suite::{Attempt, Problem};
use crate::tools::files;

/// Run a test suite of EPD positions with bm, am or dm
///
/// Without a limit, each position gets one second. Misses do not affect the exit status; lines that
/// cannot be read are named and skipped, and make it 1.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  caponier suite tactics.epd --time 200ms\n  caponier suite mates.epd --nodes 100000 --json"
)]
pub struct Arguments {
    /// The suite; - is standard input
    file: PathBuf,
    #[command(flatten)]
    flags: SearchFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs([], [&self.file])?;
        let (problems, skipped) = self.read_problems()?;
        ensure!(!problems.is_empty(), "{} holds no problems", self.file.display());
        let mut engine = self.flags.engine(self.flags.threads.unwrap_or(1))?;
        let limits = self.flags.limits(Limits::move_time(Duration::from_secs(1)));
        let (progress, mut times) =
            (Progress::new(Some(problems.len() as u64), "positions"), Vec::new());
        for (line, problem) in &problems {
            let attempt = problem.attempt(&mut engine, &limits);
            times.extend(attempt.solved_after.map(|(time, _)| time));
            progress.print(&if self.flags.json {
                json_row(*line, problem, &attempt)
            } else {
                text_row(*line, problem, &attempt)
            })?;
            progress.advance(1, format!("{} solved", times.len()));
        }
        drop(progress);
        let (solved, total) = (times.len(), problems.len());
        let seconds = times.iter().sum::<Duration>().as_secs_f64();
        if self.flags.json {
            writeln!(
                io::stdout(),
                "{}",
                json!({ "solved": solved, "total": total, "skipped": skipped, "seconds": seconds })
            )?;
        } else {
            writeln!(
                io::stdout(),
                "Solved {solved} of {total}, in {seconds:.2} s to solution in all"
            )?;
        }
        ensure!(skipped == 0, "{skipped} lines of {} could not be read", self.file.display());
        Ok(())
    }

    /// The problems with their line numbers, and how many lines were skipped.
    fn read_problems(&self) -> io::Result<(Vec<(usize, Problem)>, usize)> {
        let (mut problems, mut skipped) = (Vec::new(), 0);
        for record in epd::records(&self.file, self.encoding.named)? {
            record.iter().for_each(warn_of_latin_1);
            let problem = record.map_err(|error| error.to_string()).and_then(|(line, record)| {
                let place = |cause| format!("{}, line {line}: {cause}", self.file.display());
                Ok((line, Problem::from_epd(&record).map_err(place)?))
            });
            skipped += usize::from(problem.is_err());
            problems
                .extend(problem.inspect_err(|error| note(format_args!("warning: {error}"))).ok());
        }
        Ok((problems, skipped))
    }
}

fn text_row(line: usize, problem: &Problem, attempt: &Attempt) -> String {
    let name = problem.id.clone().unwrap_or_else(|| format!("line {line}"));
    let played = attempt
        .report
        .best_move()
        .and_then(|mv| san(&problem.position, mv))
        .unwrap_or_else(|| "none".to_owned());
    let score = Standing::of(attempt.report.best(), problem.position.side_to_move()).evaluation;
    match attempt.solved_after {
        Some((time, nodes)) => format!(
            "solved  {name:<12} {played:<7} {score:>7}  after {:.2} s, {nodes} nodes\n",
            time.as_secs_f64()
        ),
        None => format!("MISSED  {name:<12} {played:<7} {score:>7}  wanted {}\n", problem.answer()),
    }
}

fn json_row(line: usize, problem: &Problem, attempt: &Attempt) -> String {
    let row = json!({
        "line": line,
        "id": problem.id,
        "fen": problem.position.fen(),
        "wanted": problem.answer(),
        "solved": attempt.solved_after.is_some(),
        "seconds": attempt.solved_after.map(|(time, _)| time.as_secs_f64()),
        "nodes": attempt.solved_after.map(|(_, nodes)| nodes),
        "best": LineJson::new(&problem.position, attempt.report.best()),
    });
    format!("{row}\n")
}
