//! Ways to run the binary.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub const BINARY: &str = env!("CARGO_BIN_EXE_caponier");
/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn sample(name: &str) -> String {
    format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn command(folder: &Path, arguments: &[&str]) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(BINARY);
    command.current_dir(folder).args(arguments).timeout(PATIENCE);
    command
}

/// The standard output of a command that must succeed.
pub fn output(folder: &Path, arguments: &[&str]) -> String {
    String::from_utf8(command(folder, arguments).assert().success().get_output().stdout.clone())
        .unwrap()
}

/// The standard error of a command that must fail, and not by a panic.
pub fn failure(folder: &Path, arguments: &[&str]) -> String {
    let output = command(folder, arguments).output().unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[cfg(feature = "tools")]
pub fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// Starts a command, and returns once `is_under_way` holds.
pub fn start_and_wait(folder: &Path, arguments: &[&str], is_under_way: impl Fn() -> bool) -> Child {
    let mut command = Command::new(BINARY);
    let mut child = command
        .current_dir(folder)
        .args(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let started = Instant::now();
    while !is_under_way() {
        if started.elapsed() > PATIENCE {
            child.kill().and_then(|()| child.wait()).unwrap();
            panic!("{arguments:?} never got under way");
        }
        thread::sleep(Duration::from_millis(2));
    }
    child
}

/// Everything that the engine says when `input` is piped in.
pub fn piped(input: impl Into<Vec<u8>>) -> String {
    let run = command(Path::new("."), &[]).write_stdin(input).assert().success().stderr("");
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// A running engine to converse with.
pub struct Dialogue {
    child: Child,
    input: ChildStdin,
    lines: mpsc::Receiver<String>,
}

impl Dialogue {
    pub fn start() -> Dialogue {
        let mut child =
            Command::new(BINARY).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Dialogue { child, input, lines }
    }

    /// Sends `text`, and returns the replies up to and including one that starts with `last`.
    pub fn ask(&mut self, text: &str, last: &str) -> String {
        writeln!(self.input, "{text}").unwrap();
        let (mut heard, asked) = (String::new(), Instant::now());
        loop {
            let line = self
                .lines
                .recv_timeout(PATIENCE.saturating_sub(asked.elapsed()))
                .unwrap_or_else(|_| panic!("no {last} after {text}: {heard}"));
            heard = heard + &line + "\n";
            if line.starts_with(last) {
                return heard;
            }
        }
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
