//! The tools' commands, one to a file.

mod analyse;
mod book;
mod data;
mod datagen;
mod encoding;
mod imitate;
mod import;
mod interrupt;
mod learn;
mod matches;
mod openings;
pub mod perft;
mod play;
mod players;
mod progress;
mod review;
mod search_flags;
mod shape;
mod source;
#[cfg(feature = "tune")]
pub mod spsa;
mod suite;
mod train;
mod tune;
mod wdl;
mod yardstick;

use anyhow::Context;

use crate::commands::{arguments, note};

#[derive(clap::Subcommand)]
pub enum Command {
    Play(play::Arguments),
    Analyse(analyse::Arguments),
    Review(review::Arguments),
    Openings(openings::Arguments),
    Suite(suite::Arguments),
    #[command(subcommand)]
    Book(book::Arguments),
    Match(Box<matches::Arguments>),
    Learn(learn::Arguments),
    Datagen(datagen::Arguments),
    Data(data::Arguments),
    Train(train::Arguments),
    Yardstick(yardstick::Arguments),
    Wdl(wdl::Arguments),
    Tune(tune::Arguments),
    Imitate(imitate::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        // These wind down by themselves.
        if !matches!(self, Command::Match(_) | Command::Analyse(_)) {
            interrupt::exit_cleanly().context("cannot listen for Ctrl-C")?;
        }
        match self {
            Command::Play(arguments) => arguments.run(),
            Command::Analyse(arguments) => arguments.run(),
            Command::Review(arguments) => arguments.run(),
            Command::Openings(arguments) => arguments.run(),
            Command::Suite(arguments) => arguments.run(),
            Command::Book(arguments) => arguments.run(),
            Command::Match(arguments) => arguments.run(),
            Command::Learn(arguments) => arguments.run(),
            Command::Datagen(arguments) => arguments.run(),
            Command::Data(arguments) => arguments.run(),
            Command::Train(arguments) => arguments.run(),
            Command::Yardstick(arguments) => arguments.run(),
            Command::Wdl(arguments) => arguments.run(),
            Command::Tune(arguments) => arguments.run(),
            Command::Imitate(arguments) => arguments.run(),
        }
    }
}
