//! The flags that `analyse`, `suite`, `review` and `openings` share.

use std::time::Duration;

use super::{arguments, note};
use crate::engine::{Engine, Limits, Notice};
use crate::search::MAX_DEPTH;

#[derive(clap::Args)]
pub struct SearchFlags {
    /// Search each position this many plies deep
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Search each position for this many nodes
    #[arg(long, value_name = "N", value_parser = arguments::positive())]
    nodes: Option<u64>,
    /// Search each position for this long: seconds, or with a unit as 250ms or 2m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// Threads to use [default: every core for review and openings, and otherwise 1]
    #[arg(long, value_name = "N", value_parser = arguments::thread_count())]
    pub threads: Option<usize>,
    /// Megabytes for the transposition table; review and openings have one for each thread
    #[arg(long, value_name = "MB", default_value_t = 32, value_parser = arguments::megabytes(1))]
    hash: usize,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
    /// Print JSON, one object to a line
    #[arg(long)]
    pub json: bool,
}

fn duration(text: &str) -> Result<Duration, String> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds = units.into_iter().find_map(|(unit, factor)| {
        Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * factor)
    });
    let time = seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|time| !time.is_zero());
    time.ok_or_else(|| "it must be a positive time, such as 1.5, 250ms or 2m".to_owned())
}

impl SearchFlags {
    /// The limits that were given, or else `default`.
    pub fn limits(&self, default: Limits) -> Limits {
        let given = Limits {
            depth: self.depth,
            nodes: self.nodes,
            move_time: self.time,
            ..Limits::default()
        };
        if given.are_absent() { default } else { given }
    }

    pub fn engine(&self, threads: usize) -> anyhow::Result<Engine> {
        let mut engine = arguments::engine_with(self.hash, &[])?;
        engine.set_option("Threads", &threads.to_string())?;
        engine.set_option("Move Overhead", "0")?;
        engine.set_option("UCI_AnalyseMode", "true")?;
        engine.set_option("SyzygyPath", self.syzygy.as_deref().unwrap_or(""))?;
        pass_on_notices(&mut engine);
        Ok(engine)
    }
}

pub fn pass_on_notices(engine: &mut Engine) {
    for Notice::Remark(text) | Notice::Fault(text) in engine.take_notices() {
        note(text);
    }
}
