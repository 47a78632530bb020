//! The review as one self-contained web page. The games wait in a nameless file until the summary,
//! which stands above them, is known.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use askama::Template;

use super::accuracy::Accuracy;
use super::annotate::evaluation_after;
use super::habit::Finding;
use super::notes::{prose, without_notes};
use super::summary::Summary;
use super::{Mark, Review, ReviewedMove, shapes};
use crate::chess::{Castling, Color, Move, Position};
use crate::notation::numbered_line;
use crate::notation::pgn::{Node, PgnGame};
use crate::tools::board;

/// The index totals this many players, and keeps count of this many.
const MAX_PLAYERS_SHOWN: usize = 30;
const MAX_PLAYERS: usize = 20_000;

#[derive(Template)]
#[template(path = "head.html")]
struct Head<'a> {
    summary: Option<&'a Summary>,
    /// Those with the most games first.
    players: Vec<Player>,
    styles: [&'static str; 2],
}

#[derive(Template)]
#[template(path = "foot.html")]
struct Foot {
    /// What the script imports, since the page is one file.
    modules: &'static [board::Script],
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
    /// Those of the variations, each with the moves that lead to it.
    side_mistakes: Vec<(String, Mistake)>,
}

#[derive(Clone, Default)]
struct Player {
    name: String,
    games: u32,
    accuracy: Accuracy,
    counts: [usize; 3],
}

impl Player {
    /// `findings` has one for each ply of the main line.
    fn add_game(&mut self, game: &PgnGame, color: Color, findings: &[Option<Finding>]) {
        (self.name, self.games) = (game.player(color), self.games + 1);
        let own = findings.iter().skip(usize::from(color != game.start.side_to_move())).step_by(2);
        for Finding { loss, mark, .. } in own.flatten() {
            self.accuracy.add(*loss);
            mark.iter().for_each(|&mark| self.counts[mark as usize] += 1);
        }
    }

    fn accuracy_text(&self) -> String {
        self.accuracy.percent().map_or("–".to_owned(), |accuracy| format!("{accuracy:.1}%"))
    }
}

struct Mistake {
    ply: usize,
    mark: Mark,
    /// The mark that the file gave the move.
    own_mark: &'static str,
    played: String,
    explanation: String,
    remarks: Vec<String>,
    refutation: String,
    better: String,
    better_text: String,
}

pub struct Report {
    games: BufWriter<File>,
    players: BTreeMap<String, Player>,
}

impl Report {
    pub fn new() -> io::Result<Report> {
        tempfile::tempfile()
            .map(|file| Report { games: BufWriter::new(file), players: BTreeMap::new() })
    }

    /// One game's part of the page, as seen from `side`.
    pub fn section(number: u64, review: &Review, side: Color) -> io::Result<String> {
        GameSection::new(number, review, side).render().map_err(io::Error::other)
    }

    pub fn add_game(
        &mut self,
        section: &str,
        game: &PgnGame,
        findings: &[Option<Finding>],
    ) -> io::Result<()> {
        for color in Color::ALL {
            let name = game.player(color);
            if self.players.len() < MAX_PLAYERS || self.players.contains_key(&name) {
                self.players.entry(name).or_default().add_game(game, color, findings);
            }
        }
        self.games.write_all(section.as_bytes())
    }

    pub fn add_skipped(&mut self, cause: &str) -> io::Result<()> {
        Skipped { cause }.write_into(&mut self.games)
    }

    pub fn write(self, summary: Option<&Summary>, out: &mut dyn Write) -> io::Result<()> {
        let mut players: Vec<Player> = self.players.into_values().collect();
        players.sort_by_key(|player| std::cmp::Reverse(player.games));
        // With one game each, the list of games says it all.
        players.retain(|player| player.games > 1);
        players.truncate(MAX_PLAYERS_SHOWN);
        Head { summary, players, styles: [board::STYLE, include_str!("report.css")] }
            .write_into(out)?;
        let mut games = self.games.into_inner()?;
        games.rewind()?;
        io::copy(&mut games, out)?;
        Foot { modules: &board::SCRIPTS, script: include_str!("report.js") }.write_into(out)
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

/// A move of the game also has its score, White's expectation in percent, its mark, the file's own, and
/// its arrows and circles.
fn main_step(reviewed: &ReviewedMove, node: &Node) -> String {
    let mark = match (&reviewed.criticism, reviewed.praise) {
        (Some(criticism), _) => criticism.mark.symbol(),
        (_, Some(praise)) => praise.code(),
        _ if reviewed.is_book => "book",
        _ => "",
    };
    let score = evaluation_after(reviewed)
        .map_or_else(|| "Mate".to_owned(), |evaluation| evaluation.to_string());
    format!(
        "{},{score},{:.0},{mark},{},{}",
        step(&reviewed.position, reviewed.mv),
        100.0 * reviewed.standing.expectation(),
        own_mark(node),
        shapes::of(node).join("+"),
    )
}

fn own_mark(node: &Node) -> &'static str {
    node.glyphs
        .iter()
        .find(|glyph| glyph.judges_move())
        .and_then(|glyph| glyph.symbol())
        .unwrap_or("")
}

impl GameSection {
    fn new(number: u64, review: &Review, side: Color) -> GameSection {
        let (game, findings) = (&without_notes(&review.game), review.findings());
        let facts = [
            game.tags.known("Event").map(str::to_owned),
            game.tags.known("Date").map(str::to_owned),
            review.opening.map(|name| name.to_string()),
        ];
        let plies = || game.main_line_steps().zip(&review.plies);
        let main_line = plies().map(|((position, id), reviewed)| {
            reviewed.as_ref().map_or_else(
                || format!("--,,{}", placement(&position)),
                |step| main_step(step, &game.tree[id]),
            )
        });
        let mut mistakes: Vec<Mistake> = (1..)
            .zip(plies())
            .filter_map(|(ply, ((_, id), step))| Mistake::new(ply, step.as_ref()?, &game.tree[id]))
            .collect();
        mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.mark));
        GameSection {
            number,
            players: Color::ALL.map(|color| {
                let mut player = Player::default();
                player.add_game(game, color, &findings);
                player
            }),
            side_mistakes: (review.variations.iter())
                .filter_map(|&(id, ref step)| {
                    Mistake::new(0, step, &game.tree[id])
                        .map(|mistake| (review.line_before(id), mistake))
                })
                .collect(),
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
    fn new(ply: usize, reviewed: &ReviewedMove, node: &Node) -> Option<Mistake> {
        let (position, criticism) = (&reviewed.position, reviewed.criticism.as_ref()?);
        Some(Mistake {
            ply,
            mark: criticism.mark,
            played: numbered_line(position, &[reviewed.mv]),
            explanation: criticism.explanation(),
            own_mark: own_mark(node),
            remarks: prose(&node.comments),
            better_text: numbered_line(position, &criticism.better.moves),
            refutation: steps(&position.after(reviewed.mv), &criticism.refutation.moves),
            better: steps(position, &criticism.better.moves),
        })
    }
}
