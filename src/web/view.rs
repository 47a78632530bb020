//! Everything that the page shows of a game at one of its plies.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

use super::game::SentGame;
use super::{Refusal, bad_request};
use crate::book::OpeningName;
use crate::chess::{Castling, Game, Move, Piece, Position, Square, Variant};
use crate::notation::{lan, parse_move, san};

#[derive(Deserialize)]
pub struct Request {
    game: SentGame,
    ply: usize,
    /// A move that the user has typed, to be checked and spelled out.
    typed: Option<String>,
}

pub async fn view(Json(request): Json<Request>) -> Result<Json<Value>, Refusal> {
    let game = request.game.replay()?;
    let mut shown = Game::new(game.start().clone());
    game.moves()
        .iter()
        .take(request.ply)
        .try_for_each(|&mv| shown.play(mv))
        .map_err(bad_request)?;
    let position = shown.position();
    let typed = request
        .typed
        .map(|text| parse_move(position, text.trim()))
        .transpose()
        .map_err(|error| bad_request(format_args!("{error}.")))?;
    let piece = |(square, piece): (Square, Piece)| json!({ "square": square.to_string(), "color": piece.color.to_string(), "letter": piece.kind.letter(), "name": piece.kind.to_string() });
    let listed = |(before, &mv): (Position, &Move)| json!({ "san": san(&before, mv), "number": before.fullmove_number(), "color": before.side_to_move().to_string() });
    Ok(Json(json!({
        "fen": position.fen(),
        "turn": position.side_to_move().to_string(),
        "pieces": position.pieces().map(piece).collect::<Vec<_>>(),
        "check": position.in_check().then(|| position.board().king(position.side_to_move()).to_string()),
        "last": shown.moves().last().map(|&mv| move_json(mv)),
        "legal": position.legal_moves().into_iter().map(move_json).collect::<Vec<_>>(),
        "typed": typed.map(move_json),
        "opening": OpeningName::of(&shown).map(|name| name.to_string()),
        "moves": game.positions().zip(game.moves()).map(listed).collect::<Vec<_>>(),
        "finalTurn": game.position().side_to_move().to_string(),
        "verdict": request.game.verdict(&game).map(|(result, reason)| json!({ "result": result.to_string(), "reason": reason })),
        "pgn": request.game.pgn(&game).to_string(),
    })))
}

/// `targets` are the squares that the piece can be dropped on to make the move. A king castles by
/// going to its rook, or to its own new square where that is no ordinary step.
pub fn move_json(mv: Move) -> Value {
    let king_to = mv
        .is_castling()
        .then(|| Castling::of(mv).king_to)
        .filter(|&square| mv.from().distance(square) > 1);
    json!({
        "uci": lan(mv, Variant::Chess960),
        "from": mv.from().to_string(),
        "targets": king_to.into_iter().chain([mv.to()]).map(|square| square.to_string()).collect::<Vec<_>>(),
        "promotion": mv.promotion().map(|kind| kind.letter()),
    })
}
