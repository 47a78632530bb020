//! `caponier review`

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};
use std::path::PathBuf;

use anyhow::{bail, ensure};
use serde_json::json;

use super::progress::Progress;
use super::search_flags::SearchFlags;
use super::{arguments, note};
use crate::chess::Color;
use crate::engine::{Limits, Signals};
use crate::notation::pgn::{PgnError, PgnReader};
use crate::tools::analysis::batch::Batch;
use crate::tools::analysis::json::ReviewJson;
use crate::tools::analysis::report::Report;
use crate::tools::analysis::reviewer::REVIEW_NODES;
use crate::tools::analysis::summary::{Ledger, Summary};
use crate::tools::analysis::{Review, ReviewedMove};
use crate::tools::files::{self, AtomicFile, Text};

const MAX_NAMES_LISTED: usize = 20;

/// Annotate games with evaluations, mistakes, their reasons and better lines
///
/// Without a limit, each move gets 60,000 nodes. A game that cannot be read is named and skipped;
/// the others are still reviewed, and the exit status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier review game.pgn
  caponier review games.pgn -o annotated.pgn --html report.html --player Me --puzzles puzzles.pgn
  caponier review games.pgn --json -o review.json --pgn annotated.pgn --depth 16")]
pub struct Arguments {
    /// The games; - is standard input
    games: PathBuf,
    /// Write the annotated games, or the JSON, here and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the annotated games here, as when the main output is JSON
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Also write a report with a board for each game
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Sum up this player's games, and name the costliest habits
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Write that player's mistakes as puzzles
    #[arg(long, value_name = "FILE", requires = "player")]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    flags: SearchFlags,
}

/// Everything that the reviews go into as they come.
struct Outputs<'a> {
    arguments: &'a Arguments,
    progress: &'a Progress,
    main: Option<AtomicFile>,
    pgn: Option<AtomicFile>,
    puzzles: Option<AtomicFile>,
    report: Option<Report>,
    ledger: Ledger,
    games: u64,
    skipped: u64,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs(
            [&self.output, &self.pgn, &self.html, &self.puzzles].into_iter().flatten(),
            [&self.games],
        )?;
        let text = files::open_text(&self.games)?;
        let text =
            if let Some(player) = &self.player { self.find_player(text, player)? } else { text };
        let threads = self.flags.threads.unwrap_or_else(arguments::all_cores);
        let engines = (0..threads).map(|_| self.flags.engine(1)).collect::<anyhow::Result<_>>()?;
        let progress = Progress::new(None, "moves");
        let mut outputs = Outputs::begin(&self, &progress)?;
        let batch = Batch {
            engines,
            limits: &self.flags.limits(Limits::nodes(REVIEW_NODES)),
            signals: &Signals::default(),
            student: self.player.as_deref().filter(|_| self.puzzles.is_some()),
            on_move: &|| progress.advance(1, String::new()),
        };
        let games = PgnReader::new(text, &self.games.display().to_string())
            .warning(|warning| progress.warn(warning));
        batch.review(games, |outcome| outputs.add(outcome))?;
        let (skipped, name) = (outputs.skipped, self.games.display());
        ensure!(outputs.games > skipped, "{name} holds no game that can be read");
        outputs.finish()?;
        ensure!(skipped == 0, "{skipped} of the games in {name} could not be read");
        Ok(())
    }

    /// Makes sure, before hours are spent, that the player is there. Returns the text from its start.
    fn find_player(&self, mut text: Text, player: &str) -> anyhow::Result<Text<'static>> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut text, &mut copy).map_err(files::naming(&self.games))?;
        copy.rewind()?;
        let mut counts = BTreeMap::<String, u64>::new();
        let is_there = PgnReader::new(io::BufReader::new(&copy), "").flatten().any(|game| {
            for color in Color::ALL {
                *counts.entry(game.player(color)).or_default() += 1;
            }
            game.color_of(player).is_some()
        });
        if !is_there {
            let mut names: Vec<_> = counts.into_iter().collect();
            names.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
            let listed: String = names
                .iter()
                .take(MAX_NAMES_LISTED)
                .map(|(name, games)| format!("\n{games:>6}  {name}"))
                .collect();
            let more = names
                .len()
                .checked_sub(MAX_NAMES_LISTED + 1)
                .map_or(String::new(), |more| format!("\n        and {} more", more + 1));
            bail!(
                "{} has no game of {player:?}. It has games of:{listed}{more}",
                self.games.display()
            );
        }
        copy.rewind()?;
        Ok(Box::new(io::BufReader::new(copy)))
    }
}

