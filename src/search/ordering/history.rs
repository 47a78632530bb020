//! Histories: how well each move has done so far, as a guess at how well it will do again.

use bytemuck::Zeroable;

use crate::chess::{Bitboard, Move, PieceKind, Position};
use crate::search::Parameters;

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

#[derive(Zeroable)]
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
