//! `caponier spsa`

/// List the search parameters as SPSA inputs for OpenBench (needs the `tune` feature)
#[derive(clap::Args)]
pub struct Arguments;

impl Arguments {
    #[cfg(feature = "tune")]
    pub fn run(self) -> anyhow::Result<()> {
        use std::io::{self, Write};

        /// How far a value follows each result at the end of a tune, relative to its step.
        const FINAL_RATE: f64 = 0.002;

        for parameter in crate::search::Parameters::ALL {
            let (name, default, step) = (parameter.name, parameter.default, parameter.step);
            let (min, max) = parameter.range.clone().into_inner();
            writeln!(
                io::stdout(),
                "{name}, int, {default}, {min}, {max}, {step:.2}, {FINAL_RATE}"
            )?;
        }
        Ok(())
    }

    #[cfg(not(feature = "tune"))]
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::bail!("this build has its parameters fixed; build it with --features tune")
    }
}
