//! An engine's process and its three pipes. Each pipe has a thread, so an engine that stops reading
//! or never stops writing blocks nobody.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::tools::files::{Lines, TextAppender, excerpt};
use crate::util::threads;

const LAST_WORDS: usize = 12;
/// How long an engine has to end by itself.
const FAREWELL: Duration = Duration::from_millis(100);

/// One file for all that every engine is told and says.
pub struct Transcript {
    file: Mutex<TextAppender>,
    started: Instant,
}

impl Transcript {
    pub fn open(path: &Path) -> io::Result<Arc<Transcript>> {
        Ok(Arc::new(Transcript {
            file: Mutex::new(TextAppender::open(path)?),
            started: Instant::now(),
        }))
    }
}

/// What the threads of one process write to.
struct Record {
    transcript: Option<Arc<Transcript>>,
    label: String,
    /// Kept apart, or a flood of `info` would push a panic's message out.
    last_output: Mutex<VecDeque<String>>,
    last_errors: Mutex<VecDeque<String>>,
}

#[derive(Clone, Copy)]
enum Pipe {
    Input,
    Output,
    Errors,
}

impl Record {
    fn note(&self, pipe: Pipe, line: &str) {
        let (sign, kept) = match pipe {
            Pipe::Input => ('>', None),
            Pipe::Output => ('<', Some(&self.last_output)),
            Pipe::Errors => ('!', Some(&self.last_errors)),
        };
        if let Some(Ok(mut kept)) = kept.map(Mutex::lock) {
            kept.push_back(format!("{sign} {}", excerpt(line)));
            if kept.len() > LAST_WORDS {
                kept.pop_front();
            }
        }
        if let Some(Transcript { file, started }) = self.transcript.as_deref() {
            let entry =
                format!("{:.3} {} {sign} {line}\n", started.elapsed().as_secs_f64(), self.label);
            // A full disk must not decide a game.
            let _ = file.lock().unwrap_or_else(PoisonError::into_inner).append(&entry);
        }
    }
}

pub struct Process {
    child: Child,
    record: Arc<Record>,
    to_engine: mpsc::Sender<String>,
    /// Each line with the time that it came.
    pub lines: mpsc::Receiver<(Instant, String)>,
    error_reader: Option<JoinHandle<()>>,
}

/// Ctrl-C is for the match to handle. If it reached the engines, it would count as a crash.
fn give_own_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        command,
        windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP,
    );
}

fn lines_of(pipe: impl Read) -> impl Iterator<Item = String> {
    Lines::new(BufReader::new(pipe)).map_while(Result::ok).map(|line| line.text)
}

impl Process {
    pub fn spawn(
        mut command: Command,
        name: &str,
        transcript: Option<Arc<Transcript>>,
    ) -> io::Result<Process> {
        give_own_group(&mut command);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((to_engine, commands), (replies, lines)) = (mpsc::channel(), mpsc::sync_channel(1024));
        let record = Arc::new(Record {
            transcript,
            label: format!("{name}[{}]", child.id()),
            last_output: Mutex::default(),
            last_errors: Mutex::default(),
        });
        let (of_output, of_errors) = (record.clone(), record.clone());
        let mut process = Process { child, record, to_engine, lines, error_reader: None };
        let ((mut input, output), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        threads::spawn(move || {
            commands.iter().try_for_each(|text: String| input.write_all(text.as_bytes()))
        })?;
        threads::spawn(move || {
            lines_of(output).try_for_each(|line| {
                let arrived = Instant::now();
                of_output.note(Pipe::Output, &line);
                replies.send((arrived, line))
            })
        })?;
        let read_errors =
            move || lines_of(errors).for_each(|line| of_errors.note(Pipe::Errors, &line));
        process.error_reader = Some(threads::spawn(read_errors)?);
        Ok(process)
    }

    pub fn send(&self, text: &str) {
        text.lines().for_each(|line| self.record.note(Pipe::Input, line));
        // An engine that has died shows itself by its silence.
        let _ = self.to_engine.send(format!("{text}\n"));
    }

    /// How it ended, if it does so in a moment.
    fn exit_status(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + FAREWELL;
        loop {
            let status = self.child.try_wait().ok()?;
            let has_said_all = self.error_reader.as_ref().is_none_or(JoinHandle::is_finished);
            if status.is_some() && has_said_all || Instant::now() >= deadline {
                return status;
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Its last lines of output (`<`) and of errors (`!`), and how it ended if it has.
    pub fn last_words(&mut self) -> Vec<String> {
        let status = self.exit_status().map(|status| format!("It ended with {status}"));
        let kept = [&self.record.last_output, &self.record.last_errors];
        kept.into_iter()
            .flat_map(Mutex::lock)
            .flat_map(|lines| lines.clone())
            .chain(status)
            .collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        if self.exit_status().is_none() {
            // The engine may be a script with children of its own, so its whole group is ended.
            #[cfg(unix)]
            #[expect(unsafe_code)]
            // SAFETY: it takes only numbers. The child has not been waited for, so the group is its own.
            unsafe {
                libc::killpg(self.child.id().cast_signed(), libc::SIGKILL)
            };
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
