//! `caponier book`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;

use super::encoding::EncodingFlag;
use super::progress::Progress;
use super::{arguments, note};
use crate::book::{Book, BookBuilder, OpeningName, Selection, game_key};
use crate::chess::{Color, Variant};
use crate::notation::pgn::PgnReader;
use crate::notation::{lan, san};
use crate::tools::files;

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
    after_help = "Examples:\n  caponier book build masters.pgn -o masters.bin --plies 16 --min-games 3\n  caponier book build repertoire.pgn -o mine.bin --variations --equal-weights --plies 60"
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
    /// Take the variations too
    #[arg(long)]
    variations: bool,
    /// Take only this player's own moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Take only the moves of white, or of black
    #[arg(long, visible_alias = "colour", value_name = "SIDE", value_parser = color)]
    color: Option<Color>,
    /// Take only the moves of players with at least this rating
    #[arg(long, value_name = "ELO")]
    min_rating: Option<u32>,
    /// Give every move the weight 1, whatever came of it
    #[arg(long)]
    equal_weights: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
}

fn color(text: &str) -> Result<Color, &'static str> {
    Color::ALL
        .into_iter()
        .find(|color| color.to_string().eq_ignore_ascii_case(text))
        .ok_or("it must be white or black")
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Probed {
    fen: String,
    key: String,
    opening: Option<String>,
    moves: Vec<BookMove>,
}

#[derive(Serialize)]
struct BookMove {
    san: String,
    uci: String,
    weight: u16,
    share: f64,
    /// Of the position that it leads to.
    opening: Option<String>,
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
    fn selection(&self) -> Selection {
        Selection {
            plies: self.plies.into(),
            takes_variations: self.variations,
            player: self.player.clone(),
            color: self.color,
            least_rating: self.min_rating,
            has_equal_weights: self.equal_weights,
        }
    }

    fn run(self) -> anyhow::Result<()> {
        files::check_inputs(&self.games)?;
        files::check_outputs([&self.output], &self.games)?;
        let mut skipped = 0;
        files::replace(&self.output, |out| -> anyhow::Result<()> {
            let (mut builder, progress) =
                (BookBuilder::new(self.selection()), Progress::new(None, "games"));
            for path in &self.games {
                for game in PgnReader::open_as(path, self.encoding.named)?
                    .warning(|warning| progress.warn(warning))
                {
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
        ensure!(skipped == 0, "the book is written, but {skipped} of the games could not be read");
        Ok(())
    }
}

impl Probe {
    fn run(self) -> anyhow::Result<()> {
        let book = self.book.as_deref().map_or_else(|| Ok(Book::built_in()), Book::open)?;
        let game = arguments::game_from(self.fen.as_deref(), &self.moves)?;
        let (position, moves) = (game.position(), book.moves(&game)?);
        let total: f64 = moves.iter().map(|&(_, weight)| f64::from(weight)).sum();
        let describe = |&(mv, weight): &(_, u16)| BookMove {
            san: san(position, mv).unwrap_or_default(),
            uci: lan(mv, Variant::Standard),
            weight,
            share: f64::from(weight) / total.max(1.0),
            opening: OpeningName::at(&position.after(mv)).map(|name| name.to_string()),
        };
        let probed = Probed {
            fen: position.fen(),
            key: format!("{:016x}", game_key(&game)),
            opening: OpeningName::of(&game).map(|name| name.to_string()),
            moves: moves.iter().map(describe).collect(),
        };
        Ok(writeln!(
            io::stdout(),
            "{}",
            if self.json { serde_json::to_string(&probed)? } else { probed.text() }
        )?)
    }
}

impl Probed {
    fn text(&self) -> String {
        let row = |BookMove { san, uci, weight, share, .. }: &BookMove| {
            format!("{san:<8}{uci:<7}{weight:>6}{:>7.1}%", 100.0 * share)
        };
        // The names stand apart, since scripts read the rows by their columns.
        let name = |mv: &BookMove| Some(format!("After {}: {}", mv.san, mv.opening.as_ref()?));
        let heading = [
            Some(format!("Key: {}", self.key)),
            self.opening.as_ref().map(|name| format!("Opening: {name}")),
        ];
        let none = self.moves.is_empty().then(|| "No book moves".to_owned());
        heading
            .into_iter()
            .flatten()
            .chain(self.moves.iter().map(row))
            .chain(self.moves.iter().filter_map(name))
            .chain(none)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
