//! Takes a game that the browser itself has saved (version 1) into the library.

use std::time::Duration;

use serde::Deserialize;

use super::play::{self, Defeat, Side, Terms};
use super::{Answer, Opening, open, show};
use crate::chess::{Color, Game, GameResult, Position};
use crate::notation::pgn::{NodeId, PgnGame};
use crate::notation::play_moves;
use crate::tools::web::{App, Refusal, bad_request};

/// The clocks on offer to version 1, in seconds. It kept only the increment, which tells them apart.
const CLOCKS: [[u32; 2]; 5] = [[60, 1], [180, 2], [300, 0], [600, 5], [1800, 20]];

#[derive(Deserialize)]
pub struct SavedGame {
    version: u32,
    game: SavedMoves,
    engine: Option<Side>,
    level: u32,
    clocks: Option<Clocks>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SavedMoves {
    /// Absent for the standard start.
    fen: Option<String>,
    moves: Vec<String>,
    ending: Option<SavedResult>,
    tags: Vec<(String, String)>,
}

/// An end that is not on the board.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedResult {
    WhiteResigns,
    BlackResigns,
    WhiteFlags,
    BlackFlags,
    /// An imported game's result, whose reason is not known.
    WhiteWon,
    BlackWon,
    Drawn,
}

/// In milliseconds.
#[derive(Deserialize)]
struct Clocks {
    left: Left,
    increment: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Left {
    white: f64,
    black: f64,
}

pub fn adopt(app: &App, saved: SavedGame) -> Result<Option<Answer>, Refusal> {
    if saved.version != 1 {
        return Err(bad_request("The game that this browser has saved needs a newer Caponier."));
    }
    let game = saved.to_pgn()?;
    match app.library.add(&game) {
        Ok(id) => open(app, Opening { id: Some(id), node: None }),
        Err(error) => {
            Ok(Some(Answer { save_failure: Some(error.to_string()), ..show(game.to_string())? }))
        }
    }
}

impl SavedGame {
    fn to_pgn(&self) -> Result<PgnGame, Refusal> {
        let replayed = self.game.replay()?;
        let mut game = PgnGame::new(replayed.start().clone());
        self.game.tags.iter().take(100).for_each(|(name, value)| game.tags.set(name, value));
        game.tree.add_line(NodeId::ROOT, replayed.moves());
        // An imported game has tags of its own, and neither an engine nor clocks.
        let is_played =
            self.engine.is_some() || self.clocks.is_some() || game.tags.get("White").is_none();
        match self.game.ending {
            Some(ending) => ending.record_in(&mut game),
            None => {
                game.set_result(replayed.outcome().map(|outcome| GameResult::of(outcome.winner())))
            }
        }
        if is_played {
            let clock = self.clocks.as_ref().map(Clocks::time_control);
            play::agree(&mut game, &Terms { engine: self.engine, level: self.level, clock })?;
            self.clocks.iter().for_each(|clocks| clocks.record_in(&mut game));
        }
        Ok(game)
    }
}

impl SavedMoves {
    fn replay(&self) -> Result<Game, Refusal> {
        let start = self.fen.as_deref().map(Position::from_fen).transpose().map_err(bad_request)?;
        let mut game = Game::new(start.unwrap_or_else(Position::start));
        play_moves(&mut game, self.moves.iter().map(String::as_str)).map_err(bad_request)?;
        Ok(game)
    }
}

impl SavedResult {
    fn record_in(self, game: &mut PgnGame) {
        match self {
            SavedResult::WhiteResigns => Defeat::Resignation.end(game, Color::White),
            SavedResult::BlackResigns => Defeat::Resignation.end(game, Color::Black),
            SavedResult::WhiteFlags => Defeat::Time.end(game, Color::White),
            SavedResult::BlackFlags => Defeat::Time.end(game, Color::Black),
            SavedResult::WhiteWon => game.set_result(Some(GameResult::Win(Color::White))),
            SavedResult::BlackWon => game.set_result(Some(GameResult::Win(Color::Black))),
            SavedResult::Drawn => game.set_result(Some(GameResult::Draw)),
        }
    }
}

impl Clocks {
    fn time_control(&self) -> [u32; 2] {
        let increment = self.increment / 1000;
        let longer = (self.left.white.max(self.left.black) / 1000.0).ceil() as u32;
        CLOCKS
            .into_iter()
            .find(|&[_, known]| known == increment)
            .unwrap_or([longer.max(1), increment])
    }

    /// Only the present times are known, so they go with each side's last move.
    fn record_in(&self, game: &mut PgnGame) {
        let steps: Vec<_> = game.main_line_steps().collect();
        for (position, id) in steps.into_iter().rev().take(2) {
            let left = if position.side_to_move() == Color::White {
                self.left.white
            } else {
                self.left.black
            };
            play::record_clock(game, id, Duration::from_millis(left as u64));
        }
    }
}
