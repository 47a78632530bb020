//! `caponier analyse`

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::json;

use super::encoding::{EncodingFlag, warn_of_latin_1};
use super::search_flags::SearchFlags;
use super::{arguments, note};
use crate::book::OpeningName;
use crate::chess::{Game, GameResult, Move, Position};
use crate::endgame::Verdict;
use crate::engine::{Engine, Limits, Line, Report};
use crate::notation::{epd, is_decoration, numbered_line, parse_move};
use crate::tools::analysis::json::LineJson;
use crate::tools::analysis::{Standing, after_pass};
use crate::tools::files;

/// Show the best lines in a position
///
/// Scores are from White's side. Without a limit, each position gets two seconds.
#[derive(clap::Args)]
#[command(
    visible_alias = "analyze",
    after_help = "Examples:
  caponier analyse --moves e4 c5 Nf3 --lines 3
  caponier analyse \"6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b\" --threat --depth 16
  caponier analyse --moves e4 e5 --only Nf3 f4
  caponier analyse --json --nodes 100000 < positions.fen"
)]
pub struct Arguments {
    /// The position [default: one from each line of standard input, or else the start]
    fen: Vec<String>,
    /// Moves to play first, as e2e4 or e4
    #[arg(long, num_args = 0..)]
    moves: Vec<String>,
    /// Search only these moves, and show a line for each unless --lines is given
    #[arg(long, value_name = "MOVES", num_args = 1..)]
    only: Vec<String>,
    /// How many lines to show [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=500))]
    lines: Option<u16>,
    /// Also show what the opponent would do with a free move
    #[arg(long)]
    threat: bool,
    /// Also show the static evaluation, term by term
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    flags: SearchFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
}

/// Where in the input a position stood.
#[derive(Default)]
struct Source {
    line: Option<usize>,
    id: Option<String>,
}

struct Analysis {
    report: Report,
    /// The position after a pass, and the best line in it.
    threat: Option<(Position, Line)>,
    explanation: Option<String>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let mut engine = self.flags.engine(self.flags.threads.unwrap_or(1))?;
        // A FEN that was pasted without quotes arrives in pieces.
        let fen = Some(self.fen.join(" ")).filter(|fen| !fen.is_empty() && fen != "-");
        let wants_input = self.fen == ["-"]
            || fen.is_none() && self.moves.is_empty() && !io::stdin().is_terminal();
        if wants_input && self.analyse_input(&mut engine)? {
            return Ok(());
        }
        self.analyse(
            &mut engine,
            &arguments::game_from(fen.as_deref(), &self.moves)?,
            &Source::default(),
        )
    }

    /// Returns whether standard input held anything.
    fn analyse_input(&self, engine: &mut Engine) -> anyhow::Result<bool> {
        files::check_outputs([], [&"-".into()])?;
        let (mut lines, mut skipped) = (0, 0);
        for record in epd::records(Path::new("-"), self.encoding.named)? {
            record.iter().for_each(warn_of_latin_1);
            lines += 1;
            let (line, id, game) = match record {
                Ok((line, epd)) => {
                    (line, epd.id(), arguments::game_after(epd.position, &self.moves))
                }
                Err(error) => (error.line, error.id, Err(error.fault.into())),
            };
            let source = Source { line: Some(line), id };
            match game.and_then(|game| self.only_moves(&game).map(|_| game)) {
                Ok(game) => self.analyse(engine, &game, &source)?,
                Err(error) => {
                    skipped += 1;
                    self.report_fault(&source, &error)?;
                }
            }
        }
        ensure!(skipped == 0, "{skipped} of {lines} positions could not be read");
        Ok(lines > 0)
    }

    fn only_moves(&self, game: &Game) -> anyhow::Result<Vec<Move>> {
        let words = self
            .only
            .iter()
            .flat_map(|text| text.split([' ', ',']))
            .filter(|word| !is_decoration(word));
        let mut moves = words
            .map(|word| parse_move(game.position(), word))
            .collect::<Result<Vec<_>, _>>()
            .context("--only")?;
        moves.sort_by_key(|mv| mv.code());
        moves.dedup();
        Ok(moves)
    }

    /// A script gets an object for every position, so that it stays in step.
    fn report_fault(&self, source: &Source, error: &anyhow::Error) -> io::Result<()> {
        note(format_args!("warning: line {}: {error:#}", source.line.unwrap_or_default()));
        if !self.flags.json {
            return Ok(());
        }
        writeln!(
            io::stdout(),
            "{}",
            json!({ "line": source.line, "id": source.id, "error": format!("{error:#}") })
        )
    }

    fn analyse(&self, engine: &mut Engine, game: &Game, source: &Source) -> anyhow::Result<()> {
        let (limits, mut out) =
            (self.flags.limits(Limits::move_time(Duration::from_secs(2))), io::stdout());
        let root_moves = self.only_moves(game)?;
        if !self.flags.json {
            write!(out, "{}", heading(game))?;
        }
        engine.new_game();
        engine.set_option(
            "MultiPV",
            &self.lines.map_or(root_moves.len().max(1), usize::from).to_string(),
        )?;
        let report = engine.search(game, &Limits { root_moves, ..limits.clone() });
        engine.set_option("MultiPV", "1")?;
        let passed = after_pass(game).filter(|_| self.threat);
        let threat = passed.map(|passed| {
            (passed.position().clone(), engine.search(&passed, &limits).best().clone())
        });
        let analysis = Analysis {
            report,
            threat,
            explanation: self.explain.then(|| engine.explain(game.position())),
        };
        Ok(writeln!(
            out,
            "{}",
            if self.flags.json {
                analysis.json(game, source).to_string()
            } else {
                analysis.text(game, self.threat)
            }
        )?)
    }
}

