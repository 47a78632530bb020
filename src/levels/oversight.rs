//! The commonest mistake of all: not seeing what one enemy piece can do, or that it can be taken.

use rand::{Rng, RngExt};

use super::situation::Situation;
use crate::chess::{Bitboard, Game, Move, Piece, PieceKind, Square};

/// Pawns and the king strike only beside them, and are overlooked this much as often as a piece.
const SHORT_RANGE: f32 = 0.25;
/// The piece that has just moved draws the eye.
const LAST_MOVER: f32 = 0.5;
/// Even a beginner looks whether the queen can be taken.
const ATTACKED_QUEEN: f32 = 0.15;

/// The enemy pieces and pawns that go unseen on this move, given the chance of that for an ordinary piece.
pub fn overlooked_pieces(game: &Game, chance: f32, random: &mut impl Rng) -> Bitboard {
    let board = game.position().board();
    let share = |square: Square, piece: Piece| match piece.kind {
        _ if piece.color == game.position().side_to_move() => 0.0,
        PieceKind::Pawn | PieceKind::King => SHORT_RANGE,
        PieceKind::Queen if board.is_attacked(square, !piece.color, board.occupied()) => {
            ATTACKED_QUEEN
        }
        _ if game.moves().last().is_some_and(|last| last.to() == square) => LAST_MOVER,
        _ => 1.0,
    };
    let missed = game
        .position()
        .pieces()
        .filter(|&(square, piece)| random.random::<f32>() < chance * share(square, piece));
    missed.fold(Bitboard::EMPTY, |pieces, (square, _)| pieces | Bitboard::of(square))
}

/// These moves without the captures of overlooked pieces, unless that leaves none. Nobody misses a recapture.
pub fn noticed_moves(moves: Vec<Move>, situation: &Situation) -> Vec<Move> {
    let is_noticed = |mv: &Move| {
        !situation.overlooked.contains(mv.to())
            || situation.their_last.is_some_and(|last| last.is_capture() && last.to() == mv.to())
    };
    let noticed: Vec<_> = moves.iter().copied().filter(is_noticed).collect();
    if noticed.is_empty() { moves } else { noticed }
}
