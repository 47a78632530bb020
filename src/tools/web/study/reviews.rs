//! Reviews the game on the board. The user may go on working meanwhile, so a finished review waits
//! here until the page asks to have it written into the game as it then stands.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::json;

use super::parse;
use crate::engine::{Engine, Limits};
use crate::notation::pgn::PgnGame;
use crate::tools::analysis::Review;
use crate::tools::analysis::batch::Batch;
use crate::tools::analysis::reviewer::REVIEW_NODES;
use crate::tools::web::library::{format, has_same_moves};
use crate::tools::web::streaming::Updates;
use crate::tools::web::{App, Refusal, bad_request};

const MAX_KEPT: usize = 8;
const MAX_THREADS: usize = 4;

#[derive(Clone, Default)]
pub struct RecentReviews(Arc<Mutex<VecDeque<Review>>>);

impl RecentReviews {
    fn newest_first(&self) -> MutexGuard<'_, VecDeque<Review>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, review: Review) {
        let mut reviews = self.newest_first();
        reviews.push_front(review);
        reviews.truncate(MAX_KEPT);
    }

    pub fn written_into(&self, game: &PgnGame) -> Result<PgnGame, Refusal> {
        let found =
            self.newest_first().iter().find(|review| has_same_moves(&review.game, game)).cloned();
        let review = found.ok_or_else(|| {
            bad_request("The game has changed since it was reviewed. Review it again.")
        })?;
        Ok(format::with_review(&Review { game: game.clone(), ..review }))
    }
}

/// Each update counts the moves that are `done`, and the last one says `isReady`.
pub fn review(app: &App, pgn: String) -> Result<Updates, Refusal> {
    let (game, recent) = (parse(&pgn)?, app.reviews.clone());
    app.slots.stream(&[], move |engine, signals, send| {
        let threads =
            std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        let helpers = (1..threads).map_while(|_| Engine::new().ok());
        let done = AtomicUsize::new(0);
        let batch = Batch {
            engines: helpers.chain([engine]).collect(),
            limits: &Limits::nodes(REVIEW_NODES),
            signals,
            student: None,
            has_variations: false,
            on_move: &|| send(json!({ "done": done.fetch_add(1, Relaxed) + 1 })),
        };
        let outcome = batch.review([Ok::<_, io::Error>(game)].into_iter(), |review| {
            let review = review?;
            if !signals.is_stopped() {
                recent.keep(review);
            }
            Ok::<_, io::Error>(())
        });
        send(json!({ "done": done.into_inner(), "isReady": outcome.is_ok() }));
    })
}
