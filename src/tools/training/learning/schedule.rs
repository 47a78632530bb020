//! How a folder's hours are shared out. Games are what teaches, so self-play gets nearly all of them.

use super::journal::{Journal, Round};

/// No match can see one round's gain. This is long enough for a real decline to show.
const SECONDS_BETWEEN_MATCHES: f64 = 2.0 * 3600.0;
/// A match ends once it has taken this share of the time since the one before.
const MATCH_SHARE: f64 = 0.1;

pub struct Schedule {
    /// For the folder in all.
    pub seconds: f64,
    /// Of self-play in a round, in place of what suits the network.
    pub round_seconds: Option<f64>,
    /// In a full match.
    pub pairs: u32,
}

fn seconds_of<'a>(rounds: impl Iterator<Item = &'a Round>) -> f64 {
    rounds.map(|round| round.seconds.total()).sum()
}

impl Schedule {
    /// The length of a round. A young network outgrows its games sooner than an experienced one.
    fn round_seconds(&self, experience: u64) -> f64 {
        let minutes = (experience / 2_000_000).clamp(10, 20);
        self.round_seconds.unwrap_or(60.0 * minutes as f64)
    }

    fn seconds_left(&self, journal: &Journal) -> f64 {
        self.seconds - seconds_of(journal.rounds.iter())
    }

    /// A round that has begun is finished, and none is begun in a mere scrap of time.
    pub fn has_another_round(&self, journal: &Journal, experience: u64) -> bool {
        let last = journal.rounds.last().map_or(0.0, |round| round.seconds.total());
        journal.present.seconds.total() > 0.0
            || self.seconds_left(journal) > last.min(self.round_seconds(experience)) / 2.0
    }

    pub fn self_play_seconds(&self, journal: &Journal, experience: u64) -> f64 {
        self.round_seconds(experience).min(self.seconds_left(journal))
    }

    /// Whether the present round is to play a match, or more of one.
    pub fn wants_match_games(&self, journal: &Journal) -> bool {
        let Round { seconds, pairs, .. } = journal.present;
        let unchecked = journal.rounds.iter().rev().take_while(|round| round.pairs.pairs() == 0);
        let since_last = seconds_of(unchecked) + seconds.self_play + seconds.training;
        since_last >= SECONDS_BETWEEN_MATCHES
            && pairs.pairs() < self.pairs
            && seconds.r#match < MATCH_SHARE * since_last
    }
}

#[cfg(test)]
mod tests {
    use super::super::journal::Seconds;
    use super::*;

    #[test]
    fn rounds_lengthen_as_the_network_learns_unless_their_length_is_given() {
        let minutes = |round_seconds| {
            let schedule = Schedule { seconds: 1e6, round_seconds, pairs: 1 };
            [0, 30_000_000, u64::MAX].map(|experience| {
                schedule.self_play_seconds(&Journal::default(), experience) / 60.0
            })
        };
        assert_eq!(minutes(None), [10.0, 15.0, 20.0]);
        assert_eq!(minutes(Some(90.0)), [1.5; 3]);
    }

    #[test]
    fn matches_are_rare_and_short_and_the_hours_are_kept_however_slow_a_game_is() {
        for (hours, pair, matches) in [(9.0, 0.7, 4), (9.0, 30.0, 4), (0.05, 0.7, 0)] {
            let schedule = Schedule { seconds: hours * 3600.0, round_seconds: None, pairs: 500 };
            let mut journal = Journal::default();
            while schedule.has_another_round(&journal, 0) {
                let self_play = schedule.self_play_seconds(&journal, 0);
                journal.present.seconds = Seconds { self_play, training: 10.0, r#match: 0.0 };
                while schedule.wants_match_games(&journal) {
                    journal.present.pairs.0[2] += 1;
                    journal.present.seconds.r#match += pair;
                }
                journal.finish_round();
            }
            let (total, rounds) = (seconds_of(journal.rounds.iter()), journal.rounds.iter());
            assert!((total / schedule.seconds - 1.0).abs() < 0.1, "{hours} {pair}: {total}");
            assert!(rounds.clone().map(|round| round.seconds.r#match).sum::<f64>() < 0.1 * total);
            assert_eq!(rounds.filter(|round| round.pairs.pairs() > 0).count(), matches);
        }
    }
}
