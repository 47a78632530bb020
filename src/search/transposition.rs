//! The transposition table (TT): what earlier searches learned about a position, shared by all threads.
//!
//! It takes no locks. An entry is one atomic word, and its check bits are mixed with that word, so
//! an entry torn between two writers is almost surely ignored. Its move is tested before it is played.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon_core::ThreadPool;

use super::parameters::Parameters;
use crate::chess::{Key, Move};
use crate::score::{Bound, Ply, Score};
use crate::util::cpu;
use crate::util::memory::HugeSlice;

const WAYS: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;
const GENERATIONS: u8 = 32;

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best_move: Option<Move>,
    /// Absent when only the evaluation was stored.
    pub result: Option<(Score, Bound)>,
    /// The static evaluation before any correction. It means nothing in check.
    pub raw_eval: Score,
    /// In whole plies; 0 for the quiescence search.
    pub depth: i32,
    /// The position has been on a principal variation.
    pub was_pv: bool,
}

/// An entry in one word. From the low end: move, score and evaluation in 16 bits each, depth plus
/// one in 8, bound in 2, the PV mark in 1, and the generation in 5. An empty slot is zero.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(entry: &Entry, ply: Ply, generation: u8) -> Packed {
        let (score, bound) =
            entry.result.map_or((Score::DRAW, 0), |(score, bound)| (score, bound as u64));
        Packed(
            u64::from(entry.best_move.map_or(0, Move::code))
                // Mates are stored as seen from this node, which may be reached at another ply.
                | u64::from(score.nearer_by(ply.count()).0 as u16) << 16
                | u64::from(entry.raw_eval.0 as u16) << 32
                | (entry.depth.clamp(0, 254) as u64 + 1) << 48
                | bound << 56
                | u64::from(entry.was_pv) << 58
                | u64::from(generation) << 59,
        )
    }

    #[inline(always)]
    fn unpack(self, ply: Ply) -> Entry {
        let score = Score(i32::from((self.0 >> 16) as i16)).nearer_by(-ply.count());
        let bound = [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)]
            [(self.0 >> 56 & 3) as usize];
        Entry {
            best_move: Move::from_code(self.0 as u16),
            result: bound.map(|bound| (score, bound)),
            raw_eval: Score(i32::from((self.0 >> 32) as i16)),
            depth: self.depth(),
            was_pv: self.0 >> 58 & 1 != 0,
        }
    }

    #[inline(always)]
    fn depth(self) -> i32 {
        i32::from((self.0 >> 48) as u8) - 1
    }

    /// How many searches ago it was written.
    #[inline(always)]
    fn age(self, generation: u8) -> i32 {
        i32::from(generation.wrapping_sub((self.0 >> 59) as u8) % GENERATIONS)
    }

    #[inline(always)]
    fn check(self, key: Key) -> u64 {
        (key.0 ^ self.0 ^ self.0 >> CHECK_BITS ^ self.0 >> (2 * CHECK_BITS)) & CHECK_MASK
    }
}

/// Three entries and their check bits, in half a cache line.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    entries: [AtomicU64; WAYS],
    checks: AtomicU64,
}

impl Bucket {
    fn words(&self) -> impl Iterator<Item = &AtomicU64> {
        self.entries.iter().chain([&self.checks])
    }

    #[inline(always)]
    fn entry(&self, way: usize) -> Packed {
        Packed(self.entries[way].load(Relaxed))
    }

    #[inline(always)]
    fn find(&self, key: Key) -> Option<(usize, Packed)> {
        let checks = self.checks.load(Relaxed);
        (0..WAYS).map(|way| (way, self.entry(way))).find(|&(way, packed)| {
            packed.check(key) == checks >> (way * CHECK_BITS) & CHECK_MASK && packed.0 != 0
        })
    }

    #[inline(always)]
    fn write(&self, way: usize, key: Key, packed: Packed) {
        let others = self.checks.load(Relaxed) & !(CHECK_MASK << (way * CHECK_BITS));
        self.entries[way].store(packed.0, Relaxed);
        self.checks.store(others | packed.check(key) << (way * CHECK_BITS), Relaxed);
    }
}

pub(crate) struct TranspositionTable {
    buckets: HugeSlice<Bucket>,
    generation: u8,
    is_used: bool,
}

impl TranspositionTable {
    pub const BUCKET_BYTES: usize = size_of::<Bucket>();
    pub const BUCKETS_PER_MEGABYTE: usize = (1 << 20) / Self::BUCKET_BYTES;

    /// Of at least one megabyte.
    pub fn new(megabytes: usize) -> io::Result<TranspositionTable> {
        TranspositionTable::with_buckets(
            megabytes.max(1).saturating_mul(Self::BUCKETS_PER_MEGABYTE),
            None,
        )
    }

    pub fn with_buckets(
        count: usize,
        helpers: Option<&ThreadPool>,
    ) -> io::Result<TranspositionTable> {
        let buckets = HugeSlice::new_with(count, helpers)?;
        Ok(TranspositionTable { buckets, generation: 0, is_used: false })
    }

    pub fn clear(&mut self, helpers: Option<&ThreadPool>) {
        if std::mem::take(&mut self.is_used) {
            self.buckets.clear(helpers);
        }
        self.generation = 0;
    }

