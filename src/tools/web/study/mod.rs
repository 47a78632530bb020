//! One game on the board: opening it, looking at it and changing it. The page holds a [`Document`]
//! and sends it with each request.

mod adoption;
pub mod attempts;
pub mod diagram;
mod edits;
mod lines;
mod numbering;
pub mod play;
pub mod reviews;
mod view;

#[cfg(test)]
mod tests;

pub use adoption::adopt;

use serde::{Deserialize, Serialize};

use super::library::identity::Identity;
use super::library::{Revision, Stored, format};
use super::{App, Refusal, bad_request};
use crate::chess::{Color, Game, Move, Position};
use crate::notation::pgn::{NodeId, PgnGame};
use crate::notation::{parse_move, play_moves};
use edits::Edit;
use numbering::{game_up_to, node_numbered, number_of};
use play::{Side, Terms};
use view::{PositionView, StudyView};

/// With all variations.
const MAX_MOVES: usize = 20_000;

#[derive(Deserialize, Serialize)]
pub struct Document {
    /// Where it was last saved, if it has been.
    stored: Option<Stored>,
    pgn: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    study: StudyView,
    position: PositionView,
    /// Of a game that is opened: the side that the user sees it from, if that is known.
    side: Option<Side>,
    notice: Option<String>,
    /// Why the game is not on the disk as it stands.
    save_failure: Option<String>,
}

pub fn check_size(game: &PgnGame) -> Result<(), String> {
    match game.tree.in_order().nth(MAX_MOVES + 1) {
        Some(_) => Err(format!("a game may have at most {MAX_MOVES} moves, with its variations")),
        None => Ok(()),
    }
}

fn parse(pgn: &str) -> Result<PgnGame, Refusal> {
    let game = pgn.parse().map_err(bad_request)?;
    format::check_version(&game).and_then(|()| check_size(&game)).map_err(bad_request)?;
    Ok(game)
}

impl Answer {
    /// The game is shown as it reads back, so the page never has what a file would lose. With no
    /// such `node`, the end is shown.
    fn new(document: Document, node: Option<usize>) -> Result<Answer, Refusal> {
        let game = parse(&document.pgn)?;
        let id = node
            .and_then(|node| node_numbered(&game.tree, node).ok())
            .unwrap_or_else(|| game.tree.end());
        let position = PositionView::new(
            &game,
            (id, number_of(&game.tree, id)),
            &game_up_to(&game, id),
            Vec::new(),
        );
        Ok(Answer {
            study: StudyView::new(document, &game),
            position,
            side: None,
            notice: None,
            save_failure: None,
        })
    }
}

/// For a game that is not in the library.
pub fn show(pgn: String) -> Result<Answer, Refusal> {
    Answer::new(Document { stored: None, pgn }, None)
}

#[derive(Deserialize)]
pub struct Opening {
    /// Absent for the game that was changed last.
    id: Option<String>,
    node: Option<usize>,
}

/// There is no answer if the library is empty.
pub fn open(app: &App, Opening { id, node }: Opening) -> Result<Option<Answer>, Refusal> {
    let Some(id) = id.or_else(|| app.library.latest()) else { return Ok(None) };
    let (game, revision): (PgnGame, Revision) = app.library.read(&id)?;
    let document = Document { stored: Some(Stored { id, revision }), pgn: game.to_string() };
    Ok(Some(Answer {
        side: app.library.users_side(&game).map(Side::from),
        ..Answer::new(document, node)?
    }))
}

#[derive(Deserialize)]
pub struct NewGame {
    #[serde(flatten)]
    terms: Terms,
    fen: Option<String>,
    #[serde(default)]
    chess960: bool,
    /// The player's, and today's by the player's calendar.
    name: String,
    date: String,
    /// Who has Black, when the engine has neither side.
    #[serde(default)]
    opponent: String,
}

