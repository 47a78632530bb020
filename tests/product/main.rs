//! The product from outside, as one test program so that it is linked only once.

#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

mod books_and_tables;
mod commands;
mod layering;
mod rules;
mod shipping;
mod support;
mod uci;
mod xboard;

#[cfg(feature = "tools")]
mod analysis;
#[cfg(feature = "tools")]
mod learning;
#[cfg(feature = "tools")]
mod matches;
#[cfg(feature = "tools")]
mod openings;
#[cfg(feature = "tools")]
mod outputs;
#[cfg(feature = "tools")]
mod reviews;
#[cfg(feature = "tools")]
mod training;
