//! The board in the browser: one page and a small JSON interface, served on loopback.
//!
//! The server keeps no games. Each request carries its whole game, so tabs cannot disturb each
//! other, and the page needs to know no rule of chess. The routes serve the page alone, and are not
//! an interface for other programs.

mod assets;
mod game;
mod guard;
mod searches;
mod view;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::post;
use tokio::sync::Semaphore;

const LARGEST_BODY: usize = 1 << 20;
const MOST_SEARCHES: usize = 6;

/// A refusal, in words that the page shows.
type Refusal = (StatusCode, String);

fn bad_request(cause: impl std::fmt::Display) -> Refusal {
    (StatusCode::BAD_REQUEST, cause.to_string())
}

/// Serves until the process ends.
pub fn serve(listener: TcpListener) -> io::Result<()> {
    let router = Router::new()
        .route("/api/view", post(view::view))
        .route("/api/import", post(game::import))
        .route("/api/chess960", post(game::chess960))
        .route("/api/search", post(searches::search))
        .route("/api/review", post(searches::review))
        .fallback(assets::asset)
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(axum::middleware::from_fn(guard::own_page_only))
        .with_state(Arc::new(Semaphore::new(MOST_SEARCHES)));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}
