//! What an engine's author needs to see a crash, a hang or an illegal move again.

use std::fmt;

pub struct Incident {
    pub engine: String,
    /// Such as "White crashes".
    pub what: String,
    pub fen: String,
    pub last_words: Vec<String>,
    pub command_line: String,
    /// Its options, the game so far, and the request that it failed.
    pub replay: Vec<String>,
}

impl fmt::Display for Incident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({})\n  FEN: {}\n  Its last words:", self.what, self.engine, self.fen)?;
        self.last_words.iter().try_for_each(|line| writeln!(f, "    {line}"))?;
        write!(f, "  To replay it, run {} and send:", self.command_line)?;
        self.replay.iter().try_for_each(|line| write!(f, "\n    {line}"))
    }
}
