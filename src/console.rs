//! What UCI and XBoard share: standard input and output, with a copy of both in the debug log.

use std::fmt::Display;
use std::io::{self, BufReader, Write};
use std::sync::Arc;
use std::time::Duration;

use crate::engine::{Log, Report};
use crate::util::files::{Lines, TextLine};

#[derive(Clone)]
pub struct Console {
    log: Arc<Log>,
}

impl Console {
    pub fn new(log: Arc<Log>) -> Console {
        Console { log }
    }

    /// The lines of standard input. One that cannot be read ends them.
    pub fn input(&self) -> impl Iterator<Item = TextLine> + Send + use<> {
        let log = self.log.clone();
        let lines = Lines::new(BufReader::new(io::stdin())).map_while(Result::ok);
        lines.inspect(move |line| log.record(">", &line.text))
    }

    /// Sends one or more whole lines in one write, so that two threads' lines never mix.
    pub fn send(&self, message: impl Display) {
        let text = format!("{message}\n");
        text.lines().for_each(|line| self.log.record("<", line));
        let mut out = io::stdout().lock();
        if out.write_all(text.as_bytes()).and_then(|()| out.flush()).is_err() {
            // Nobody is listening any more, so there is nothing left to do or to say.
            std::process::exit(0);
        }
    }
}

/// A message may quote the user's text, which is kept short and on its one line.
pub fn one_line(message: impl Display) -> String {
    message
        .to_string()
        .chars()
        .take(500)
        .map(|symbol| if symbol.is_control() { ' ' } else { symbol })
        .collect()
}

/// Once a mate or a dead draw is found, a hundred iterations can pass in a moment.
const FREE_REPORTS: u32 = 24;
const INTERVAL: Duration = Duration::from_millis(20);

/// Keeps a search that has nothing new to say from flooding the GUI.
#[derive(Default)]
pub struct Throttle {
    admitted: u32,
    last: Duration,
}

impl Throttle {
    pub fn admits(&mut self, report: &Report) -> bool {
        let is_due = self.admitted < FREE_REPORTS || report.time >= self.last + INTERVAL;
        if is_due {
            (self.admitted, self.last) = (self.admitted + 1, report.time);
        }
        is_due
    }
}
