//! Opening books in the Polyglot format, and the names of openings.

mod builder;
mod entry;
mod names;
mod reader;

#[cfg(test)]
mod tests;

pub use builder::BookBuilder;
pub use names::OpeningName;
pub use reader::{Book, game_key};

/// The project's own lines, from which the built-in book and the names both come.
const REPERTOIRE: &[u8] = include_bytes!("../../book/repertoire.pgn");
