//! `caponier data`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{import, note};
use crate::chess::Color;
use crate::tools::training::datafile::{self, Contents};
use crate::tools::training::record::GameRecord;

/// Print the statistics of files of self-play games or their positions, or add games from PGN
#[derive(clap::Args)]
#[command(after_help = "Examples:
  caponier data games.cpg
  caponier data games.cpg --text | head
  caponier data games.cpg --import run.pgn")]
pub struct Arguments {
    /// Files written by `datagen`
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print each position that training uses as "FEN | score | result", both for White
    #[arg(long)]
    text: bool,
    #[command(flatten)]
    import: import::Arguments,
}

pub fn warn_of_damage(path: &Path, contents: &Contents) {
    if let Some(offset) = contents.first_damage {
        let (name, damaged) = (path.display(), contents.damaged_bytes);
        note(format_args!(
            "warning: {name}: skipped {damaged} damaged bytes, the first at byte {offset}"
        ));
    }
}

/// Visits the games of all files, warns of any damage, and returns their size in bytes.
pub fn read_games(
    files: &[PathBuf],
    mut visit: impl FnMut(GameRecord) -> io::Result<()>,
) -> io::Result<u64> {
    crate::tools::files::check_inputs(files)?;
    let mut bytes = 0;
    for path in files {
        let contents = datafile::read(path, &mut visit)?;
        warn_of_damage(path, &contents);
        bytes += contents.bytes;
    }
    Ok(bytes)
}

#[derive(Default)]
struct Statistics {
    /// By White's half points.
    games: [u64; 3],
    chess960_games: u64,
    positions: usize,
    instructive: usize,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        crate::tools::files::check_outputs([], &self.files)?;
        self.import.run(&self.files)?;
        let mut out = BufWriter::new(io::stdout().lock());
        if self.text {
            read_games(&self.files, |game| print_positions(&game, &mut out))?;
        } else {
            self.print_statistics(&mut out)?;
        }
        Ok(out.flush()?)
    }

    fn print_statistics(&self, out: &mut impl Write) -> io::Result<()> {
        let mut total = Statistics::default();
        let bytes = read_games(&self.files, |game| {
            total.games[usize::from(game.result.half_points(Color::White))] += 1;
            total.chess960_games += u64::from(game.start.needs_chess960());
            total.positions += game.plies.len();
            total.instructive += game.instructive_samples().count();
            Ok(())
        })?;
        let [black, drawn, white] = total.games;
        writeln!(
            out,
            "Games: {} (White won {white}, drawn {drawn}, Black won {black})",
            white + drawn + black
        )?;
        writeln!(out, "Games with Chess960 castling rights: {}", total.chess960_games)?;
        writeln!(out, "Positions: {}", total.positions)?;
        writeln!(out, "Positions for training: {}", total.instructive)?;
        writeln!(out, "Bytes a position: {:.2}", bytes as f64 / total.positions.max(1) as f64)
    }
}

fn print_positions(game: &GameRecord, out: &mut impl Write) -> io::Result<()> {
    let result = f64::from(game.result.half_points(Color::White)) / 2.0;
    game.instructive_samples().try_for_each(|sample| {
        let score = sample.score.0 * sample.position.side_to_move().sign();
        writeln!(out, "{} | {score} | {result:.1}", sample.position.fen())
    })
}
