//! What the tests of the server's parts share, and the tests of its connections.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::library::{import, listing};
use super::{App, Refusal, routes, serve_routes, study};

pub const SCHOLARS_MATE: &str =
    "[White \"Ann\"]\n[Black \"Bob\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";

pub fn request<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub fn server() -> (App, TempDir) {
    let folder = TempDir::new().unwrap();
    (App::new(folder.path().to_owned()), folder)
}

pub fn list(app: &App, mut filter: Value) -> Value {
    filter["count"] = json!(100);
    json!(listing::list(&app.library, request(filter)).unwrap())
}

/// Holds the last answer and sends it back, as the page does.
#[derive(Clone)]
pub struct Tab<'a> {
    pub app: &'a App,
    pub answer: Value,
}

impl<'a> Tab<'a> {
    pub fn begin(app: &'a App, engine: Option<&str>, clock: Option<[u32; 2]>) -> Tab<'a> {
        let terms = json!({
            "engine": engine, "level": 3, "clock": clock, "name": "Ann", "date": "2025.05.01"
        });
        Tab { app, answer: json!(study::begin(request(terms)).unwrap()) }
    }

    pub fn open(app: &'a App, id: &Value) -> Tab<'a> {
        Tab { app, answer: json!(study::open(app, request(json!({ "id": id }))).unwrap()) }
    }

    pub fn import(app: &'a App, pgn: &str) -> Tab<'a> {
        Tab::open(
            app,
            &json!(import::import(&app.library, pgn.as_bytes(), None, None).unwrap())["firstId"],
        )
    }

    pub fn try_edit(&mut self, edit: Value) -> Result<(), Refusal> {
        let (stored, node) = (&self.answer["study"]["stored"], &self.answer["position"]["node"]);
        let change = json!({ "stored": stored, "pgn": self.pgn(), "node": node, "edit": edit });
        self.answer = json!(study::edit(self.app, request(change))?);
        Ok(())
    }

    pub fn edit(&mut self, edit: Value) -> &mut Self {
        self.try_edit(edit).unwrap();
        self
    }

    pub fn press(&mut self, kind: &str) -> &mut Self {
        self.edit(json!({ "kind": kind }))
    }

    /// Each move takes five seconds.
    pub fn play(&mut self, moves: &str) -> &mut Self {
        for uci in moves.split(' ') {
            self.edit(json!({ "kind": "play", "uci": uci, "spent": 5000 }));
        }
        self
    }

    pub fn look_at(&mut self, node: usize) -> &mut Self {
        self.answer["position"]["node"] = json!(node);
        self
    }

    pub fn review(&mut self) -> &mut Self {
        let updates = study::reviews::review(self.app, self.pgn().to_owned()).unwrap();
        assert_eq!(updates.last_line()["isReady"], true);
        self.press("add_review")
    }

    pub fn id(&self) -> &Value {
        &self.answer["study"]["stored"]["id"]
    }

    pub fn pgn(&self) -> &str {
        self.answer["study"]["pgn"].as_str().unwrap()
    }

    pub fn movetext(&self) -> String {
        let words: Vec<_> = self.pgn().split_once("\n\n").unwrap().1.split_whitespace().collect();
        words.join(" ").replace("( ", "(").replace(" )", ")")
    }
}

#[test]
fn a_request_that_stalls_is_dropped() {
    let (app, _folder) = server();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (patience, token) = (Duration::from_millis(100), app.secret.token().to_owned());
    std::thread::spawn(move || serve_routes(listener, routes::router(app), patience));
    let half_a_body = format!(
        "POST /api/library/import HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\nContent-Length: 99\r\n\r\n1. e4"
    );
    let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(half_a_body.as_bytes()).unwrap();
    stream.read_to_string(&mut reply).expect("the server should close the connection");
    assert!(!reply.contains("200 OK"), "{reply}");
}
