//! Games between engines: their openings, the referee, and the statistics of a match.

pub mod adjudication;
pub mod plan;
pub mod player;
pub mod referee;
pub mod runner;
pub mod standings;
pub mod statistics;
