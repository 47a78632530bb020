//! Correction history: how far the static evaluation has missed the search's result in positions
//! that share some part with this one. Adding that back makes the evaluation learn as it goes.
//! All threads share it. An update that another thread overwrites is only a lesson lost.

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use super::history::{PieceTo, with_gravity};
use super::parameters::Parameters;
use crate::chess::{Position, Structure};
use crate::util::cpu;

/// For each thread, since each thread writes as much as one alone would.
const SLOTS: usize = 1 << 14;
/// The keys of a structure have 16 bits, so more slots would stay empty.
const MAX_SLOTS: usize = 1 << 16;
const LIMIT: i32 = 1024;

/// Our last move and the opponent's answer.
pub type LastMoves = [PieceTo; 2];

#[derive(Zeroable)]
struct Correction(AtomicI16);

impl Correction {
    #[inline(always)]
    fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    #[inline(always)]
    fn reward(&self, bonus: i32) {
        self.0.store(with_gravity::<LIMIT>(self.0.load(Relaxed), bonus), Relaxed);
    }
}

/// Its tables have room for the most threads. Fewer use only the start of each, which stays in the cache.
#[derive(Zeroable)]
pub struct CorrectionHistory {
    by_structure: [[[Correction; 2]; MAX_SLOTS]; Structure::GROUPS],
    by_moves: [Correction; SLOTS],
    slot_mask: u16,
}

/// Few pairs of moves ever occur, so they share a table that is small enough to stay in the cache.
#[inline(always)]
fn moves_slot([ours, theirs]: LastMoves) -> usize {
    (ours.index() * (PieceTo::COUNT + 1) + theirs.index()) % SLOTS
}

impl CorrectionHistory {
    /// Forgets everything, and makes ready for this many threads.
    pub fn reset(&mut self, threads: usize) {
        let slots = (SLOTS * threads.next_power_of_two()).min(MAX_SLOTS);
        self.by_structure.iter_mut().for_each(|table| bytemuck::fill_zeroes(&mut table[..slots]));
        bytemuck::fill_zeroes(&mut self.by_moves);
        self.slot_mask = (slots - 1) as u16;
    }

    #[inline(always)]
    fn slot(&self, position: &Position, group: usize) -> usize {
        usize::from(position.structure().group(group) & self.slot_mask)
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position) {
        for (group, table) in self.by_structure.iter().enumerate() {
            cpu::prefetch(&table[self.slot(position, group)]);
        }
    }

    #[inline(always)]
    pub fn of(
        &self,
        position: &Position,
        [ours, theirs]: LastMoves,
        parameters: &Parameters,
    ) -> i32 {
        let of_group = |group: usize| {
            self.by_structure[group][self.slot(position, group)][position.side_to_move()].get()
        };
        (parameters.correction_pawn_weight() * of_group(0)
            + parameters.correction_piece_weight() * (of_group(1) + of_group(2) + of_group(3))
            + parameters.correction_move_weight() * self.by_moves[moves_slot([ours, theirs])].get())
            / LIMIT
    }

    /// A search `plies` deep has scored `error` above the corrected evaluation.
    pub fn learn(
        &self,
        position: &Position,
        [ours, theirs]: LastMoves,
        error: i32,
        plies: i32,
        parameters: &Parameters,
    ) {
        let bonus = (error.clamp(-LIMIT, LIMIT) * plies * parameters.correction_rate() / LIMIT)
            .clamp(-parameters.correction_bonus_cap(), parameters.correction_bonus_cap());
        for (group, table) in self.by_structure.iter().enumerate() {
            table[self.slot(position, group)][position.side_to_move()].reward(bonus);
        }
        if ours.index() != PieceTo::NONE.index() && theirs.index() != PieceTo::NONE.index() {
            self.by_moves[moves_slot([ours, theirs])].reward(bonus);
        }
    }
}
