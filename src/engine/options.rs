//! The one table of options, which every protocol advertises and sets in its own words.

use std::ffi::OsStr;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use super::opening::DEFAULT_BOOK_DEPTH;
use super::{DEFAULT_HASH, Engine};
use crate::endgame::MAX_PIECES;
use crate::levels::{DEFAULT_ELO, ELO_RANGE, TOP_LEVEL};
use crate::util::files::excerpt;

/// In megabytes.
pub(crate) const MAX_HASH: i64 = 1 << 20;
pub(crate) const MAX_THREADS: i64 = 1024;

/// Why an option was not set.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option named {0:?}")]
    Unknown(String),
    /// The value is of the wrong kind, or out of range.
    #[error("{name} must be {expected}, not {value:?}")]
    Invalid {
        /// The option.
        name: &'static str,
        /// What it takes.
        expected: String,
        /// What it was given.
        value: String,
    },
    /// The value asks for memory, threads or a file that cannot be had.
    #[error("{name} could not be set: {cause}")]
    Unavailable {
        /// The option.
        name: &'static str,
        /// What went wrong.
        cause: io::Error,
    },
}

impl OptionError {
    /// GUIs name tablebase folders by default that most users do not have, so this is no alarm.
    pub(crate) fn is_missing_tablebase(&self) -> bool {
        matches!(self, OptionError::Unavailable { name: "SyzygyPath", cause }
            if cause.kind() == io::ErrorKind::NotFound)
    }
}

pub(crate) struct EngineOption {
    pub name: &'static str,
    pub kind: Kind,
}

type Setter<T> = Box<dyn Fn(&mut Engine, T) -> io::Result<()>>;

pub(crate) enum Kind {
    Check {
        default: bool,
        set: fn(&mut Engine, bool),
    },
    /// A switch, off by default, for how a protocol writes. It changes nothing in the engine.
    Notation,
    Spin {
        default: i64,
        range: RangeInclusive<i64>,
        set: Setter<i64>,
    },
    /// A path, which is empty by default.
    Path {
        set: fn(&mut Engine, &Path) -> io::Result<()>,
    },
    Button {
        press: fn(&mut Engine) -> io::Result<()>,
    },
}

fn check(name: &'static str, default: bool, set: fn(&mut Engine, bool)) -> EngineOption {
    EngineOption { name, kind: Kind::Check { default, set } }
}

/// A number that can always be granted.
fn spin(
    name: &'static str,
    default: i64,
    range: RangeInclusive<i64>,
    set: impl Fn(&mut Engine, i64) + 'static,
) -> EngineOption {
    let set = Box::new(move |engine: &mut Engine, value| {
        set(engine, value);
        Ok(())
    });
    EngineOption { name, kind: Kind::Spin { default, range, set } }
}

/// An amount of something that the machine may not have.
fn resource(
    name: &'static str,
    default: usize,
    most: i64,
    set: fn(&mut Engine, usize) -> io::Result<()>,
) -> EngineOption {
    let set = Box::new(move |engine: &mut Engine, value| set(engine, value as usize));
    EngineOption { name, kind: Kind::Spin { default: default as i64, range: 1..=most, set } }
}

fn path(name: &'static str, set: fn(&mut Engine, &Path) -> io::Result<()>) -> EngineOption {
    EngineOption { name, kind: Kind::Path { set } }
}

fn button(name: &'static str, press: fn(&mut Engine) -> io::Result<()>) -> EngineOption {
    EngineOption { name, kind: Kind::Button { press } }
}

