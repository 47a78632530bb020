//! The whole state of a training run in a file, from which it goes on as if never stopped.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Losses, Model, Recipe, Trainer};
use crate::files::{self, naming};

const MAGIC: &[u8; 4] = b"CPCK";
const VERSION: u8 = 1;
/// Several times the size of any real one.
const LARGEST_FILE: u64 = 32 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    recipe: Recipe,
    losses: Vec<Losses>,
    steps: u32,
}

impl Trainer {
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut bytes = [&MAGIC[..], &[VERSION]].concat();
        serde_json::to_writer(
            &mut bytes,
            &Header { recipe: self.recipe.clone(), losses: self.losses.clone(), steps: self.steps },
        )?;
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
            .map_err(naming(path))?;
        Trainer::from_bytes(&bytes)
            .map_err(|cause| naming(path)(io::Error::new(io::ErrorKind::InvalidData, cause)))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Trainer, String> {
        let Some([version, rest @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err("it is not a checkpoint".into());
        };
        if *version != VERSION {
            return Err(format!("format version {version} needs a newer Caponier"));
        }
        let is_intact = |(_, checksum): &(&[u8], &[u8; 4])| {
            crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() == **checksum
        };
        let body = rest.split_last_chunk().filter(is_intact).map(|(body, _)| body);
        body.and_then(Trainer::from_body).ok_or_else(|| "it is damaged or cut short".into())
    }

    fn from_body(body: &[u8]) -> Option<Trainer> {
        let (header, numbers) = body.split_at(body.iter().position(|&byte| byte == b'\n')? + 1);
        let Header { recipe, losses, steps } = serde_json::from_slice(header).ok()?;
        let mut trainer = Trainer { losses, steps, ..Trainer::new(recipe, Model::zeroed()) };
        let mut numbers = numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        for model in [&mut trainer.model].into_iter().chain(&mut trainer.moments) {
            for value in model.values_mut() {
                *value = numbers.next()?;
            }
        }
        Some(trainer)
    }
}
