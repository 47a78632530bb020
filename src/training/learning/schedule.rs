//! How a folder's hours are shared out. Games are what teaches, so self-play gets most of them.

use super::journal::{Journal, Seconds};

/// Self-play gets this many seconds for each one that goes into training and matches.
const SELF_PLAY_RATIO: f64 = 2.0;
/// A match is never cut shorter than this many pairs.
const FEWEST_PAIRS: u32 = 20;

pub struct Schedule {
    /// For the folder in all.
    pub seconds: f64,
    /// Of self-play in a round, unless more is owed or less is left.
    pub round_seconds: f64,
    /// In a full match.
    pub pairs: u32,
}

impl Schedule {
    fn seconds_left(&self, journal: &Journal) -> f64 {
        self.seconds - journal.spent(Seconds::total)
    }

    /// A round that has begun is finished, and none is begun in a mere scrap of time.
    pub fn has_another_round(&self, journal: &Journal) -> bool {
        let last = journal.rounds.last().map_or(0.0, |round| round.seconds.total());
        journal.present.seconds.total() > 0.0
            || self.seconds_left(journal) > last.min(self.round_seconds) / 2.0
    }

    pub fn self_play_seconds(&self, journal: &Journal) -> f64 {
        let next_overhead = journal.rounds.last().map_or(0.0, |round| round.seconds.overhead());
        let owed = SELF_PLAY_RATIO * (journal.spent(Seconds::overhead) + next_overhead)
            - journal.spent(|seconds| seconds.self_play);
        let affordable = self.seconds_left(journal) * SELF_PLAY_RATIO / (SELF_PLAY_RATIO + 1.0);
        self.round_seconds.max(owed).min(affordable)
    }

    pub fn is_match_over(&self, journal: &Journal) -> bool {
        let (seconds, pairs) = (journal.present.seconds, journal.present.pairs.pairs());
        pairs >= self.pairs
            || pairs >= FEWEST_PAIRS && SELF_PLAY_RATIO * seconds.overhead() >= seconds.self_play
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The hours used and self-play's share, where training and a pair of games take so long.
    fn simulate(schedule: &Schedule, training: f64, pair: f64) -> (f64, f64) {
        let mut journal = Journal::default();
        while schedule.has_another_round(&journal) {
            journal.present.seconds =
                Seconds { self_play: schedule.self_play_seconds(&journal), training, r#match: 0.0 };
            while !schedule.is_match_over(&journal) {
                journal.present.pairs.0[2] += 1;
                journal.present.seconds.r#match += pair;
            }
            journal.finish_round();
        }
        let total = journal.spent(Seconds::total);
        (total / 3600.0, journal.spent(|seconds| seconds.self_play) / total)
    }

    #[test]
    fn self_play_gets_its_share_and_the_hours_are_kept_however_slow_the_rest_is() {
        for (hours, training, pair) in
            [(8.0, 60.0, 0.3), (8.0, 1200.0, 0.3), (8.0, 60.0, 5.0), (0.05, 5.0, 0.3)]
        {
            let schedule = Schedule { seconds: hours * 3600.0, round_seconds: 900.0, pairs: 400 };
            let (used, share) = simulate(&schedule, training, pair);
            assert!(
                share >= 0.6 && (used / hours - 1.0).abs() < 0.1,
                "{hours} {training} {pair}: {used} {share}"
            );
        }
    }
}
