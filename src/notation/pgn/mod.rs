//! Portable Game Notation: whole games with their tags, comments, glyphs and variations.
//!
//! ```
//! use caponier::notation::{self, pgn::{NodeId, PgnReader}};
//!
//! let file = "[White \"Ann\"]\n\n1. e4 {[%clk 0:05:00]} e5 1-0\n\n1. d4 *";
//! let games: Vec<_> = PgnReader::from_bytes(file.as_bytes(), "games.pgn").collect::<Result<_, _>>()?;
//! let mut game = games[0].clone();
//! assert_eq!((game.tags().get("White"), game.moves().count()), (Some("Ann"), 2));
//!
//! let c4 = notation::parse_move(game.start(), "c4")?;
//! let variation = game.add_move(NodeId::ROOT, c4)?;
//! game.node_mut(variation).comments.push("Also good".to_owned());
//! assert!(game.to_string().contains("( 1. c4 { Also good } ) 1... e5 1-0"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod clocks;
pub(crate) mod comment;
mod fault;
mod game;
mod languages;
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
pub use crate::util::files::Encoding;
pub use fault::{Fault, PgnError};
pub use game::PgnGame;
pub use read::PgnReader;
pub use tags::Tags;
pub use tree::{GameTree, Node, NodeId};

pub(crate) use read::read_moves;
