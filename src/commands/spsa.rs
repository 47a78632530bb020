//! `caponier spsa`, as far as OpenBench needs it.

use std::io::{self, Write};

use crate::search::{Parameter, Parameters};

/// How far a value follows each result at the end of a tune on OpenBench, relative to its step.
const FINAL_RATE: f64 = 0.002;

/// List the search parameters, as inputs for a tune on OpenBench
#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        Ok(Parameters::ALL.iter().try_for_each(print_for_openbench)?)
    }
}

fn print_for_openbench(Parameter { name, default, range, step, .. }: &Parameter) -> io::Result<()> {
    let (min, max) = (range.start(), range.end());
    writeln!(io::stdout(), "{name}, int, {default}, {min}, {max}, {step:.2}, {FINAL_RATE}")
}
