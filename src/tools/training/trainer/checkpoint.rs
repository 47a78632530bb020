//! The whole state of a training run in a file, from which it goes on as if never stopped.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Losses, Model, Origin, Start, Trainer, TrainingConfig};
use crate::eval::nnue::Architecture;
use crate::tools::files::{self, naming};

const MAGIC: &[u8; 4] = b"CPCK";
const VERSION: u8 = 3;
/// Beyond the size of the largest shape.
const LARGEST_FILE: u64 = 512 << 20;
/// What a model of version 1 holds after its whole rows: the outputs' biases, and padding.
const VERSION_1_BIASES: usize = 16;

#[derive(Serialize, Deserialize)]
struct Header {
    architecture: Architecture,
    origin: Option<Origin>,
    #[serde(rename = "recipe")]
    config: TrainingConfig,
    losses: Vec<Losses>,
    steps: u32,
}

impl Header {
    fn parse(version: u8, json: &[u8]) -> Option<Header> {
        let mut header: serde_json::Value = serde_json::from_slice(json).ok()?;
        if version == 1 {
            let outputs = header["recipe"]["buckets"].as_u64()? as usize;
            header["architecture"] =
                serde_json::to_value(Architecture { outputs, ..Architecture::PLAIN }).ok()?;
        }
        if version == 2
            && let Some(start) = header["origin"].get_mut("start")
        {
            let known = if start.is_null() { Start::Nothing } else { Start::Warm };
            *start = serde_json::to_value(known).ok()?;
        }
        serde_json::from_value(header)
            .ok()
            .filter(|header: &Header| header.architecture.checked().is_ok())
    }
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it is damaged or cut short")
}

impl Trainer {
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut bytes = [&MAGIC[..], &[VERSION]].concat();
        let header = Header {
            architecture: self.model.architecture,
            origin: self.origin,
            config: self.config.clone(),
            losses: self.losses.clone(),
            steps: self.steps,
        };
        serde_json::to_writer(&mut bytes, &header)?;
        bytes.push(b'\n');
        for model in [&self.model, &self.moments[0], &self.moments[1]] {
            bytes.extend(model.values().iter().flat_map(|value| value.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        files::replace(path, |out| out.write_all(&bytes))
    }

    pub fn load(path: &Path) -> io::Result<Trainer> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes))
            .and_then(|_| Trainer::from_bytes(&bytes))
            .map_err(naming(path))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> io::Result<Trainer> {
        let Some(&[version, ref rest @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err(io::Error::other("it is not a checkpoint"));
        };
        if !(1..=VERSION).contains(&version) {
            return Err(io::Error::other(format!(
                "format version {version} needs a newer Caponier"
            )));
        }
        let (body, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() != *checksum {
            return Err(damaged());
        }
        let (json, numbers) =
            body.split_at(body.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)? + 1);
        let Header { architecture, origin, config, losses, steps } =
            Header::parse(version, json).ok_or_else(damaged)?;
        let mut trainer = Trainer {
            losses,
            steps,
            ..Trainer::new(config, origin, Model::zeroed(architecture)?)?
        };
        let mut numbers = numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        for model in [&mut trainer.model].into_iter().chain(&mut trainer.moments) {
            let read = if version == 1 { read_rows } else { read_slabs };
            read(model, &mut numbers).ok_or_else(damaged)?;
        }
        Ok(trainer)
    }
}

fn read_slabs(model: &mut Model, numbers: &mut dyn ExactSizeIterator<Item = f32>) -> Option<()> {
    model.values_mut().iter_mut().try_for_each(|value| numbers.next().map(|number| *value = number))
}

/// Version 1 has the same rows, each in one piece.
fn read_rows(model: &mut Model, numbers: &mut dyn ExactSizeIterator<Item = f32>) -> Option<()> {
    let (width, last) = (model.architecture.width, model.layout().output_biases());
    (numbers.len() >= last * width + VERSION_1_BIASES).then(|| {
        (0..last).for_each(|row| model.set_row(row, numbers.take(width)));
        model.set_row(last, numbers.take(VERSION_1_BIASES));
    })
}
