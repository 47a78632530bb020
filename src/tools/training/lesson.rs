//! The two things that self-play teaches. Each needs games of its own, and a training of its own:
//! in one training, the many cheap positions would hold the network to what it already believes.

/// With less experience, a network has so much to learn from any game that one lesson is enough.
pub const YOUTH: u64 = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lesson {
    /// What a position is worth in the long run, which only the rest of a sound game shows.
    Strategy,
    /// What the next move or two will bring. The shortest search shows that, so detours teach it by the million.
    Tactics,
}

impl Lesson {
    /// Tactics removes more error for its time, so it has two rounds in three. They count from 1.
    pub fn of_round(number: usize, experience: u64) -> Lesson {
        if experience < YOUTH || number.is_multiple_of(3) {
            Lesson::Strategy
        } else {
            Lesson::Tactics
        }
    }

    /// The nodes for each move, if a sound game has `nodes`.
    pub fn nodes(self, nodes: u64) -> u64 {
        match self {
            Lesson::Strategy => nodes,
            Lesson::Tactics => nodes.div_ceil(10),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Lesson::{Strategy, Tactics};
    use super::*;

    #[test]
    fn only_an_experienced_network_has_rounds_of_tactics() {
        let lessons = |experience| [1, 2, 3, 4].map(|round| Lesson::of_round(round, experience));
        assert_eq!(lessons(YOUTH - 1), [Strategy; 4]);
        assert_eq!(lessons(YOUTH), [Tactics, Tactics, Strategy, Tactics]);
    }
}
