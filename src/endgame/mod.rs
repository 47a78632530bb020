//! Endings that are looked up and not searched: the built-in tables for three men, and Syzygy.

pub mod built_in;
mod layout;
mod ranking;
mod syzygy;

pub use ranking::{Rank, RankedMove, Ranking};
pub use syzygy::{MOST_MEN, Syzygy};
