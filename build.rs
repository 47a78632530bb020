//! Finds the magic numbers, writes every attack table and Zobrist key, solves a few endings
//! and indexes the opening names, so that nothing is pasted in or computed when the engine starts.

#[path = "build/bitbase.rs"]
mod bitbase;
#[path = "build/geometry.rs"]
mod geometry;
#[path = "src/endgame/layout.rs"]
mod layout;
#[path = "build/magics.rs"]
mod magics;
#[path = "build/openings.rs"]
mod openings;
#[path = "build/retrograde.rs"]
mod retrograde;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use geometry::{BISHOP_STEPS, KING_STEPS, KNIGHT_STEPS, PAWN_CAPTURES, ROOK_STEPS};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

const MAGIC_SEED: u64 = 1;
/// Changing this seed changes which positions share a table slot, and with that the bench count
/// and the keys in the catalogue of openings.
const ZOBRIST_SEED: u64 = 2;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=src/endgame/layout.rs");
    println!("cargo::rerun-if-changed={}", openings::CATALOGUE);
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    choose_network(&out)?;
    let (magics, slider_attacks) = slider_tables();
    fs::write(out.join("attacks.rs"), step_tables() + &magics)?;
    fs::write(out.join("slider_attacks.bin"), slider_attacks)?;
    fs::write(out.join("endings.bin"), retrograde::tables())?;
    fs::write(out.join("rook_knight.bin"), bitbase::rook_against_knight())?;
    openings::write_index(&out)?;
    fs::write(out.join("zobrist.rs"), zobrist_keys())
}

/// The network to build in is the committed one, unless `EVALFILE` names another. It is copied, since
/// an absolute path would go on naming the first of two checkouts that share a target folder.
fn choose_network(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=EVALFILE");
    let chosen = env::var_os("EVALFILE").filter(|path| !path.is_empty());
    let path = PathBuf::from(chosen.unwrap_or_else(|| "src/eval/nnue/default.nnue".into()));
    println!("cargo::rerun-if-changed={}", path.display());
    let naming = |error| io::Error::other(format!("{}: {error}", path.display()));
    let copy = out.join("network.nnue");
    println!("cargo::rustc-env=CAPONIER_NETWORK={}", copy.display());
    fs::write(&copy, fs::read(&path).map_err(naming)?)
}

fn per_square<T>(entry: impl FnMut(usize) -> T) -> Vec<T> {
    (0..64).map(entry).collect()
}

fn declare(name: &str, kind: &str, value: impl std::fmt::Debug) -> String {
    format!("static {name}: {kind} = {value:?};\n")
}

fn step_tables() -> String {
    let leaps = |steps| per_square(|square| geometry::leaps(square, steps));
    let rays = |steps| per_square(|square| geometry::slides(square, steps, 0));
    let pairs = |entry: fn(usize, usize) -> u64| per_square(|a| per_square(|b| entry(a, b)));
    [
        declare("PAWN", "[[u64; 64]; 2]", [leaps(&PAWN_CAPTURES[0]), leaps(&PAWN_CAPTURES[1])]),
        declare("KNIGHT", "[u64; 64]", leaps(&KNIGHT_STEPS)),
        declare("KING", "[u64; 64]", leaps(&KING_STEPS)),
        declare("BISHOP_RAYS", "[u64; 64]", rays(&BISHOP_STEPS)),
        declare("ROOK_RAYS", "[u64; 64]", rays(&ROOK_STEPS)),
        declare("BETWEEN", "[[u64; 64]; 64]", pairs(geometry::between)),
        declare("LINE", "[[u64; 64]; 64]", pairs(geometry::line)),
    ]
    .concat()
}

/// The magics as source, and the attack sets as bytes, since so many literals are slow to compile.
fn slider_tables() -> (String, Vec<u8>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(MAGIC_SEED);
    let mut attacks = Vec::new();
    let mut source = String::new();
    for (name, steps) in [("BISHOP_MAGICS", &BISHOP_STEPS), ("ROOK_MAGICS", &ROOK_STEPS)] {
        let found = per_square(|square| magics::find(square, steps, &mut attacks, &mut random));
        source += &declare(name, "[Magic; 64]", found);
    }
    // With a power-of-two length, a lookup can mask its index and needs no bounds check.
    attacks.resize(attacks.len().next_power_of_two(), 0);
    (source, attacks.into_iter().flat_map(u64::to_le_bytes).collect())
}

fn zobrist_keys() -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(ZOBRIST_SEED);
    let mut keys = || per_square(|_| random.next_u64());
    let pieces: Vec<_> = (0..12).map(|_| keys()).collect();
    [
        declare("PIECES", "[[u64; 64]; 12]", pieces),
        declare("CASTLING_ROOKS", "[u64; 64]", keys()),
        declare("EN_PASSANT", "[u64; 64]", keys()),
        declare("BLACK_TO_MOVE", "u64", random.next_u64()),
    ]
    .concat()
}
