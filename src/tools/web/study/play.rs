//! A game that is played on the page: its opponent, its clocks and its end, all kept in its PGN.

use std::time::Duration;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::numbering::game_up_to;
use crate::chess::{ARRANGEMENTS, Color, GameResult, Move, Outcome, Position};
use crate::engine::TOP_LEVEL;
use crate::notation::pgn::{NodeId, PgnGame};
use crate::tools::web::library::format;
use crate::tools::web::{Refusal, bad_request};

/// The side that the engine has, or [`NEITHER`]. Only a game that is played here has this tag.
const ENGINE_TAG: &str = "CaponierEngine";
const LEVEL_TAG: &str = "CaponierLevel";
const NEITHER: &str = "Neither";
pub const TERMINATION_TAG: &str = "Termination";
/// Two of the standard's values for it. A resignation is a normal end.
const NORMAL: &str = "normal";
const TIME_FORFEIT: &str = "time forfeit";
const LONGEST_CLOCK: u32 = 24 * 3600;

/// A colour as JSON has it.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Side {
    White,
    Black,
}

impl From<Side> for Color {
    fn from(side: Side) -> Color {
        Color::ALL[side as usize]
    }
}

impl From<Color> for Side {
    fn from(color: Color) -> Side {
        [Side::White, Side::Black][color.index()]
    }
}

/// What can happen to a game's own moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// It is being played here, by the rules and perhaps against the clock.
    Live,
    /// A study, a puzzle or an unfinished game. It goes on with any move, and gets no result.
    Open,
    /// It has a result, so a move after its end is a variation.
    Over,
}

impl Status {
    pub fn of(game: &PgnGame) -> Status {
        match (game.result, is_played_here(game)) {
            (Some(_), _) => Status::Over,
            (None, true) => Status::Live,
            (None, false) => Status::Open,
        }
    }
}

/// Who plays, and how fast.
#[derive(Deserialize)]
pub struct Terms {
    pub engine: Option<Side>,
    pub level: u32,
    /// The time for the game and the increment, in seconds.
    pub clock: Option<[u32; 2]>,
}

/// A way to lose that is not on the board.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Defeat {
    Resignation,
    Time,
}

impl Defeat {
    pub fn end(self, game: &mut PgnGame, loser: Color) {
        let is_drawn =
            matches!(self, Defeat::Time) && game.position_at(game.tree.end()).cannot_mate(!loser);
        game.set_result(Some(if is_drawn { GameResult::Draw } else { GameResult::Win(!loser) }));
        game.tags.set(TERMINATION_TAG, [NORMAL, TIME_FORFEIT][self as usize]);
    }
}

pub fn random_chess960() -> Position {
    let number = rand::rng().random_range(0..ARRANGEMENTS);
    Position::chess960(number, number).unwrap_or_else(Position::start)
}

pub fn agree(game: &mut PgnGame, terms: &Terms) -> Result<(), Refusal> {
    if terms.level > TOP_LEVEL {
        return Err(bad_request(format_args!("The highest level is {TOP_LEVEL}.")));
    }
    format::stamp(game);
    game.tags.set(ENGINE_TAG, NEITHER);
    if let Some(engine) = terms.engine.map(|side| Color::from(side).to_string()) {
        game.tags.set(ENGINE_TAG, &engine);
        game.tags.set(LEVEL_TAG, &terms.level.to_string());
        game.tags.set(&engine, &format!("Caponier, level {}", terms.level));
    }
    match terms.clock {
        Some([base @ 1..=LONGEST_CLOCK, increment @ ..=LONGEST_CLOCK]) => {
            game.tags.set("TimeControl", &format!("{base}+{increment}"));
        }
        Some(_) => return Err(bad_request("A clock must have from a second to a day.")),
        None => {}
    }
    Ok(())
}

pub fn is_played_here(game: &PgnGame) -> bool {
    game.tags.get(ENGINE_TAG).is_some()
}

pub fn engine_side(game: &PgnGame) -> Option<Color> {
    Color::ALL.into_iter().find(|color| game.tags.get(ENGINE_TAG) == Some(&color.to_string()))
}

