//! The search: iterative deepening over an alpha-beta tree, on any number of threads.
//!
//! To read it from the top, go through `threads`, `deepening`, `alpha_beta`, `move_loop` and
//! `quiescence`. The other files each hold one idea that those call on. The search prints nothing
//! and knows no protocol: it takes a [`Job`] and hands back typed reports.

mod alpha_beta;
mod assessment;
mod clock;
mod correction;
mod deepening;
mod depth;
mod extensions;
mod history;
mod king_hunt;
mod learning;
mod limits;
mod move_loop;
mod move_queue;
mod node;
mod parameters;
mod picker;
mod pruning;
mod quiescence;
mod reductions;
mod report;
mod root;
mod searcher;
mod signals;
mod stack;
mod table;
mod threads;
mod threats;
mod trust;

#[cfg(test)]
mod tests;

pub use limits::{Clock, Limits};
pub use report::{Line, Progress, Report};
pub use signals::Signals;

pub(crate) use depth::MAX_DEPTH;
pub(crate) use parameters::Parameters;
pub(crate) use table::Table;
pub(crate) use threads::{Job, Settings, Worker, search};
