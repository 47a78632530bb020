//! Which function answers which route.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::oneshot;

use super::library::{coaching, import, listing, practice};
use super::streaming::Updates;
use super::{App, Refusal, assets, guard, searches, study};
use crate::util::threads;

/// The longest game that PGN's reader takes, with room for JSON's escapes.
const LARGEST_STUDY: usize = 9 << 20;
const LARGEST_IMPORT: usize = 64 << 20;

type Route = MethodRouter<Arc<App>>;

pub fn router(app: App) -> Router {
    let import = async |State(app): State<Arc<App>>, body: Bytes| {
        off_thread(move || import::import(&app.library, &body, app.encoding).map(Json)).await
    };
    Router::new()
        .route("/api/study/open", plain(study::open))
        .route("/api/study/new", plain(|_, request| study::begin(request)))
        .route("/api/study/show", plain(|_, pgn| study::show(pgn)))
        .route("/api/study/edit", plain(study::edit))
        .route("/api/study/position", plain(|_, request| study::position(request)))
        .route("/api/study/adopt", plain(study::adopt))
        .route("/api/search", streamed(searches::search))
        .route("/api/study/review", streamed(study::reviews::review))
        .route("/api/study/attempt", streamed(study::attempts::attempt))
        .route(
            "/api/library/revision",
            plain(|app, id: Option<String>| Ok(id.and_then(|id| app.library.revision(&id)))),
        )
        .route("/api/library/delete", plain(|app, id: String| Ok(app.library.delete(&id)?)))
        .route("/api/library/restore", plain(|app, id: String| Ok(app.library.restore(&id)?)))
        .route("/api/library/list", plain(|app, filter| listing::list(&app.library, filter)))
        .route("/api/library/export", plain(|app, filter| listing::export(&app.library, filter)))
        .route("/api/library/summary", plain(|app, player| coaching::summary(&app.library, player)))
        .route(
            "/api/library/practice",
            plain(|app, player| practice::round(&app.library, player, practice::now())),
        )
        .route(
            "/api/library/grade",
            plain(|app, grade| practice::grade(&app.library, grade, practice::now())),
        )
        .layer(DefaultBodyLimit::max(LARGEST_STUDY))
        .route("/api/library/import", post(import).layer(DefaultBodyLimit::max(LARGEST_IMPORT)))
        .fallback(assets::asset)
        .layer(axum::middleware::from_fn(guard::own_page_only))
        .with_state(Arc::new(app))
}

fn plain<Request, Answer>(answer: fn(&App, Request) -> Result<Answer, Refusal>) -> Route
where
    Request: DeserializeOwned + Send + 'static,
    Answer: Serialize + Send + 'static,
{
    post(move |State(app): State<Arc<App>>, Json(request): Json<Request>| {
        off_thread(move || answer(&app, request).map(Json))
    })
}

fn streamed<Request>(answer: fn(&App, Request) -> Result<Updates, Refusal>) -> Route
where
    Request: DeserializeOwned + Send + 'static,
{
    post(move |State(app): State<Arc<App>>, Json(request): Json<Request>| {
        off_thread(move || answer(&app, request))
    })
}

/// Keeps a slow disk or a large import from holding up the other requests.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let (sender, answer) = oneshot::channel();
    threads::spawn(move || drop(sender.send(work())))?;
    answer.await.map_err(std::io::Error::other)?
}
