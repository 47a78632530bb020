//! The tools round the engine, which the `tools` feature builds. The engine uses none of them.

pub mod analysis;
pub(crate) mod commands;
pub(crate) mod files;
mod matches;
mod plot;
mod training;
mod web;