pub fn level(game: &PgnGame) -> u32 {
    game.tags
        .get(LEVEL_TAG)
        .and_then(|text| text.parse().ok())
        .map_or(TOP_LEVEL, |level: u32| level.min(TOP_LEVEL))
}

/// What each side had left after its last move up to a node.
pub fn clocks_at(game: &PgnGame, id: NodeId) -> [Option<Duration>; 2] {
    let base = game.time_control().map(|[base, _]| base);
    let has_times =
        is_played_here(game) || game.tree.main_line().any(|id| game.tree[id].clock().is_some());
    let mut clocks = [base.filter(|_| has_times); 2];
    let mut mover = game.start.side_to_move();
    for id in game.tree.path_to(id) {
        clocks[mover] = game.tree[id].clock().or(clocks[mover]);
        mover = !mover;
    }
    if id == game.tree.end() && has_flag_fallen(game) {
        clocks[mover] = clocks[mover].map(|_| Duration::ZERO);
    }
    clocks
}

/// Version 1 said so in words, such as "White loses on time".
fn has_flag_fallen(game: &PgnGame) -> bool {
    let termination = game.tags.get(TERMINATION_TAG).unwrap_or("").to_lowercase();
    game.result.is_some()
        && [TIME_FORFEIT, "on time", "out of time"].iter().any(|words| termination.contains(words))
}

pub fn record_clock(game: &mut PgnGame, id: NodeId, left: Duration) {
    let (seconds, tenths) = (left.as_secs(), left.subsec_millis() / 100);
    let command =
        format!("[%clk {}:{:02}:{:02}.{tenths}]", seconds / 3600, seconds / 60 % 60, seconds % 60);
    game.tree[id].comments.push(command);
}

/// Adds a legal move to the game itself. The clocks start with the first move, which is free.
pub fn advance(game: &mut PgnGame, mv: Move, spent: Duration) -> NodeId {
    let end = game.tree.end();
    let left = clocks_at(game, end)[game.position_at(end).side_to_move()];
    let id = game.tree.add(end, Some(mv));
    if let Some((left, [_, increment])) =
        left.zip(game.time_control()).filter(|_| Status::of(game) == Status::Live)
    {
        let after = left.saturating_sub(spent).saturating_add(increment);
        record_clock(game, id, if end == NodeId::ROOT { left } else { after });
    }
    id
}

fn outcome(game: &PgnGame) -> Option<Outcome> {
    game_up_to(game, game.tree.end()).outcome()
}

/// The end that the rules give to the last position, if that is what the result rests on.
pub fn deciding_outcome(game: &PgnGame) -> Option<Outcome> {
    outcome(game).filter(|outcome| game.result == Some(GameResult::of(outcome.winner())))
}

/// Ends a game in play if the rules do.
pub fn apply_rules(game: &mut PgnGame) {
    if let Some(outcome) = outcome(game).filter(|_| Status::of(game) == Status::Live) {
        game.set_result(Some(GameResult::of(outcome.winner())));
    }
}

pub fn reopen(game: &mut PgnGame) {
    game.set_result(None);
    game.tags.remove(TERMINATION_TAG);
}

/// Such as "1-0 · Black resigns".
pub fn ending(game: &PgnGame) -> Option<String> {
    let result = game.result?;
    let (termination, mover) =
        (game.tags.known(TERMINATION_TAG), game.position_at(game.tree.end()).side_to_move());
    let says = |value: &str| termination.is_some_and(|text| text.eq_ignore_ascii_case(value));
    let reason = match (deciding_outcome(game), termination.filter(|_| !says(NORMAL)), result) {
        (Some(outcome), ..) => outcome.to_string(),
        (.., GameResult::Win(winner)) if says(TIME_FORFEIT) => format!("{} loses on time", !winner),
        (.., GameResult::Draw) if says(TIME_FORFEIT) => {
            format!("{mover} is out of time, but {} cannot mate", !mover)
        }
        (.., GameResult::Win(winner)) if says(NORMAL) && is_played_here(game) => {
            format!("{} resigns", !winner)
        }
        (_, Some(text), _) => text.to_owned(),
        (.., GameResult::Win(winner)) => format!("{winner} won"),
        (.., GameResult::Draw) => "Drawn".to_owned(),
    };
    Some(format!("{result} · {reason}"))
}