impl EngineOption {
    pub fn all() -> Vec<EngineOption> {
        let options = [
            resource("Hash", DEFAULT_HASH, MAX_HASH, Engine::set_hash),
            button("Clear Hash", |engine| {
                engine.clear_hash();
                Ok(())
            }),
            check("Never Clear Hash", false, |engine, on| engine.never_clears_hash = on),
            path("Hash File", |engine, path| {
                engine.hash_file = path.to_owned();
                Ok(())
            }),
            button("Save Hash to File", Engine::save_hash),
            button("Load Hash from File", Engine::load_hash),
            resource("Threads", 1, MAX_THREADS, Engine::set_threads),
            spin("MultiPV", 1, 1..=500, |engine, lines| engine.settings.lines = lines as usize),
            check("Ponder", false, |engine, on| engine.settings.may_ponder = on),
            spin("Move Overhead", 10, 0..=60_000, |engine, milliseconds| {
                engine.settings.move_overhead = Duration::from_millis(milliseconds as u64);
            }),
            EngineOption { name: "UCI_Chess960", kind: Kind::Notation },
            check("UCI_AnalyseMode", false, |engine, on| engine.settings.is_analysis = on),
            EngineOption { name: "UCI_ShowWDL", kind: Kind::Notation },
            check("UCI_LimitStrength", false, |engine, on| engine.strength.is_limited = on),
            spin(
                "UCI_Elo",
                DEFAULT_ELO.into(),
                (*ELO_RANGE.start()).into()..=(*ELO_RANGE.end()).into(),
                |engine, elo| engine.strength.elo = elo as u32,
            ),
            spin("Skill Level", TOP_LEVEL.into(), 0..=TOP_LEVEL.into(), |engine, level| {
                engine.strength.level = level as u32
            }),
            check("Use NNUE", true, Engine::use_network),
            path("EvalFile", Engine::load_network),
            check("OwnBook", false, |engine, on| engine.opening.is_enabled = on),
            path("BookFile", |engine, path| engine.opening.open(path)),
            spin("Book Depth", DEFAULT_BOOK_DEPTH.into(), 0..=255, |engine, moves| {
                engine.opening.depth = moves as u16
            }),
            check("Best Book Move", false, |engine, on| engine.opening.plays_best = on),
            path("SyzygyPath", Engine::open_syzygy),
            spin("SyzygyProbeDepth", 1, 1..=100, |engine, plies| {
                engine.syzygy.probe_depth = plies as i32
            }),
            spin("SyzygyProbeLimit", MAX_PIECES as i64, 0..=MAX_PIECES as i64, |engine, pieces| {
                engine.syzygy.probe_limit = pieces as usize
            }),
            check("Syzygy50MoveRule", true, |engine, on| engine.syzygy.minds_fifty_moves = on),
            path("Debug Log File", |engine, path| engine.log.open(path)),
        ];
        options.into_iter().chain(search_parameters()).collect()
    }

    pub fn named(name: &str) -> Result<EngineOption, OptionError> {
        let squeezed = |name: &str| name.replace(char::is_whitespace, "").to_ascii_lowercase();
        let found =
            EngineOption::all().into_iter().find(|option| squeezed(option.name) == squeezed(name));
        found.ok_or_else(|| OptionError::Unknown(excerpt(name)))
    }

    fn invalid(&self, expected: String, value: &str) -> OptionError {
        OptionError::Invalid { name: self.name, expected, value: excerpt(value) }
    }

    pub fn switch(&self, value: &OsStr) -> Result<bool, OptionError> {
        let value = value.to_string_lossy();
        match value.trim().to_ascii_lowercase().as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(self.invalid("true or false".to_owned(), value.trim())),
        }
    }

    pub fn set(&self, engine: &mut Engine, given: &OsStr) -> Result<(), OptionError> {
        let text = given.to_string_lossy();
        let (name, value) = (self.name, text.trim());
        let invalid = |expected: String| self.invalid(expected, value);
        let unavailable = |cause| OptionError::Unavailable { name, cause };
        match &self.kind {
            Kind::Check { set, .. } => set(engine, self.switch(given)?),
            Kind::Notation => self.switch(given).map(drop)?,
            Kind::Spin { range, set, .. } => {
                let expected =
                    || invalid(format!("a whole number from {} to {}", range.start(), range.end()));
                let number = value
                    .parse()
                    .ok()
                    .filter(|number| range.contains(number))
                    .ok_or_else(expected)?;
                set(engine, number).map_err(unavailable)?;
            }
            Kind::Path { set } => set(engine, plain_path(given)).map_err(unavailable)?,
            Kind::Button { press } => press(engine).map_err(unavailable)?,
        }
        Ok(())
    }
}

/// UCI spells the empty string `<empty>`, and Windows copies a path with quotes round it.
fn plain_path(value: &OsStr) -> &Path {
    let Some(text) = value.to_str().map(str::trim) else { return Path::new(value) };
    let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    Path::new(if unquoted == "<empty>" { "" } else { unquoted })
}

#[cfg(feature = "tune")]
fn search_parameters() -> impl Iterator<Item = EngineOption> {
    crate::search::Parameters::ALL.iter().map(|parameter| {
        let range = i64::from(*parameter.range.start())..=i64::from(*parameter.range.end());
        spin(parameter.name, parameter.default.into(), range, |engine, value| {
            *(parameter.field)(&mut engine.settings.parameters) = value as i32;
        })
    })
}

#[cfg(not(feature = "tune"))]
fn search_parameters() -> impl Iterator<Item = EngineOption> {
    std::iter::empty()
}
