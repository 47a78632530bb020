//! `caponier match`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, bail, ensure};

use super::progress::Progress;
use super::{arguments, interrupt};
use crate::notation::read_positions;
use crate::tools::files::{self, Lock, TextAppender};
use crate::tools::matches::contestant::Contestant;
use crate::tools::matches::plan::{Openings, Plan};
use crate::tools::matches::process::Transcript;
use crate::tools::matches::results::Results;
use crate::tools::matches::runner::Runner;
use crate::tools::matches::standings::{Standings, count_pair, pairs_of};
use crate::tools::matches::statistics::{Pentanomial, Sprt};
use crate::tools::matches::time_control::TimeControl;

/// A state of up to this many games is saved after each. A larger one takes so long that it is
/// saved only once the match has gone on for `SAVE_PATIENCE` times as long.
const ALWAYS_SAVED_GAMES: usize = 10_000;
const SAVE_PATIENCE: u32 = 50;
const DEFAULT_GAMES: u32 = 200;
const MAX_GAMES: u32 = 1_000_000;
const MAX_ENGINES: usize = 64;

/// Play UCI engines against each other, and measure their Elo
///
/// An engine is a program, or a command line in quotes. There, name=NAME, dir=FOLDER and
/// option.NAME=VALUE set its name, its working folder and its UCI options.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier match ./new ./old --tc 2+0.02 --sprt 0,10 --state test.json
  caponier match ./new stockfish --tc nodes=20000 --option2 \"Use NNUE=false\" --pgn games.pgn
  caponier match ./new ./old \"python3 bot.py dir=bots name=Bot\" --gauntlet --games 100 --log uci.log")]
pub struct Arguments {
    /// The engine to measure, and its opponents. More than two play a round robin
    #[arg(value_name = "ENGINE", required = true, num_args = 2..=MAX_ENGINES)]
    engines: Vec<Contestant>,
    /// The first engine plays all the others, who do not play each other
    #[arg(long)]
    gauntlet: bool,
    /// Seconds and increment as 10+0.1, moves in a period as 40/60, nodes=N, depth=N or movetime=SECONDS
    #[arg(long, value_name = "TC", default_value_t)]
    tc: TimeControl,
    /// A different time control for the second engine
    #[arg(long, value_name = "TC")]
    tc2: Option<TimeControl>,
    /// A UCI option for every engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = arguments::option)]
    option: Vec<(String, String)>,
    /// A UCI option for the first engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = arguments::option)]
    option1: Vec<(String, String)>,
    /// A UCI option for the second engine
    #[arg(long, value_name = "NAME=VALUE", value_parser = arguments::option)]
    option2: Vec<(String, String)>,
    /// Games for each pairing of engines, rounded up to whole pairs [default: 200, or until --sprt decides]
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
    /// Append all that the engines are told (>), answer (<) and write to standard error (!) to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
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
        ensure!(self.sprt.is_none() || self.engines.len() == 2, "--sprt is for two engines");
        let asked = self.plan(rand::random::<u32>().into());
        let inputs = asked.files().into_iter().map(|(_, path)| path).chain(self.openings.clone());
        let outputs = [&self.pgn, &self.state, &self.log].into_iter().flatten();
        files::check_outputs(outputs, &inputs.collect::<Vec<_>>())?;
        let _lock = self.state.as_deref().map(Lock::acquire).transpose()?;
        let (mut standings, mut listed) = (self.standings(asked)?, Vec::new());
        if let Some(path) = &self.openings {
            read_positions(path, |position| listed.push(position))?;
        }
        let plan = standings.plan.clone();
        let openings = Openings::new(listed, &plan);
        let interrupted = interrupt::flag().context("cannot listen for Ctrl-C")?;
        let transcript = self.log.as_deref().map(Transcript::open).transpose()?;
        let runner = Runner { transcript, ..Runner::new(&plan, &openings, &interrupted) };
        let played = self.play(&runner, &mut standings);
        if played.is_ok() || !standings.games.is_empty() {
            write!(io::stdout(), "{}", Results { standings: &standings, sprt: self.sprt() })?;
        }
        played
    }

    fn sprt(&self) -> Option<Sprt> {
        self.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha: self.alpha, beta: self.beta })
    }

    fn plan(&self, seed: u64) -> Plan {
        let contestant = |(number, engine): (usize, &Contestant)| {
            let numbered = [&self.option1[..], &self.option2[..]].get(number).copied();
            Contestant {
                options: [&self.option, numbered.unwrap_or_default(), &engine.options].concat(),
                time_control: self.tc2.filter(|_| number == 1).unwrap_or(self.tc),
                ..engine.clone()
            }
        };
        Plan {
            contestants: self.engines.iter().enumerate().map(contestant).collect(),
            is_gauntlet: self.gauntlet,
            openings: self.openings.clone(),
            chess960: self.chess960,
            adjudicates: !self.no_adjudication,
            seed: self.seed.unwrap_or(seed),
        }
    }

    /// The saved match if there is one, and otherwise a new one.
    fn standings(&self, asked: Plan) -> anyhow::Result<Standings> {
        let Some(path) = self.state.as_deref().filter(|path| path.exists()) else {
            return Ok(Standings::new(asked)?);
        };
        let saved = Standings::load(path)?;
        if saved.plan != self.plan(saved.plan.seed) {
            bail!(
                "{} belongs to a match with other settings: {}",
                path.display(),
                serde_json::to_string(&saved.plan)?
            );
        }
        Ok(saved.vouched_for(path)?)
    }

    fn play(&self, runner: &Runner, standings: &mut Standings) -> anyhow::Result<()> {
        let is_decided =
            |pairs: &Pentanomial| self.sprt().is_some_and(|sprt| sprt.verdict(pairs).is_some());
        let (mut pairs, pairings) =
            (pairs_of(&standings.games), runner.plan.pairings().len() as u32);
        let wanted = self
            .games
            .or(self.sprt.is_none().then_some(DEFAULT_GAMES))
            .map(|games| games.next_multiple_of(2).saturating_mul(pairings));
        ensure!(wanted <= Some(MAX_GAMES), "a match may have {MAX_GAMES} games in all");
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
            game.names.clone_into(&mut standings.names);
            if let Some(incident) = &game.incident {
                progress.warn(format_args!("game {}: {incident}", game.number + 1));
            }
            count_pair(&standings.games, game.number, &mut pairs);
            pgn.as_mut().map_or(Ok(()), |pgn| pgn.append(&game.pgn.to_string()))?;
            let now = Instant::now();
            if standings.games.len() <= ALWAYS_SAVED_GAMES || now >= next_save {
                self.save(standings)?;
                next_save = now + SAVE_PATIENCE * now.elapsed();
            }
            progress.advance(
                1,
                pairs
                    .elo()
                    .filter(|_| pairings == 1)
                    .map_or(String::new(), |elo| format!("Elo {elo}")),
            );
            Ok(if is_decided(&pairs) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(self.save(standings)?)
    }

    fn save(&self, standings: &Standings) -> io::Result<()> {
        self.state.as_deref().map_or(Ok(()), |path| standings.save(path))
    }
}
