//! The Universal Chess Interface.
//!
//! Two threads share the work. The listener reads commands and acts at once on those that cannot
//! wait: `stop`, `ponderhit`, `quit`, and `isready` during a search. The driver owns the engine and
//! carries out all the others in order, searches included.

pub(crate) mod command;
mod driver;
mod listener;
mod reply;

use std::io;
use std::sync::mpsc;

use driver::Driver;
use listener::Listener;

use crate::console::Console;
use crate::engine::Engine;
use crate::util::files::TextLine;
use crate::util::threads;

pub fn serve(
    engine: Engine,
    console: &Console,
    input: impl Iterator<Item = TextLine> + Send + 'static,
) -> io::Result<()> {
    let (sender, receiver) = mpsc::channel();
    let listener = Listener::new(console.clone(), sender);
    // It is never joined: after `quit` it may be blocked reading, and ends with the process.
    threads::spawn(move || listener.run(input))?;
    Driver::new(engine, console).run(receiver);
    Ok(())
}
