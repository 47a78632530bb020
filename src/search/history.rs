//! The history heuristic: how well each move has done so far, as a guess at how well it will do
//! again, and what a searched node teaches it.

use bytemuck::Zeroable;

use super::alpha_beta::{Best, Failures};
use super::node::{Node, Searcher};
use super::parameters::Parameters;
use super::static_eval::{NodeEval, Threats};
use super::transposition::Entry;
use crate::chess::{Bitboard, Color, Move, Piece, PieceKind, Position};
use crate::score::{Bound, Score};
use crate::util::cpu;

/// A running score after a bonus. The nearer it gets to its limit, the less a bonus adds, so that
/// old lessons fade (history gravity).
#[inline(always)]
pub fn with_gravity<const LIMIT: i32>(score: i16, bonus: i32) -> i16 {
    let (score, bonus) = (i32::from(score), bonus.clamp(-LIMIT, LIMIT));
    (score + bonus - score * bonus.abs() / LIMIT) as i16
}

#[derive(Clone, Copy, Zeroable)]
struct MoveScore(i16);

impl MoveScore {
    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn reward(&mut self, bonus: i32) {
        self.0 = with_gravity::<8192>(self.0, bonus);
    }
}

/// A piece and the square that it went to, as an index.
#[derive(Clone, Copy)]
pub struct PieceTo(u16);

impl PieceTo {
    /// Stands for a pass, or for a move before the root. No pawn ever moves to its own back rank.
    pub const NONE: PieceTo = PieceTo(0);
    pub const COUNT: usize = 12 * 64;

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Where the histories keep a move.
#[derive(Clone, Copy)]
pub struct MoveSlots {
    pub mv: Move,
    pub piece_to: PieceTo,
    /// The side, and whether the move starts and ends under attack.
    situation: u8,
    victim: u8,
}

impl MoveSlots {
    #[inline(always)]
    pub fn new(position: &Position, mv: Move, attacked: Bitboard) -> MoveSlots {
        let mover = position.mover(mv);
        let (flees, dares) = (attacked.contains(mv.from()), attacked.contains(mv.to()));
        MoveSlots {
            mv,
            piece_to: PieceTo((mover.index() * 64 + mv.to().index()) as u16),
            situation: (mover.color as u8) << 2 | u8::from(flees) << 1 | u8::from(dares),
            // A king is never taken, so its place is free for promotions that take nothing.
            victim: position.victim(mv).unwrap_or(PieceKind::King) as u8,
        }
    }
}

/// What a quiet move's worth may depend on.
#[derive(Clone, Copy)]
pub struct Context {
    /// The moves one, two and four plies back, which it may answer or follow up.
    pub moves: [PieceTo; 3],
    /// The key of the pawn structure.
    pub pawns: u16,
}

impl Context {
    #[cfg(test)]
    pub const NONE: Context = Context { moves: [PieceTo::NONE; 3], pawns: 0 };

    #[inline(always)]
    fn pawn_slot(self) -> usize {
        usize::from(self.pawns) % PAWN_SLOTS
    }
}

const PAWN_SLOTS: usize = 256;

/// The alignment keeps each piece's 64 scores within one pair of cache lines.
#[derive(Zeroable)]
#[repr(C, align(128))]
pub struct History {
    /// Butterfly history: by situation, origin and target, so that one piece's moves lie together in memory.
    quiet: [[[MoveScore; 64]; 64]; 8],
    /// Capture history.
    noisy: [[MoveScore; 6]; PieceTo::COUNT],
    /// Continuation history: by an earlier move, and this one.
    continuation: [[MoveScore; PieceTo::COUNT]; PieceTo::COUNT],
    /// Pawn history: by the pawn structure.
    by_pawns: [[MoveScore; PieceTo::COUNT]; PAWN_SLOTS],
}

impl History {
    /// Asks at once for all that this side's quiet moves will be ranked by, so that the waits overlap.
    #[inline(always)]
    pub fn prefetch_quiet(&self, color: Color, context: Context) {
        let [answer, follow_up, plan] =
            context.moves.map(|earlier| &self.continuation[earlier.index()]);
        for scores in [&self.by_pawns[context.pawn_slot()], answer, follow_up, plan] {
            for kind in PieceKind::ALL {
                let first = Piece::new(color, kind).index() * 64;
                cpu::prefetch(&scores[first]);
                cpu::prefetch(&scores[first + 32]);
            }
        }
    }

    #[inline(always)]
    pub fn quiet(&self, slots: MoveSlots, context: Context, parameters: &Parameters) -> i32 {
        let here = slots.piece_to.index();
        let [answer, follow_up, plan] =
            context.moves.map(|earlier| self.continuation[earlier.index()][here].get());
        let by_pawns = self.by_pawns[context.pawn_slot()][here].get();
        let butterfly =
            self.quiet[usize::from(slots.situation & 7)][slots.mv.from()][slots.mv.to()].get();
        answer
            + follow_up
            + (butterfly * parameters.history_butterfly_weight()
                + plan * parameters.history_plan_weight()
                + by_pawns * parameters.history_pawn_weight())
                / 64
    }

    #[inline(always)]
    pub fn noisy(&self, slots: MoveSlots) -> i32 {
        self.noisy[slots.piece_to.index()][usize::from(slots.victim)].get()
    }

    #[inline(always)]
    pub fn of(&self, slots: MoveSlots, context: Context, parameters: &Parameters) -> i32 {
        if slots.mv.is_noisy() { self.noisy(slots) } else { self.quiet(slots, context, parameters) }
    }

