//! The page's files, which are built into the binary.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};

use crate::engine::{TOP_LEVEL, level_elo};
use crate::tools::analysis::report::PIECES;

macro_rules! page_files {
    ($($name:literal),+) => { [$((concat!("/", $name), include_str!(concat!("page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = &page_files!(
    "style.css",
    "analysis.js",
    "api.js",
    "board.js",
    "clock.js",
    "coach.js",
    "connection.js",
    "controls.js",
    "dialogs.js",
    "dom.js",
    "graph.js",
    "library.js",
    "main.js",
    "memory.js",
    "moves.js",
    "new-game.js",
    "note.js",
    "play.js",
    "practice.js",
    "setup.js",
    "state.js",
    "study.js",
    "table.js",
    "transfer.js",
    "tree.js"
);

pub async fn asset(uri: Uri) -> Response {
    match FILES.iter().find(|(path, _)| *path == uri.path()) {
        Some(&(path, text)) => {
            let kind = if path.ends_with(".css") {
                "text/css; charset=utf-8"
            } else {
                "text/javascript; charset=utf-8"
            };
            ([(CONTENT_TYPE, kind)], text).into_response()
        }
        None if uri.path() == "/" => Html(page()).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page.").into_response(),
    }
}

fn page() -> String {
    let option = |level| {
        let strength =
            level_elo(level).map_or("full strength".to_owned(), |elo| format!("about {elo}"));
        format!("<option value=\"{level}\">{level} · {strength}</option>")
    };
    let levels: String = (0..=TOP_LEVEL).map(option).collect();
    include_str!("page/index.html")
        .replace("<!-- pieces -->", PIECES)
        .replace("<!-- levels -->", &levels)
}
