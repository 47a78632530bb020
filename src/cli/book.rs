//! `caponier book`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;

use super::progress::Progress;
use super::{arguments, note};
use crate::book::{Book, BookBuilder, OpeningName, game_key};
use crate::chess::Variant;
use crate::files;
use crate::notation::pgn::PgnReader;
use crate::notation::{lan, san};

/// Build an opening book in the Polyglot format, or look into one
#[derive(clap::Subcommand)]
pub enum Arguments {
    Build(Build),
    Probe(Probe),
}

/// Build a book from games
///
/// A move's weight is 2 for each win and 1 for each draw or unfinished game. A game that cannot be
/// read is named and left out; the book is still written, and the exit status is 1.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  caponier book build masters.pgn -o masters.bin --plies 16 --min-games 3"
)]
pub struct Build {
    /// PGN files; - is standard input
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The book to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Half-moves to take from each game
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    plies: u16,
    /// Leave out moves from fewer games than this
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u32,
}

/// List a book's moves in a position
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  caponier book probe --moves e4 c5\n  caponier book probe masters.bin --fen \"FEN\""
)]
pub struct Probe {
    /// The book [default: the built-in one]
    book: Option<PathBuf>,
    /// The position, instead of the start
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, as e2e4 or e4
    #[arg(long, num_args = 0..)]
    moves: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Arguments::Build(build) => build.run(),
            Arguments::Probe(probe) => probe.run(),
        }
    }
}

impl Build {
    fn run(self) -> anyhow::Result<()> {
        files::check_inputs(&self.games)?;
        files::check_outputs([&self.output], &self.games)?;
        let mut skipped = 0;
        files::replace(&self.output, |out| -> anyhow::Result<()> {
            let (mut builder, progress) =
                (BookBuilder::new(self.plies.into()), Progress::new(None, "games"));
            for path in &self.games {
                for game in PgnReader::open(path)?.warning(|warning| progress.warn(warning)) {
                    match &game {
                        Ok(game) => builder.add_game(game),
                        Err(error) => progress.warn(error),
                    }
                    skipped += u64::from(game.is_err());
                    progress.advance(game.is_ok().into(), String::new());
                }
            }
            let (games, bytes) = (progress.finish(), builder.finish(self.min_games));
            ensure!(
                !bytes.is_empty(),
                "no move of the {games} readable games qualifies, so no book is written"
            );
            note(format_args!("{} moves from {games} games", bytes.len() / 16));
            Ok(out.write_all(&bytes)?)
        })?;
        ensure!(
            skipped == 0,
            "the book is written, but without the {skipped} games that could not be read"
        );
        Ok(())
    }
}

impl Probe {
    fn run(self) -> anyhow::Result<()> {
        let book = self.book.as_deref().map_or_else(|| Ok(Book::built_in()), Book::open)?;
        let game = arguments::game_from(self.fen.as_deref(), &self.moves)?;
        let (moves, mut out) = (book.moves(&game)?, io::stdout());
        writeln!(out, "Key: {:016x}", game_key(&game))?;
        if let Some(name) = OpeningName::of(&game) {
            writeln!(out, "Opening: {name}")?;
        }
        let total: f64 = moves.iter().map(|&(_, weight)| f64::from(weight)).sum();
        for &(mv, weight) in &moves {
            let (short, long) =
                (san(game.position(), mv).unwrap_or_default(), lan(mv, Variant::Standard));
            writeln!(
                out,
                "{short:<8}{long:<7}{weight:>6}{:>7.1}%",
                100.0 * f64::from(weight) / total.max(1.0)
            )?;
        }
        if moves.is_empty() {
            writeln!(out, "No book moves")?;
        }
        Ok(())
    }
}
