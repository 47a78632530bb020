//! What can be said about a node before any of its moves is searched.

use super::doubt::{Doubt, Unrest};
use super::{Node, NodeKind};
use crate::chess::{FIFTY_MOVE_PLIES, Move, Position};
use crate::score::{Bound, Ply, Score};
use crate::search::Parameters;
use crate::search::correction::LastMoves;
use crate::search::ordering::threats::Threats;
use crate::search::searcher::Searcher;
use crate::search::transposition::Entry;

/// The static evaluation, in the stages that it goes through.
#[derive(Clone, Copy, Default)]
pub struct Evals {
    /// As the evaluator gave it. This is what the table stores.
    pub raw: Score,
    /// Damped as the fifty-move count grows, and with the learned correction added.
    pub corrected: Score,
    /// Replaced by an earlier search's score where that is known to be nearer the truth.
    pub estimate: Score,
    pub correction: i32,
}

pub struct Assessment {
    pub entry: Option<Entry>,
    pub tt_move: Option<Move>,
    pub in_check: bool,
    /// All zero in check, where no static evaluation means anything.
    pub evals: Evals,
    /// We stand better than we did a move ago.
    pub is_improving: bool,
    pub was_pv: bool,
    pub threats: Threats,
    pub doubt: Doubt,
    /// The enemy king was cornered when it was last its turn.
    pub is_hunting: bool,
    /// Our own king is cornered.
    pub is_hunted: bool,
}

impl Entry {
    /// The stored score, if it already answers whether the node reaches `beta`.
    #[inline(always)]
    pub fn answer(
        &self,
        position: &Position,
        node: &Node,
        parameters: &Parameters,
    ) -> Option<Score> {
        let (score, bound) = self.result?;
        // The key knows nothing of the fifty-move count, so a score may have been found under
        // another one. That matters near the limit, and for a mate that would come too late.
        let plies_left = i32::from(FIFTY_MOVE_PLIES) - i32::from(position.halfmove_clock());
        let plies_needed = score
            .plies_to_mate()
            .map_or(parameters.tt_fifty_move_margin(), |plies| plies - node.ply.count());
        (plies_needed <= plies_left && bound.settles(score, node.beta)).then_some(score)
    }

    /// The stored score, if it is an estimate that is known to lie beyond `eval`.
    #[inline(always)]
    fn improves_on(&self, eval: Score) -> Option<Score> {
        let (score, bound) = self.result?;
        (!score.is_proven() && bound.settles(score, eval)).then_some(score)
    }

    /// The stored score, if the true one is at least that.
    #[inline(always)]
    pub fn floor(&self) -> Option<Score> {
        self.result.filter(|&(_, bound)| bound != Bound::Upper).map(|(score, _)| score)
    }
}

impl Searcher<'_> {
    #[inline(always)]
    pub fn last_moves(&self, ply: Ply) -> LastMoves {
        [self.stack.earlier_move(ply, 2), self.stack.earlier_move(ply, 1)]
    }

    /// Evaluates a position that is not in check.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position, ply: Ply, entry: Option<&Entry>) -> Evals {
        let correction = self.correction.of(position, self.last_moves(ply), self.parameters);
        let raw =
            entry.map_or_else(|| self.evaluator.evaluate(position, ply), |entry| entry.raw_eval);
        let horizon = self.parameters.fifty_move_horizon();
        let stalled = i32::from(position.halfmove_clock().min(FIFTY_MOVE_PLIES));
        // Damping all of a huge score would drown out the small terms that lead to mate.
        let cap = self.parameters.fifty_move_damping_cap();
        let corrected =
            Score::estimate(raw.0 - raw.0.clamp(-cap, cap) * stalled / horizon + correction);
        let estimate = entry.and_then(|entry| entry.improves_on(corrected)).unwrap_or(corrected);
        Evals { raw, corrected, estimate, correction }
    }

    #[inline(always)]
    pub fn assess<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
        entry: Option<Entry>,
    ) -> Assessment {
        let (ply, in_check) = (node.ply, position.in_check());
        if !K::PV && node.depth.plies() >= self.parameters.null_move_min_depth() {
            self.prefetch(position, None);
        }
        let evals =
            if in_check { Evals::default() } else { self.evaluate(position, ply, entry.as_ref()) };
        let threats = Threats::against(position, position.side_to_move());
        let frames = &mut self.stack.frames;
        frames[ply].eval = (!in_check).then_some(evals.corrected);
        frames[ply].is_cornered =
            self.hunts_kings && threats.corner_king(position, position.side_to_move());
        frames[ply.next()].killer = None;
        frames[ply.next().next()].cutoffs = 0;
        let earlier_eval = frames[ply.back(2)].eval.or(frames[ply.back(4)].eval);
        let unrest = Unrest {
            correction: evals.correction,
            eval: evals.corrected.0,
            has_cornered_king: frames[ply].is_cornered || frames[ply.back(1)].is_cornered,
            is_threatened: threats.win_material(position),
            follows_check: frames[ply.back(1)].in_check || frames[ply.back(2)].in_check,
        };
        Assessment {
            entry,
            tt_move: self.first_move::<K>(position, ply, entry.and_then(|entry| entry.best_move)),
            in_check,
            evals,
            is_improving: !in_check && earlier_eval.is_none_or(|earlier| evals.corrected > earlier),
            was_pv: K::PV || entry.is_some_and(|entry| entry.was_pv),
            threats,
            is_hunting: self.stack.frames[ply.back(1)].is_cornered,
            is_hunted: self.stack.frames[ply].is_cornered,
            doubt: Doubt::of(&unrest, self.parameters),
        }
    }

    /// The previous best line goes first even where the table has lost it. At the root it always
    /// does, since the table's move there may belong to another thread or another line.
    #[inline(always)]
    fn first_move<K: NodeKind>(
        &self,
        position: &Position,
        ply: Ply,
        stored: Option<Move>,
    ) -> Option<Move> {
        match (K::ROOT, K::PV) {
            (true, _) => self.root.previous_pv_move(position, ply).or(stored),
            (_, true) => stored.or_else(|| self.root.previous_pv_move(position, ply)),
            _ => stored,
        }
    }
}
