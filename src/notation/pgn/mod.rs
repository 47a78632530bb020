//! Portable Game Notation: whole games with their tags, comments, glyphs and variations.

pub mod comment;
mod draft;
mod fault;
mod game;
mod numbering;
mod read;
mod results;
mod tags;
mod tokens;
mod tree;
mod write;

#[cfg(test)]
mod tests;

pub use super::decorations::Glyph;
pub use game::PgnGame;
pub use read::{PgnReader, read_moves};
pub use tree::{GameTree, NodeId};
