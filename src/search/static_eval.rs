//! The static evaluation of a node: what can be said before any move is searched, what the opponent
//! threatens, and how far the score can be trusted.

use super::correction::LastMoves;
use super::node::{Depth, Node, NodeKind, Searcher};
use super::parameters::Parameters;
use super::transposition::Entry;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, FIFTY_MOVE_PLIES, Move, Position, attacks};
use crate::score::{Bound, Ply, Score};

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

pub struct NodeEval {
    pub entry: Option<Entry>,
    pub tt_move: Option<Move>,
    pub in_check: bool,
    /// All zero in check, where no static evaluation means anything.
    pub evals: Evals,
    /// We stand better than we did a move ago.
    pub is_improving: bool,
    pub was_pv: bool,
    pub threats: Threats,
    pub uncertainty: Uncertainty,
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
        (!score.is_decisive() && bound.settles(score, eval)).then_some(score)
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
    pub fn evaluate_node<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
        entry: Option<Entry>,
    ) -> NodeEval {
        let (ply, in_check) = (node.ply, position.in_check());
        if !K::PV && node.depth.plies() >= self.parameters.null_move_min_depth() {
            self.prefetch(position, None);
        }
        if let Some(mv) = entry.and_then(|entry| entry.best_move) {
            self.prefetch(position, Some(mv));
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
        NodeEval {
            entry,
            tt_move: self.first_move::<K>(position, ply, entry.and_then(|entry| entry.best_move)),
            in_check,
            evals,
            is_improving: !in_check && earlier_eval.is_none_or(|earlier| evals.corrected > earlier),
            was_pv: K::PV || entry.is_some_and(|entry| entry.was_pv),
            threats,
            is_hunting: self.stack.frames[ply.back(1)].is_cornered,
            is_hunted: self.stack.frames[ply].is_cornered,
            uncertainty: Uncertainty::of(&unrest, self.parameters),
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

/// How far off the evaluation may be, beyond the usual, in its own units. Pruning margins grow by
/// this much, and reductions shrink.
#[derive(Clone, Copy)]
pub struct Uncertainty(i32);

/// The signs that a position is not as calm as the evaluation assumes.
#[derive(Default)]
pub struct Unrest {
    /// What searches of similar positions have had to add to the evaluation.
    pub correction: i32,
    /// The opponent is about to win material.
    pub is_threatened: bool,
    /// One of the last two moves gave check.
    pub follows_check: bool,
    /// One of the kings is hemmed in, so that material may count for nothing.
    pub has_cornered_king: bool,
    /// The evaluation itself. A huge one says who is winning, but not how to mate soonest.
    pub eval: i32,
}

impl Uncertainty {
    #[inline(always)]
    pub fn of(unrest: &Unrest, parameters: &Parameters) -> Uncertainty {
        Uncertainty(
            unrest.correction.abs() * parameters.uncertainty_per_correction() / 100
                + parameters.uncertainty_when_threatened() * i32::from(unrest.is_threatened)
                + parameters.uncertainty_after_check() * i32::from(unrest.follows_check)
                + parameters.uncertainty_when_cornered() * i32::from(unrest.has_cornered_king)
                + (unrest.eval.abs() - parameters.uncertainty_decided_score()).max(0)
                    * parameters.uncertainty_when_decided()
                    / 100,
        )
    }

    #[inline(always)]
    pub fn margin(self) -> i32 {
        self.0
    }

    /// How much less a late move is reduced.
    #[inline(always)]
    pub fn relief(self, parameters: &Parameters) -> Depth {
        Depth::fraction(
            (self.0 * parameters.uncertainty_reduction())
                .min(parameters.uncertainty_reduction_cap()),
        )
    }
}

#[derive(Clone, Copy, Default)]
pub struct Threats {
    pub all: Bitboard,
    /// For each kind of our pieces, the squares where a cheaper piece attacks it.
    pub against: [Bitboard; 6],
}

impl Threats {
    #[inline(always)]
    pub fn against(position: &Position, us: Color) -> Threats {
        let (board, them) = (position.board(), !us);
        let by_pawns = board.attacks_by(them, Pawn);
        let by_minors = by_pawns | board.attacks_by(them, Knight) | board.attacks_by(them, Bishop);
        let by_rooks = by_minors | board.attacks_by(them, Rook);
        Threats {
            all: by_rooks | board.attacks_by(them, Queen) | attacks::king(board.king(them)),
            against: [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY],
        }
    }

    /// Whether the opponent stands ready to win one of our pieces for a cheaper piece.
    #[inline(always)]
    pub fn win_material(&self, position: &Position) -> bool {
        let board = position.board();
        let attacked = self.against[Knight] & !(board.all(Pawn) | board.all(King))
            | self.against[Rook] & board.all(Rook)
            | self.against[Queen] & board.all(Queen);
        (attacked & board.by_color(position.side_to_move())).any()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_of_unrest_widens_the_margins() {
        let margin = |unrest| Uncertainty::of(&unrest, &Parameters::DEFAULT).margin();
        assert_eq!(margin(Unrest { eval: 200, ..Unrest::default() }), 0);
        assert!(margin(Unrest { correction: -50, ..Unrest::default() }) > 0);
        assert!(margin(Unrest { is_threatened: true, ..Unrest::default() }) > 0);
        assert!(margin(Unrest { follows_check: true, ..Unrest::default() }) > 0);
        assert!(margin(Unrest { has_cornered_king: true, ..Unrest::default() }) > 0);
        assert!(margin(Unrest { eval: -3000, ..Unrest::default() }) > 0);
    }
}