impl<'a> Outputs<'a> {
    fn begin(arguments: &'a Arguments, progress: &'a Progress) -> io::Result<Outputs<'a>> {
        let draft = |path: &Option<PathBuf>| path.as_deref().map(AtomicFile::begin).transpose();
        Ok(Outputs {
            arguments,
            progress,
            main: draft(&arguments.output)?,
            pgn: draft(&arguments.pgn)?,
            puzzles: draft(&arguments.puzzles)?,
            report: arguments.html.as_ref().map(|_| Report::new()).transpose()?,
            ledger: Ledger::default(),
            games: 0,
            skipped: 0,
        })
    }

    fn add(&mut self, outcome: Result<Review, PgnError>) -> io::Result<()> {
        self.games += 1;
        match outcome {
            Ok(review) => self.add_review(&review),
            Err(error) => {
                self.skipped += 1;
                self.progress.warn(&error);
                self.report.as_mut().map_or(Ok(()), |report| report.add_skipped(&error.to_string()))
            }
        }
    }

    fn add_review(&mut self, review: &Review) -> io::Result<()> {
        let color = self.arguments.player.as_deref().and_then(|name| review.game.color_of(name));
        if let Some(color) = color {
            let findings = review.plies.iter().map(|step| step.as_ref().map(ReviewedMove::finding));
            self.ledger.add_game(&self.games.to_string(), &review.game, color, findings);
        }
        if let Some(report) = &mut self.report {
            report.add_game(self.games, review, color.unwrap_or(Color::White))?;
        }
        if let Some(file) = &mut self.pgn {
            write!(file, "{}", review.annotated())?;
        }
        if let Some(file) = &mut self.puzzles {
            review.puzzles().try_for_each(|puzzle| write!(file, "{puzzle}"))?;
        }
        self.print(&if self.arguments.flags.json {
            format!("{}\n", json!(ReviewJson::new(review)))
        } else {
            review.annotated().to_string()
        })
    }

    /// The files are still wanted when whoever reads standard output has seen enough.
    fn print(&mut self, text: &str) -> io::Result<()> {
        let has_files = self.report.is_some() || self.pgn.is_some() || self.puzzles.is_some();
        match self
            .main
            .as_mut()
            .map_or_else(|| self.progress.print(text), |file| file.write_all(text.as_bytes()))
        {
            Err(error)
                if self.main.is_none()
                    && has_files
                    && error.kind() == io::ErrorKind::BrokenPipe =>
            {
                Ok(())
            }
            other => other,
        }
    }

    fn finish(mut self) -> io::Result<()> {
        let summary: Option<Summary> =
            self.arguments.player.as_deref().map(|player| self.ledger.summary(player));
        if let Some(summary) = summary.as_ref().filter(|_| self.arguments.flags.json) {
            self.print(&format!("{}\n", json!({ "summary": summary })))?;
        }
        if let Some((path, report)) = self.arguments.html.as_ref().zip(self.report) {
            files::replace(path, |out| report.write(summary.as_ref(), out))?;
        }
        [self.main, self.pgn, self.puzzles]
            .into_iter()
            .flatten()
            .try_for_each(AtomicFile::finish)?;
        match summary {
            Some(summary) if self.arguments.output.is_some() => {
                self.progress.print(&summary.to_string())
            }
            // Standard output holds the games, which must stay readable.
            summary => {
                summary.into_iter().for_each(note);
                Ok(())
            }
        }
    }
}
