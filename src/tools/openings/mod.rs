//! A player's openings: the tree of their games, the lines that cost them points, and their repertoire.
//!
//! Everything goes by position, so games that transpose meet again. No tree is stored: each game keeps
//! the keys of its positions, and a step of the tree is one pass over those.

pub mod costs;
mod course;
pub mod repertoire;
pub mod tree;

#[cfg(test)]
mod tests;

pub use course::{Course, Line, PlayedGame, Record};
