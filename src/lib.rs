//! Caponier, a strong chess engine that can be read.

pub mod chess;
mod cpu;
mod memory;
