//! `caponier match`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, bail};

use super::progress::Progress;
use super::{arguments, interrupt};
use crate::notation::read_positions;
use crate::tools::files::{self, Lock, TextAppender};
use crate::tools::matches::plan::{Contestant, Openings, Plan, TimeControl};
use crate::tools::matches::referee::Fault;
use crate::tools::matches::runner::Runner;
use crate::tools::matches::standings::{Standings, count_pair};
use crate::tools::matches::statistics::{Pentanomial, Sprt};

/// A state of up to this many games is saved after each. A larger one takes so long that it is
/// saved only once the match has gone on for `SAVE_PATIENCE` times as long.
const ALWAYS_SAVED_GAMES: usize = 10_000;
const SAVE_PATIENCE: u32 = 50;
const DEFAULT_GAMES: u32 = 200;
const MAX_GAMES: u32 = 1_000_000;

/// Play two UCI engines against each other, and measure the first one's Elo
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier match ./new ./old --tc 2+0.02 --sprt 0,10 --state test.json
  caponier match ./new stockfish --tc nodes=20000 --option2 \"Use NNUE=false\" --pgn games.pgn")]
pub struct Arguments {
    /// The engine to measure
    first: PathBuf,
    /// Its opponent
    second: PathBuf,
    /// Seconds and increment as 10+0.1, moves in a period as 40/60, or nodes=N, or movetime=SECONDS
    #[arg(long, value_name = "TC", default_value = "2+0.02")]
    tc: TimeControl,
    /// A different time control for the second engine
    #[arg(long, value_name = "TC")]
    tc2: Option<TimeControl>,
    /// A UCI option for both engines; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = arguments::option)]
    option: Vec<(String, String)>,
    /// A UCI option for the first engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = arguments::option)]
    option1: Vec<(String, String)>,
    /// A UCI option for the second engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = arguments::option)]
    option2: Vec<(String, String)>,
    /// Games to play, rounded up to whole pairs [default: 200, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_GAMES)))]
    games: Option<u32>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = arguments::all_cores(), value_parser = arguments::thread_count())]
    concurrency: usize,
    /// An EPD, FEN or PGN file of start positions [default: generate them]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Play Chess960; generated openings start from double Chess960
    #[arg(long)]
    chess960: bool,
    /// Chooses the openings and their order [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// Play every game out, even when both engines agree on its result
    #[arg(long)]
    no_adjudication: bool,
    /// Stop once the first engine is shown to be ELO1 stronger, or only ELO0
    #[arg(long, value_name = "ELO0,ELO1", value_parser = elo_bounds, allow_hyphen_values = true)]
    sprt: Option<(f64, f64)>,
    /// The chance that the SPRT passes a change worth only ELO0
    #[arg(long, default_value_t = 0.05, value_parser = error_rate, requires = "sprt")]
    alpha: f64,
    /// The chance that the SPRT fails a change worth ELO1
    #[arg(long, default_value_t = 0.05, value_parser = error_rate, requires = "sprt")]
    beta: f64,
    /// Append the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Keep the results in this file; the same command then resumes the match
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
}

fn elo_bounds(text: &str) -> Result<(f64, f64), String> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|elo| elo.abs() <= 1000.0);
    let bounds = text.split_once(',').and_then(|(low, high)| number(low).zip(number(high)));
    bounds
        .filter(|(low, high)| low < high)
        .ok_or_else(|| "it must be two rising Elo values within ±1000, such as 0,10".into())
}

