//! The search: iterative deepening over an alpha-beta tree, on any number of threads.
//!
//! To read it from the top, go through `threads`, `root/deepening`, and then `alpha_beta`,
//! `move_loop` and `quiescence` in `node`. The other files each hold one idea that those call on.
//! The search prints nothing and knows no protocol: it takes a [`Job`] and hands back typed reports.

mod clock;
mod correction;
mod depth;
mod job;
mod limits;
mod node;
mod ordering;
mod parameters;
mod report;
mod root;
mod searcher;
mod signals;
mod stack;
mod threads;
mod transposition;
mod worker;

#[cfg(test)]
mod tests;

pub use limits::{Clock, Limits};
pub use report::{Line, Progress, Report};
pub use signals::Signals;

pub(crate) use depth::MAX_DEPTH;
pub(crate) use job::{Job, Settings};
pub(crate) use parameters::{Parameter, Parameters};
pub(crate) use threads::Team;
pub(crate) use transposition::TranspositionTable;
