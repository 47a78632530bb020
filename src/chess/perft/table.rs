//! Remembers the counts of subtrees, for all threads at once and without locks.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::chess::Key;
use crate::util::memory::HugeSlice;

#[derive(bytemuck::Zeroable)]
struct Slot {
    /// The label mixed with the count, so that halves written by two threads match no label.
    seal: AtomicU64,
    count: AtomicU64,
}

pub(super) struct CountTable(HugeSlice<Slot>);

/// Stands for one position at one depth.
fn label(key: Key, depth: u8) -> u64 {
    const SPREAD: u64 = u64::MAX / 67;
    key.0.wrapping_add(SPREAD.wrapping_mul(depth.into()))
}

impl CountTable {
    pub fn new(megabytes: usize) -> io::Result<CountTable> {
        HugeSlice::with_megabytes(megabytes).map(CountTable)
    }

    pub fn get(&self, key: Key, depth: u8) -> Option<u64> {
        let label = label(key, depth);
        let slot = self.0.slot_for(label);
        let count = slot.count.load(Relaxed);
        (slot.seal.load(Relaxed) ^ count == label).then_some(count)
    }

    pub fn put(&self, key: Key, depth: u8, count: u64) {
        let label = label(key, depth);
        let slot = self.0.slot_for(label);
        slot.seal.store(label ^ count, Relaxed);
        slot.count.store(count, Relaxed);
    }
}
