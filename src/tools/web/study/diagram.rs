//! A position as the page draws it.

use serde::Serialize;

use crate::book::OpeningName;
use crate::chess::{Castling, Game, Move, Variant};
use crate::notation::lan;

#[derive(Serialize)]
pub struct Diagram {
    fen: String,
    turn: String,
    check: bool,
    /// How the rules end a game here, if they do.
    outcome: Option<String>,
    last: Option<MoveView>,
    legal: Vec<MoveView>,
    opening: Option<String>,
}

#[derive(Serialize)]
pub struct MoveView {
    uci: String,
    from: String,
    /// The squares that the piece can be dropped on to make the move. A king castles by going to its
    /// rook, or to its own new square where that is no ordinary step.
    targets: Vec<String>,
    promotion: Option<char>,
}

impl Diagram {
    pub fn of(game: &Game) -> Diagram {
        let position = game.position();
        Diagram {
            fen: position.fen(),
            turn: position.side_to_move().to_string(),
            check: position.in_check(),
            outcome: game.outcome().map(|outcome| outcome.to_string()),
            last: game.moves().last().copied().map(MoveView::of),
            legal: position.legal_moves().into_iter().map(MoveView::of).collect(),
            opening: OpeningName::of(game).map(|name| name.to_string()),
        }
    }
}

impl MoveView {
    pub fn of(mv: Move) -> MoveView {
        let king_to = mv
            .is_castling()
            .then(|| Castling::of(mv).king_to)
            .filter(|&square| mv.from().distance(square) > 1);
        MoveView {
            uci: lan(mv, Variant::Chess960),
            from: mv.from().to_string(),
            targets: king_to
                .into_iter()
                .chain([mv.to()])
                .map(|square| square.to_string())
                .collect(),
            promotion: mv.promotion().map(|kind| kind.letter()),
        }
    }
}
