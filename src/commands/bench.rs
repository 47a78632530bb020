//! `caponier bench`

use std::io::{self, Write};

use crate::engine::{BENCH_DEPTH, Engine};
use crate::search::MAX_DEPTH;
use crate::util::cpu;

/// Search a fixed set of positions, and print the node count and the speed
#[derive(clap::Args)]
pub struct Arguments {
    /// Plies to search each position to
    #[arg(default_value_t = BENCH_DEPTH, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let (nodes, time) = Engine::new()?.bench(self.depth);
        let mut out = io::stdout();
        writeln!(out, "Depth {} with {}", self.depth, cpu::instruction_set())?;
        writeln!(out, "{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64().max(1e-6))?;
        Ok(())
    }
}
