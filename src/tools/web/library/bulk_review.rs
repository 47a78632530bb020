//! The review of many games. It belongs to the server and not to a page, and the games that it was asked
//! for stand in a file until all are done, so a server that is started again goes on with them.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::listing::Filter;
use super::{Library, format, has_same_moves};
use crate::engine::{Engine, Limits, Signals};
use crate::tools::analysis::Review;
use crate::tools::analysis::batch::Batch;
use crate::tools::analysis::reviewer::REVIEW_NODES;
use crate::tools::files;
use crate::tools::web::Refusal;
use crate::util::threads;

const FILE: &str = "reviews.json";
const VERSION: u64 = 1;
const MAX_THREADS: usize = 8;

#[derive(Default, Deserialize, Serialize)]
struct Queue {
    version: u64,
    ids: Vec<String>,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    done: usize,
    total: usize,
    is_running: bool,
    /// The last review that could not be saved, and why.
    failure: Option<String>,
    #[serde(skip)]
    signals: Arc<Signals>,
}

#[derive(Clone)]
pub struct BulkReview {
    library: Library,
    progress: Arc<Mutex<Progress>>,
}

impl BulkReview {
    pub fn new(library: Library) -> BulkReview {
        BulkReview { library, progress: Arc::default() }
    }

    /// Whoever holds it may also change the queue.
    fn state(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn progress(&self) -> Progress {
        self.state().clone()
    }

    fn queue(&self) -> io::Result<Queue> {
        self.library.read_state(FILE, VERSION)
    }

    fn forget_queue(&self) -> io::Result<()> {
        let path = self.library.folder.join(FILE);
        if path.exists() { fs::remove_file(&path).map_err(files::naming(&path)) } else { Ok(()) }
    }

    /// Adds the matches that await a review to those that are under way.
    pub fn start(&self, filter: Filter) -> Result<Progress, Refusal> {
        let (matches, mut state) = (filter.select(&self.library)?, self.state());
        let mut ids = self.queue()?.ids;
        let queued: HashSet<String> = ids.iter().cloned().collect();
        let wanted = matches
            .iter()
            .filter(|entry| entry.caption.awaits_review)
            .map(|entry| &entry.caption.id);
        ids.extend(wanted.filter(|id| !queued.contains(*id)).cloned());
        if !ids.is_empty() {
            let total = ids.len();
            files::write_json(&self.library.folder.join(FILE), &Queue { version: VERSION, ids })?;
            self.run(&mut state, total)?;
        }
        Ok(state.clone())
    }

    /// Goes on with what an earlier server has left. A failure is for the page to show.
    pub fn resume(&self) {
        let mut state = self.state();
        let resumed = self.queue().and_then(|queue| match queue.ids.len() {
            0 => Ok(()),
            total => self.run(&mut state, total),
        });
        state.failure = resumed.err().map(|error| error.to_string());
    }

    /// The games that are done stay so.
    pub fn stop(&self) -> Result<Progress, Refusal> {
        let mut state = self.state();
        state.signals.stop();
        state.is_running = false;
        self.forget_queue()?;
        Ok(state.clone())
    }

    fn run(&self, state: &mut Progress, total: usize) -> io::Result<()> {
        if !state.is_running {
            let (worker, signals) = (self.clone(), Arc::new(Signals::default()));
            *state = Progress { signals: signals.clone(), ..Progress::default() };
            threads::spawn(move || {
                if let Err(error) = worker.work(&signals)
                    && !signals.is_stopped()
                {
                    let mut state = worker.state();
                    (state.is_running, state.failure) = (false, Some(error.to_string()));
                }
            })?;
        }
        (state.is_running, state.total) = (true, total);
        Ok(())
    }

    fn work(&self, signals: &Signals) -> io::Result<()> {
        loop {
            let mut state = self.state();
            if signals.is_stopped() {
                return Ok(());
            }
            let waiting: Vec<String> = self.queue()?.ids.into_iter().skip(state.done).collect();
            if waiting.is_empty() {
                state.is_running = false;
                return self.forget_queue();
            }
            drop(state);
            self.review(&waiting, signals)?;
        }
    }

    /// A core is left for the page's own searches.
    fn review(&self, ids: &[String], signals: &Signals) -> io::Result<()> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let batch = Batch {
            engines: (0..(cores - 1).clamp(1, MAX_THREADS))
                .map(|_| Engine::new())
                .collect::<io::Result<_>>()?,
            limits: &Limits::nodes(REVIEW_NODES),
            signals,
            student: None,
            has_variations: false,
            on_move: &|| {},
        };
        // One that has been reviewed or deleted meanwhile is passed over.
        let games = ids.iter().take_while(|_| !signals.is_stopped()).map(|id| {
            self.library.read(id).ok().map(|(game, _)| game).filter(format::awaits_review).ok_or(())
        });
        let mut ids = ids.iter();
        batch.review(games, |review| {
            let finished = ids.next().zip(review.ok()).filter(|_| !signals.is_stopped());
            let saved = finished.map_or(Ok(()), |(id, review)| self.save(id, review));
            let mut state = self.state();
            if !signals.is_stopped() {
                state.done += 1;
                state.failure = saved.err().map(|error| error.to_string()).or(state.failure.take());
            }
            Ok(())
        })
    }

    /// Into the game as it now stands, since the user may have written in it meanwhile.
    fn save(&self, id: &str, review: Review) -> io::Result<()> {
        let _lock = self.library.lock()?;
        match self.library.read(id) {
            Ok((game, _)) if has_same_moves(&game, &review.game) => {
                let reviewed = format::with_review(&Review { game, ..review });
                let text = super::intake::storable(&reviewed)
                    .map_err(|cause| files::invalid(id.as_ref(), cause))?;
                self.library.write(id, &text)
            }
            _ => Ok(()),
        }
    }
}
