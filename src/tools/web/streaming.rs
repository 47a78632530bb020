//! Work for an engine. Each piece runs on a thread with an engine of its own, streams one JSON object
//! to a line, and is stopped as soon as its page stops listening.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use tokio::sync::{Semaphore, mpsc};

use super::{Refusal, bad_request};
use crate::engine::{Engine, Signals};
use crate::util::threads;

const MAX_SEARCHES: usize = 6;

/// Limits how many searches run at once.
pub struct Slots(Arc<Semaphore>);

impl Default for Slots {
    fn default() -> Slots {
        Slots(Arc::new(Semaphore::new(MAX_SEARCHES)))
    }
}

/// The body of a response. The server drops it when the connection closes.
pub struct Updates {
    lines: mpsc::UnboundedReceiver<String>,
    signals: Arc<Signals>,
}

impl Slots {
    /// Runs `work` in the background, and streams whatever it sends.
    pub fn stream(
        &self,
        options: &[(&str, &str)],
        work: impl FnOnce(Engine, &Signals, &(dyn Fn(Value) + Sync)) + Send + 'static,
    ) -> Result<Updates, Refusal> {
        let slot = self.0.clone().try_acquire_owned().map_err(|_| Refusal {
            status: StatusCode::TOO_MANY_REQUESTS,
            text: "The engine is busy in other tabs. Try again in a moment.".to_owned(),
        })?;
        let mut engine = Engine::new()?;
        options
            .iter()
            .try_for_each(|(name, value)| engine.set_option(name, value))
            .map_err(bad_request)?;
        let (sender, lines) = mpsc::unbounded_channel();
        let signals = Arc::new(Signals::default());
        let updates = Updates { lines, signals: signals.clone() };
        threads::spawn(move || {
            work(engine, &signals, &|update| drop(sender.send(format!("{update}\n"))));
            drop(slot);
        })?;
        Ok(updates)
    }
}

impl futures_core::Stream for Updates {
    type Item = Result<String, Infallible>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.lines.poll_recv(context).map(|line| line.map(Ok))
    }
}

impl IntoResponse for Updates {
    fn into_response(self) -> Response {
        Body::from_stream(self).into_response()
    }
}

impl Drop for Updates {
    fn drop(&mut self) {
        self.signals.stop();
    }
}

#[cfg(test)]
impl Updates {
    /// Waits for the work to end.
    pub fn last_line(mut self) -> Value {
        let last = std::iter::from_fn(|| self.lines.blocking_recv()).last();
        serde_json::from_str(&last.unwrap()).unwrap()
    }
}
