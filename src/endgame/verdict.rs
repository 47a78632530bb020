//! What can be said of a line in words, where a number would say less.

use std::fmt;

use super::draws::{KnownDraw, known_draw};
use super::{built_in, force, rules};
use crate::chess::{Color, Game, Move, Outcome, PieceKind, Position};
use crate::score::{Ply, Score};

/// No rule leaves more than this of a lead, so a larger score has found a way round it.
const LARGEST_DRAWN_SCORE: i32 = 90;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// With the plies to the next capture or pawn move, if the tables hold the line's start.
    TablebaseWin {
        winner: Color,
        plies_to_zero: Option<u32>,
    },
    TablebaseDraw,
    /// The line ends the game, or comes back to a position that could be repeated at will.
    ByRule(Outcome),
    Known(KnownDraw),
}

impl Verdict {
    /// What a line that has this score comes to, as far as can be told without Syzygy's tables.
    pub fn of_line(game: &Game, line: &[Move], score: Score) -> Option<Verdict> {
        let (root, us) = (game.position(), game.position().side_to_move());
        if score.is_decisive() {
            let winner = if score.is_win() { us } else { !us };
            return score
                .plies_to_mate()
                .is_none()
                .then_some(Verdict::TablebaseWin { winner, plies_to_zero: None });
        }
        if score.0.abs() > LARGEST_DRAWN_SCORE {
            return None;
        }
        let end = root.after_line(line);
        let proven = (score == Score::DRAW).then(|| proven_draw(game, line, &end)).flatten();
        let [at_root, at_end] =
            [root, &end].map(|position| textbook_draw(position).map(Verdict::Known));
        at_root.filter(|verdict| verdict.is_certain_draw()).or(proven).or(at_end).or(at_root)
    }

    pub fn is_certain_draw(self) -> bool {
        match self {
            Verdict::TablebaseWin { .. } => false,
            Verdict::TablebaseDraw | Verdict::ByRule(_) => true,
            Verdict::Known(draw) => draw.is_certain(),
        }
    }
}

fn proven_draw(game: &Game, line: &[Move], end: &Position) -> Option<Verdict> {
    let mut earlier = game.position().along(line).take(line.len());
    let recurs = !line.is_empty()
        && (game.occurrences_of(end) > 0 || earlier.any(|position| position.key() == end.key()));
    let outcome =
        recurs.then_some(Outcome::Repetition).or_else(|| Game::new(end.clone()).outcome());
    let is_looked_up = || built_in::probe(end, Ply::ROOT) == Some(Score::DRAW);
    outcome.map(Verdict::ByRule).or_else(|| is_looked_up().then_some(Verdict::TablebaseDraw))
}

/// The draw that holds the side with more material. It is certain only if the other cannot hope to
/// win either.
fn textbook_draw(position: &Position) -> Option<KnownDraw> {
    if Color::ALL.into_iter().all(|color| position.is_walled_against(color)) {
        return Some(KnownDraw::PawnWall);
    }
    let board = Some(position.board()).filter(|board| rules::may_apply(board))?;
    let material =
        |color| force(board, color) + board.pieces(color, PieceKind::Pawn).count() as i32;
    let leader =
        if material(Color::White) >= material(Color::Black) { Color::White } else { Color::Black };
    known_draw(board, leader).filter(|_| {
        board.pieces(!leader, PieceKind::Pawn).count() <= 1
            || material(leader) - material(!leader) >= 2
    })
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Verdict::TablebaseWin { winner, plies_to_zero } => {
                write!(f, "tablebase win for {winner}")?;
                plies_to_zero.map_or(Ok(()), |plies| write!(f, ", distance to zero {plies}"))
            }
            Verdict::TablebaseDraw => f.write_str("tablebase draw"),
            Verdict::ByRule(Outcome::Stalemate) => f.write_str("drawn: stalemate"),
            Verdict::ByRule(Outcome::FiftyMoves) => f.write_str("drawn: fifty moves"),
            Verdict::ByRule(Outcome::InsufficientMaterial) => {
                f.write_str("drawn: no mating material")
            }
            Verdict::ByRule(Outcome::Repetition | Outcome::Checkmate(_)) => {
                f.write_str("drawn: repetition")
            }
            Verdict::Known(draw) if draw.is_certain() => write!(f, "drawn: {draw}"),
            Verdict::Known(draw) => write!(f, "usually drawn: {draw}"),
        }
    }
}
