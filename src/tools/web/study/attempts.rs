//! Judges a second try at a position in which a mistake was made.

use serde::Deserialize;
use serde_json::json;

use super::numbering::{game_up_to, node_numbered};
use super::parse;
use crate::engine::Limits;
use crate::notation::parse_move;
use crate::tools::analysis::reviewer::{REVIEW_NODES, Reviewer};
use crate::tools::web::searches::drawn_line;
use crate::tools::web::streaming::Updates;
use crate::tools::web::{App, Refusal, bad_request};

#[derive(Deserialize)]
pub struct Attempt {
    pgn: String,
    /// The node of the mistake.
    node: usize,
    /// Absent to ask for the answer.
    uci: Option<String>,
}

/// Any move but the game's is good that a review would not mark.
pub fn attempt(app: &App, Attempt { pgn, node, uci }: Attempt) -> Result<Updates, Refusal> {
    let pgn = parse(&pgn)?;
    let mistake = &pgn.tree[node_numbered(&pgn.tree, node)?];
    let (parent, played) = mistake
        .parent()
        .zip(mistake.mv())
        .ok_or_else(|| bad_request("There is no move to try again."))?;
    let game = game_up_to(&pgn, parent).latest_part();
    let tried =
        uci.map_or(Ok(played), |uci| parse_move(game.position(), &uci)).map_err(bad_request)?;
    app.slots.stream(&[], move |mut engine, signals, send| {
        let mut reviewer = Reviewer {
            engine: &mut engine,
            limits: &Limits::nodes(REVIEW_NODES).deepened(),
            signals,
        };
        let comparison = reviewer.judge(&game, tried);
        let criticism = reviewer.criticise(&game, &comparison);
        // The mark may be a person's, and the engine may find nothing better.
        let is_best = comparison.best.moves.first() == Some(&tried);
        send(json!({
            "isGood": criticism.is_none() && (tried != played || is_best),
            "explanation": criticism.map(|criticism| criticism.explanation()),
            "tried": drawn_line(game.position(), &comparison.played),
            "best": drawn_line(game.position(), &comparison.best),
        }));
    })
}
