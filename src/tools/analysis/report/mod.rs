//! The review as one self-contained web page. The games wait in a nameless file until the summary,
//! which stands above them, is known.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use askama::Template;

use super::annotate::{evaluation_after, prose_on};
use super::summary::Summary;
use super::{Mark, Review, ReviewedMove};
use crate::chess::{Castling, Color, Move, Position};
use crate::notation::numbered_line;

/// Symbols named `K`, `Q`, `R`, `B`, `N` and `P`, coloured through `--fill` and `--line`.
pub const PIECES: &str = include_str!("pieces.svg");

#[derive(Template)]
#[template(path = "head.html")]
struct Head<'a> {
    summary: Option<&'a Summary>,
    style: &'static str,
    pieces: &'static str,
}

#[derive(Template)]
#[template(path = "foot.html")]
struct Foot {
    script: &'static str,
}

#[derive(Template)]
#[template(source = "<p class=\"skipped\">Skipped: {{ cause }}</p>\n", ext = "html")]
struct Skipped<'a> {
    cause: &'a str,
}

#[derive(Template)]
#[template(path = "game.html")]
struct GameSection {
    number: u64,
    players: [Player; 2],
    facts: String,
    result: String,
    /// Whose side the board is seen from.
    side: Color,
    /// The start, and then each move. See [`step`].
    steps: String,
    /// Worst first.
    mistakes: Vec<Mistake>,
}

struct Player {
    name: String,
    accuracy: String,
    counts: [usize; 3],
}

struct Mistake {
    ply: usize,
    mark: Mark,
    played: String,
    explanation: String,
    remarks: Vec<String>,
    refutation: String,
    better: String,
}

pub struct Report {
    games: BufWriter<File>,
}

impl Report {
    pub fn new() -> io::Result<Report> {
        tempfile::tempfile().map(|file| Report { games: BufWriter::new(file) })
    }

    pub fn add_game(&mut self, number: u64, review: &Review, side: Color) -> io::Result<()> {
        GameSection::new(number, review, side).write_into(&mut self.games)
    }

    pub fn add_skipped(&mut self, cause: &str) -> io::Result<()> {
        Skipped { cause }.write_into(&mut self.games)
    }

    pub fn write(self, summary: Option<&Summary>, out: &mut dyn Write) -> io::Result<()> {
        Head { summary, style: include_str!("report.css"), pieces: PIECES }.write_into(out)?;
        let mut games = self.games.into_inner()?;
        games.rewind()?;
        io::copy(&mut games, out)?;
        Foot { script: include_str!("report.js") }.write_into(out)
    }
}

fn placement(position: &Position) -> String {
    position.fen().split(' ').next().unwrap_or_default().to_owned()
}

/// A move as the page's script reads it: its number and name, its squares, and the board after it.
fn step(position: &Position, mv: Move) -> String {
    let to = if mv.is_castling() { Castling::of(mv).king_to } else { mv.to() };
    format!(
        "{},{}{to},{}",
        numbered_line(position, &[mv]).replace(' ', ""),
        mv.from(),
        placement(&position.after(mv))
    )
}

fn steps(start: &Position, moves: &[Move]) -> String {
    start
        .along(moves)
        .zip(moves)
        .map(|(position, &mv)| step(&position, mv))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A move of the game also has its score, White's expectation in percent, and its mark.
fn main_step(reviewed: &ReviewedMove) -> String {
    let mark = match (&reviewed.criticism, reviewed.praise) {
        (Some(criticism), _) => criticism.mark.symbol(),
        (_, Some(praise)) => praise.code(),
        _ if reviewed.is_book => "book",
        _ => "",
    };
    let score = evaluation_after(reviewed)
        .map_or_else(|| "Mate".to_owned(), |evaluation| evaluation.to_string());
    format!(
        "{},{score},{:.0},{mark}",
        step(&reviewed.position, reviewed.mv),
        100.0 * reviewed.standing.expectation()
    )
}

impl GameSection {
    fn new(number: u64, review: &Review, side: Color) -> GameSection {
        let game = &review.game;
        let facts = [
            game.tags.known("Event").map(str::to_owned),
            game.tags.known("Date").map(str::to_owned),
            review.opening.map(|name| name.to_string()),
        ];
        let plies = || game.main_line_steps().zip(&review.plies);
        let main_line = plies().map(|((position, _), reviewed)| {
            reviewed.as_ref().map_or_else(|| format!("--,,{}", placement(&position)), main_step)
        });
        let mut mistakes: Vec<Mistake> = (1..)
            .zip(plies())
            .filter_map(|(ply, ((_, id), step))| {
                Mistake::new(ply, step.as_ref()?, prose_on(&game.tree, id))
            })
            .collect();
        mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.mark));
        GameSection {
            number,
            players: Color::ALL.map(|color| Player {
                name: game.player(color),
                accuracy: review
                    .accuracy(color)
                    .map_or("–".to_owned(), |accuracy| format!("{accuracy:.1}%")),
                counts: Mark::ALL.map(|mark| review.count(color, mark)),
            }),
            facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            result: game.result_text(),
            side,
            steps: [format!("Start,,{}", placement(&game.start))]
                .into_iter()
                .chain(main_line)
                .collect::<Vec<_>>()
                .join(" "),
            mistakes,
        }
    }
}

impl Mistake {
    fn new(ply: usize, reviewed: &ReviewedMove, remarks: Vec<String>) -> Option<Mistake> {
        let (position, criticism) = (&reviewed.position, reviewed.criticism.as_ref()?);
        Some(Mistake {
            ply,
            mark: criticism.mark,
            played: numbered_line(position, &[reviewed.mv]),
            explanation: criticism.explanation(),
            remarks,
            refutation: steps(&position.after(reviewed.mv), &criticism.refutation.moves),
            better: steps(position, &criticism.better.moves),
        })
    }
}
