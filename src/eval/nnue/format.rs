//! The network file. `docs/formats.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{ACTIVATION_ONE, INPUTS, MAX_BUCKETS, Network, Output, Row, WIDTH};
use crate::chess::MAX_MEN_PER_SIDE;
use crate::files::naming;
use crate::score::WinModel;

const MAGIC: &[u8; 4] = b"CPNN";
const VERSION: u16 = 1;
/// The magic word, four 16-bit numbers and the win model.
const HEADER: usize = 4 + 4 * 2 + 6 * 4;
const ROW_BYTES: usize = 2 * WIDTH;

/// The network that is built in.
static EMBEDDED: &[u8] = include_bytes!(env!("CAPONIER_NETWORK"));

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a Caponier network")]
    Foreign,
    #[error("format version {0} needs a newer Caponier")]
    Version(u16),
    #[error("its shape {0:?} is not {INPUTS} inputs, {WIDTH} wide and 1 to {MAX_BUCKETS} outputs")]
    Shape([u16; 3]),
    #[error("it is cut short")]
    CutShort,
    #[error("it is damaged: its checksum does not match")]
    Checksum,
    #[error("its {0} would overflow")]
    Overflow(&'static str),
}

const fn file_length(buckets: usize) -> usize {
    HEADER + (INPUTS + 1) * ROW_BYTES + buckets * (2 * ROW_BYTES + 4) + 4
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

    fn row(&mut self) -> Result<Row, NetworkError> {
        let stored: [i16; WIDTH] = bytemuck::cast(self.take::<ROW_BYTES>()?);
        Ok(Row(stored.map(i16::from_le)))
    }
}

impl Network {
    pub fn embedded() -> io::Result<Network> {
        Network::from_bytes(EMBEDDED)
            .map_err(|error| io::Error::other(format!("the built-in network: {error}")))
    }

    pub fn load(path: &Path) -> io::Result<Network> {
        let mut bytes = Vec::new();
        let limit = file_length(MAX_BUCKETS) as u64 + 1;
        File::open(path)
            .and_then(|file| file.take(limit).read_to_end(&mut bytes))
            .map_err(naming(path))?;
        Network::from_bytes(&bytes)
            .map_err(|error| naming(path)(io::Error::new(io::ErrorKind::InvalidData, error)))
    }

    pub fn load_or_embedded(path: Option<&Path>) -> io::Result<Network> {
        path.map_or_else(Network::embedded, Network::load)
    }

    /// Its shape and the checksum that its file ends with, which tells it from any other.
    pub fn identity(&self) -> String {
        let bytes = self.to_bytes();
        let checksum = crc32fast::hash(&bytes[..bytes.len() - 4]);
        format!("{checksum:08x} ({INPUTS} inputs, {WIDTH} wide, {} out)", self.outputs.len())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?);
        let (version, shape) =
            (reader.short()?, [reader.short()?, reader.short()?, reader.short()?]);
        if version != VERSION {
            return Err(NetworkError::Version(version));
        }
        let [INPUTS, WIDTH, buckets @ 1..=MAX_BUCKETS] = shape.map(usize::from) else {
            return Err(NetworkError::Shape(shape));
        };
        let win_model = WinModel { midpoints: reader.floats()?, spreads: reader.floats()? };
        let mut inputs = bytemuck::zeroed_box::<[Row; INPUTS]>();
        for row in inputs.iter_mut() {
            *row = reader.row()?;
        }
        let bias = reader.row()?;
        let output = |_| {
            Ok(Output {
                weights: [reader.row()?, reader.row()?],
                bias: i32::from_le_bytes(reader.take()?),
            })
        };
        let outputs = (0..buckets).map(output).collect::<Result<_, _>>()?;
        if u32::from_le_bytes(reader.take()?) != crc32fast::hash(&bytes[..file_length(buckets) - 4])
            || !reader.0.is_empty()
        {
            return Err(NetworkError::Checksum);
        }
        let network = Network { inputs, bias, outputs, win_model };
        network.check_ranges().map(|()| network)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let row_bytes = |row: &Row| row.0.into_iter().flat_map(i16::to_le_bytes);
        let mut bytes = MAGIC.to_vec();
        bytes.extend(
            [VERSION, INPUTS as u16, WIDTH as u16, self.outputs.len() as u16]
                .into_iter()
                .flat_map(u16::to_le_bytes),
        );
        bytes.extend(
            self.win_model
                .midpoints
                .into_iter()
                .chain(self.win_model.spreads)
                .flat_map(f32::to_le_bytes),
        );
        bytes.extend(self.inputs.iter().chain([&self.bias]).flat_map(row_bytes));
        for output in &self.outputs {
            bytes
                .extend(output.weights.iter().flat_map(row_bytes).chain(output.bias.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Vector arithmetic overflows without a word, so no position may be able to make it.
    pub fn check_ranges(&self) -> Result<(), NetworkError> {
        let largest = |rows: &[Row]| {
            rows.iter()
                .map(|row| row.0.iter().fold(0, |most, weight| weight.unsigned_abs().max(most)))
                .max()
                .map_or(0, i32::from)
        };
        if largest(&[self.bias]) + 2 * MAX_MEN_PER_SIDE as i32 * largest(&*self.inputs)
            > i16::MAX.into()
        {
            return Err(NetworkError::Overflow("first layer"));
        }
        let one = i32::from(ACTIVATION_ONE);
        for output in &self.outputs {
            let total = |sign: i32| {
                output
                    .weights
                    .iter()
                    .flat_map(|row| row.0)
                    .map(|weight| (sign * i32::from(weight)).max(0))
                    .sum::<i32>()
            };
            if largest(&output.weights) * one > i16::MAX.into()
                || total(1).max(total(-1)) > i32::MAX / (one * one)
            {
                return Err(NetworkError::Overflow("output weights"));
            }
        }
        if self.win_model.is_sane() { Ok(()) } else { Err(NetworkError::Overflow("win model")) }
    }
}
