//! `caponier review`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::arguments;
use super::progress::Progress;
use super::search_flags::SearchFlags;
use crate::analysis::batch::review_games;
use crate::analysis::html;
use crate::analysis::review::Review;
use crate::engine::Limits;
use crate::files;
use crate::notation::pgn::PgnReader;

const DEFAULT_NODES: u64 = 150_000;

/// Annotate games with evaluations, mistakes and better lines
///
/// Without a limit, each move gets 150,000 nodes. A game that cannot be read is named and skipped;
/// the others are still reviewed, and the exit status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier review game.pgn
  caponier review games.pgn -o annotated.pgn --html report.html --depth 16")]
pub struct Arguments {
    /// The games; - is standard input
    games: PathBuf,
    /// Write the annotated games here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report with graphs and diagrams
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    flags: SearchFlags,
}

type Sink<'a> = Option<&'a mut dyn Write>;

/// Runs `work` with the file to write, if one is wanted. The file is replaced only if that succeeds.
fn with_file(
    path: Option<&Path>,
    work: impl FnOnce(Sink) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    match path {
        Some(path) => files::replace(path, |out| work(Some(out))),
        None => work(None),
    }
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        files::check_outputs(self.output.iter().chain(&self.html), [&self.games])?;
        let mut skipped = 0;
        with_file(self.output.as_deref(), |pgn| {
            with_file(self.html.as_deref(), |page| {
                self.review_all(pgn, page).map(|count| skipped = count)
            })
        })?;
        ensure!(
            skipped == 0,
            "{skipped} of the games in {} could not be read",
            self.games.display()
        );
        Ok(())
    }

    /// Returns how many games were skipped.
    fn review_all(&self, mut pgn: Sink, mut page: Sink) -> anyhow::Result<u64> {
        let games = PgnReader::open(&self.games)?;
        let threads = self.flags.threads.unwrap_or_else(arguments::all_cores);
        let engines = (0..threads).map(|_| self.flags.engine(1)).collect::<anyhow::Result<_>>()?;
        let (limits, progress) =
            (self.flags.limits(Limits::nodes(DEFAULT_NODES)), Progress::new(None, "moves"));
        let mut add_to_page = |text: &dyn Fn() -> String| {
            page.as_mut().map_or(Ok(()), |page| page.write_all(text().as_bytes()))
        };
        let (mut reviewed, mut skipped) = (0, 0);
        add_to_page(&html::head)?;
        let on_move = || progress.advance(1, String::new());
        let games = games.warning(|warning| progress.warn(warning));
        // The report is still wanted when whoever reads the games has seen enough.
        let print = |text: &str| match progress.print(text) {
            Err(error) if self.html.is_some() && error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(())
            }
            other => other,
        };
        review_games(engines, &limits, games, &on_move, |outcome| match outcome {
            Ok(review) => {
                reviewed += 1;
                add_to_page(&|| html::section(&review))?;
                let text = self.render(&review);
                pgn.as_mut().map_or_else(|| print(&text), |file| file.write_all(text.as_bytes()))
            }
            Err(error) => {
                skipped += 1;
                progress.warn(&error);
                add_to_page(&|| html::skipped(&error.to_string()))
            }
        })?;
        add_to_page(&|| html::FOOT.to_owned())?;
        ensure!(reviewed > 0, "{} holds no game that can be read", self.games.display());
        Ok(skipped)
    }

    fn render(&self, review: &Review) -> String {
        if self.flags.json {
            format!("{}\n", review.json())
        } else {
            review.annotated().to_string()
        }
    }
}
