//! A game: a position together with the moves that led to it, and how it ends.

use std::collections::HashSet;
use std::fmt;

use super::{Color, FIFTY_MOVE_PLIES, IllegalMove, Key, Move, PieceKind, Position};

/// How a game has ended by the rules. Draws that a player could claim count as made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This side has given mate.
    Checkmate(Color),
    /// The side to move has no move and is not in check.
    Stalemate,
    /// The position stands for the third time.
    Repetition,
    /// Fifty moves have passed with no capture and no pawn move.
    FiftyMoves,
    /// Neither side has the material to mate.
    InsufficientMaterial,
}

impl Outcome {
    /// Who has won, unless it is a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Outcome::Checkmate(winner) => Some(winner),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Checkmate(winner) => write!(f, "{winner} mates"),
            Outcome::Stalemate => f.write_str("Draw by stalemate"),
            Outcome::Repetition => f.write_str("Draw by threefold repetition"),
            Outcome::FiftyMoves => f.write_str("Draw by the fifty-move rule"),
            Outcome::InsufficientMaterial => f.write_str("Draw by insufficient material"),
        }
    }
}

/// A start position and the moves played from it. The default is a new standard game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// The key of the position before each move.
    earlier_keys: Vec<Key>,
}

impl Game {
    /// A game that begins in this position.
    pub fn new(start: Position) -> Game {
        Game { position: start.clone(), start, moves: Vec::new(), earlier_keys: Vec::new() }
    }

    /// The position that the game began in.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move. A game may go on after a draw that nobody claimed.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let next = self.position.play(mv)?;
        self.earlier_keys.push(self.position.key());
        self.moves.push(mv);
        self.position = next;
        Ok(())
    }

    /// Plays a legal move, or with none passes. Nothing before a pass can be repeated.
    pub(crate) fn play_or_pass(&mut self, mv: Option<Move>) {
        if mv.is_none_or(|mv| self.play(mv).is_err()) {
            *self = Game::new(self.position.after_null_move());
        }
    }

    /// A copy of the game with one more legal move.
    pub(crate) fn followed_by(&self, mv: Move) -> Game {
        let mut longer = self.clone();
        longer.play_or_pass(Some(mv));
        longer
    }

    /// Takes the last move back and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let last = *self.moves.last()?;
        self.rewind_to(self.moves.len() - 1);
        Some(last)
    }

    /// Takes back all but the first `plies` moves.
    pub(crate) fn rewind_to(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.earlier_keys.truncate(plies);
        self.position = self.start.after_line(&self.moves);
    }

    /// How the game stands ended in the present position, if it does.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        if position.is_checkmate() {
            Some(Outcome::Checkmate(!position.side_to_move()))
        } else if !position.has_legal_move() {
            Some(Outcome::Stalemate)
        } else if position.board().has_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if position.is_drawn_by_fifty_moves() {
            Some(Outcome::FiftyMoves)
        } else {
            (self.occurrences_of(position) >= 2).then_some(Outcome::Repetition)
        }
    }

    /// The position before each move, and then the present one.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        self.start.along(&self.moves)
    }

    /// The same game from no further back than a repetition can lie before the fifty moves are up.
    pub(crate) fn latest_part(&self) -> Game {
        let cut = self.moves.len().saturating_sub(FIFTY_MOVE_PLIES.into());
        Game {
            start: self.start.after_line(&self.moves[..cut]),
            position: self.position.clone(),
            moves: self.moves[cut..].to_vec(),
            earlier_keys: self.earlier_keys[cut..].to_vec(),
        }
    }

    /// What the last move took.
    pub(crate) fn last_capture(&self) -> Option<PieceKind> {
        self.positions().nth(self.moves.len().checked_sub(1)?)?.victim(*self.moves.last()?)
    }

    /// How often a position has stood before the present one.
    pub(crate) fn occurrences_of(&self, position: &Position) -> usize {
        self.repeatable_keys().iter().filter(|&&key| key == position.key()).count()
    }

    /// Whether any position has stood twice since the last capture or pawn move.
    pub(crate) fn has_repeated(&self) -> bool {
        let mut seen = HashSet::from([self.position.key()]);
        !self.repeatable_keys().iter().all(|&key| seen.insert(key))
    }

    /// The keys of the earlier positions since the last capture or pawn move, oldest first.
    pub(crate) fn repeatable_keys(&self) -> &[Key] {
        let reach = usize::from(self.position.halfmove_clock());
        &self.earlier_keys[self.earlier_keys.len().saturating_sub(reach)..]
    }
}

impl Default for Game {
    fn default() -> Game {
        Game::new(Position::start())
    }
}