/// It is saved with its first change.
pub fn begin(request: NewGame) -> Result<Answer, Refusal> {
    let start = match &request.fen {
        Some(fen) => Position::from_fen(fen).map_err(|error| {
            bad_request(format_args!("That position cannot be played: {error}."))
        })?,
        None if request.chess960 => play::random_chess960(),
        None => Position::start(),
    };
    let mut game = PgnGame::new(start);
    game.tags.set("Event", "Casual game");
    game.tags.set("Date", &request.date);
    let own = request.terms.engine.map_or(Color::White, |engine| !Color::from(engine));
    for (color, name) in [(own, &request.name), (!own, &request.opponent)] {
        if !name.trim().is_empty() {
            game.tags.set(&color.to_string(), name.trim());
        }
    }
    Identity::fresh().keep_as_origin(&mut game);
    play::agree(&mut game, &request.terms)?;
    play::apply_rules(&mut game);
    show(game.to_string())
}

#[derive(Deserialize)]
pub struct Change {
    #[serde(flatten)]
    document: Document,
    node: usize,
    edit: Edit,
}

/// A change that cannot be saved is still made, and the answer says so.
pub fn edit(app: &App, Change { document, node, edit }: Change) -> Result<Answer, Refusal> {
    let mut game = parse(&document.pgn)?;
    let shown = node_numbered(&game.tree, node)?;
    let next = edit.apply(&mut game, shown, &app.reviews)?;
    let changed = Document { pgn: game.to_string(), ..document };
    let mut answer = Answer::new(changed, Some(number_of(&game.tree, next)))?;
    let document = &mut answer.study.document;
    match app.library.save(document.stored.as_ref(), &game) {
        Ok((stored, notice)) => {
            document.stored = Some(stored);
            answer.notice = notice.map(str::to_owned);
        }
        Err(error) => answer.save_failure = Some(error.to_string()),
    }
    Ok(answer)
}

/// A position in a game, or a few moves off it.
#[derive(Deserialize)]
pub struct Place {
    pgn: String,
    /// Absent for the end of the game.
    node: Option<usize>,
    /// A line that goes on from the node and is not in the game.
    #[serde(default)]
    moves: Vec<String>,
}

impl Place {
    /// The game, the node, and the moves that lead to the position.
    pub fn reach(&self) -> Result<(PgnGame, NodeId, Game), Refusal> {
        let game = parse(&self.pgn)?;
        let id = self.node.map_or(Ok(game.tree.end()), |node| node_numbered(&game.tree, node))?;
        let mut reached = game_up_to(&game, id);
        play_moves(&mut reached, self.moves.iter().take(MAX_MOVES).map(String::as_str))
            .map_err(bad_request)?;
        Ok((game, id, reached))
    }
}

#[derive(Deserialize)]
pub struct Look {
    #[serde(flatten)]
    place: Place,
    typed: Option<String>,
}

pub fn position(Look { place, typed }: Look) -> Result<PositionView, Refusal> {
    let (game, id, shown) = place.reach()?;
    let typed = typed.map_or(Ok(Vec::new()), |text| moves_meant(shown.position(), text.trim()))?;
    let mut view = PositionView::new(&game, (id, number_of(&game.tree, id)), &shown, typed);
    view.moves = place.moves;
    Ok(view)
}

/// One move, or four if it is a promotion that names no piece. A small b is a pawn's file if a pawn can
/// make the move, and otherwise a bishop.
fn moves_meant(position: &Position, text: &str) -> Result<Vec<Move>, Refusal> {
    let as_bishop = |error| {
        text.strip_prefix('b')
            .and_then(|rest| parse_move(position, &format!("B{rest}")).ok())
            .ok_or(error)
    };
    let bare = text.trim_end_matches(['+', '#', '=']);
    let promotions = "QRBN".chars().map(|letter| parse_move(position, &format!("{bare}={letter}")));
    promotions.collect::<Result<_, _>>().or_else(|_| {
        let mv = parse_move(position, text).or_else(as_bishop);
        mv.map(|mv| vec![mv]).map_err(|error| bad_request(format_args!("{error}.")))
    })
}
