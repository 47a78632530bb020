//! The board in the browser: one page and a small JSON interface, served on loopback.
//!
//! The page knows no rule of chess. It sends its game as PGN with each request, and the answers are
//! plain functions in `study` and `library`. So a restart of the server loses nothing, and a game that
//! cannot be saved can still be played. The routes serve the page alone.

mod assets;
mod connections;
mod flat;
mod guard;
mod library;
mod refusal;
mod routes;
mod searches;
mod streaming;
mod study;

#[cfg(test)]
mod tests;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;

use library::Library;
use refusal::{Refusal, bad_request};
use streaming::Slots;
use study::reviews::RecentReviews;

/// What the requests share.
struct App {
    library: Library,
    slots: Slots,
    reviews: RecentReviews,
}

impl App {
    fn new(library: PathBuf) -> App {
        App {
            library: Library::new(library),
            slots: Slots::default(),
            reviews: RecentReviews::default(),
        }
    }
}

/// Serves until the process ends.
pub fn serve(listener: TcpListener, library: PathBuf) -> io::Result<()> {
    connections::serve(listener, routes::router(App::new(library)), connections::PATIENCE)
}
