//! Games between engines: their openings, the referee, and the statistics of a match.

pub mod adjudication;
pub mod contestant;
pub mod incident;
pub mod plan;
pub mod player;
pub mod process;
pub mod referee;
pub mod results;
pub mod runner;
pub mod standings;
pub mod statistics;
pub mod time_control;