    /// Makes all present entries one search older.
    pub fn begin_search(&mut self) {
        self.generation = (self.generation + 1) % GENERATIONS;
        self.is_used = true;
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        cpu::prefetch(self.buckets.slot_for(key.0));
    }

    #[inline(always)]
    pub fn probe(&self, key: Key, ply: Ply) -> Option<Entry> {
        self.buckets.slot_for(key.0).find(key).map(|(_, packed)| packed.unpack(ply))
    }

    #[inline(always)]
    pub fn store(&self, key: Key, ply: Ply, mut entry: Entry, parameters: &Parameters) {
        let bucket = self.buckets.slot_for(key.0);
        let way = match bucket.find(key) {
            Some((_, old)) if self.outranks(old, &entry, parameters) => return,
            Some((way, old)) => {
                entry.best_move = entry.best_move.or(Move::from_code(old.0 as u16));
                way
            }
            None => {
                (0..WAYS).min_by_key(|&way| self.worth(bucket.entry(way), parameters)).unwrap_or(0)
            }
        };
        bucket.write(way, key, Packed::new(&entry, ply, self.generation));
    }

    /// A bound from a much shallower search does not replace what this search has already found.
    #[inline(always)]
    fn outranks(&self, old: Packed, new: &Entry, parameters: &Parameters) -> bool {
        let is_exact = matches!(new.result, Some((_, Bound::Exact)));
        !is_exact
            && old.age(self.generation) == 0
            && old.depth()
                > new.depth
                    + parameters.tt_replace_slack()
                    + parameters.tt_replace_pv_slack() * i32::from(new.was_pv)
    }

    /// Deep and recent entries are the last to be evicted.
    #[inline(always)]
    fn worth(&self, packed: Packed, parameters: &Parameters) -> i32 {
        if packed.0 == 0 {
            i32::MIN
        } else {
            packed.depth() - parameters.tt_plies_per_age() * packed.age(self.generation)
        }
    }

    /// How many of a thousand sampled entries the present search has written.
    pub fn hashfull(&self) -> u32 {
        let entries = self.buckets.iter().flat_map(|bucket| (0..WAYS).map(|way| bucket.entry(way)));
        entries
            .take(1000)
            .filter(|packed| packed.0 != 0 && packed.age(self.generation) == 0)
            .count() as u32
    }
}

/// The table as bytes, for a file. A change to `Packed`, `Bucket` or the keys needs a new version of that.
impl TranspositionTable {
    pub fn buckets(&self) -> usize {
        self.buckets.len()
    }

    pub fn generation(&self) -> u8 {
        self.generation
    }

    /// Up to `count` buckets from the `first` on.
    pub fn export(&self, first: usize, count: usize) -> Vec<u8> {
        let words = self.buckets[first..].iter().take(count).flat_map(Bucket::words);
        words.map(|word| word.load(Relaxed).to_le_bytes()).collect::<Vec<_>>().into_flattened()
    }

    pub fn import(&mut self, first: usize, bytes: &[u8]) {
        let words = self.buckets[first..].iter().flat_map(Bucket::words);
        for (word, &stored) in words.zip(bytes.as_chunks().0) {
            word.store(u64::from_le_bytes(stored), Relaxed);
        }
    }

    /// The next search goes on with the one that wrote this generation, whose entries so stay young.
    pub fn resume(&mut self, generation: u8) {
        (self.generation, self.is_used) = (generation.wrapping_sub(1) % GENERATIONS, true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32, score: Score) -> Entry {
        let result = Some((score, Bound::Lower));
        Entry {
            best_move: Move::from_code(0x1234),
            result,
            raw_eval: Score(-37),
            depth,
            was_pv: true,
        }
    }

    #[test]
    fn an_entry_comes_back_whole_with_its_mate_moved_to_the_new_ply() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(
            Key(77),
            Ply::new(3),
            entry(9, Score::mated_at(Ply::new(8))),
            &Parameters::DEFAULT,
        );
        assert_eq!(
            table.probe(Key(77), Ply::new(5)),
            Some(entry(9, Score::mated_at(Ply::new(10))))
        );
        assert_eq!(table.probe(Key(78), Ply::ROOT), None);
        assert_eq!(table.probe(Key(0), Ply::ROOT), None);
    }

    #[test]
    fn a_result_without_a_move_keeps_the_old_move() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(Key(5), Ply::ROOT, entry(4, Score(10)), &Parameters::DEFAULT);
        table.store(
            Key(5),
            Ply::ROOT,
            Entry { best_move: None, ..entry(5, Score(20)) },
            &Parameters::DEFAULT,
        );
        assert_eq!(table.probe(Key(5), Ply::ROOT), Some(entry(5, Score(20))));
    }

    #[test]
    fn a_full_bucket_evicts_its_shallowest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 7), (4, 1)] {
            table.store(Key(key), Ply::ROOT, entry(depth, Score(0)), &Parameters::DEFAULT);
        }
        assert_eq!(
            [1, 2, 3, 4].map(|key| table.probe(Key(key), Ply::ROOT).is_some()),
            [true, false, true, true]
        );
    }
}
