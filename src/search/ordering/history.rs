//! Histories: how well each move has done so far, as a guess at how well it will do again.

use bytemuck::Zeroable;

use crate::chess::{Bitboard, Move, PieceKind, Position};
use crate::search::Parameters;

/// A running score that stays within `LIMIT`. The nearer it gets, the less a bonus adds, so that
/// old lessons fade (history gravity).
#[derive(Clone, Copy, Zeroable)]
pub struct HistoryScore<const LIMIT: i32>(i16);

impl<const LIMIT: i32> HistoryScore<LIMIT> {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn reward(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT, LIMIT);
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

type MoveScore = HistoryScore<8192>;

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

/// The moves one, two and four plies back, which a quiet move may answer or follow up.
pub type Context = [PieceTo; 3];

#[derive(Zeroable)]
pub struct History {
    /// Butterfly history: by situation, origin and target, so that one piece's moves lie together in memory.
    quiet: [[[MoveScore; 64]; 64]; 8],
    /// Capture history.
    noisy: [[MoveScore; 6]; PieceTo::COUNT],
    /// Continuation history: by an earlier move, and this one.
    continuation: [[MoveScore; PieceTo::COUNT]; PieceTo::COUNT],
}

impl History {
    #[inline(always)]
    pub fn quiet(&self, slots: MoveSlots, context: Context, parameters: &Parameters) -> i32 {
        let [answer, follow_up, plan] =
            context.map(|earlier| self.continuation[earlier.index()][slots.piece_to.index()].get());
        self.quiet[usize::from(slots.situation & 7)][slots.mv.from()][slots.mv.to()].get()
            + answer
            + follow_up
            + plan * parameters.history_plan_weight() / 64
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
        self.quiet[usize::from(slots.situation & 7)][slots.mv.from()][slots.mv.to()].reward(bonus);
        for earlier in context {
            if earlier.index() != PieceTo::NONE.index() {
                self.continuation[earlier.index()][slots.piece_to.index()].reward(bonus);
            }
        }
    }
}
