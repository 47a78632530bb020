//! The product from outside, as one test program so that it is linked only once.

mod analysis;
mod books_and_tables;
mod commands;
mod layering;
mod learning;
mod matches;
mod outputs;
mod reviews;
mod rules;
mod shipping;
mod support;
mod uci;
mod xboard;
