//! Runs one search at a time on a thread of its own, and lends out the engine in between.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;

use super::Event;
use crate::chess::Game;
use crate::console::Throttle;
use crate::engine::{Engine, Limits, Progress, Report, Signals};
use crate::util::threads;

pub struct Thinker {
    engine: Arc<Mutex<Engine>>,
    events: mpsc::Sender<Event>,
    /// The number of the latest search. News of an earlier one is stale.
    number: u64,
    running: Option<(Arc<Signals>, JoinHandle<Report>)>,
}

fn lock(engine: &Mutex<Engine>) -> MutexGuard<'_, Engine> {
    engine.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Thinker {
    pub fn new(engine: Engine, events: mpsc::Sender<Event>) -> Thinker {
        Thinker { engine: Arc::new(Mutex::new(engine)), events, number: 0, running: None }
    }

    /// The engine, once any search has been ended.
    pub fn engine(&mut self) -> MutexGuard<'_, Engine> {
        self.finish();
        lock(&self.engine)
    }

    pub fn start(&mut self, game: Game, limits: Limits, signals: Signals) -> io::Result<()> {
        self.finish();
        self.number += 1;
        let (engine, events, number, signals) =
            (self.engine.clone(), self.events.clone(), self.number, Arc::new(signals));
        let controls = signals.clone();
        let search = move || {
            let mut throttle = Throttle::default();
            // Sending fails only once the driver has ended.
            let report = lock(&engine).search_with(&game, &limits, &signals, |progress| {
                if let Progress::Lines(report) = progress
                    && throttle.admits(report)
                {
                    let _ = events.send(Event::Lines(number, report.clone()));
                }
            });
            signals.wait_until(|signals| !signals.is_pondering());
            let _ = events.send(Event::Finished(number));
            report
        };
        self.running = Some((controls, threads::spawn(search)?));
        Ok(())
    }

    pub fn is_current(&self, number: u64) -> bool {
        self.running.is_some() && number == self.number
    }

    pub fn signal(&self, signal: fn(&Signals)) {
        self.running.iter().for_each(|(signals, _)| signal(signals));
    }

    /// Ends the search, if there is one, and returns its result.
    pub fn finish(&mut self) -> Option<Report> {
        self.signal(Signals::stop);
        self.running.take()?.1.join().ok()
    }
}