fn error_rate(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&rate| rate > 0.0 && rate < 0.5)
        .ok_or_else(|| "it must be above 0 and below 0.5".into())
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        self.check_files()?;
        let _lock = self.state.as_deref().map(Lock::acquire).transpose()?;
        let (mut standings, mut listed) = (self.standings()?, Vec::new());
        if let Some(path) = &self.openings {
            read_positions(path, |position| listed.push(position))?;
        }
        let plan = standings.plan.clone();
        let openings = Openings::new(listed, &plan);
        let interrupted = interrupt::flag().context("cannot listen for Ctrl-C")?;
        let played = self.play(
            &Runner {
                plan: &plan,
                openings: &openings,
                interrupted: &interrupted,
                options_for: None,
            },
            &mut standings,
        );
        if played.is_ok() || !standings.games.is_empty() {
            self.print_result(&standings)?;
        }
        Ok(played?)
    }

    fn check_files(&self) -> io::Result<()> {
        let named =
            arguments::files_among(self.option.iter().chain(&self.option1).chain(&self.option2));
        let inputs = [&self.first, &self.second].into_iter().chain(&self.openings).chain(&named);
        files::check_outputs(self.pgn.iter().chain(&self.state), inputs)
    }

    fn sprt(&self) -> Option<Sprt> {
        self.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha: self.alpha, beta: self.beta })
    }

    fn plan(&self, seed: u64) -> Plan {
        let contestant = |program: &PathBuf, own: &[(String, String)], time_control| Contestant {
            program: program.clone(),
            options: [&self.option, own].concat(),
            time_control,
        };
        Plan {
            contestants: [
                contestant(&self.first, &self.option1, self.tc),
                contestant(&self.second, &self.option2, self.tc2.unwrap_or(self.tc)),
            ],
            openings: self.openings.clone(),
            chess960: self.chess960,
            adjudicates: !self.no_adjudication,
            seed: self.seed.unwrap_or(seed),
        }
    }

    /// The saved match if there is one, and otherwise a new one.
    fn standings(&self) -> anyhow::Result<Standings> {
        let Some(path) = self.state.as_deref().filter(|path| path.exists()) else {
            return Ok(Standings::new(self.plan(rand::random::<u32>().into())));
        };
        let saved = Standings::load(path)?;
        if saved.plan != self.plan(saved.plan.seed) {
            bail!(
                "{} belongs to a match with other settings: {}",
                path.display(),
                serde_json::to_string(&saved.plan)?
            );
        }
        Ok(saved)
    }

    fn play(&self, runner: &Runner, standings: &mut Standings) -> io::Result<()> {
        let is_decided =
            |pairs: &Pentanomial| self.sprt().is_some_and(|sprt| sprt.verdict(pairs).is_some());
        let mut pairs = standings.pairs();
        let wanted = self
            .games
            .or(self.sprt.is_none().then_some(DEFAULT_GAMES))
            .map(|games| games.next_multiple_of(2));
        let numbers: Vec<u32> = (0..wanted.unwrap_or(MAX_GAMES))
            .filter(|number| !standings.games.contains_key(number))
            .collect();
        if numbers.is_empty() || is_decided(&pairs) {
            return Ok(());
        }
        let mut pgn = self.pgn.as_deref().map(TextAppender::open).transpose()?;
        let progress = Progress::new(wanted.map(|_| numbers.len() as u64), "games");
        let (concurrency, mut next_save) = (self.concurrency.min(numbers.len()), Instant::now());
        runner.run(numbers.into_iter(), concurrency, |game| {
            standings.games.insert(game.number, game.played);
            count_pair(&standings.games, game.number, &mut pairs);
            pgn.as_mut().map_or(Ok(()), |pgn| pgn.append(&game.pgn.to_string()))?;
            let now = Instant::now();
            if standings.games.len() <= ALWAYS_SAVED_GAMES || now >= next_save {
                self.save(standings)?;
                next_save = now + SAVE_PATIENCE * now.elapsed();
            }
            progress.advance(1, pairs.elo().map_or(String::new(), |elo| format!("Elo {elo}")));
            Ok(if is_decided(&pairs) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.save(standings)
    }

    fn save(&self, standings: &Standings) -> io::Result<()> {
        self.state.as_deref().map_or(Ok(()), |path| standings.save(path))
    }

    fn print_result(&self, standings: &Standings) -> io::Result<()> {
        let (mut out, pairs) = (io::stdout(), standings.pairs());
        let [lost, drawn, won] = [0, 1, 2].map(|half_points| standings.count(half_points));
        writeln!(
            out,
            "{} against {}, seed {}",
            self.first.display(),
            self.second.display(),
            standings.plan.seed
        )?;
        writeln!(
            out,
            "Games: {} (won {won}, drawn {drawn}, lost {lost}); pairs {:?}",
            standings.games.len(),
            pairs.0
        )?;
        if let Some(elo) = pairs.elo() {
            writeln!(out, "Elo: {elo}")?;
        }
        if let Some(sprt) = self.sprt() {
            let (ratio, (fails, passes)) = (sprt.log_likelihood_ratio(&pairs), sprt.bounds());
            let verdict = sprt
                .verdict(&pairs)
                .map_or("undecided", |passed| if passed { "passed" } else { "failed" });
            writeln!(
                out,
                "SPRT [{}, {}]: {verdict}, LLR {ratio:.2} in ({fails:.2}, {passes:.2})",
                sprt.elo0, sprt.elo1
            )?;
        }
        let count = |fault: Fault| {
            format!(
                "{} {}/{}",
                fault.plural(),
                standings.faults(0, fault),
                standings.faults(1, fault)
            )
        };
        writeln!(out, "Faults (first/second): {}", Fault::ALL.map(count).join(", "))
    }
}
