//! Gets what the costly options ask for: memory, threads, a network and tablebases.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::{Engine, Notice};
use crate::eval::Evaluator;
use crate::eval::nnue::{Fingerprint, Network};
use crate::search::TranspositionTable;
use crate::util::memory;

impl Engine {
    /// What was learned with one evaluation would mislead another.
    fn change_evaluation(&mut self) {
        self.threads.set_evaluator(Evaluator::new(self.uses_network.then(|| self.network.clone())));
        self.clear_hash();
    }

    pub(super) fn use_network(&mut self, uses_network: bool) {
        if std::mem::replace(&mut self.uses_network, uses_network) != uses_network {
            self.change_evaluation();
        }
    }

    pub(super) fn load_network(&mut self, path: &Path) -> io::Result<()> {
        self.set_network(Network::load_or_embedded((path != "").then_some(path))?);
        Ok(())
    }

    /// What tells the evaluation in use from any other.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        if self.uses_network { self.network.fingerprint() } else { Fingerprint::CLASSICAL }
    }

    pub(crate) fn set_network(&mut self, network: Network) {
        if network != *self.network {
            self.network = Arc::new(network);
            self.change_evaluation();
        }
    }

    /// The tables that can be opened are used even if others cannot.
    pub(super) fn open_syzygy(&mut self, folders: &Path) -> io::Result<()> {
        if self.syzygy_path.as_deref() == Some(folders) {
            return Ok(());
        }
        let found = self.syzygy.open(folders);
        self.notify(Notice::Remark(format!(
            "Found {} WDL and {} DTZ Syzygy tables, for up to {} pieces",
            found.wdl,
            found.dtz,
            self.syzygy.max_pieces()
        )));
        self.syzygy_path = found.faults.is_empty().then(|| folders.to_owned());
        if !self.is_hash_fresh_from_file {
            self.table.clear(self.threads.helper_threads());
        }
        // Something that is there and cannot be used is worse news than something that is not.
        let gravest =
            found.faults.iter().min_by_key(|fault| fault.kind() == io::ErrorKind::NotFound);
        gravest.map_or(Ok(()), |gravest| {
            let causes: Vec<_> = found.faults.iter().map(io::Error::to_string).collect();
            Err(io::Error::new(gravest.kind(), causes.join("; ")))
        })
    }

    pub(super) fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        self.resize_table(megabytes.saturating_mul(TranspositionTable::BUCKETS_PER_MEGABYTE))
    }

    /// The old table is freed first, since the two may not fit in memory together. A size that is
    /// plainly too large is refused before that, and otherwise the old size comes back empty.
    pub(super) fn resize_table(&mut self, buckets: usize) -> io::Result<()> {
        let (old, helpers) = (self.table.buckets(), self.threads.helper_threads());
        if buckets == old {
            return Ok(());
        }
        let growth = buckets.saturating_sub(old).saturating_mul(TranspositionTable::BUCKET_BYTES);
        memory::ensure_available(growth)?;
        self.table = TranspositionTable::with_buckets(1, None)?;
        match TranspositionTable::with_buckets(buckets, helpers) {
            Ok(table) => self.table = table,
            Err(error) => {
                self.table = TranspositionTable::with_buckets(old, helpers)?;
                return Err(error);
            }
        }
        Ok(())
    }

    pub(super) fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        self.threads.resize(threads)
    }
}
