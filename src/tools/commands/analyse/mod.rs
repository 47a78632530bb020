//! `caponier analyse`

mod output;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::json;

use super::encoding::{EncodingFlag, warn_of_latin_1};
use super::search_flags::{SearchFlags, pass_on_notices};
use super::{arguments, interrupt, note};
use crate::chess::{Game, Move};
use crate::engine::{Bound, Engine, EngineOption, Limits, Progress, Report, Signals};
use crate::notation::epd::{self, EpdError, Record};
use crate::notation::{is_decoration, parse_move};
use crate::tools::analysis::after_pass;
use crate::tools::files;
use crate::util::threads;
use output::{Analysis, Source};

/// Iterations that end sooner than this pass too quickly to be read.
const QUIET_START: Duration = Duration::from_millis(300);

/// Show the best lines in a position
///
/// Scores are from White's side. Without a limit, each position gets two seconds. Ctrl-C prints
/// the best lines so far.
#[derive(clap::Args)]
#[command(
    visible_alias = "analyze",
    after_help = "Examples:
  caponier analyse --moves e4 c5 Nf3 --lines 3
  caponier analyse \"6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b\" --threat --depth 16
  caponier analyse --moves e4 e5 --only Nf3 f4
  caponier analyse --moves d4 f5 --infinite --threads 4 --hash 2048 --hash-file dutch.hash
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
    /// Search until Ctrl-C
    #[arg(long, conflicts_with_all = ["depth", "nodes", "time", "threat"])]
    infinite: bool,
    /// Go on from the transposition table in this file, whose size it keeps, and save it there at the end
    #[arg(long, value_name = "FILE")]
    hash_file: Option<PathBuf>,
    #[command(flatten)]
    flags: SearchFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
}

/// A line of standard input. `None` is its end, or an interruption of the wait for it.
type Input = Option<Result<Record, EpdError>>;

/// The engine, and what ends its work.
struct Analyst {
    engine: Engine,
    signals: Arc<Signals>,
}

impl Analyst {
    fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.engine.search_with(game, limits, &self.signals, |progress| match progress {
            Progress::Lines(report)
                if report.time >= QUIET_START && report.best().bound == Bound::Exact =>
            {
                note(output::progress(game.position(), report));
            }
            _ => {}
        })
    }
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let mut analyst = Analyst { engine: self.engine()?, signals: Arc::default() };
        let (sender, input) = mpsc::sync_channel(1);
        let (signals, waker) = (analyst.signals.clone(), sender.clone());
        interrupt::on_interrupt(move || {
            signals.stop();
            let _ = waker.try_send(None);
        })?;
        let analysed = self.analyse_all(&mut analyst, sender, input);
        if self.hash_file.is_some() {
            analyst.engine.save_hash()?;
            pass_on_notices(&mut analyst.engine);
        }
        if analysed.is_ok() && analyst.signals.is_stopped() && !self.infinite {
            std::process::exit(interrupt::STATUS);
        }
        analysed
    }

    fn engine(&self) -> anyhow::Result<Engine> {
        files::check_outputs(&self.hash_file, [])?;
        let mut engine = self.flags.engine(self.flags.threads.unwrap_or(1))?;
        if let Some(path) = &self.hash_file {
            EngineOption::named("Hash File")?.set(&mut engine, path.as_os_str())?;
            engine.set_option("Never Clear Hash", "true")?;
            if path.metadata().is_ok_and(|file| file.len() > 0) {
                engine.load_hash()?;
                pass_on_notices(&mut engine);
            }
        }
        Ok(engine)
    }

    fn analyse_all(
        &self,
        analyst: &mut Analyst,
        sender: mpsc::SyncSender<Input>,
        input: mpsc::Receiver<Input>,
    ) -> anyhow::Result<()> {
        // A FEN that was pasted without quotes arrives in pieces.
        let fen = Some(self.fen.join(" ")).filter(|fen| !fen.is_empty() && fen != "-");
        let wants_input = self.fen == ["-"]
            || fen.is_none() && self.moves.is_empty() && !io::stdin().is_terminal();
        if wants_input {
            files::check_outputs([], [&"-".into()])?;
            let encoding = self.encoding.named;
            // A wait for the next line cannot be interrupted, so another thread does it.
            let reader = threads::spawn(move || {
                let records = epd::records(Path::new("-"), encoding)
                    .map(|mut records| records.all(|record| sender.send(Some(record)).is_ok()));
                let _ = sender.send(None);
                records
            })?;
            if self.analyse_input(analyst, input)? || analyst.signals.is_stopped() {
                return Ok(());
            }
            reader.join().map_or(Ok(true), |read| read)?;
        }
        self.analyse(
            analyst,
            &arguments::game_from(fen.as_deref(), &self.moves)?,
            &Source::default(),
        )
    }

    /// Returns whether standard input held anything.
    fn analyse_input(
        &self,
        analyst: &mut Analyst,
        input: mpsc::Receiver<Input>,
    ) -> anyhow::Result<bool> {
        let (mut lines, mut skipped) = (0, 0);
        while !analyst.signals.is_stopped()
            && let Ok(Some(record)) = input.recv()
        {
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
                Ok(game) => self.analyse(analyst, &game, &source)?,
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

    fn analyse(&self, analyst: &mut Analyst, game: &Game, source: &Source) -> anyhow::Result<()> {
        let default = if self.infinite {
            Limits::default()
        } else {
            Limits::move_time(Duration::from_secs(2))
        };
        let (limits, root_moves) = (self.flags.limits(default), self.only_moves(game)?);
        if !self.flags.json {
            write!(io::stdout(), "{}", output::heading(game))?;
        }
        analyst.engine.new_game();
        let lines = self.lines.map_or(root_moves.len().max(1), usize::from);
        analyst.engine.set_option("MultiPV", &lines.to_string())?;
        let report = analyst.search(game, &Limits { root_moves, ..limits.clone() });
        analyst.engine.set_option("MultiPV", "1")?;
        let wants_threat = self.threat && !analyst.signals.is_stopped();
        let threat = after_pass(game).filter(|_| wants_threat).map(|passed| {
            (passed.position().clone(), analyst.search(&passed, &limits).best().clone())
        });
        let explanation = self.explain.then(|| analyst.engine.explain(game.position()));
        let analysis = Analysis { report, threat, explanation };
        let text = match self.flags.json {
            true => analysis.json(game, source).to_string(),
            false => analysis.text(game, wants_threat),
        };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}
