//! Keeps a search that has nothing new to say from flooding the GUI.

use std::time::Duration;

use crate::engine::Report;

/// Once a mate or a dead draw is found, a hundred iterations can pass in a moment.
const FREE_REPORTS: u32 = 24;
const INTERVAL: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Throttle {
    admitted: u32,
    last: Duration,
}

impl Throttle {
    pub fn admits(&mut self, report: &Report) -> bool {
        let is_due = self.admitted < FREE_REPORTS || report.time >= self.last + INTERVAL;
        if is_due {
            (self.admitted, self.last) = (self.admitted + 1, report.time);
        }
        is_due
    }
}
