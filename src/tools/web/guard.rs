//! Keeps out the machine's other users, and other sites that would drive the server through the browser.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    AUTHORIZATION, CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::App;

const POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

/// A foreign `Host` is a site that has pointed its own name at loopback, and a foreign `Origin` is
/// a site that calls us directly. The port may be any, so that a tunnel works.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or(""));
    let host = header(HOST).unwrap_or("");
    matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"))
        && header(ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

pub async fn own_page_only(request: Request, next: Next) -> Response {
    if !is_from_own_page(request.headers()) {
        return (StatusCode::FORBIDDEN, "Only Caponier's own page may use this server.")
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The page's own files hold nothing of the user's, and are for anyone.
pub async fn owner_only(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let shown = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    if shown.and_then(|text| text.strip_prefix("Bearer ")).is_some_and(|token| app.secret.is(token))
    {
        return next.run(request).await;
    }
    let advice = "Open the whole address that caponier play has printed, with its token.";
    (StatusCode::UNAUTHORIZED, advice).into_response()
}
