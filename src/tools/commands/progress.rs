//! Progress on standard error: a bar at a terminal, and a line now and then in a log.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::note;

const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    last_logged: Mutex<Instant>,
}

impl Progress {
    /// With no `total`, it only counts.
    pub fn new(total: Option<u64>, unit: &'static str) -> Progress {
        let (bar, template) = match total {
            Some(total) => (
                ProgressBar::new(total),
                "{bar:24} {human_pos}/{human_len} {prefix}, {eta} left  {wide_msg}",
            ),
            None => {
                (ProgressBar::no_length(), "{spinner} {human_pos} {prefix}, {elapsed}  {wide_msg}")
            }
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        Progress {
            bar: bar.with_style(style).with_prefix(unit),
            unit,
            last_logged: Mutex::new(Instant::now()),
        }
    }

    pub fn advance(&self, steps: u64, message: String) {
        self.bar.inc(steps);
        if self.bar.is_hidden()
            && let Ok(mut last) = self.last_logged.lock()
            && last.elapsed() >= LOG_INTERVAL
        {
            *last = Instant::now();
            let (done, unit, seconds) =
                (self.bar.position(), self.unit, self.bar.elapsed().as_secs());
            let rest = self.bar.length().map_or(format!("{unit} after {seconds} s"), |total| {
                format!(
                    "of {total} {unit} after {seconds} s, {} left",
                    HumanDuration(self.bar.eta())
                )
            });
            note(format_args!("{done} {rest}  {message}"));
        }
        self.bar.set_message(message);
    }

    /// So much was done by an earlier run, which says nothing of the time that is left.
    pub fn resume_at(&self, done: u64) {
        self.bar.set_position(done);
        self.bar.reset_eta();
    }

    /// Writes a result to standard output, without the bar running into it.
    pub fn print(&self, text: &str) -> io::Result<()> {
        self.bar.suspend(|| io::stdout().write_all(text.as_bytes()))
    }

    pub fn warn(&self, message: impl std::fmt::Display) {
        let text = format!("warning: {message}");
        self.bar.suspend(|| note(text));
    }

    pub fn done(&self) -> u64 {
        self.bar.position()
    }

    /// Takes the bar away, and returns how far it got.
    pub fn finish(self) -> u64 {
        self.bar.position()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
