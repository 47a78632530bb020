//! A flat game at one of its plies.

use serde::{Deserialize, Serialize};

use super::SentGame;
use crate::chess::Game;
use crate::notation::{parse_move, san};
use crate::web::study::diagram::{Diagram, MoveView};
use crate::web::{Refusal, bad_request};

#[derive(Deserialize)]
pub struct Request {
    game: SentGame,
    ply: usize,
    /// A move that the user has typed, to be checked and spelled out.
    typed: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    #[serde(flatten)]
    diagram: Diagram,
    typed: Option<MoveView>,
    moves: Vec<ListedMove>,
    final_turn: String,
    verdict: Option<Verdict>,
    pgn: String,
}

#[derive(Serialize)]
struct ListedMove {
    san: Option<String>,
    number: u16,
    color: String,
}

#[derive(Serialize)]
struct Verdict {
    result: String,
    reason: String,
}

pub fn view(Request { game: sent, ply, typed }: Request) -> Result<View, Refusal> {
    let game = sent.replay()?;
    let mut shown = Game::new(game.start().clone());
    game.moves().iter().take(ply).try_for_each(|&mv| shown.play(mv)).map_err(bad_request)?;
    let typed = typed
        .map(|text| parse_move(shown.position(), text.trim()))
        .transpose()
        .map_err(|error| bad_request(format_args!("{error}.")))?;
    let moves = game.positions().zip(game.moves()).map(|(before, &mv)| ListedMove {
        san: san(&before, mv),
        number: before.fullmove_number(),
        color: before.side_to_move().to_string(),
    });
    Ok(View {
        diagram: Diagram::of(&shown),
        typed: typed.map(MoveView::of),
        moves: moves.collect(),
        final_turn: game.position().side_to_move().to_string(),
        verdict: sent
            .verdict(&game)
            .map(|(result, reason)| Verdict { result: result.to_string(), reason }),
        pgn: sent.pgn(&game).to_string(),
    })
}
