//! How other threads talk to a running search.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, PoisonError};

/// The controls of one search. Each search gets its own, so that a signal sent before the search
/// starts is not lost, and one sent after it ends does no harm.
#[derive(Debug, Default)]
pub struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Signals {
    /// For a search on the opponent's time: its time limits wait for [`Signals::ponder_hit`].
    pub fn pondering() -> Signals {
        Signals { pondering: AtomicBool::new(true), ..Signals::default() }
    }

    /// Ends the search as soon as it can give a move.
    pub fn stop(&self) {
        self.set(&self.stopped, true);
    }

    /// The opponent has played the expected move, and our clock now runs.
    pub fn ponder_hit(&self) {
        self.set(&self.pondering, false);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.pondering.load(SeqCst)
    }

    pub(crate) fn stop_flag(&self) -> &AtomicBool {
        &self.stopped
    }

    /// Sleeps until the search is stopped or `may_answer` holds.
    pub(crate) fn wait_until(&self, may_answer: impl Fn(&Signals) -> bool) {
        let guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.changed.wait_while(guard, |()| !self.is_stopped() && !may_answer(self)));
    }

    fn set(&self, flag: &AtomicBool, value: bool) {
        let _guard = self.lock.lock();
        flag.store(value, SeqCst);
        self.changed.notify_all();
    }
}
