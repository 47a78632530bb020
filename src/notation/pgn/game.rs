//! One game: its tags, its start, its moves and its result.

use super::tags::{ROSTER, Tags};
use super::{GameTree, results};
use crate::chess::{Game, GameResult, Move, Position};

#[derive(Clone, Debug)]
pub struct PgnGame {
    pub tags: Tags,
    pub start: Position,
    pub tree: GameTree,
    /// Absent for a game that is unfinished.
    pub result: Option<GameResult>,
}

impl PgnGame {
    /// A game with no moves yet.
    pub fn new(start: Position) -> PgnGame {
        let mut tags = Tags::default();
        if start.needs_chess960() {
            tags.set("Variant", "Chess960");
        }
        if start != Position::start() {
            tags.set("FEN", &start.fen());
        }
        PgnGame { tags, start, tree: GameTree::default(), result: None }
    }

    /// The main line's moves, up to any null move.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.tree.main_line().map_while(|id| self.tree[id].mv())
    }

    /// The game that [`PgnGame::moves`] make.
    pub fn to_game(&self) -> Game {
        let mut game = Game::new(self.start.clone());
        self.moves()
            .try_for_each(|mv| game.play(mv))
            .expect("the moves were checked when they were read");
        game
    }

    pub fn set_result(&mut self, result: Option<GameResult>) {
        self.result = result;
        self.tags.set("Result", &self.result_text());
    }

    pub(super) fn result_text(&self) -> String {
        self.result.map_or_else(|| "*".to_owned(), |result| result.to_string())
    }

    /// The tags as the export format has them: the seven of the roster, and the rest in ASCII order.
    pub(super) fn exported_tags(&self) -> Vec<(String, String)> {
        let mut tags = self.tags.clone();
        if tags.get("Result").is_none_or(|text| results::read(text) == Some(self.result)) {
            tags.set("Result", &self.result_text());
        }
        if tags.get("FEN").is_some_and(|fen| !fen.trim().is_empty()) {
            tags.set("SetUp", "1");
        }
        for name in ROSTER {
            let unknown = if name == "Date" { "????.??.??" } else { "?" };
            let value = tags.get(name).unwrap_or(unknown).to_owned();
            tags.set(name, &value);
        }
        let place =
            |name: &str| ROSTER.iter().position(|&known| known == name).unwrap_or(ROSTER.len());
        tags.0.sort_by(|(a, _), (b, _)| place(a).cmp(&place(b)).then(a.cmp(b)));
        tags.0
    }
}
