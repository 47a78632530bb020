//! Which thread's result is played.

use super::Findings;
use crate::search::Parameters;

/// Each thread votes for its best move, with more weight the deeper it got and the higher its score.
/// A proven win needs no vote, and a tie goes to the deeper thread.
pub fn elect<'a>(
    main: &'a Findings,
    helpers: &'a [Findings],
    parameters: &Parameters,
) -> &'a Findings {
    let has_result =
        |helper: &&Findings| helper.depth > 0 && helper.lines.len() >= main.lines.len();
    let voters = helpers.iter().filter(has_result).chain([main]);
    let score = |voter: &Findings| voter.lines[0].score;
    let lowest = voters.clone().map(score).fold(score(main), Ord::min);
    let votes = |candidate: &Findings| -> i64 {
        let agrees =
            |voter: &&Findings| voter.lines[0].moves.first() == candidate.lines[0].moves.first();
        let weight = |voter: &Findings| {
            i64::from(score(voter) - lowest + parameters.vote_base()) * i64::from(voter.depth)
        };
        voters.clone().filter(agrees).map(weight).sum()
    };
    let merit = |candidate: &&Findings| {
        let win = Some(score(candidate)).filter(|score| score.is_win());
        (win, votes(candidate), candidate.depth)
    };
    voters.clone().max_by_key(merit).unwrap_or(main)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;
    use crate::chess::testing::find_move;
    use crate::score::{Ply, Score};
    use crate::search::root::Variation;

    /// The depth of the winner, where the first is the main thread.
    fn winner(threads: &[(&str, i32, u32)]) -> u32 {
        let findings = |&(name, score, depth)| {
            let moves = vec![find_move(&Position::start(), name)];
            Findings { lines: vec![Variation { moves, score: Score(score) }], depth }
        };
        let all: Vec<_> = threads.iter().map(findings).collect();
        elect(&all[0], &all[1..], &Parameters::DEFAULT).depth
    }

    #[test]
    fn agreement_and_a_better_score_win_votes_and_a_proof_beats_them() {
        assert_eq!(winner(&[("e2e4", 30, 12), ("d2d4", 30, 10), ("d2d4", 30, 11)]), 11);
        assert_eq!(winner(&[("e2e4", 30, 12), ("d2d4", 130, 11)]), 11);
        assert_eq!(winner(&[("e2e4", 30, 12), ("e2e4", 130, 11), ("d2d4", 900, 0)]), 12);
        let [quick, slow] = [3, 9].map(|plies| Score::mate_at(Ply::new(plies)).0);
        assert_eq!(winner(&[("e2e4", slow, 30), ("e2e4", slow, 31), ("d2d4", quick, 5)]), 5);
    }
}
