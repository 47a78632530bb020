//! Whether to start another iteration.

use super::Variation;
use crate::endgame::built_in;
use crate::score::{Ply, Score};
use crate::search::clock::Difficulty;
use crate::search::searcher::Searcher;

impl Searcher<'_> {
    /// Given the best line of each iteration so far.
    pub fn has_done_enough(&mut self, best_lines: &[Variation]) -> bool {
        let Some((best, earlier)) = best_lines.split_last() else { return false };
        self.timer.review(&self.difficulty(best, earlier), self.parameters);
        let is_obvious = self.root.all().len() == 1 || self.is_settled_mate(best, earlier);
        if is_obvious && !self.job.settings.is_analysis {
            self.timer.be_satisfied();
        }
        self.is_wanted_mate(best.score)
            || self.job.limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes)
            || self.poll().is_err()
    }

    fn difficulty(&self, best: &Variation, earlier: &[Variation]) -> Difficulty {
        let with_same_move = earlier.iter().rev().take_while(|line| line.moves[0] == best.moves[0]);
        Difficulty {
            best_move_effort: self.root.effort(best.moves[0]),
            stable_iterations: with_same_move.count() as i32,
            score_drop: earlier.iter().nth_back(2).map_or(0, |line| line.score - best.score),
        }
    }

    /// A mate that the tables confirm, or that further iterations have not shortened.
    fn is_settled_mate(&self, best: &Variation, earlier: &[Variation]) -> bool {
        let Some(plies) = best.score.plies_to_mate() else { return false };
        let confirmations =
            earlier.iter().rev().take_while(|line| line.score == best.score).count();
        built_in::probe(self.job.game.position(), Ply::ROOT) == Some(best.score)
            || confirmations as i32 >= self.parameters.time_mate_confirmations()
                && plies <= self.iteration as i32
    }

    fn is_wanted_mate(&self, score: Score) -> bool {
        let own_mate = score.plies_to_mate().filter(|_| score.is_win());
        self.job
            .limits
            .mate
            .zip(own_mate)
            .is_some_and(|(moves, plies)| plies.unsigned_abs() / 2 < moves)
    }
}
