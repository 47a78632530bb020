//! The network file. `docs/formats.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;

use super::rows::Tile;
use super::{ACTIVATION_ONE, Architecture, Network, PIECE_INPUTS, Rows, ShapeError};
use crate::chess::MAX_PIECES_PER_SIDE;
use crate::score::WinModel;
use crate::util::files::{self, naming};

const MAGIC: &[u8; 4] = b"CPNN";
const VERSION: u16 = 3;
/// Versions 1 and 2 do not record their experience. It is taken to be that of the network which was
/// built in at the time, since nearly all others descend from it.
const ASSUMED_EXPERIENCE: [u64; 2] = [25_000_000, 105_000_000];
/// Beyond the size of the largest shape.
const LARGEST_FILE: u64 = 64 << 20;
/// The header's bits for the parts that a network may lack.
const ATTACKS: u16 = 1;
const PAWN_STATES: u16 = 2;
const GATE: u16 = 4;

/// The network that is built in.
static EMBEDDED: &[u8] = include_bytes!(env!("CAPONIER_NETWORK"));

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a Caponier network")]
    Foreign,
    #[error("format version {0} needs a newer Caponier")]
    Version(u16),
    #[error("it has inputs that this Caponier does not know")]
    Inputs,
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error("it is cut short")]
    CutShort,
    #[error("it is damaged: its checksum does not match")]
    Checksum,
    #[error("its {0} would overflow")]
    Overflow(&'static str),
}

/// The checksum of a network's weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub u32);

impl Fingerprint {
    /// Stands for the classical evaluation, which has no weights to check.
    pub const CLASSICAL: Fingerprint = Fingerprint(1);
}

/// A weight, which a file holds with its low byte first.
trait Weight: Pod {
    /// Turns the file's order into the machine's, or back.
    fn reordered(self) -> Self;
}

impl Weight for i8 {
    fn reordered(self) -> i8 {
        self
    }
}

impl Weight for i16 {
    fn reordered(self) -> i16 {
        self.to_le()
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], NetworkError> {
        let (&bytes, rest) = self.0.split_first_chunk().ok_or(NetworkError::CutShort)?;
        self.0 = rest;
        Ok(bytes)
    }

    fn short(&mut self) -> Result<u16, NetworkError> {
        self.take().map(u16::from_le_bytes)
    }

    fn floats(&mut self) -> Result<[f32; 3], NetworkError> {
        Ok([self.take()?, self.take()?, self.take()?].map(f32::from_le_bytes))
    }

    fn fill<T: Weight>(&mut self, tiles: &mut [Tile<T>]) -> Result<(), NetworkError> {
        for tile in tiles {
            let bytes = bytemuck::cast_slice_mut(&mut tile.0);
            self.0.read_exact(bytes).map_err(|_| NetworkError::CutShort)?;
            tile.0.iter_mut().for_each(|weight| *weight = weight.reordered());
        }
        Ok(())
    }

    fn version(&mut self) -> Result<u16, NetworkError> {
        match self.short()? {
            version @ 1..=VERSION => Ok(version),
            version => Err(NetworkError::Version(version)),
        }
    }

    fn architecture(&mut self, version: u16) -> Result<Architecture, NetworkError> {
        let [pieces, width, outputs] =
            [self.short()?, self.short()?, self.short()?].map(usize::from);
        let parts = if version == 1 { 0 } else { self.short()? };
        if !pieces.is_multiple_of(PIECE_INPUTS) || parts & !(ATTACKS | PAWN_STATES | GATE) != 0 {
            return Err(NetworkError::Inputs);
        }
        let [has_attacks, has_pawn_states, has_gate] =
            [ATTACKS, PAWN_STATES, GATE].map(|part| parts & part != 0);
        let king_buckets = pieces / PIECE_INPUTS;
        Ok(Architecture { width, king_buckets, has_attacks, has_pawn_states, has_gate, outputs }
            .checked()?)
    }
}

fn write<T: Weight>(bytes: &mut Vec<u8>, tiles: &[Tile<T>]) {
    for tile in tiles {
        bytes.extend_from_slice(bytemuck::cast_slice(&tile.0.map(T::reordered)));
    }
}

impl Network {
    pub fn embedded() -> io::Result<Network> {
        Network::from_bytes(EMBEDDED)
            .map_err(|error| io::Error::other(format!("the built-in network: {error}")))
    }

    /// One copy of the built-in network, for all the engines of a program.
    pub fn shared_embedded() -> io::Result<Arc<Network>> {
        static SHARED: OnceLock<Arc<Network>> = OnceLock::new();
        match SHARED.get() {
            Some(network) => Ok(network.clone()),
            None => {
                Network::embedded().map(|network| SHARED.get_or_init(|| Arc::new(network)).clone())
            }
        }
    }

    /// The built-in network's shape, and the checksum that its file ends with.
    pub fn embedded_identity() -> io::Result<String> {
        let architecture = Network::embedded()?.architecture;
        Ok(format!("{:08x} ({architecture})", stored_checksum(EMBEDDED)))
    }

