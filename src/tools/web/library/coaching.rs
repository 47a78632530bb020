//! The coach's summary of a player's reviewed games.

use std::io;

use super::people::Student;
use super::{Library, format};
use crate::chess::Color;
use crate::notation::pgn::PgnGame;
use crate::tools::analysis::summary::{Ledger, Summary};
use crate::tools::web::Refusal;

/// Hands `visit` each reviewed game of a player, or of the user, with its id and their side.
pub fn visit_reviewed(
    library: &Library,
    name: Option<&str>,
    mut visit: impl FnMut(&str, &PgnGame, Color),
) -> io::Result<()> {
    let student = Student::find(library, name)?;
    for entry in library.contents()?.games.iter().filter(|entry| entry.caption.is_reviewed) {
        if let Some(color) = student.side_in(entry)
            && let Ok((game, _)) = library.read(&entry.caption.id)
        {
            visit(&entry.caption.id, &game, color);
        }
    }
    Ok(())
}

pub fn summary(library: &Library, name: Option<String>) -> Result<Summary, Refusal> {
    let mut ledger = Ledger::default();
    visit_reviewed(library, name.as_deref(), |id, game, color| {
        ledger.add_game(id, game, color, format::findings(game))
    })?;
    Ok(ledger.summary(name.as_deref().unwrap_or("You")))
}
