//! The transposition table in a file, so that a long analysis can go on another day.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::{Engine, Notice};
use crate::eval::nnue::Fingerprint;
use crate::search::TranspositionTable;
use crate::util::files::{self, naming};

const MAGIC: [u8; 8] = *b"CAPOHASH";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 32;
const CHECKSUM_BYTES: usize = 4;
const BUCKET_BYTES: usize = TranspositionTable::BUCKET_BYTES;
/// A megabyte is read or written at a time.
const CHUNK_BUCKETS: usize = 1 << 15;

struct Header {
    /// An entry holds an evaluation, which would mislead any other network.
    fingerprint: Fingerprint,
    buckets: usize,
    generation: u8,
}

fn refusal(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

impl Header {
    fn to_bytes(&self) -> Vec<u8> {
        let words = [VERSION, self.fingerprint.0].map(u32::to_le_bytes).concat();
        let sizes = [self.buckets as u64, self.generation.into()].map(u64::to_le_bytes).concat();
        [&MAGIC[..], &words, &sizes].concat()
    }

    fn read(file: &mut File) -> io::Result<Header> {
        let mut bytes = Vec::new();
        Read::take(&mut *file, HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let &[MAGIC, words, buckets, generation] = bytes.as_chunks().0 else {
            return Err(refusal("it is not a hash file of Caponier's"));
        };
        let [version, fingerprint] =
            [0, 32].map(|shift| (u64::from_le_bytes(words) >> shift) as u32);
        if version > VERSION {
            return Err(refusal(&format!("format version {version} needs a newer Caponier")));
        }
        Ok(Header {
            fingerprint: Fingerprint(fingerprint),
            buckets: usize::try_from(u64::from_le_bytes(buckets)).unwrap_or(usize::MAX),
            generation: generation[0],
        })
    }
}

/// Hands `visit` each chunk of the table, with the number of its first bucket.
fn read_chunks(
    file: &mut File,
    buckets: usize,
    mut visit: impl FnMut(usize, &[u8]),
) -> io::Result<()> {
    file.seek(SeekFrom::Start(HEADER_BYTES as u64))?;
    let mut buffer = vec![0; CHUNK_BUCKETS * BUCKET_BYTES];
    for first in (0..buckets).step_by(CHUNK_BUCKETS) {
        let chunk = &mut buffer[..CHUNK_BUCKETS.min(buckets - first) * BUCKET_BYTES];
        file.read_exact(chunk)?;
        visit(first, chunk);
    }
    Ok(())
}

fn verify(file: &mut File, header: &Header) -> io::Result<()> {
    let length =
        header.buckets as u128 * BUCKET_BYTES as u128 + (HEADER_BYTES + CHECKSUM_BYTES) as u128;
    if header.buckets == 0 || length != file.metadata()?.len().into() {
        return Err(refusal("it is damaged or cut short"));
    }
    let (mut checksum, mut stored) = (crc32fast::Hasher::new(), [0; CHECKSUM_BYTES]);
    checksum.update(&header.to_bytes());
    read_chunks(file, header.buckets, |_, chunk| checksum.update(chunk))?;
    file.read_exact(&mut stored)?;
    if checksum.finalize() != u32::from_le_bytes(stored) {
        return Err(refusal("it is damaged: its checksum does not match"));
    }
    Ok(())
}

fn write(table: &TranspositionTable, fingerprint: Fingerprint, file: &mut File) -> io::Result<()> {
    let header = Header { fingerprint, buckets: table.buckets(), generation: table.generation() };
    let (mut checksum, firsts) =
        (crc32fast::Hasher::new(), (0..header.buckets).step_by(CHUNK_BUCKETS));
    let chunks = firsts.map(|first| table.export(first, CHUNK_BUCKETS));
    for bytes in [header.to_bytes()].into_iter().chain(chunks) {
        checksum.update(&bytes);
        file.write_all(&bytes)?;
    }
    file.write_all(&checksum.finalize().to_le_bytes())?;
    file.sync_all()
}

/// A slip in the name must not cost the user a file of another kind, or another network's analysis.
fn check_replaceable(path: &Path, fingerprint: Fingerprint) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|old| old.len() > 0 || !old.is_file()) {
        open(path, fingerprint)?;
    }
    Ok(())
}

