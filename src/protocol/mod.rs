//! The text protocols that GUIs speak. Text becomes a typed command, the engine searches, and its
//! typed reports become text again.

mod console;
mod throttle;
mod uci;

use std::io::{self, IsTerminal};

use console::Console;
use throttle::Throttle;

use crate::engine::{Engine, NAME};

/// Talks on standard input and output until `quit` or the end of the input.
pub fn serve() -> io::Result<()> {
    let engine = Engine::new()?;
    let console = Console::new(engine.log.clone());
    // GUIs expect silence until they have spoken.
    if io::stdin().is_terminal() {
        console.send(format_args!("{NAME}. Type help for the commands."));
    }
    uci::serve(engine, &console, console.input())
}
