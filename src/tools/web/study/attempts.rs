//! Judges a second try at a position in which a mistake was made, and the recall of a repertoire's move.

use serde::Deserialize;
use serde_json::{Value, json};

use super::numbering::{game_up_to, node_numbered};
use super::parse;
use crate::chess::{Game, Move, Variant};
use crate::engine::Limits;
use crate::notation::{lan, parse_move, san};
use crate::tools::analysis::reviewer::{REVIEW_NODES, Reviewer};
use crate::tools::web::library::openings;
use crate::tools::web::searches::drawn_line;
use crate::tools::web::streaming::Updates;
use crate::tools::web::{App, Refusal, bad_request};

#[derive(Deserialize)]
pub struct Attempt {
    pgn: String,
    /// The node of the mistake, or of the repertoire's move.
    node: usize,
    /// Absent to ask for the answer.
    uci: Option<String>,
}

impl Attempt {
    /// The game before the node, the node's move, and the move that is tried.
    fn read(self) -> Result<(Game, Move, Move), Refusal> {
        let pgn = parse(&self.pgn)?;
        let node = &pgn.tree[node_numbered(&pgn.tree, self.node)?];
        let (parent, played) = node
            .parent()
            .zip(node.mv())
            .ok_or_else(|| bad_request("There is no move to try again."))?;
        let game = game_up_to(&pgn, parent).latest_part();
        let tried = self
            .uci
            .map_or(Ok(played), |uci| parse_move(game.position(), &uci))
            .map_err(bad_request)?;
        Ok((game, played, tried))
    }
}

/// Any move is good that some chapter has in the position.
pub fn recall(app: &App, attempt: Attempt) -> Result<Value, Refusal> {
    let (game, prepared, tried) = attempt.read()?;
    let position = game.position();
    let repertoire = openings::repertoire(&app.library, position.side_to_move())?;
    let line = |mv| json!({ "uci": [lan(mv, Variant::Chess960)], "san": [san(position, mv)] });
    let is_good = tried == prepared || repertoire.moves_at(position.key()).contains(&tried);
    Ok(json!({ "isGood": is_good, "tried": line(tried), "best": line(prepared) }))
}

/// Any move but the game's is good that a review would not mark.
pub fn attempt(app: &App, attempt: Attempt) -> Result<Updates, Refusal> {
    let (game, played, tried) = attempt.read()?;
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
