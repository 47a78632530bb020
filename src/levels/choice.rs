//! One move's thoughts: which moves are looked at, and which of them is played.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::features::Shortfall;
use super::prospect::Prospect;
use super::scale::Handicap;
use super::situation::Situation;
use super::taste::Taste;
use crate::chess::Move;
use crate::eval::Evaluator;
use crate::search::Line;

const CARE_FOR_A_CAPTURE: f32 = 1.2;

pub struct Deliberation<'a> {
    pub handicap: Handicap,
    taste: Taste,
    /// Each move with how natural it is, the most natural first.
    pub prospects: Vec<(Prospect<'a>, f32)>,
}

impl<'a> Deliberation<'a> {
    pub fn begin(
        situation: &'a Situation,
        moves: &[Move],
        handicap: Handicap,
        evaluator: &mut Evaluator,
    ) -> Deliberation<'a> {
        let taste = Taste::at(handicap.rating);
        let weighed = |prospect| {
            let naturalness = taste.naturalness(&prospect);
            (prospect, naturalness)
        };
        let mut prospects: Vec<_> =
            Prospect::of_each(moves, situation, evaluator).into_iter().map(weighed).collect();
        prospects.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        Deliberation { handicap, taste, prospects }
    }

    pub fn candidates(&self) -> Vec<Move> {
        let count = self.handicap.candidates.round() as usize;
        self.prospects.iter().take(count).map(|(prospect, _)| prospect.mv).collect()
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
        let (prospect, naturalness) =
            self.prospects.iter().find(|(prospect, _)| Some(&prospect.mv) == line.moves.first())?;
        let mut shortfall = Shortfall::of(line, best, prospect.position);
        // A move whose answer is overlooked is taken to be as good as it looks.
        if line.moves.get(1).is_some_and(|reply| prospect.overlooked.contains(reply.from())) {
            shortfall.score = prospect.face_value.clamp(line.score.min(best), best);
        }
        Some(naturalness + self.care(best_line) * self.taste.soundness(shortfall))
    }

    /// Even a careless player, once they have seen a capture, counts what it wins.
    fn care(&self, best_line: &Line) -> f32 {
        let is_capture = best_line.moves.first().is_some_and(|mv| mv.is_capture());
        self.handicap.care.max(if is_capture { CARE_FOR_A_CAPTURE } else { 0.0 })
    }
}
