//! The command line: one subcommand a file. Results go to standard output, and everything else to
//! standard error.

mod analyse;
mod arguments;
mod bench;
mod book;
mod completions;
mod data;
mod datagen;
mod genfens;
mod imitate;
mod import;
mod interrupt;
mod learn;
mod matches;
mod perft;
#[cfg(feature = "web")]
mod play;
mod progress;
mod review;
mod search_flags;
mod shape;
mod spsa;
mod suite;
mod train;
mod tune;
mod wdl;
mod yardstick;

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::resume_unwind;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};

use crate::eval::nnue::Network;
use crate::{cpu, files, protocol, threads};

/// A strong chess engine that can be read.
///
/// With no command it speaks UCI or the XBoard protocol, as chess GUIs expect. Type `help` there to see what it takes.
#[derive(Parser)]
#[command(name = "caponier")]
struct Cli {
    /// Print the version, the built-in network and the instruction set in use
    #[arg(short = 'V', long)]
    version: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "web")]
    Play(play::Arguments),
    Analyse(analyse::Arguments),
    Review(review::Arguments),
    Suite(suite::Arguments),
    Perft(perft::Arguments),
    Bench(bench::Arguments),
    #[command(subcommand)]
    Book(book::Arguments),
    Match(Box<matches::Arguments>),
    Learn(learn::Arguments),
    Datagen(datagen::Arguments),
    Data(data::Arguments),
    Tune(tune::Arguments),
    Imitate(imitate::Arguments),
    Train(train::Arguments),
    Wdl(wdl::Arguments),
    Yardstick(yardstick::Arguments),
    Genfens(genfens::Arguments),
    Spsa(spsa::Arguments),
    Completions(completions::Arguments),
}

impl Cli {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Cli { version: true, .. } => print_version(),
            Cli { command: Some(command), .. } => command.run(),
            Cli { command: None, .. } => Ok(protocol::serve()?),
        }
    }
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        if !matches!(self, Command::Match(_) | Command::Spsa(_)) {
            interrupt::exit_cleanly().context("cannot listen for Ctrl-C")?;
        }
        match self {
            #[cfg(feature = "web")]
            Command::Play(arguments) => arguments.run(),
            Command::Analyse(arguments) => arguments.run(),
            Command::Review(arguments) => arguments.run(),
            Command::Suite(arguments) => arguments.run(),
            Command::Perft(arguments) => arguments.run(),
            Command::Bench(arguments) => arguments.run(),
            Command::Book(arguments) => arguments.run(),
            Command::Match(arguments) => arguments.run(),
            Command::Learn(arguments) => arguments.run(),
            Command::Datagen(arguments) => arguments.run(),
            Command::Data(arguments) => arguments.run(),
            Command::Tune(arguments) => arguments.run(),
            Command::Imitate(arguments) => arguments.run(),
            Command::Train(arguments) => arguments.run(),
            Command::Wdl(arguments) => arguments.run(),
            Command::Yardstick(arguments) => arguments.run(),
            Command::Genfens(arguments) => arguments.run(),
            Command::Spsa(arguments) => arguments.run(),
            Command::Completions(arguments) => arguments.run(),
        }
    }
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse_from(process_arguments());
    // The size of the main thread's stack is the system's choice, and Windows gives too little.
    let result = threads::spawn(|| cli.run())
        .map_err(anyhow::Error::from)
        .and_then(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
    match result {
        Err(error) if !is_closed_output(&error) => {
            note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// OpenBench passes `genfens` and its request as one argument, which is split here.
fn process_arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if let Some(request) =
        arguments.get(1).and_then(|first| first.to_str()?.strip_prefix("genfens "))
    {
        let parts = ["genfens", request].map(OsString::from);
        arguments.splice(1..2, parts);
    }
    arguments
}

fn print_version() -> anyhow::Result<()> {
    let (version, network) = (env!("CARGO_PKG_VERSION"), Network::embedded_identity()?);
    let instructions = cpu::instruction_set();
    Ok(writeln!(
        io::stdout(),
        "caponier {version}\nNetwork: {network}\nInstructions: {instructions}"
    )?)
}

/// Whoever was reading standard output, such as `head`, has seen enough, and no file is owed. The
/// errors of any other output carry its name, and so have no code of the system's.
fn is_closed_output(error: &anyhow::Error) -> bool {
    let is_closed = |error: &io::Error| {
        error.kind() == io::ErrorKind::BrokenPipe && error.raw_os_error().is_some()
    };
    error.downcast_ref().is_some_and(is_closed) && !files::has_abandoned_draft()
}

/// Writes to standard error. Unlike `eprintln!`, it does not panic if that is closed.
fn note(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
