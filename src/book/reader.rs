//! Looks positions up in a book by binary search, so that a large one is never loaded.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::entry::{ENTRY_BYTES, Entry, move_code};
use crate::chess::{Game, MAX_MOVES, Move};
use crate::interop::polyglot_key;
use crate::util::files::naming;

static BUILT_IN: &[u8] = include_bytes!("../../book/repertoire.bin");
/// How many evenly spaced entries must be in order for a file to pass as a book.
const SPOT_CHECKS: u64 = 64;

pub struct Book {
    /// Absent for the built-in book.
    file: Option<(File, PathBuf)>,
    entries: u64,
}

/// The key of a game's present position.
pub fn game_key(game: &Game) -> u64 {
    polyglot_key(game.position(), game.moves().last().copied())
}

impl Book {
    pub fn built_in() -> Book {
        Book { file: None, entries: (BUILT_IN.len() / ENTRY_BYTES) as u64 }
    }

    pub fn open(path: &Path) -> io::Result<Book> {
        let refuse = |cause: String| {
            naming(path)(io::Error::new(
                io::ErrorKind::InvalidData,
                format!("it is not a Polyglot book: {cause}"),
            ))
        };
        let metadata = path.metadata().map_err(naming(path))?;
        if !metadata.is_file() {
            return Err(refuse("it is not a file".to_owned()));
        }
        if !metadata.len().is_multiple_of(ENTRY_BYTES as u64) {
            return Err(refuse(format!(
                "its {} bytes are not a multiple of {ENTRY_BYTES}",
                metadata.len()
            )));
        }
        let file = File::open(path).map_err(naming(path))?;
        let book = Book {
            file: Some((file, path.to_owned())),
            entries: metadata.len() / ENTRY_BYTES as u64,
        };
        let spots = (0..book.entries).step_by((book.entries / SPOT_CHECKS + 1) as usize);
        let keys: Vec<u64> =
            spots.map(|index| Ok(book.entry(index)?.key)).collect::<io::Result<_>>()?;
        if keys.is_sorted() {
            Ok(book)
        } else {
            Err(refuse("its keys are not in order".to_owned()))
        }
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        let Some((file, path)) = &self.file else {
            return Ok(Entry::from_bytes(BUILT_IN.as_chunks().0[index as usize]));
        };
        let (mut file, mut bytes) = (file, [0; ENTRY_BYTES]);
        file.seek(SeekFrom::Start(index * ENTRY_BYTES as u64))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(naming(path))?;
        Ok(Entry::from_bytes(bytes))
    }

    /// The book's legal moves in the game's present position, with their weights, heaviest first.
    pub fn moves(&self, game: &Game) -> io::Result<Vec<(Move, u16)>> {
        let key = game_key(game);
        let (mut low, mut high) = (0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle)?.key < key { low = middle + 1 } else { high = middle }
        }
        let (legal, mut found) = (game.position().legal_moves(), Vec::new());
        for index in (low..self.entries).take(MAX_MOVES) {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            found.extend(
                legal.iter().find(|&&mv| move_code(mv) == entry.code).map(|&mv| (mv, entry.weight)),
            );
        }
        found.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        Ok(found)
    }
}
