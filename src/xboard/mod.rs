//! The XBoard protocol, also known as WinBoard or CECP, in its version 2.
//!
//! Here the engine keeps the game and decides for itself when to think. The driver reacts to one
//! stream of events: the GUI's commands from the thread that reads them, and news from the thread
//! that searches.

pub(crate) mod command;
mod driver;
mod reply;
mod thinker;
pub(crate) mod time_control;

use std::io;
use std::sync::mpsc;

use command::Command;
use driver::Driver;

use crate::console::Console;
use crate::engine::{Engine, Report};
use crate::util::files::TextLine;
use crate::util::threads;

enum Event {
    Command(Command),
    InputClosed,
    /// New lines from the search with this number.
    Lines(u64, Report),
    Finished(u64),
}

pub fn serve(
    mut engine: Engine,
    console: &Console,
    input: impl Iterator<Item = TextLine> + Send + 'static,
) -> io::Result<()> {
    engine.set_option("OwnBook", "true").map_err(io::Error::other)?;
    let (sender, events) = mpsc::channel();
    let commands =
        input.map(|line| Event::Command(Command::parse(&line))).chain([Event::InputClosed]);
    let listener = sender.clone();
    threads::spawn(move || { commands }.all(|event| listener.send(event).is_ok()))?;
    Driver::new(engine, console, sender).run(&events)
}
