//! The two things that self-play teaches. Each needs games of its own, and a training of its own:
//! in one training, the many cheap positions would hold the network to what it already believes.

/// With less experience, a network has so much to learn from any game that one lesson is enough.
pub const YOUTH: u64 = 20_000_000;
/// With more, shallow games have little left to teach, and each lesson undoes what the other taught.
const MATURITY: u64 = 400_000_000;

/// The nodes for each move of a sound game. Shallow games teach fastest, but only part of what there
/// is to know, so they deepen as the network learns.
pub fn nodes_suited_to(experience: u64) -> u64 {
    if experience < MATURITY { (experience / 250_000).clamp(200, 1000) } else { 4000 }
}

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

    #[test]
    fn games_deepen_as_the_network_learns() {
        let nodes = [0, 100_000_000, MATURITY - 1, MATURITY].map(nodes_suited_to);
        assert_eq!(nodes, [200, 400, 1000, 4000]);
    }
}
