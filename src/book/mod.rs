//! Opening books in the Polyglot format, and the names of openings.

mod builder;
mod entry;
mod names;
mod reader;

#[cfg(test)]
mod tests;

pub use builder::{BookBuilder, Selection};
pub use names::OpeningName;
pub use reader::{Book, game_key};
