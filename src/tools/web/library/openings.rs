//! A player's openings from the library's games, and the repertoire that some of its games make up.

use std::io;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Library;
use super::entry::Caption;
use super::index::Contents;
use super::people::Student;
use crate::chess::{Color, Game};
use crate::engine::Limits;
use crate::notation::pgn::PgnGame;
use crate::notation::{parse_move, play_moves, san};
use crate::tools::analysis::reviewer::{REVIEW_NODES, Reviewer};
use crate::tools::openings::PlayedGame;
use crate::tools::openings::costs::{CostlyLine, costliest_lines};
use crate::tools::openings::repertoire::{Departure, Gap, Leaver, Repertoire};
use crate::tools::openings::tree::{Fork, MoveVerdict};
use crate::tools::web::streaming::Updates;
use crate::tools::web::study::diagram::Diagram;
use crate::tools::web::study::play::Side;
use crate::tools::web::{App, Refusal, bad_request};

const MAX_PLIES: usize = 200;

#[derive(Deserialize)]
pub struct Request {
    /// Absent for the user.
    student: Option<String>,
    side: Side,
    /// From the start to the position that is looked at.
    #[serde(default)]
    moves: Vec<String>,
    /// How many games to give with their departure from the repertoire.
    #[serde(default)]
    count: usize,
}

#[derive(Serialize)]
pub struct Step {
    #[serde(flatten)]
    fork: Fork,
    diagram: Diagram,
    sans: Vec<String>,
    /// The repertoire's moves here.
    prepared: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Survey {
    costliest: Vec<CostlyLine>,
    chapters: usize,
    gaps: Vec<Gap>,
    /// How many games the player, the opponent and nobody left the repertoire in.
    left_by: [usize; 3],
    departures: Vec<(Caption, Departure)>,
}

/// The chapters for one colour, with their ids.
pub fn chapters(library: &Library, color: Color) -> io::Result<Vec<(String, PgnGame)>> {
    let contents = library.contents()?;
    let ids = contents
        .games
        .iter()
        .filter(|entry| entry.repertoire == Some(color))
        .map(|entry| &entry.caption.id);
    Ok(ids.filter_map(|id| Some((id.clone(), library.read(id).ok()?.0))).collect())
}

pub fn repertoire(library: &Library, color: Color) -> io::Result<Repertoire> {
    Ok(Repertoire::new(color, chapters(library, color)?.iter().map(|(_, chapter)| chapter)))
}

fn line_of(moves: &[String]) -> Result<Game, Refusal> {
    let mut game = Game::default();
    play_moves(&mut game, moves.iter().take(MAX_PLIES).map(String::as_str)).map_err(bad_request)?;
    Ok(game)
}

impl Request {
    /// Each is numbered by its place in `contents`.
    fn games<'a>(
        &self,
        library: &Library,
        contents: &'a Contents,
    ) -> io::Result<Vec<PlayedGame<'a>>> {
        let (student, color) = (Student::find(library, self.student.as_deref())?, self.side.into());
        let own = contents
            .games
            .iter()
            .enumerate()
            .filter(|(_, entry)| student.side_in(entry) == Some(color));
        Ok(own
            .filter_map(|(number, entry)| {
                PlayedGame::new(number, &entry.course, entry.result, color)
            })
            .collect())
    }
}

pub fn step(library: &Library, request: Request) -> Result<Step, Refusal> {
    let (line, contents) = (line_of(&request.moves)?, library.contents()?);
    let (repertoire, position) = (repertoire(library, request.side.into())?, line.position());
    let prepared =
        repertoire.moves_at(position.key()).iter().filter_map(|&mv| san(position, mv)).collect();
    let sans =
        line.positions().zip(line.moves()).filter_map(|(before, &mv)| san(&before, mv)).collect();
    let mut fork = Fork::at(line, &request.games(library, &contents)?);
    // The page finds the games by their position.
    fork.moves.iter_mut().for_each(|branch| branch.numbers.clear());
    Ok(Step { diagram: Diagram::of(&fork.game), sans, prepared, fork })
}

pub fn survey(library: &Library, request: Request) -> Result<Survey, Refusal> {
    let (color, contents) = (request.side.into(), library.contents()?);
    let (games, repertoire) = (request.games(library, &contents)?, repertoire(library, color)?);
    let leavers: Vec<Leaver> =
        games.iter().filter_map(|game| Some(repertoire.exit(game)?.1)).collect();
    let departure = |game: &PlayedGame| {
        Some((contents.games[game.number].caption.clone(), repertoire.departure(game)?))
    };
    Ok(Survey {
        costliest: costliest_lines(&games),
        chapters: contents.games.iter().filter(|entry| entry.repertoire == Some(color)).count(),
        gaps: repertoire.gaps(&games),
        left_by: [Leaver::Player, Leaver::Opponent, Leaver::Nobody]
            .map(|leaver| leavers.iter().filter(|&&other| other == leaver).count()),
        departures: games.iter().filter_map(departure).take(request.count).collect(),
    })
}

#[derive(Deserialize)]
pub struct Question {
    moves: Vec<String>,
    candidates: Vec<String>,
}

/// One update for each of the candidates, so that a step of the tree does not wait for the engine.
pub fn verdicts(app: &App, Question { moves, candidates }: Question) -> Result<Updates, Refusal> {
    let game = line_of(&moves)?;
    let read = |uci: String| Ok((parse_move(game.position(), &uci).map_err(bad_request)?, uci));
    let candidates = candidates.into_iter().map(read).collect::<Result<Vec<_>, Refusal>>()?;
    app.slots.stream(&[], move |mut engine, signals, send: &(dyn Fn(Value) + Sync)| {
        let mut reviewer =
            Reviewer { engine: &mut engine, limits: &Limits::nodes(REVIEW_NODES), signals };
        for (mv, uci) in candidates.into_iter().take_while(|_| !signals.is_stopped()) {
            send(json!({ "uci": uci, "verdict": MoveVerdict::on(mv, &game, &mut reviewer) }));
        }
    })
}
