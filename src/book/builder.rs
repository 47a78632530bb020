//! Builds a book from games.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::entry::{Entry, move_code};
use crate::chess::{Color, GameResult, Move};
use crate::interop::polyglot_key;
use crate::notation::pgn::{NodeId, PgnGame};

#[derive(Default)]
struct Record {
    games: u32,
    half_points: u64,
}

/// Which moves of which games go into a book.
#[derive(Default)]
pub struct Selection {
    /// From the start of each game.
    pub plies: usize,
    pub takes_variations: bool,
    /// Only this player's own moves.
    pub player: Option<String>,
    pub color: Option<Color>,
    /// Of the side that makes the move. One with no rating is left out.
    pub least_rating: Option<u32>,
    /// Results are ignored, and every move that is there weighs the same.
    pub has_equal_weights: bool,
}

impl Selection {
    fn admits(&self, game: &PgnGame, color: Color) -> bool {
        self.color.is_none_or(|wanted| wanted == color)
            && self.player.as_deref().is_none_or(|name| game.color_of(name) == Some(color))
            && game.rating(color) >= self.least_rating
    }
}

pub struct BookBuilder {
    selection: Selection,
    /// By key and move code.
    records: HashMap<(u64, u16), Record>,
}

impl BookBuilder {
    pub fn new(selection: Selection) -> BookBuilder {
        BookBuilder { selection, records: HashMap::new() }
    }

    /// Adds each line up to any null move. A variation, or a game with no result, counts as a draw.
    pub fn add_game(&mut self, game: &PgnGame) {
        let admitted = Color::ALL.map(|color| self.selection.admits(game, color));
        let max_children = if self.selection.takes_variations { usize::MAX } else { 1 };
        // A game that repeats a position is still one game.
        let mut counted = HashSet::new();
        let mut waiting = vec![(NodeId::ROOT, game.start.clone(), 0, game.result)];
        while let Some((parent, position, ply, result)) = waiting.pop() {
            let (key, mover) =
                (polyglot_key(&position, game.tree[parent].mv()), position.side_to_move());
            for (number, id) in game.tree.children(parent).take(max_children).enumerate() {
                let Some(mv) = game.tree[id].mv() else { continue };
                let result = result.filter(|_| number == 0);
                if admitted[mover] && counted.insert((key, mv.code())) {
                    self.count(key, mv, result.unwrap_or(GameResult::Draw).half_points(mover));
                }
                waiting.extend(
                    (ply + 1 < self.selection.plies)
                        .then(|| (id, position.after(mv), ply + 1, result)),
                );
            }
        }
    }

    fn count(&mut self, key: u64, mv: Move, half_points: u8) {
        let record = self.records.entry((key, move_code(mv))).or_default();
        record.games = record.games.saturating_add(1);
        record.half_points = if self.selection.has_equal_weights {
            1
        } else {
            record.half_points + u64::from(half_points)
        };
    }

    /// The book's bytes. A move's weight is the half points that it scored, scaled down if need be.
    /// Moves from fewer than `least_games` games, and those that only ever lost, are left out.
    pub fn finish(self, least_games: u32) -> Vec<u8> {
        let kept = self
            .records
            .into_iter()
            .filter(|(_, record)| record.games >= least_games && record.half_points > 0);
        let mut moves: Vec<_> =
            kept.map(|((key, code), record)| (key, Reverse(record.half_points), code)).collect();
        moves.sort_unstable();
        let mut bytes = Vec::new();
        for group in moves.chunk_by(|a, b| a.0 == b.0) {
            let divisor = group[0].1.0.div_ceil(u16::MAX.into());
            for &(key, Reverse(half_points), code) in group {
                bytes.extend(
                    Entry { key, code, weight: half_points.div_ceil(divisor) as u16 }.to_bytes(),
                );
            }
        }
        bytes
    }
}
