//! One thread's walk of the move tree, compiled for each instruction set.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::replies::Replies;
use super::{CountTable, Counting};
use crate::chess::{Color, MoveList, Position};

pub(super) struct Walk<'a> {
    pub counting: Counting,
    pub table: Option<&'a CountTable>,
    pub stop: &'a AtomicBool,
}

impl Walk<'_> {
    pub fn count(&self, position: &Position, depth: u8) -> u64 {
        dispatch!(Level::new(), simd => count_cached(simd, self, position, depth))
    }
}

#[inline(always)]
fn count_cached<S: Simd>(simd: S, walk: &Walk, position: &Position, depth: u8) -> u64 {
    let Some(table) = walk.table.filter(|_| depth >= 2) else {
        return count(simd, walk, position, depth);
    };
    table.get(position.key(), depth).unwrap_or_else(|| {
        let total = count(simd, walk, position, depth);
        if !walk.stop.load(Relaxed) {
            table.put(position.key(), depth, total);
        }
        total
    })
}

#[inline(always)]
fn count<S: Simd>(simd: S, walk: &Walk, position: &Position, depth: u8) -> u64 {
    match (depth, walk.counting) {
        (0, _) => 1,
        (1, Counting::EveryMove) => make_every_move(simd, position),
        (1, Counting::Bulk) => position.count_legal_moves() as u64,
        (2, Counting::Bulk) => count_two_plies(simd, position),
        _ => descend(simd, walk, position, depth),
    }
}

#[simd]
fn descend<S: Simd>(simd: S, walk: &Walk, position: &Position, depth: u8) -> u64 {
    if walk.stop.load(Relaxed) {
        return 0;
    }
    let mut moves = MoveList::new();
    position.add_pseudo_legal_moves(&mut moves);
    let mut total = 0;
    for &mv in &moves {
        if position.is_legal_pseudo_move(mv) {
            let mut child = position.clone();
            position.make_on_copy(mv, &mut child);
            total = count_cached(simd, walk, &child, depth - 1).saturating_add(total);
        }
    }
    total
}

#[simd]
fn make_every_move<S: Simd>(_: S, position: &Position) -> u64 {
    let mut moves = MoveList::new();
    position.add_pseudo_legal_moves(&mut moves);
    let mut total = 0;
    for &mv in &moves {
        if position.is_legal_pseudo_move(mv) {
            let mut child = position.clone();
            position.make_on_copy(mv, &mut child);
            // Otherwise the compiler would notice that nobody looks, and not make the move.
            black_box(&child);
            total += 1;
        }
    }
    total
}

#[simd]
fn count_two_plies<S: Simd>(_: S, position: &Position) -> u64 {
    let mut moves = MoveList::new();
    position.add_pseudo_legal_moves(&mut moves);
    // With the colour a constant, each arm is compiled with its own pawn directions.
    match position.side_to_move() {
        Color::White => count_replies(position, &moves, Color::Black),
        Color::Black => count_replies(position, &moves, Color::White),
    }
}

#[inline(always)]
fn count_replies(position: &Position, moves: &MoveList, opponent: Color) -> u64 {
    let (mut total, replies) = (0, Replies::new(position, opponent));
    for &mv in moves {
        if position.is_legal_pseudo_move(mv) {
            total += replies.after(mv, opponent);
        }
    }
    total as u64
}
