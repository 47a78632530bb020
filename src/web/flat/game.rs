//! A game as a start and a list of moves.

use serde::{Deserialize, Serialize};

use crate::chess::{Color, Game, GameResult, Position, Variant};
use crate::notation::pgn::{NodeId, PgnGame};
use crate::notation::{lan, play_moves};
use crate::web::study::play::Defeat;
use crate::web::{Refusal, bad_request};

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
        let on_the_board =
            game.outcome().map(|outcome| (GameResult::of(outcome.winner()), outcome.to_string()));
        on_the_board.or_else(|| self.stated_verdict(game))
    }

    /// The end that was sent with the game, whatever stands on the board.
    pub fn stated_verdict(&self, game: &Game) -> Option<(GameResult, String)> {
        let position = game.position();
        Some(match self.ending? {
            Ending::WhiteResigns => Defeat::Resignation.of(Color::White, position),
            Ending::BlackResigns => Defeat::Resignation.of(Color::Black, position),
            Ending::WhiteFlags => Defeat::Time.of(Color::White, position),
            Ending::BlackFlags => Defeat::Time.of(Color::Black, position),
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

    pub fn of(game: &Game) -> SentGame {
        let moves = game.moves().iter().map(|&mv| lan(mv, Variant::Chess960)).collect();
        SentGame { fen: Some(game.start().fen()), moves, ..SentGame::default() }
    }

    /// The main line, with the tags and the result.
    pub fn flattened(pgn: PgnGame) -> SentGame {
        let ending = |result: GameResult| {
            [Ending::BlackWon, Ending::Drawn, Ending::WhiteWon]
                [usize::from(result.half_points(Color::White))]
        };
        let game = SentGame::of(&pgn.to_game());
        SentGame { ending: pgn.result.map(ending), tags: pgn.tags.0, ..game }
    }
}
