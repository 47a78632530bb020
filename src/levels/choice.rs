//! One move's thoughts: which moves are looked at, and which of them is played.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::candidate_move::CandidateMove;
use super::features::Shortfall;
use super::policy::Policy;
use super::scale::Handicap;
use super::situation::Situation;
use crate::chess::Move;
use crate::eval::Evaluator;
use crate::search::Line;

const CARE_FOR_A_CAPTURE: f32 = 1.2;

pub struct Deliberation<'a> {
    pub handicap: Handicap,
    policy: Policy,
    /// Each move with how natural it is, the most natural first.
    pub candidate_moves: Vec<(CandidateMove<'a>, f32)>,
}

impl<'a> Deliberation<'a> {
    pub fn begin(
        situation: &'a Situation,
        moves: &[Move],
        handicap: Handicap,
        evaluator: &mut Evaluator,
    ) -> Deliberation<'a> {
        let policy = Policy::at(handicap.rating);
        let weighed = |candidate_move| {
            let naturalness = policy.naturalness(&candidate_move);
            (candidate_move, naturalness)
        };
        let mut candidate_moves: Vec<_> =
            CandidateMove::of_each(moves, situation, evaluator).into_iter().map(weighed).collect();
        candidate_moves.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        Deliberation { handicap, policy, candidate_moves }
    }

    pub fn candidates(&self) -> Vec<Move> {
        let count = self.handicap.candidates.round() as usize;
        self.candidate_moves
            .iter()
            .take(count)
            .map(|(candidate_move, _)| candidate_move.mv)
            .collect()
    }

    /// One of `lines`, which are sorted with the best first.
    pub fn choose<'b>(&self, lines: &'b [Line], random: &mut impl Rng) -> &'b Line {
        let appeal = |line: &Line| self.appeal(line, &lines[0]).unwrap_or(0.0);
        let most = lines.iter().map(appeal).fold(f32::MIN, f32::max);
        let likelihood = |line: &Line| (self.handicap.sharpness * (appeal(line) - most)).exp();
        lines.choose_weighted(random, likelihood).unwrap_or(&lines[0])
    }

    fn appeal(&self, line: &Line, best_line: &Line) -> Option<f32> {
        let best = best_line.score;
        let (candidate_move, naturalness) = self
            .candidate_moves
            .iter()
            .find(|(candidate_move, _)| Some(&candidate_move.mv) == line.moves.first())?;
        let mut shortfall = Shortfall::of(line, best, candidate_move.position);
        // A move whose answer is overlooked is taken to be as good as it looks.
        if line.moves.get(1).is_some_and(|reply| candidate_move.overlooked.contains(reply.from())) {
            shortfall.score = candidate_move.face_value.clamp(line.score.min(best), best);
        }
        Some(naturalness + self.care(best_line) * self.policy.soundness(shortfall))
    }

    /// Even a careless player, once they have seen a capture, counts what it wins.
    fn care(&self, best_line: &Line) -> f32 {
        let is_capture = best_line.moves.first().is_some_and(|mv| mv.is_capture());
        self.handicap.care.max(if is_capture { CARE_FOR_A_CAPTURE } else { 0.0 })
    }
}
