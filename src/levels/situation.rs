//! What a player notices in a position before looking at any move.

use crate::chess::{
    Bitboard, Board, Color, Game, Move, Piece, PieceKind, Position, Square, exchange_value,
};
use crate::endgame::force;

/// The opening lasts to this move, while both sides together have this much force.
const OPENING_MOVES: u16 = 12;
const OPENING_FORCE: i32 = 48;
/// With no more than this, it is an ending.
const ENDING_FORCE: i32 = 26;

pub struct Situation<'a> {
    pub game: &'a Game,
    pub position: &'a Position,
    pub us: Color,
    pub their_last: Option<Move>,
    pub our_last: Option<Move>,
    /// Enemy pieces whose attacks go unseen on this move.
    pub overlooked: Bitboard,
    /// Our pieces that the opponent threatens to win.
    pub threatened: Loose,
    /// Theirs that we already threaten to win.
    pub targets: Loose,
    /// In material, in hundredths of a pawn.
    pub lead: i32,
    pub is_opening: bool,
    pub is_ending: bool,
}

impl Situation<'_> {
    pub fn of(game: &Game, overlooked: Bitboard) -> Situation<'_> {
        let position = game.position();
        let (board, us) = (position.board(), position.side_to_move());
        let total_force = force(board, us) + force(board, !us);
        let worth = |(_, piece): (Square, Piece)| {
            exchange_value(piece.kind) * piece.color.sign() * us.sign()
        };
        Situation {
            game,
            position,
            us,
            their_last: game.moves().last().copied(),
            our_last: game.moves().iter().nth_back(1).copied(),
            overlooked,
            threatened: Loose::among(board, board.by_color(us), overlooked),
            targets: Loose::among(board, board.by_color(!us), overlooked),
            lead: position.pieces().map(worth).sum(),
            is_opening: position.fullmove_number() <= OPENING_MOVES && total_force >= OPENING_FORCE,
            is_ending: total_force <= ENDING_FORCE,
        }
    }
}

/// Pieces that stand en prise, as a player counts it: by attackers and defenders, with no thought of pins.
#[derive(Clone, Copy, Default)]
pub struct Loose {
    pub pieces: Bitboard,
    /// The most that taking one of them wins.
    pub stake: i32,
}

impl Loose {
    pub fn among(board: &Board, pieces: Bitboard, overlooked: Bitboard) -> Loose {
        let mut loose = Loose::default();
        for square in pieces & !board.all(PieceKind::King) {
            let stake = stake_on(board, square, overlooked);
            if stake > 0 {
                loose.pieces |= Bitboard::of(square);
                loose.stake = loose.stake.max(stake);
            }
        }
        loose
    }
}

/// The worth of the cheapest of some pieces. A king is the dearest.
pub fn cheapest(board: &Board, pieces: Bitboard) -> Option<i32> {
    let kind = PieceKind::ALL.into_iter().find(|&kind| (board.all(kind) & pieces).any())?;
    Some(if kind == PieceKind::King {
        2 * exchange_value(PieceKind::Queen)
    } else {
        exchange_value(kind)
    })
}

/// What the other side wins by taking the piece on `square`.
fn stake_on(board: &Board, square: Square, overlooked: Bitboard) -> i32 {
    let owner =
        if board.by_color(Color::White).contains(square) { Color::White } else { Color::Black };
    let bearing = board.attackers(square, board.occupied()) & !overlooked;
    let (attackers, defenders) =
        (bearing & board.by_color(!owner), bearing & board.by_color(owner));
    let (Some(worth), Some(attacker)) =
        (cheapest(board, Bitboard::of(square)), cheapest(board, attackers))
    else {
        return 0;
    };
    match cheapest(board, defenders) {
        None => worth,
        Some(defender) if attackers.count() > defenders.count() => {
            (worth - attacker + defender).clamp(0, worth)
        }
        Some(_) => (worth - attacker).max(0),
    }
}
