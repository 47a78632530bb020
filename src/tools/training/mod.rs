//! Learning from self-play: the games, their file format, and the fitting of weights to them.
//! Only `imitation`, for the weak levels, learns from people.

mod adam;
pub mod calibration;
pub mod datafile;
pub mod datagen;
mod detours;
mod endings;
pub mod imitation;
pub mod import;
pub mod learning;
pub mod lesson;
mod openings;
pub mod record;
mod self_play;
mod side_lines;
#[cfg(any(test, feature = "tune"))]
pub mod spsa;
pub mod trainer;
pub mod tuner;
pub mod win_fit;
pub mod yardstick;

use std::io;
use std::path::Path;

use super::files;
use crate::eval::nnue::Network;

/// The logistic function, which turns a score into an expected result.
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

impl Network {
    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        files::replace(path, |out| out.write_all(&self.to_bytes()))
    }
}
