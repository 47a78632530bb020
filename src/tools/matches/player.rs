//! An outside engine as a player: it is spoken to in UCI and never trusted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use std::{fmt, io};

use super::contestant::{Contestant, Options};
use super::process::{Process, Transcript};
use crate::engine::Evaluation;
use crate::tools::files::{excerpt, naming};

/// How long an engine may take over `uci` or `isready`.
const HANDSHAKE: Duration = Duration::from_secs(20);
/// How often a wait looks up to see whether the match has been interrupted.
const GLANCE: Duration = Duration::from_millis(50);

/// Why no answer came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    Crashed,
    Hung,
    Interrupted,
}

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["crashes", "gives no answer", "is interrupted"][*self as usize])
    }
}

#[derive(Default)]
pub struct Answer {
    pub best_move: String,
    pub evaluation: Option<Evaluation>,
    pub depth: Option<u32>,
    pub time: Duration,
}

pub struct Player<'a> {
    pub name: String,
    process: Process,
    /// The options that it has been given, and its last request.
    options: Options,
    last_request: String,
    interrupted: &'a AtomicBool,
}

impl<'a> Player<'a> {
    /// Starts the engine and sets its options. An option that it lacks or refuses is an error,
    /// since the match would then measure something other than what was asked.
    pub fn start(
        contestant: &Contestant,
        chess960: bool,
        transcript: Option<Arc<Transcript>>,
        interrupted: &'a AtomicBool,
    ) -> io::Result<Player<'a>> {
        let mut options = contestant.options.clone();
        options.extend(chess960.then(|| ("UCI_Chess960".to_owned(), "true".to_owned())));
        let name =
            contestant.name.clone().unwrap_or_else(|| contestant.program.display().to_string());
        let process = Process::spawn(contestant.command()?, &name, transcript)
            .map_err(naming(&contestant.program))?;
        let mut player = Player {
            name,
            process,
            options: Options::new(),
            last_request: String::new(),
            interrupted,
        };
        player
            .introduce(&options)
            .map_err(|cause| naming(&contestant.program)(io::Error::other(cause)))?;
        player.name = contestant.name.clone().unwrap_or(player.name);
        Ok(player)
    }

    fn unanswered(&mut self, command: &str) -> String {
        let lines = [format!("it does not answer {command}")].into_iter().chain(self.last_words());
        lines.collect::<Vec<_>>().join("\n  ")
    }

    fn introduce(&mut self, options: &[(String, String)]) -> Result<(), String> {
        let (mut name, mut offered, mut refusal) = (None, Vec::new(), None);
        self.ask("uci", "uciok", HANDSHAKE, |line| {
            name = line.strip_prefix("id name ").map(excerpt).or(name.take());
            let option =
                line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "));
            offered.extend(option.map(|(name, _)| name.trim().to_owned()));
        })
        .map_err(|_| self.unanswered("uci"))?;
        self.name = name.unwrap_or(std::mem::take(&mut self.name));
        let spelled = |(name, value): &(String, String)| {
            let known = offered.iter().find(|known| known.eq_ignore_ascii_case(name));
            Ok((known.ok_or(format!("it has no option {name:?}"))?.clone(), value.clone()))
        };
        self.set_options(&options.iter().map(spelled).collect::<Result<Options, String>>()?);
        self.ask("isready", "readyok", HANDSHAKE, |line| {
            refusal = refusal.take().or(line.strip_prefix("info string ERROR ").map(str::to_owned));
        })
        .map_err(|_| self.unanswered("isready"))?;
        refusal.map_or(Ok(()), Err)
    }

    pub fn set_options(&mut self, options: &Options) {
        options.iter().for_each(|option| self.process.send(&option_command(option)));
        self.options.retain(|(old, _)| options.iter().all(|(name, _)| name != old));
        self.options.extend_from_slice(options);
    }

    pub fn last_words(&mut self) -> Vec<String> {
        self.process.last_words()
    }

    /// The commands that bring a fresh process to the last request.
    pub fn replay(&self) -> Vec<String> {
        let request = self.last_request.lines().map(str::to_owned);
        let options = self.options.iter().map(option_command);
        ["uci".to_owned()].into_iter().chain(options).chain(request).collect()
    }

    pub fn new_game(&mut self) -> Result<(), Silence> {
        self.ask("ucinewgame\nisready", "readyok", HANDSHAKE, |_| {}).map(drop)
    }

    /// Sends a position and a `go`, and waits up to `patience` for the move.
    pub fn think(&mut self, request: &str, patience: Duration) -> Result<Answer, Silence> {
        let (mut answer, asked) = (Answer::default(), Instant::now());
        let (arrived, line) =
            self.ask(request, "bestmove", patience, |line| answer.absorb(line))?;
        answer.best_move = excerpt(line.split_whitespace().nth(1).unwrap_or(""));
        answer.time = arrived.saturating_duration_since(asked);
        Ok(answer)
    }

    /// Sends `request` and returns the line that begins with `expected`. `overhear` gets the rest.
    fn ask(
        &mut self,
        request: &str,
        expected: &str,
        patience: Duration,
        mut overhear: impl FnMut(&str),
    ) -> Result<(Instant, String), Silence> {
        self.converse(request, patience, |line| {
            overhear(line);
            line.split_whitespace().next() == Some(expected)
        })
    }

    /// Sends `request`, and returns the first line that `is_last`, with the time that it came.
    pub fn converse(
        &mut self,
        request: &str,
        patience: Duration,
        mut is_last: impl FnMut(&str) -> bool,
    ) -> Result<(Instant, String), Silence> {
        let asked = Instant::now();
        self.process.send(request);
        request.clone_into(&mut self.last_request);
        while !self.interrupted.load(Relaxed) {
            match self.process.lines.recv_timeout(GLANCE) {
                Ok((arrived, line)) if is_last(&line) => return Ok((arrived, line)),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Crashed),
            }
            if asked.elapsed() > patience {
                return Err(Silence::Hung);
            }
        }
        Err(Silence::Interrupted)
    }
}

fn option_command((name, value): &(String, String)) -> String {
    format!("setoption name {name} value {value}")
}

impl Answer {
    /// Notes the depth and score of an `info` line about the best move.
    fn absorb(&mut self, line: &str) {
        let words: Vec<&str> =
            line.split_whitespace().take_while(|word| !matches!(*word, "pv" | "string")).collect();
        let number_after =
            |keyword| words.windows(2).find(|pair| pair[0] == keyword)?[1].parse::<i32>().ok();
        let evaluation = number_after("cp")
            .map(Evaluation::Centipawns)
            .or(number_after("mate").map(Evaluation::Mate));
        if evaluation.is_some() && number_after("multipv").is_none_or(|line| line == 1) {
            self.evaluation = evaluation;
            self.depth = number_after("depth").map(i32::unsigned_abs).or(self.depth);
        }
    }
}
