//! The page's files, which are built into the binary.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};

use crate::engine::{TOP_LEVEL, level_elo};
use crate::tools::board;

/// The page's files are served under their paths in the source, so that their imports hold in both places.
const PAGE: &str = "/src/tools/web/page/";

macro_rules! page_files {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("page/", $name)))),+] };
}

#[rustfmt::skip]
const FILES: &[(&str, &str)] = &page_files!(
    "style.css", "library.css", "analysis.js", "api.js", "board.js", "bulk-review.js", "clock.js", "coach.js",
    "connection.js", "controls.js", "dialogs.js", "dom.js", "games.js", "history.js", "library.js", "main.js",
    "memory.js", "moves.js", "new-game.js", "note.js", "openings.js", "people.js", "play.js", "practice.js",
    "repertoire.js", "report.js", "secret.js", "setup.js", "squares.js", "state.js", "study.js", "table.js",
    "transfer.js", "tree.js"
);

fn file_at(path: &str) -> Option<&'static str> {
    let own = FILES.iter().find(|(name, _)| path.strip_prefix(PAGE) == Some(name));
    let shared = board::SCRIPTS.iter().find(|script| path.strip_prefix('/') == Some(script.path));
    match path {
        "/board.css" => Some(board::STYLE),
        "/chessground-licence.txt" => Some(board::CHESSGROUND_LICENCE),
        _ => own.map(|&(_, text)| text).or(shared.map(|script| script.text)),
    }
}

pub async fn asset(uri: Uri) -> Response {
    let kind = match uri.path().rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    };
    match file_at(uri.path()) {
        Some(text) => ([(CONTENT_TYPE, kind)], text).into_response(),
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
    include_str!("page/index.html").replace("<!-- levels -->", &levels)
}
