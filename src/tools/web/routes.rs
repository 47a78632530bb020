//! Which function answers which route.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::oneshot;

use super::library::{coaching, import, listing, openings, people, practice};
use super::streaming::Updates;
use super::{App, Refusal, assets, guard, searches, study};
use crate::chess::Color;
use crate::util::threads;

/// The longest game that PGN's reader takes, with room for JSON's escapes.
const LARGEST_STUDY: usize = 9 << 20;
const LARGEST_IMPORT: usize = 64 << 20;

type Route = MethodRouter<Arc<App>>;

pub fn router(app: App) -> Router {
    let app = Arc::new(app);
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
        .route("/api/study/recall", plain(study::attempts::recall))
        .route(
            "/api/library/revision",
            plain(|app, id: Option<String>| Ok(id.and_then(|id| app.library.revision(&id)))),
        )
        .route("/api/library/list", plain(|app, filter| listing::list(&app.library, filter)))
        .route("/api/library/export", plain(|app, filter| listing::export(&app.library, filter)))
        .route(
            "/api/library/relocate",
            plain(|app, filter| listing::relocate(&app.library, filter)),
        )
        .route("/api/library/people", plain(|app, ()| people::people(&app.library)))
        .route("/api/library/user", plain(|app, names| people::name_user(&app.library, names)))
        .route("/api/library/summary", plain(|app, player| coaching::summary(&app.library, player)))
        .route(
            "/api/library/practice",
            plain(|app, subject| practice::round(&app.library, subject, practice::now())),
        )
        .route(
            "/api/library/grade",
            plain(|app, grade| practice::grade(&app.library, grade, practice::now())),
        )
        .route("/api/reviews/start", plain(|app, filter| app.bulk_review.start(filter)))
        .route("/api/reviews/stop", plain(|app, ()| app.bulk_review.stop()))
        .route("/api/reviews/progress", plain(|app, ()| Ok(app.bulk_review.progress())))
        .route("/api/openings/step", plain(|app, request| openings::step(&app.library, request)))
        .route(
            "/api/openings/survey",
            plain(|app, request| openings::survey(&app.library, request)),
        )
        .route("/api/openings/verdicts", streamed(openings::verdicts))
        .layer(DefaultBodyLimit::max(LARGEST_STUDY))
        .route("/api/library/import", upload(None))
        .route("/api/library/import/White", upload(Some(Color::White)))
        .route("/api/library/import/Black", upload(Some(Color::Black)))
        .route_layer(from_fn_with_state(app.clone(), guard::owner_only))
        .route(
            "/api/ticket",
            plain(|app, ticket: String| Ok(app.secret.redeem(&ticket).map(str::to_owned))),
        )
        .fallback(assets::asset)
        .layer(from_fn(guard::own_page_only))
        .with_state(app)
}

/// Takes a file of games, or of a `repertoire`'s chapters.
fn upload(repertoire: Option<Color>) -> Route {
    let import = move |State(app): State<Arc<App>>, body: Bytes| {
        off_thread(move || import::import(&app.library, &body, app.encoding, repertoire).map(Json))
    };
    post(import).layer(DefaultBodyLimit::max(LARGEST_IMPORT))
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
