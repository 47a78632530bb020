//! A game as the page keeps and sends it, and the ways to get one.

use axum::Json;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Refusal, bad_request};
use crate::chess::GameResult;
use crate::chess::{ARRANGEMENTS, Color, Game, Position, Variant};
use crate::files;
use crate::notation::epd::Epd;
use crate::notation::pgn::{NodeId, PgnGame, PgnReader};
use crate::notation::{lan, play_moves};

const MOST_PLIES: usize = 2000;

/// An end that is not on the board.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    WhiteResigns,
    BlackResigns,
    WhiteFlags,
    BlackFlags,
    /// An imported game's result, whose reason is not known.
    WhiteWon,
    BlackWon,
    Drawn,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct SentGame {
    /// Absent for the standard start.
    fen: Option<String>,
    moves: Vec<String>,
    ending: Option<Ending>,
    tags: Vec<(String, String)>,
}

impl SentGame {
    pub fn replay(&self) -> Result<Game, Refusal> {
        if self.moves.len() > MOST_PLIES {
            return Err(bad_request(format_args!(
                "A game may have at most {MOST_PLIES} half-moves."
            )));
        }
        let start = self
            .fen
            .as_deref()
            .map(Position::from_fen)
            .transpose()
            .map_err(|error| bad_request(format_args!("Bad FEN: {error}.")))?;
        let mut game = Game::new(start.unwrap_or_else(Position::start));
        play_moves(&mut game, self.moves.iter().map(String::as_str)).map_err(bad_request)?;
        Ok(game)
    }

    /// The result and its reason, once `game` is over.
    pub fn verdict(&self, game: &Game) -> Option<(GameResult, String)> {
        if let Some(outcome) = game.outcome() {
            return Some((GameResult::of(outcome.winner()), outcome.to_string()));
        }
        let loses = |loser: Color, how: &str| (GameResult::Win(!loser), format!("{loser} {how}"));
        let flags = |loser: Color| {
            if !game.position().board().cannot_mate(!loser) {
                loses(loser, "loses on time")
            } else {
                (GameResult::Draw, format!("{loser} is out of time, but {} cannot mate", !loser))
            }
        };
        Some(match self.ending? {
            Ending::WhiteResigns => loses(Color::White, "resigns"),
            Ending::BlackResigns => loses(Color::Black, "resigns"),
            Ending::WhiteFlags => flags(Color::White),
            Ending::BlackFlags => flags(Color::Black),
            Ending::WhiteWon => (GameResult::Win(Color::White), "White won".to_owned()),
            Ending::BlackWon => (GameResult::Win(Color::Black), "Black won".to_owned()),
            Ending::Drawn => (GameResult::Draw, "Drawn".to_owned()),
        })
    }

    pub fn pgn(&self, game: &Game) -> PgnGame {
        let mut pgn = PgnGame::new(game.start().clone());
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|symbol| symbol.is_alphanumeric() || symbol == '_')
        };
        self.tags
            .iter()
            .filter(|(name, _)| is_name(name))
            .take(100)
            .for_each(|(name, value)| pgn.tags.set(name, value));
        pgn.set_result(self.verdict(game).map(|(result, _)| result));
        pgn.tree.add_line(NodeId::ROOT, game.moves());
        pgn
    }

    fn starting_at(position: &Position) -> SentGame {
        SentGame { fen: Some(position.fen()), ..SentGame::default() }
    }
}

pub async fn chess960() -> Json<SentGame> {
    let number = rand::rng().random_range(0..ARRANGEMENTS);
    Json(Position::chess960(number, number).as_ref().map(SentGame::starting_at).unwrap_or_default())
}

/// Reads a FEN, or the main line of the first game of a PGN.
pub async fn import(body: axum::body::Bytes) -> Result<Json<SentGame>, Refusal> {
    let text = std::io::read_to_string(files::decode(&body[..])).map_err(bad_request)?;
    let first_word = text.split_whitespace().next().unwrap_or("");
    if first_word.matches('/').count() >= 3 && !first_word.contains(':') {
        let epd = Epd::parse(text.trim().lines().next().unwrap_or(""))
            .map_err(|error| bad_request(format_args!("Bad FEN: {error}.")))?;
        return Ok(Json(SentGame::starting_at(&epd.position)));
    }
    let pgn = PgnReader::new(text.as_bytes(), "PGN")
        .next()
        .ok_or_else(|| bad_request("There is no FEN or game in that text."))?
        .map_err(bad_request)?;
    if pgn.moves().count() < pgn.tree.main_line().count() {
        return Err(bad_request("The game has a null move, which the board cannot play."));
    }
    let ending = |result: GameResult| {
        [Ending::BlackWon, Ending::Drawn, Ending::WhiteWon]
            [usize::from(result.half_points(Color::White))]
    };
    let sent = SentGame {
        fen: Some(pgn.start.fen()),
        moves: pgn.moves().map(|mv| lan(mv, Variant::Chess960)).collect(),
        ending: pgn.result.map(ending),
        tags: pgn.tags.0,
    };
    sent.replay().map(|_| Json(sent))
}
