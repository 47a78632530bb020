//! The board in the browser: one page and a small JSON interface, served on loopback.
//!
//! The page knows no rule of chess. It sends its game as PGN with each request, and the answers are
//! plain functions in `study` and `library`. So a restart of the server loses nothing, and a game that
//! cannot be saved can still be played. The routes serve the page alone.

mod assets;
mod guard;
mod library;
mod refusal;
mod routes;
mod searches;
mod secret;
mod streaming;
mod study;

#[cfg(test)]
mod tests;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::time::Duration;

use axum::Router;
use axum::serve::ListenerExt;
use tower_http::timeout::RequestBodyTimeoutLayer;

pub use secret::Secret;

use library::Library;
use library::bulk_review::BulkReview;
use refusal::{Refusal, bad_request};
use streaming::Slots;
use study::reviews::RecentReviews;

use crate::tools::files::Encoding;
use crate::util::threads;

/// How long a request may go without sending more of its body.
const PATIENCE: Duration = Duration::from_secs(10);

/// What the requests share.
struct App {
    library: Library,
    slots: Slots,
    reviews: RecentReviews,
    bulk_review: BulkReview,
    secret: Secret,
    /// Of the files that are imported, if the user has named it.
    encoding: Option<Encoding>,
}

impl App {
    fn new(library: PathBuf) -> App {
        let library = Library::new(library);
        App {
            bulk_review: BulkReview::new(library.clone()),
            secret: Secret::fresh(),
            library,
            slots: Slots::default(),
            reviews: RecentReviews::default(),
            encoding: None,
        }
    }
}

/// Serves until the process ends.
pub fn serve(
    listener: TcpListener,
    library: PathBuf,
    encoding: Option<Encoding>,
    secret: Secret,
) -> io::Result<()> {
    let app = App { encoding, secret, ..App::new(library) };
    // A large library takes seconds to read, and is so ready by the time that it is wanted.
    let library = app.library.clone();
    threads::spawn(move || library.scan())?;
    app.bulk_review.resume();
    serve_routes(listener, routes::router(app), PATIENCE)
}

fn serve_routes(listener: TcpListener, router: Router, patience: Duration) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // The answers are small, and Nagle's delay would hold each one up.
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, router.layer(RequestBodyTimeoutLayer::new(patience))).await
    })
}
