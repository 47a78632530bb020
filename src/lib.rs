//! Caponier, a strong chess engine that can be read.
//!
//! [`chess`] holds the rules, [`notation`] reads and writes moves and games, [`engine`] searches,
//! and [`analysis`] reviews games. Each has an example, and so is `examples/best_move.rs`.

// Each module uses only some of those above it. `tests/product/layering.rs` holds the list.
mod cpu;

mod memory;

mod threads;

mod random;

mod files;

mod plot;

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

mod protocol;

mod arena;

mod training;

pub mod analysis;

#[cfg(feature = "web")]
mod web;

#[doc(hidden)]
pub mod cli;

#[cfg(fuzzing)]
pub mod fuzzing;
