//! The routes that take a game as a flat list of moves. Searches are asked for in that form too.

mod game;
mod view;

pub use game::SentGame;
pub use view::view;

use serde_json::json;

use super::library::import::position_in;
use super::searches::drawn_line;
use super::streaming::Updates;
use super::study::play::random_chess960;
use super::{App, Refusal, bad_request};
use crate::analysis::json::ReviewJson;
use crate::analysis::reviewer::Reviewer;
use crate::chess::Game;
use crate::engine::Limits;
use crate::files;
use crate::notation::pgn::PgnReader;

const REVIEW_NODES: u64 = 100_000;

pub fn chess960() -> SentGame {
    SentGame::of(&Game::new(random_chess960()))
}

/// Reads a FEN, or the main line of the first game of a PGN.
pub fn import(body: &[u8]) -> Result<SentGame, Refusal> {
    let text = std::io::read_to_string(files::decode(body)).map_err(bad_request)?;
    if let Some(position) = position_in(text.trim().lines().next().unwrap_or(""))? {
        return Ok(SentGame::of(&Game::new(position)));
    }
    let pgn = PgnReader::new(text.as_bytes(), "PGN")
        .next()
        .ok_or_else(|| bad_request("There is no FEN or game in that text."))?
        .map_err(bad_request)?;
    if pgn.moves().count() < pgn.tree.main_line().count() {
        return Err(bad_request("The game has a null move, which the board cannot play."));
    }
    let sent = SentGame::flattened(pgn);
    sent.replay().map(|_| sent)
}

pub fn review(app: &App, sent: SentGame) -> Result<Updates, Refusal> {
    let pgn = sent.pgn(&sent.replay()?);
    app.slots.stream(&[], move |mut engine, signals, send| {
        let mut done = 0;
        let mut reviewer =
            Reviewer { engine: &mut engine, limits: &Limits::nodes(REVIEW_NODES), signals };
        let review = reviewer.review_game(pgn, || {
            done += 1;
            send(json!({ "done": done }));
        });
        let mut value = json!(ReviewJson::new(&review));
        for (index, step) in review.moves().enumerate() {
            if let Some(criticism) = &step.criticism {
                value["moves"][index]["better"] = drawn_line(&step.position, &criticism.better);
                value["moves"][index]["sentence"] = criticism.sentence().into();
            }
        }
        send(json!({ "done": done, "review": value, "pgn": review.annotated().to_string() }));
    })
}
