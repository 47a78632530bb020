//! Everything that the reviews go into as they come.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Arguments;
use crate::chess::Color;
use crate::commands::note;
use crate::notation::pgn::{PgnError, PgnGame};
use crate::tools::analysis::Review;
use crate::tools::analysis::habit::Finding;
use crate::tools::analysis::json::ReviewJson;
use crate::tools::analysis::report::Report;
use crate::tools::analysis::summary::{Ledger, Summary};
use crate::tools::commands::progress::Progress;
use crate::tools::files::AtomicFile;

/// One game's part of each output. Those that were not asked for are empty.
#[derive(Serialize, Deserialize)]
pub struct Finished {
    pgn: String,
    json: String,
    html: String,
    puzzles: String,
    findings: Vec<Option<Finding>>,
}

pub struct Outputs<'a> {
    arguments: &'a Arguments,
    progress: &'a Progress,
    main: Option<AtomicFile>,
    pgn: Option<AtomicFile>,
    puzzles: Option<AtomicFile>,
    report: Option<(Report, AtomicFile)>,
    ledger: Ledger,
    pub games: u64,
    pub skipped: u64,
}

impl<'a> Outputs<'a> {
    pub fn begin(arguments: &'a Arguments, progress: &'a Progress) -> io::Result<Outputs<'a>> {
        let begin = |path: &Option<PathBuf>| path.as_deref().map(AtomicFile::begin).transpose();
        Ok(Outputs {
            arguments,
            progress,
            main: begin(&arguments.output)?,
            pgn: begin(&arguments.pgn)?,
            puzzles: begin(&arguments.puzzles)?,
            report: begin(&arguments.html)?
                .map(|file| Report::new().map(|report| (report, file)))
                .transpose()?,
            ledger: Ledger::default(),
            games: 0,
            skipped: 0,
        })
    }

    /// Counts the next game, and names it if it could not be read.
    pub fn admit<T>(&mut self, outcome: Result<T, PgnError>) -> io::Result<Option<T>> {
        self.games += 1;
        if let Err(error) = &outcome {
            self.skipped += 1;
            self.progress.warn(error);
            self.report
                .as_mut()
                .map_or(Ok(()), |(report, _)| report.add_skipped(&error.to_string()))?;
        }
        Ok(outcome.ok())
    }

    fn players_color(&self, game: &PgnGame) -> Option<Color> {
        game.color_of(self.arguments.player.as_deref()?)
    }

    pub fn render(&self, review: &Review) -> io::Result<Finished> {
        let side = self.players_color(&review.game).unwrap_or(Color::White);
        let html = self.report.as_ref().map(|_| Report::section(self.games, review, side));
        let json =
            self.arguments.flags.json.then(|| format!("{}\n", json!(ReviewJson::new(review))));
        Ok(Finished {
            pgn: review.annotated().to_string(),
            json: json.unwrap_or_default(),
            html: html.transpose()?.unwrap_or_default(),
            puzzles: review.puzzles().map(|puzzle| puzzle.to_string()).collect(),
            findings: review.findings(),
        })
    }

    pub fn add(&mut self, game: &PgnGame, finished: &Finished) -> io::Result<()> {
        let Finished { pgn, json, html, puzzles, findings } = finished;
        if let Some(color) = self.players_color(game) {
            self.ledger.add_game(&self.games.to_string(), game, color, findings.iter().copied());
        }
        if let Some((report, _)) = &mut self.report {
            report.add_game(html, game, findings)?;
        }
        for (file, text) in [(&mut self.pgn, pgn), (&mut self.puzzles, puzzles)] {
            file.as_mut().map_or(Ok(()), |file| file.write_all(text.as_bytes()))?;
        }
        self.print(if self.arguments.flags.json { json } else { pgn })
    }

    /// The files are still wanted when whoever reads standard output has seen enough.
    pub fn print(&mut self, text: &str) -> io::Result<()> {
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

    pub fn finish(mut self) -> io::Result<()> {
        let summary: Option<Summary> =
            self.arguments.player.as_deref().map(|player| self.ledger.summary(player));
        if let Some(summary) = summary.as_ref().filter(|_| self.arguments.flags.json) {
            self.print(&format!("{}\n", json!({ "summary": summary })))?;
        }
        if let Some((report, mut file)) = self.report {
            report.write(summary.as_ref(), &mut file).and_then(|()| file.finish())?;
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
