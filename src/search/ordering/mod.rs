//! Move ordering: alpha-beta cuts off the most when the best move comes first.

pub mod history;
pub mod picker;
mod queue;
pub mod threats;
