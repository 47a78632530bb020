//! An outside engine as a player: a child process that is spoken to in UCI and never trusted.

use std::io::{self, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::plan::{Contestant, Options};
use crate::engine::Evaluation;
use crate::tools::files::{Lines, excerpt, naming};
use crate::util::threads;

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

#[derive(Default)]
pub struct Answer {
    pub best_move: String,
    pub evaluation: Option<Evaluation>,
    pub depth: Option<u32>,
    pub time: Duration,
}

pub struct Player<'a> {
    pub name: String,
    child: Child,
    /// Both pipes have a thread of their own, so an engine that stops reading blocks nobody.
    to_engine: mpsc::Sender<String>,
    from_engine: mpsc::Receiver<(Instant, String)>,
    interrupted: &'a AtomicBool,
}

impl<'a> Player<'a> {
    /// Starts the engine and sets its options. An option that it lacks or refuses is an error,
    /// since the match would then measure something other than what was asked.
    pub fn start(
        contestant: &Contestant,
        chess960: bool,
        interrupted: &'a AtomicBool,
    ) -> io::Result<Player<'a>> {
        let mut options = contestant.options.clone();
        options.extend(chess960.then(|| ("UCI_Chess960".to_owned(), "true".to_owned())));
        let mut player =
            Player::spawn(contestant, interrupted).map_err(naming(&contestant.program))?;
        player
            .introduce(&options)
            .map_err(|cause| naming(&contestant.program)(io::Error::other(cause)))?;
        Ok(player)
    }

    fn spawn(contestant: &Contestant, interrupted: &'a AtomicBool) -> io::Result<Player<'a>> {
        let mut command = Command::new(&contestant.program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Ctrl-C is for the match to handle. If it reached the engines, it would count as a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((to_engine, commands), (replies, from_engine)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(1024));
        let player = Player {
            name: contestant.program.display().to_string(),
            child,
            to_engine,
            from_engine,
            interrupted,
        };
        let (mut input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        threads::spawn(move || {
            commands.iter().try_for_each(|text| input.write_all(text.as_bytes()))
        })?;
        let mut lines = Lines::new(BufReader::new(output)).map_while(Result::ok);
        threads::spawn(move || {
            lines.try_for_each(|line| replies.send((Instant::now(), line.text)))
        })?;
        Ok(player)
    }

    fn introduce(&mut self, options: &[(String, String)]) -> Result<(), String> {
        let (mut name, mut offered, mut refusal) = (None, Vec::new(), None);
        self.ask("uci", "uciok", HANDSHAKE, |line| {
            name = line.strip_prefix("id name ").map(excerpt).or(name.take());
            let option =
                line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "));
            offered.extend(option.map(|(name, _)| name.trim().to_owned()));
        })
        .map_err(|_| "it does not answer uci")?;
        self.name = name.unwrap_or(std::mem::take(&mut self.name));
        let spelled = |(name, value): &(String, String)| {
            let known = offered.iter().find(|known| known.eq_ignore_ascii_case(name));
            Ok((known.ok_or(format!("it has no option {name:?}"))?.clone(), value.clone()))
        };
        self.set_options(&options.iter().map(spelled).collect::<Result<Options, String>>()?);
        self.ask("isready", "readyok", HANDSHAKE, |line| {
            refusal = refusal.take().or(line.strip_prefix("info string ERROR ").map(str::to_owned));
        })
        .map_err(|_| "it does not answer isready")?;
        refusal.map_or(Ok(()), Err)
    }

    pub fn set_options(&self, options: &Options) {
        for (name, value) in options {
            self.send(&format!("setoption name {name} value {value}"));
        }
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

    fn send(&self, text: &str) {
        // An engine that has died shows itself by its silence.
        let _ = self.to_engine.send(format!("{text}\n"));
    }

    /// Sends `request` and returns the line that begins with `expected`. `overhear` gets the rest.
    fn ask(
        &self,
        request: &str,
        expected: &str,
        patience: Duration,
        mut overhear: impl FnMut(&str),
    ) -> Result<(Instant, String), Silence> {
        let asked = Instant::now();
        self.send(request);
        while !self.interrupted.load(Relaxed) {
            match self.from_engine.recv_timeout(GLANCE) {
                Ok((arrived, line)) if line.split_whitespace().next() == Some(expected) => {
                    return Ok((arrived, line));
                }
                Ok((_, line)) => overhear(&line),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Crashed),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if asked.elapsed() > patience {
                return Err(Silence::Hung);
            }
        }
        Err(Silence::Interrupted)
    }
}

impl Drop for Player<'_> {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + 2 * GLANCE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
        }
        // The engine may be a script with children of its own, so its whole group is ended.
        #[cfg(unix)]
        if matches!(self.child.try_wait(), Ok(None)) {
            // SAFETY: it takes only numbers. The child has not been waited for, so the group is its own.
            #[expect(unsafe_code)]
            unsafe {
                libc::killpg(self.child.id().cast_signed(), libc::SIGKILL)
            };
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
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
