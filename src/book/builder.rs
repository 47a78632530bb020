//! Builds a book from games.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::entry::{Entry, move_code};
use crate::chess::GameResult;
use crate::interop::polyglot_key;
use crate::notation::pgn::PgnGame;

#[derive(Default)]
struct Record {
    games: u32,
    half_points: u64,
}

pub struct BookBuilder {
    most_plies: usize,
    /// By key and move code.
    records: HashMap<(u64, u16), Record>,
}

impl BookBuilder {
    pub fn new(most_plies: usize) -> BookBuilder {
        BookBuilder { most_plies, records: HashMap::new() }
    }

    /// Adds the main line, up to any null move. A game with no result counts as a draw.
    pub fn add_game(&mut self, game: &PgnGame) {
        let (mut position, mut last_move) = (game.start.clone(), None);
        for mv in game.moves().take(self.most_plies) {
            let record = self
                .records
                .entry((polyglot_key(&position, last_move), move_code(mv)))
                .or_default();
            record.games = record.games.saturating_add(1);
            record.half_points += u64::from(
                game.result.unwrap_or(GameResult::Draw).half_points(position.side_to_move()),
            );
            (position, last_move) = (position.after(mv), Some(mv));
        }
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
