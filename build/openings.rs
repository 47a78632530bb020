//! The index of the catalogue of openings, for a binary search by a position's key.

use std::path::Path;
use std::{fs, io};

/// A heading, and then a key in hexadecimal, an ECO code, a name and the moves on each line.
pub const CATALOGUE: &str = "book/openings.tsv";

/// Writes the codes and names as lines of text, and for each a key and the offset of its line.
pub fn write_index(out: &Path) -> io::Result<()> {
    let (mut names, mut index) = (String::new(), Vec::new());
    for line in fs::read_to_string(CATALOGUE)?.lines().skip(1) {
        let [key, eco, name, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(io::Error::other(format!("{CATALOGUE}: {line:?} has not four columns")));
        };
        index.push([u64::from_str_radix(key, 16).map_err(io::Error::other)?, names.len() as u64]);
        names += &format!("{eco} {name}\n");
    }
    index.sort_unstable();
    let bytes: Vec<u8> = index.into_iter().flatten().flat_map(u64::to_le_bytes).collect();
    fs::write(out.join("opening_index.bin"), bytes)?;
    fs::write(out.join("opening_names.txt"), names)
}
