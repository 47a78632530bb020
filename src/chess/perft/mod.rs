//! Perft: the number of move sequences of a given length. Its known values prove a move generator.

mod replies;
mod statistics;
mod table;
mod walk;

use std::io;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

pub(crate) use statistics::Statistics;
use table::CountTable;
use walk::Walk;

use super::{Move, Position};
use crate::util::threads;

/// No count this deep would ever finish, unless the game runs out of moves first.
pub(crate) const MAX_PERFT_DEPTH: u8 = 20;

/// Below this depth a count is over before threads could start.
const THREADED_DEPTH: u8 = 4;

/// How the last ply is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Counting {
    /// With pin and check masks, without listing its moves.
    #[default]
    Bulk,
    /// By making every move, with the generator and legality test that the search uses.
    EveryMove,
}

/// A way of running perft. The default counts in bulk on one thread, with no table.
#[derive(Default)]
pub struct Perft {
    counting: Counting,
    /// With one thread there is none.
    pool: Option<rayon_core::ThreadPool>,
    table: Option<CountTable>,
}

/// A subtree that one thread counts, and the root move that it lies under.
struct Task {
    root_move: usize,
    position: Position,
    depth: u8,
}

impl Perft {
    /// Zero megabytes turns hashing off.
    pub fn new(counting: Counting, threads: usize, hash_megabytes: usize) -> io::Result<Perft> {
        let pool = (threads > 1).then(|| threads::pool(threads)).transpose()?;
        let table = (hash_megabytes > 0).then(|| CountTable::new(hash_megabytes)).transpose()?;
        Ok(Perft { counting, pool, table })
    }

    /// The number of sequences of `depth` legal moves. It stops at `u64::MAX`.
    pub fn count(&self, position: &Position, depth: u8) -> u64 {
        if depth == 0 {
            return 1;
        }
        let never = AtomicBool::new(false);
        let counts = self.divide(position, depth, &never).into_iter().flatten();
        counts.map(|(_, count)| count).fold(0, u64::saturating_add)
    }

    /// Every move is made, so this is much slower than a count.
    pub(crate) fn statistics(&self, position: &Position, depth: NonZero<u8>) -> Statistics {
        let (moves, next) = (position.legal_moves(), AtomicUsize::new(0));
        let work = || -> Statistics {
            let own_moves = std::iter::from_fn(|| moves.get(next.fetch_add(1, Relaxed)));
            own_moves.map(|&mv| Statistics::after(position, mv, depth.get())).sum()
        };
        self.pool.as_ref().map_or_else(work, |pool| pool.broadcast(|_| work()).into_iter().sum())
    }

    /// The count under each legal move, or nothing if `stop` was raised first.
    pub(crate) fn divide(
        &self,
        position: &Position,
        depth: u8,
        stop: &AtomicBool,
    ) -> Option<Vec<(Move, u64)>> {
        let moves = if depth == 0 { Vec::new() } else { position.legal_moves() };
        let pool = self.pool.as_ref().filter(|_| depth >= THREADED_DEPTH);
        let tasks = split(position, &moves, depth, pool.is_some());
        let counts: Vec<AtomicU64> = moves.iter().map(|_| AtomicU64::new(0)).collect();
        let next = AtomicUsize::new(0);
        let walk = Walk { counting: self.counting, table: self.table.as_ref(), stop };
        let work = || {
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
                let count = walk.count(&task.position, task.depth);
                counts[task.root_move]
                    .update(Relaxed, Relaxed, |total| total.saturating_add(count));
            }
        };
        match pool {
            Some(pool) => drop(pool.broadcast(|_| work())),
            None => work(),
        }
        let counts = counts.into_iter().map(AtomicU64::into_inner);
        (!stop.load(Relaxed)).then(|| moves.into_iter().zip(counts).collect())
    }
}

/// Threads share the work out two plies down, where it comes in pieces small enough to balance.
fn split(position: &Position, moves: &[Move], depth: u8, finely: bool) -> Vec<Task> {
    let mut tasks = Vec::new();
    for (root_move, &mv) in moves.iter().enumerate() {
        let child = position.after(mv);
        if finely {
            let task = |reply| Task { root_move, position: child.after(reply), depth: depth - 2 };
            tasks.extend(child.legal_move_list().into_iter().map(task));
        } else {
            tasks.push(Task { root_move, position: child, depth: depth - 1 });
        }
    }
    tasks
}