fn heading(game: &Game) -> String {
    let position = game.position();
    let state = game.outcome().map_or_else(
        || format!("{} to move", position.side_to_move()),
        |outcome| outcome.to_string(),
    );
    let opening = OpeningName::of(game).map_or(String::new(), |name| format!(". {name}"));
    format!("{position}\n\n{}\n{state}{opening}\n", position.fen())
}

fn line_row(start: &Position, line: &Line) -> String {
    let Standing { evaluation, chances, .. } = Standing::of(line, start.side_to_move());
    let percentages = [chances.win, chances.draw, chances.loss]
        .map(|chance| format!("{:>5.0}%", f64::from(chance) / 10.0));
    let score = match line.verdict {
        Some(Verdict::TablebaseWin { winner, .. }) => GameResult::Win(winner).to_string(),
        _ => evaluation.to_string(),
    };
    let verdict = line.verdict.map_or(String::new(), |verdict| format!(" ({verdict})"));
    format!("{score:>7}{}  {}{verdict}\n", percentages.concat(), numbered_line(start, &line.moves))
}

impl Analysis {
    fn text(&self, game: &Game, wants_threat: bool) -> String {
        let (position, Report { depth, nodes, time, lines, .. }) = (game.position(), &self.report);
        let mut text = String::new();
        if position.has_legal_move() {
            text += &format!(
                "Depth {depth}, {nodes} nodes, {:.2} s\n\n  Score White  Draw Black  Line\n",
                time.as_secs_f64()
            );
            text.extend(lines.iter().map(|line| line_row(position, line)));
        }
        match &self.threat {
            Some((passed, line)) => {
                text += &format!(
                    "\nWith a free move, {} would play\n{}",
                    passed.side_to_move(),
                    line_row(passed, line)
                )
            }
            None if wants_threat && position.has_legal_move() => {
                text += "\nThere is no free move to give in check.\n"
            }
            None => {}
        }
        text + &self
            .explanation
            .as_ref()
            .map_or(String::new(), |explanation| format!("\n{explanation}\n"))
    }

    fn json(&self, game: &Game, source: &Source) -> serde_json::Value {
        let position = game.position();
        json!({
            "line": source.line,
            "id": source.id,
            "fen": position.fen(),
            "opening": OpeningName::of(game).map(|name| name.to_string()),
            "outcome": game.outcome().map(|outcome| outcome.to_string()),
            "depth": self.report.depth,
            "nodes": self.report.nodes,
            "seconds": self.report.time.as_secs_f64(),
            "lines": self.report.lines.iter().map(|line| LineJson::new(position, line)).collect::<Vec<_>>(),
            "threat": self.threat.as_ref().map(|(passed, line)| LineJson::new(passed, line)),
            "explanation": self.explanation,
        })
    }
}