fn open(path: &Path, fingerprint: Fingerprint) -> io::Result<(File, Header)> {
    if !fs::metadata(path)?.is_file() {
        return Err(refusal("it is not an ordinary file"));
    }
    let mut file = File::open(path)?;
    let header = Header::read(&mut file)?;
    if header.fingerprint != fingerprint {
        return Err(refusal("it was made with another network"));
    }
    Ok((file, header))
}

impl Engine {
    fn hash_path(&self) -> io::Result<&Path> {
        Some(self.hash_file.as_path())
            .filter(|path| *path != "")
            .ok_or_else(|| io::Error::other("no Hash File is named"))
    }

    /// The old file stays whole until the new one is.
    pub(crate) fn save_hash(&mut self) -> io::Result<()> {
        let path = self.hash_path()?;
        check_replaceable(path, self.fingerprint()).map_err(naming(path))?;
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let scratch = target.with_added_extension(format!("{}.part", std::process::id()));
        File::create(&scratch)
            .and_then(|mut file| write(&self.table, self.fingerprint(), &mut file))
            .inspect_err(|_| drop(fs::remove_file(&scratch)))
            .map_err(naming(path))?;
        files::put_in_place(&scratch, &target)
            .map_err(|cause| files::kept_in(&scratch, path, &cause))?;
        self.notify(Notice::Remark(format!("Saved the hash to {}", path.display())));
        Ok(())
    }

    /// The table takes the file's size, since an entry's place depends on that. A file that is
    /// refused leaves the table as it was.
    pub(crate) fn load_hash(&mut self) -> io::Result<()> {
        let path = self.hash_path()?.to_owned();
        let mut load = || {
            let (mut file, header) = open(&path, self.fingerprint())?;
            verify(&mut file, &header)?;
            self.resize_table(header.buckets)?;
            self.table.resume(header.generation);
            read_chunks(&mut file, header.buckets, |first, chunk| self.table.import(first, chunk))
        };
        load().map_err(naming(&path))?;
        self.is_hash_fresh_from_file = true;
        let megabytes = self.table.buckets().div_ceil(TranspositionTable::BUCKETS_PER_MEGABYTE);
        self.notify(Notice::Remark(format!(
            "Loaded {megabytes} MB of hash from {}",
            path.display()
        )));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::engine::Limits;

    fn engine(path: &Path) -> Engine {
        let mut engine = Engine::with_hash(1).unwrap();
        engine.set_option("Use NNUE", "false").unwrap();
        engine.set_option("Hash File", path.to_str().unwrap()).unwrap();
        engine
    }

    fn nodes(engine: &mut Engine, depth: u32) -> u64 {
        engine.search(&Game::default(), &Limits::depth(depth)).nodes
    }

    #[test]
    fn a_saved_analysis_goes_on_after_a_new_game_and_in_a_table_of_another_size() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("night.hash");
        let mut first = engine(&path);
        let afresh = nodes(&mut first, 11);
        first.save_hash().unwrap();
        let mut second = engine(&path);
        second.set_option("Hash", "2").unwrap();
        second.load_hash().unwrap();
        second.new_game();
        assert!(second.table.export(0, usize::MAX) == first.table.export(0, usize::MAX));
        assert_ne!(nodes(&mut second, 11), afresh);
        second.new_game();
        assert_eq!(nodes(&mut second, 11), afresh);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_damaged_or_foreign_file_is_neither_loaded_nor_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("night.hash");
        let mut engine = engine(&path);
        engine.save_hash().unwrap();
        let whole = fs::read(&path).unwrap();
        let changed = |at: usize| [&whole[..at], &[9], &whole[at + 1..]].concat();
        for (bytes, cause, is_kept) in [
            (b"1. e4 e5 *".to_vec(), "not a hash file", true),
            (changed(8), "newer Caponier", true),
            (changed(12), "another network", true),
            (changed(5000), "checksum", false),
            (whole[..5000].to_vec(), "cut short", false),
        ] {
            fs::write(&path, &bytes).unwrap();
            assert!(engine.load_hash().unwrap_err().to_string().contains(cause), "{cause}");
            assert_eq!(engine.save_hash().is_err(), is_kept, "{cause}");
            assert_eq!(fs::read(&path).unwrap() == bytes, is_kept, "{cause}");
        }
    }

    #[test]
    fn a_file_of_version_1_opens() {
        let mut engine =
            engine(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/hash-v1.bin").as_ref());
        engine.load_hash().unwrap();
        let root = engine.table.probe(Game::default().position().key(), crate::score::Ply::ROOT);
        assert_eq!(root.map(|entry| entry.depth), Some(4));
    }
}
