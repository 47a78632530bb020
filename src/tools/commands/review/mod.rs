//! `caponier review`

mod input;
mod journal;
mod outputs;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::ensure;

use super::arguments;
use super::encoding::EncodingFlag;
use super::progress::Progress;
use super::search_flags::SearchFlags;
use crate::engine::{Limits, Signals};
use crate::notation::pgn::{PgnError, PgnGame};
use crate::tools::analysis::batch::Batch;
use crate::tools::analysis::reviewer::REVIEW_NODES;
use crate::tools::analysis::without_notes;
use crate::tools::files;
use input::Input;
use journal::Journal;
use outputs::Outputs;

/// Annotate games with evaluations, mistakes, their reasons and better lines
///
/// Without a limit, each move gets 60,000 nodes. A game that cannot be read is named and skipped;
/// the others are still reviewed, and the exit status is 1. If it is stopped, the same command
/// goes on from the last finished game.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier review game.pgn
  caponier review games.pgn -o annotated.pgn --html report.html --player Me --puzzles puzzles.pgn
  caponier review games.pgn --json -o review.json --pgn annotated.pgn --depth 16")]
pub struct Arguments {
    /// The games, which may be compressed; - is standard input
    games: PathBuf,
    /// Write the annotated games, or the JSON, here and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the annotated games here, as when the main output is JSON
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Also write a report with a board for each game
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Sum up this player's games, and name the costliest habits
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Write that player's mistakes as puzzles
    #[arg(long, value_name = "FILE", requires = "player")]
    puzzles: Option<PathBuf>,
    /// Review the side lines too, as for a repertoire or a study
    #[arg(long)]
    variations: bool,
    /// Review nothing, and only take out what earlier reviews have added
    #[arg(long, conflicts_with_all = ["pgn", "html", "player", "variations", "json"])]
    strip: bool,
    #[command(flatten)]
    flags: SearchFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs(self.files_written(), [&self.games])?;
        let input = Input::open(&self)?;
        let progress = Progress::new(input.games, "games");
        let mut outputs = Outputs::begin(&self, &progress)?;
        let games = input.reader.warning(|warning| progress.warn(warning));
        let mut journal = Journal::default();
        if self.strip {
            for game in games {
                let Some(game) = outputs.admit(game)? else { continue };
                outputs.print(&without_notes(&game).to_string())?;
                progress.advance(1, String::new());
            }
        } else {
            journal = self.journal(input.games, &progress);
            self.review(games, &mut outputs, &mut journal, &progress)?;
        }
        let (skipped, name) = (outputs.skipped, self.games.display());
        ensure!(outputs.games > skipped, "{name} holds no game that can be read");
        outputs.finish()?;
        journal.remove();
        ensure!(skipped == 0, "{skipped} of the games in {name} could not be read");
        Ok(())
    }

    fn files_written(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.output, &self.pgn, &self.html, &self.puzzles].into_iter().flatten()
    }

    fn limits(&self) -> Limits {
        self.flags.limits(Limits::nodes(REVIEW_NODES))
    }

    /// It lies beside the first file that is written, or else in the user's cache under a name that
    /// comes from the input. A review that cannot have one is still done.
    fn journal(&self, games: Option<u64>, progress: &Progress) -> Journal {
        let in_cache = || {
            let input = std::fs::canonicalize(&self.games).ok().filter(|path| path.is_file())?;
            let name =
                format!("{:08x}.progress", crc32fast::hash(input.as_os_str().as_encoded_bytes()));
            Some(dirs::cache_dir()?.join("caponier").join(name))
        };
        let ordinary = self.files_written().find(|path| files::is_ordinary_output(path));
        let path = ordinary.map(|path| path.with_added_extension("progress")).or_else(in_cache);
        let Some(path) = path.filter(|_| games.is_none_or(|games| games > 1)) else {
            return Journal::default();
        };
        let Limits { depth, nodes, move_time, .. } = self.limits();
        let settings = serde_json::json!({
            "depth": depth, "nodes": nodes, "seconds": move_time.map(|time| time.as_secs_f64()),
            "player": self.player, "variations": self.variations, "json": self.flags.json,
            "html": self.html.is_some(), "puzzles": self.puzzles.is_some(),
        });
        Journal::open(&path, settings).unwrap_or_else(|error| {
            progress.warn(format_args!("{error}, so this review could not go on after a stop"));
            Journal::default()
        })
    }

    fn review(
        &self,
        games: impl Iterator<Item = Result<PgnGame, PgnError>>,
        outputs: &mut Outputs,
        journal: &mut Journal,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        let mut games = games.peekable();
        while let Some(next) = games.peek() {
            let finished = match next {
                Ok(game) => match journal.finished(outputs.games + 1, game) {
                    None => break,
                    finished => finished,
                },
                Err(_) => None,
            };
            let game = games.next().map(|game| outputs.admit(game)).transpose()?.flatten();
            game.zip(finished).map_or(Ok(()), |(game, finished)| outputs.add(&game, &finished))?;
        }
        progress.resume_at(outputs.games);
        let threads = self.flags.threads.unwrap_or_else(arguments::all_cores);
        let moves = AtomicU64::new(0);
        let batch = Batch {
            engines: (0..threads).map(|_| self.flags.engine(1)).collect::<anyhow::Result<_>>()?,
            limits: &self.limits(),
            signals: &Signals::default(),
            student: self.player.as_deref().filter(|_| self.puzzles.is_some()),
            has_variations: self.variations,
            on_move: &|| progress.advance(0, format!("{} moves", moves.fetch_add(1, Relaxed) + 1)),
        };
        batch.review(games, |outcome| -> anyhow::Result<()> {
            if let Some(review) = outputs.admit(outcome)? {
                let finished = outputs.render(&review)?;
                journal.add(outputs.games, &review.game, &finished)?;
                outputs.add(&review.game, &finished)?;
            }
            progress.advance(1, format!("{} moves", moves.load(Relaxed)));
            Ok(())
        })
    }
}