    #[inline(always)]
    pub fn reward(&mut self, slots: MoveSlots, context: Context, bonus: i32) {
        if slots.mv.is_noisy() {
            self.noisy[slots.piece_to.index()][usize::from(slots.victim)].reward(bonus);
            return;
        }
        self.reward_butterfly(slots, bonus);
        self.by_pawns[context.pawn_slot()][slots.piece_to.index()].reward(bonus);
        self.reward_continuations(slots, context, bonus);
    }

    #[inline(always)]
    pub fn reward_butterfly(&mut self, slots: MoveSlots, bonus: i32) {
        self.quiet[usize::from(slots.situation & 7)][slots.mv.from()][slots.mv.to()].reward(bonus);
    }

    #[inline(always)]
    pub fn reward_continuations(&mut self, slots: MoveSlots, context: Context, bonus: i32) {
        for earlier in context.moves {
            if earlier.index() != PieceTo::NONE.index() {
                self.continuation[earlier.index()][slots.piece_to.index()].reward(bonus);
            }
        }
    }
}

impl Parameters {
    /// A deeper search is better evidence.
    #[inline(always)]
    fn history_bonus(&self, node: &Node) -> i32 {
        (self.history_bonus_per_ply() * node.depth.plies() - self.history_bonus_offset())
            .min(self.history_bonus_cap())
    }
}

impl Searcher<'_> {
    /// Rewards the move that scored best, and punishes those that failed beside it.
    pub fn learn_from_best_move(
        &mut self,
        node: &Node,
        winner: MoveSlots,
        failures: &Failures,
        score: Score,
    ) {
        let (context, bonus) = (self.context(node.ply), self.parameters.history_bonus(node));
        let (is_quiet, is_cutoff) = (!winner.mv.is_noisy(), score >= node.beta);
        let frame = &mut self.stack.frames[node.ply];
        frame.cutoffs += i32::from(is_cutoff);
        if is_quiet && is_cutoff {
            frame.killer = Some(winner.mv);
        }
        let parameters = self.parameters;
        let share = if is_quiet { 100 } else { parameters.history_noisy_bonus() };
        self.history.reward(winner, context, bonus * share / 100);
        // The first failures were thought the most promising, so their histories are the most wrong.
        let mut quiet_malus = bonus * parameters.history_malus() / 100;
        let noisy_malus = bonus * parameters.history_noisy_malus() / 100;
        for &failure in failures {
            if failure.mv.is_noisy() {
                self.history.reward(failure, context, -noisy_malus);
            } else if is_quiet {
                // That a capture did better says nothing against a quiet move.
                self.history.reward(failure, context, -quiet_malus);
                quiet_malus -= quiet_malus * parameters.history_malus_decay() / 100;
            }
        }
    }

    /// A stored quiet move that cuts the node off has done as well as if it had been searched.
    #[inline(always)]
    pub fn learn_from_tt_cutoff(
        &mut self,
        position: &Position,
        node: &Node,
        entry: Option<Entry>,
        score: Score,
    ) {
        if score >= node.beta
            && node.depth.plies() >= self.parameters.history_tt_min_depth()
            && let Some(mv) = entry.and_then(|entry| entry.best_move)
            && !mv.is_noisy()
            && position.is_pseudo_legal(mv)
        {
            let attacked = Threats::against(position, position.side_to_move()).all;
            let bonus =
                self.parameters.history_bonus(node) * self.parameters.history_tt_bonus() / 100;
            self.history.reward(
                MoveSlots::new(position, mv, attacked),
                self.context(node.ply),
                bonus,
            );
        }
    }

    /// The quiet move that led to this node has changed the static evaluation by `gain`.
    #[inline(always)]
    pub fn learn_from_evaluation(&mut self, node: &Node, gain: i32) {
        let played = self.stack.frames[node.ply.back(1)].played;
        if let Some(slots) = played.filter(|slots| !slots.mv.is_noisy()) {
            let cap = self.parameters.history_eval_cap();
            let bonus = (gain * self.parameters.history_per_eval_point()).clamp(-cap, cap);
            self.history.reward_butterfly(slots, bonus);
        }
    }

    /// A reduced move has been searched again, and has held up or not.
    #[inline(always)]
    pub fn learn_from_research(&mut self, node: &Node, slots: MoveSlots, has_held: bool) {
        if !slots.mv.is_noisy() {
            let size = self.parameters.history_bonus(node)
                * self.parameters.history_research_bonus()
                / 100;
            let bonus = if has_held { size } else { -size };
            self.history.reward_continuations(slots, self.context(node.ply), bonus);
        }
    }

    #[inline(always)]
    pub fn learn_from_result(
        &mut self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
        best: &Best,
    ) {
        let bound = node.bound_of(best.score);
        if bound == Bound::Upper {
            self.reward_unrefuted_move(node);
        }
        // The evaluation is not to blame for missing a capture, and a bound shows its error only
        // if it lies on the far side.
        let is_quiet = !node_eval.in_check && best.mv.is_none_or(|mv| !mv.is_noisy());
        if is_quiet && bound.settles(best.score, node_eval.evals.corrected) {
            let (error, last_moves) =
                (best.score - node_eval.evals.corrected, self.last_moves(node.ply));
            self.correction.learn(position, last_moves, error, node.depth.plies(), self.parameters);
        }
    }

    /// No refutation came, which speaks for the opponent's last move, the more so if one was expected.
    fn reward_unrefuted_move(&mut self, node: &Node) {
        let (parent, parameters) = (node.ply.back(1), self.parameters);
        if let Some(slots) = self.stack.frames[parent].played.filter(|slots| !slots.mv.is_noisy()) {
            let share = match node.is_cut_node {
                true => parameters.history_refuter_bonus(),
                false => parameters.history_expected_refuter_bonus(),
            };
            let bonus = parameters.history_bonus(node) * share / 100;
            self.history.reward(slots, self.context(parent), bonus);
        }
    }
}
