//! The command line: one subcommand a file. Results go to standard output, and everything else to
//! standard error.

mod analyse;
mod arguments;
mod bench;
mod book;
mod data;
mod datagen;
mod matches;
mod perft;
#[cfg(feature = "web")]
mod play;
mod progress;
mod review;
mod search_flags;
mod suite;
mod train;
mod tune;
mod wdl;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::protocol;

/// A strong chess engine that can be read.
///
/// With no command it speaks UCI or the XBoard protocol, as chess GUIs expect. Type `help` there to see what it takes.
#[derive(Parser)]
#[command(name = "caponier", version)]
struct Cli {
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
    Datagen(datagen::Arguments),
    Data(data::Arguments),
    Tune(tune::Arguments),
    Train(train::Arguments),
    Wdl(wdl::Arguments),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        None => protocol::serve().map_err(anyhow::Error::from),
        Some(Command::Match(arguments)) => arguments.run(),
        Some(Command::Perft(arguments)) => arguments.run(),
        Some(Command::Bench(arguments)) => arguments.run(),
        Some(Command::Datagen(arguments)) => arguments.run(),
        Some(Command::Data(arguments)) => arguments.run(),
        Some(Command::Train(arguments)) => arguments.run(),
        Some(Command::Wdl(arguments)) => arguments.run(),
        Some(Command::Book(arguments)) => arguments.run(),
        Some(Command::Analyse(arguments)) => arguments.run(),
        Some(Command::Review(arguments)) => arguments.run(),
        Some(Command::Suite(arguments)) => arguments.run(),
        #[cfg(feature = "web")]
        Some(Command::Play(arguments)) => arguments.run(),
        Some(Command::Tune(arguments)) => arguments.run(),
    };
    match result {
        Err(error) if !is_closed_output(&error) => {
            note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Whoever was reading, such as `head`, has seen enough.
fn is_closed_output(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes to standard error. Unlike `eprintln!`, it does not panic if that is closed.
fn note(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
