//! One game: its tags, its start, its moves and its result.

use super::tags::{ROSTER, Tags};
use super::{GameTree, Node, NodeId, results};
use crate::chess::{Color, Game, GameResult, IllegalMove, Move, Position};

/// A game whose moves are all legal. It is read with `parse` or a [`super::PgnReader`], and prints
/// in the standard's export format.
#[derive(Clone, Debug)]
pub struct PgnGame {
    pub(crate) tags: Tags,
    pub(crate) start: Position,
    pub(crate) tree: GameTree,
    /// Absent for a game that is unfinished.
    pub(crate) result: Option<GameResult>,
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

    /// Its tag pairs.
    pub fn tags(&self) -> &Tags {
        &self.tags
    }

    /// The same, to be changed. The start and the result stay what they are.
    pub fn tags_mut(&mut self) -> &mut Tags {
        &mut self.tags
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// Its moves, with all variations.
    pub fn tree(&self) -> &GameTree {
        &self.tree
    }

    /// A move's comments and glyphs, to be changed.
    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.tree[id]
    }

    /// How it came out, unless it is unfinished.
    pub fn result(&self) -> Option<GameResult> {
        self.result
    }

    /// The position after a node's move.
    pub fn position_at(&self, id: NodeId) -> Position {
        self.tree
            .path_to(id)
            .into_iter()
            .fold(self.start.clone(), |position, id| self.tree[id].applied_to(&position))
    }

    /// Adds a move after a node. If one is there already, the new one begins a variation.
    pub fn add_move(&mut self, parent: NodeId, mv: Move) -> Result<NodeId, IllegalMove> {
        self.position_at(parent).play(mv)?;
        Ok(self.tree.add(parent, Some(mv)))
    }

    /// Each node of the main line, with the position before its move.
    pub(crate) fn main_line_steps(&self) -> impl Iterator<Item = (Position, NodeId)> {
        self.tree.main_line().scan(self.start.clone(), |position, id| {
            let next = self.tree[id].applied_to(position);
            Some((std::mem::replace(position, next), id))
        })
    }

    /// The player's name, or else the colour's.
    pub(crate) fn player(&self, color: Color) -> String {
        self.tags
            .known(&color.to_string())
            .map_or_else(|| color.to_string(), |name| name.trim().to_owned())
    }

    pub(crate) fn rating(&self, color: Color) -> Option<u32> {
        self.tags.get(&format!("{color}Elo"))?.trim().parse().ok()
    }

    /// The side that a player had, by a name in any case.
    pub(crate) fn color_of(&self, name: &str) -> Option<Color> {
        Color::ALL
            .into_iter()
            .find(|&color| self.player(color).to_lowercase() == name.trim().to_lowercase())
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

    /// Sets the result and its tag.
    pub fn set_result(&mut self, result: Option<GameResult>) {
        self.result = result;
        self.tags.set("Result", &self.result_text());
    }

    pub(crate) fn result_text(&self) -> String {
        self.result.map_or_else(|| "*".to_owned(), |result| result.to_string())
    }

    /// The tags as the export format has them: the seven of the roster, and the rest in ASCII order.
    pub(super) fn exported_tags(&self) -> Vec<(String, String)> {
        let mut tags = self.tags.clone();
        if tags.get("Result").is_none_or(|text| results::read(text) == Some(self.result)) {
            tags.set("Result", &self.result_text());
        }
        if tags.start_position().ok().as_ref() != Some(&self.start) {
            tags.set("FEN", &self.start.fen());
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
