//! `caponier spsa`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use anyhow::{Context, ensure};

use super::progress::Progress;
use super::{arguments, interrupt};
use crate::search::{Parameter, Parameters};
use crate::tools::files::{self, Lock};
use crate::tools::matches::contestant::{Contestant, Options};
use crate::tools::matches::plan::{Openings, Plan};
use crate::tools::matches::runner::Runner;
use crate::tools::matches::time_control::TimeControl;
use crate::tools::plot;
use crate::tools::training::spsa::{Setup, TunedParameter, Tuning};

const GAMES_BETWEEN_SAVES: u32 = 20;

/// Tune the search parameters by SPSA, or list them for OpenBench
///
/// With --run it plays the games here, and keeps its state in STATE and a plot of each parameter in
/// STATE.svg. The same command goes on after an interruption. Without it, it prints OpenBench's inputs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier spsa --run tuning.json --games 20000 -o src/search/parameters.rs && cargo build --release
  caponier spsa --run time.json --tc 2+0.02 --only time_ --games 4000")]
pub struct Arguments {
    /// Tune on this machine, and keep the state in this file
    #[arg(long, value_name = "STATE")]
    run: Option<PathBuf>,
    /// Games to play in all
    #[arg(long, value_name = "N", default_value_t = 20_000, requires = "run", value_parser = clap::value_parser!(u32).range(2..=10_000_000))]
    games: u32,
    /// The time control, as for `match`. The parameters of time are tuned only on a clock
    #[arg(long, value_name = "TC", default_value = "nodes=10000", requires = "run")]
    tc: TimeControl,
    /// Tune only the parameters whose names start so; may be repeated
    #[arg(long, value_name = "PREFIX", requires = "run")]
    only: Vec<String>,
    /// The share of its step by which a won game moves a parameter, in the last games
    #[arg(long, default_value_t = 0.006, requires = "run", value_parser = arguments::fraction)]
    rate: f64,
    /// A UCI option for both sides, such as EvalFile; may be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "run", value_parser = arguments::option)]
    option: Vec<(String, String)>,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = arguments::all_cores(), requires = "run", value_parser = arguments::thread_count())]
    concurrency: usize,
    /// Also replace the defaults in this Rust source file, such as src/search/parameters.rs
    #[arg(short, long, value_name = "FILE", requires = "run")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        match &self.run {
            Some(state) => self.tune(state),
            None => crate::commands::spsa::Arguments {}.run(),
        }
    }

    fn tune(&self, state: &Path) -> anyhow::Result<()> {
        let (state, picture) = (state.to_owned(), state.with_added_extension("svg"));
        files::check_outputs(
            [&state, &picture].into_iter().chain(&self.output),
            &arguments::files_among(&self.option),
        )?;
        let _lock = Lock::acquire(&state)?;
        let tuning = self.resumed_or_new(&state)?;
        self.output.iter().try_for_each(|path| new_source(path, &tuning).map(drop))?;
        let tuning = self.play(tuning, |tuning| {
            files::write_json(&state, tuning)?;
            files::replace(&picture, |out| out.write_all(plot::svg(&tuning.charts(), 4).as_bytes()))
        })?;
        ensure!(
            tuning.played >= self.games,
            "stopped after {} games; the same command goes on",
            tuning.played
        );
        if let Some(path) = &self.output {
            let source = new_source(path, &tuning)?;
            files::replace(path, |out| out.write_all(source.as_bytes()))?;
        }
        for (TunedParameter { name, start, .. }, value) in tuning.results() {
            writeln!(io::stdout(), "{name}: {start} -> {value}")?;
        }
        Ok(())
    }

    fn parameters(&self) -> anyhow::Result<Vec<TunedParameter>> {
        let is_on_clock = matches!(self.tc, TimeControl::Clock { .. });
        let matter = |name: &str| {
            let needs_clock = name.starts_with("time_");
            let needs_helpers = name.starts_with("helper_") || name.starts_with("vote_");
            let has_helpers =
                self.option.iter().any(|(name, _)| name.eq_ignore_ascii_case("Threads"));
            (is_on_clock || !needs_clock) && (has_helpers || !needs_helpers)
        };
        let tunable = || Parameters::ALL.iter().filter(|parameter| matter(parameter.name));
        for prefix in &self.only {
            let is_known = tunable().any(|parameter| parameter.name.starts_with(prefix));
            ensure!(is_known, "no parameter that matters in these games starts with {prefix:?}");
        }
        let is_chosen = |parameter: &&Parameter| {
            self.only.is_empty()
                || self.only.iter().any(|prefix| parameter.name.starts_with(prefix))
        };
        let parameter = |&Parameter { name, default, ref range, step, .. }: &Parameter| {
            TunedParameter { name: name.to_owned(), start: default, range: range.clone(), step }
        };
        Ok(tunable().filter(is_chosen).map(parameter).collect())
    }

    /// It names no program, so that the binary may move between runs.
    fn setup(&self, seed: u64) -> anyhow::Result<Setup> {
        let contestant = || Contestant {
            options: self.option.clone(),
            time_control: self.tc,
            ..Contestant::default()
        };
        let plan = Plan::between([contestant(), contestant()], seed);
        Ok(Setup { plan, parameters: self.parameters()?, games: self.games, rate: self.rate })
    }

    fn resumed_or_new(&self, state: &Path) -> anyhow::Result<Tuning> {
        if !state.exists() {
            return Ok(Tuning::new(self.setup(rand::random::<u32>().into())?));
        }
        let saved = Tuning::load(state)?;
        let is_same = saved.setup == self.setup(saved.setup.plan.seed)?;
        ensure!(
            is_same,
            "{} belongs to a tuning with other settings or other defaults",
            state.display()
        );
        Ok(saved)
    }

    fn play(
        &self,
        tuning: Tuning,
        save: impl Fn(&Tuning) -> io::Result<()>,
    ) -> anyhow::Result<Tuning> {
        let (mut plan, numbers) = (tuning.setup.plan.clone(), tuning.played..self.games);
        for contestant in &mut plan.contestants {
            contestant.program = env::current_exe()?;
        }
        let (progress, shared) =
            (Progress::new(Some(numbers.len() as u64), "games"), Mutex::new(tuning));
        let tuning = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let interrupted = interrupt::flag().context("cannot listen for Ctrl-C")?;
        let runner = Runner {
            plan: &plan,
            openings: &Openings::new(Vec::new(), &plan),
            interrupted: &interrupted,
            transcript: None,
            options_for: Some(&|game| options_for(&tuning(), game)),
        };
        runner.run(numbers, self.concurrency, |game| {
            let mut tuning = tuning();
            tuning.record(game.number, game.played.half_points);
            if tuning.played.is_multiple_of(GAMES_BETWEEN_SAVES) {
                save(&tuning)?;
            }
            progress.advance(1, String::new());
            Ok(ControlFlow::Continue(()))
        })?;
        save(&tuning())?;
        Ok(shared.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

fn options_for(tuning: &Tuning, game: u32) -> [Options; 2] {
    let names = || tuning.setup.parameters.iter().map(|parameter| parameter.name.clone());
    tuning.rivals(game).map(|values| names().zip(values.iter().map(i32::to_string)).collect())
}

fn new_source(path: &Path, tuning: &Tuning) -> io::Result<String> {
    let source = fs::read_to_string(path).map_err(files::naming(path))?;
    tuning.written_into(&source).map_err(|cause| files::invalid(path, cause))
}
