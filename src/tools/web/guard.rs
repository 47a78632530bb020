//! Keeps other sites from driving the server through the user's browser.

use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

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
