//! The tools round the engine, which the `tools` feature builds. The engine uses none of them.

pub mod analysis;
mod board;
pub(crate) mod commands;
pub(crate) mod files;
mod matches;
mod openings;
mod plot;
mod training;
mod web;
