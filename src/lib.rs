//! Caponier, a strong chess engine that can be read.
//!
//! [`chess`] holds the rules, [`notation`] reads and writes moves and games, [`engine`] searches,
//! and `analysis`, which needs the default `tools` feature, reviews games. Each has an example, and
//! so is `examples/best_move.rs`.

// Some of the engine's helpers serve only the tools. The full build finds what is really unused.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

// Each module uses only some of those above it. `tests/product/layering.rs` holds the list.
mod util;

pub mod chess;

mod score;

pub mod notation;

mod interop;

mod book;

mod endgame;

mod eval;

mod search;

mod levels;

pub mod engine;

mod console;

mod uci;

mod xboard;

mod commands;

#[cfg(feature = "tools")]
mod tools;

#[doc(hidden)]
pub mod cli;

#[cfg(fuzzing)]
pub mod fuzzing;

#[cfg(feature = "tools")]
pub use tools::analysis;
