//! The state files that are kept as JSON, each with a `version`.

use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{invalid, naming, open_text, replace};

/// Reads a file of a version up to `newest`. `kind` says what it should be, for an error.
pub fn read_json<T: DeserializeOwned>(path: &Path, kind: &str, newest: u64) -> io::Result<T> {
    let mut text = String::new();
    open_text(path)?.read_to_string(&mut text).map_err(naming(path))?;
    let foreign = |error| invalid(path, format!("it is not {kind}: {error}"));
    let json: serde_json::Value = serde_json::from_str(&text).map_err(foreign)?;
    match json["version"].as_u64() {
        Some(version) if version > newest => {
            Err(invalid(path, format!("format version {version} needs a newer Caponier")))
        }
        _ => serde_json::from_value(json).map_err(foreign),
    }
}

pub fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    replace(path, |out| Ok(serde_json::to_writer(out, value)?))
}
