//! The short records that self-play keeps beside a game: detours, and lines that were taken back.

use super::record::GameRecord;

/// For this many plies, a move can still be taken back. A detour is no longer.
pub const LONGEST_SIDE_LINE: usize = 4;

/// The rare game that is as short passes for one.
pub fn is_side_line(record: &GameRecord) -> bool {
    record.plies.len() <= LONGEST_SIDE_LINE
}

/// How much a record's result counts, where a game's counts for `usual`. A side line's is only a guess from its last score.
pub fn result_weight(record: &GameRecord, usual: f32) -> f32 {
    if is_side_line(record) { 0.0 } else { usual }
}

/// Numbers the games of a file from 0. Side lines come before their game and share its number, so
/// they are held out with it.
#[derive(Default)]
pub struct GameCounter {
    pub games: u64,
}

impl GameCounter {
    pub fn number(&mut self, record: &GameRecord) -> u64 {
        let number = self.games;
        self.games += u64::from(!is_side_line(record));
        number
    }
}
