//! The text protocols that GUIs speak. Text becomes a typed command, the engine searches, and its
//! typed reports become text again.

mod console;
#[cfg(fuzzing)]
pub mod fuzzing;
mod throttle;
mod uci;
mod xboard;

use std::fmt::Display;
use std::io::{self, IsTerminal};

use console::Console;
use throttle::Throttle;

use crate::engine::{Engine, NAME};

/// Talks on standard input and output until `quit` or the end of the input. The first command
/// chooses the protocol.
pub fn serve() -> io::Result<()> {
    let engine = Engine::new()?;
    let console = Console::new(engine.log.clone());
    // GUIs expect silence until they have spoken.
    if io::stdin().is_terminal() {
        console.send(format_args!("{NAME}. Type help for the commands."));
    }
    let mut input = console.input().skip_while(|line| line.text.trim().is_empty()).peekable();
    if input.peek().is_some_and(|line| line.text.trim() == "xboard") {
        xboard::serve(engine, &console, input)
    } else {
        uci::serve(engine, &console, input)
    }
}

/// A message may quote the user's text, which is kept short and on its one line.
fn one_line(message: impl Display) -> String {
    message
        .to_string()
        .chars()
        .take(500)
        .map(|symbol| if symbol.is_control() { ' ' } else { symbol })
        .collect()
}
