//! Standard input and output, with a copy of both in the debug log.

use std::fmt::Display;
use std::io::{self, BufReader, Write};
use std::sync::Arc;

use crate::engine::Log;
use crate::files::{Lines, TextLine};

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
        let lines = Lines::of_messages(BufReader::new(io::stdin())).map_while(Result::ok);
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