    /// What tells its weights from any other network's. A new win model leaves it as it is.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut bytes = Vec::new();
        self.write_weights(&mut bytes);
        Fingerprint(crc32fast::hash(&bytes))
    }

    pub fn load(path: &Path) -> io::Result<Network> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes))
            .map_err(naming(path))?;
        Network::from_bytes(&bytes).map_err(|error| files::invalid(path, error))
    }

    pub fn load_or_embedded(path: Option<&Path>) -> io::Result<Network> {
        path.map_or_else(Network::embedded, Network::load)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?);
        let version = reader.version()?;
        let architecture = reader.architecture(version)?;
        let win_model = WinModel { midpoints: reader.floats()?, spreads: reader.floats()? };
        let mut network = Network::zeroed(architecture, win_model);
        network.experience = match ASSUMED_EXPERIENCE.get(usize::from(version) - 1) {
            Some(&assumed) => assumed,
            None => u64::from_le_bytes(reader.take()?),
        };
        reader.fill(network.pieces.tiles_mut())?;
        reader.fill(network.bias.tiles_mut())?;
        for (output, bias) in network.output_biases.iter_mut().enumerate() {
            reader.fill(network.outputs.row_mut(2 * output))?;
            reader.fill(network.outputs.row_mut(2 * output + 1))?;
            *bias = i32::from_le_bytes(reader.take()?);
        }
        reader.fill(network.attacks.tiles_mut())?;
        reader.fill(network.pawns.tiles_mut())?;
        if architecture.has_gate {
            reader.fill(network.gate.tiles_mut())?;
        }
        let checksum = u32::from_le_bytes(reader.take()?);
        if !reader.0.is_empty() || checksum != crc32fast::hash(&bytes[..bytes.len() - 4]) {
            return Err(NetworkError::Checksum);
        }
        network.check_ranges().map(|()| network)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Architecture { width, outputs, has_attacks, has_pawn_states, has_gate, .. } =
            self.architecture;
        let sizes = [self.architecture.piece_inputs(), width, outputs].map(|size| size as u16);
        let parts = ATTACKS * u16::from(has_attacks)
            + PAWN_STATES * u16::from(has_pawn_states)
            + GATE * u16::from(has_gate);
        let header = [VERSION].into_iter().chain(sizes).chain([parts]);
        let mut bytes = MAGIC.to_vec();
        bytes.extend(header.flat_map(u16::to_le_bytes));
        let WinModel { midpoints, spreads } = self.win_model;
        bytes.extend(midpoints.into_iter().chain(spreads).flat_map(f32::to_le_bytes));
        bytes.extend(self.experience.to_le_bytes());
        self.write_weights(&mut bytes);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn write_weights(&self, bytes: &mut Vec<u8>) {
        write(bytes, self.pieces.tiles());
        write(bytes, self.bias.tiles());
        for (output, bias) in self.output_biases.iter().enumerate() {
            write(bytes, self.outputs.row(2 * output));
            write(bytes, self.outputs.row(2 * output + 1));
            bytes.extend(bias.to_le_bytes());
        }
        write(bytes, self.attacks.tiles());
        write(bytes, self.pawns.tiles());
        if self.architecture.has_gate {
            write(bytes, self.gate.tiles());
        }
    }

    /// Vector arithmetic overflows without a word, so no position may be able to make it.
    pub fn check_ranges(&self) -> Result<(), NetworkError> {
        let max_pieces = 2 * MAX_PIECES_PER_SIDE as i32;
        let pawn_state = if self.architecture.has_pawn_states { -i32::from(i8::MIN) } else { 0 };
        if largest(&self.bias) + max_pieces * (largest(&self.pieces) + pawn_state) > i16::MAX.into()
        {
            return Err(NetworkError::Overflow("first layer"));
        }
        if can_overflow(&self.outputs, self.architecture.outputs) {
            return Err(NetworkError::Overflow("output weights"));
        }
        if can_overflow(&self.gate, 1) {
            return Err(NetworkError::Overflow("gate"));
        }
        if self.win_model.is_sane() { Ok(()) } else { Err(NetworkError::Overflow("win model")) }
    }
}

fn stored_checksum(bytes: &[u8]) -> u32 {
    bytes.last_chunk().map_or(0, |&checksum| u32::from_le_bytes(checksum))
}

/// Whether the activations can be too much for one of these pairs of rows, or for a single weight.
fn can_overflow(rows: &Rows<i16>, pairs: usize) -> bool {
    let one = i32::from(ACTIVATION_ONE);
    let total = |pair: usize, sign: i32| -> i32 {
        let weights = rows.values(2 * pair).chain(rows.values(2 * pair + 1));
        weights.map(|&weight| (sign * i32::from(weight)).max(0)).sum()
    };
    let is_too_heavy = |pair| total(pair, 1).max(total(pair, -1)) > i32::MAX / (one * one);
    largest(rows) * one > i16::MAX.into() || (0..pairs).any(is_too_heavy)
}

fn largest(rows: &Rows<i16>) -> i32 {
    let of_tile =
        |weights: &[i16]| weights.iter().fold(0, |most, weight| weight.unsigned_abs().max(most));
    rows.tiles().iter().map(|tile| of_tile(&tile.0)).max().map_or(0, i32::from)
}
