//! Driving a bare king to mate. Games are decided long before this, so it is written, not learned.

use crate::chess::PieceKind::{Bishop, Knight};
use crate::chess::{Bitboard, Board, Color, PieceKind, Square, exchange_value};

/// More than any ordinary advantage, so that the winner is glad to take the last defender.
const WON: i32 = 3000;
const PER_STEP_FROM_CENTRE: i32 = 20;
const PER_STEP_BETWEEN_KINGS: i32 = 20;
const PER_STEP_TO_MATING_CORNER: i32 = 110;
const PER_STEP_TO_KNIGHT: i32 = 8;

/// The score for White, if one king is alone against enough to mate it by force.
#[inline(always)]
pub fn against_bare_king(board: &Board) -> Option<i32> {
    let weak = Color::ALL.into_iter().find(|&color| !board.men(color).has_several())?;
    can_force_mate(board).then(|| mating_progress(board, !weak) * (!weak).sign())
}

fn can_force_mate(board: &Board) -> bool {
    let bishops = board.all(Bishop);
    board.straight_sliders().any()
        || (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any()
        || bishops.any() && board.all(Knight).any()
        || board.all(Knight).count() >= 3
}

fn mating_progress(board: &Board, strong: Color) -> i32 {
    let (hunter, prey) = (coordinates(board.king(strong)), coordinates(board.king(!strong)));
    let worth = |kind| exchange_value(kind) * board.pieces(strong, kind).count() as i32;
    let material: i32 = PieceKind::ALL.into_iter().map(worth).sum();
    let from_centre = ((2 * prey.0 - 7).abs() + (2 * prey.1 - 7).abs()) / 2;
    let apart = (hunter.0 - prey.0).abs() + (hunter.1 - prey.1).abs();
    // The other pieces work from afar, but a knight must come close.
    let stray =
        board.all(Knight).first().map_or(0, |knight| knight.distance(board.king(!strong)) as i32);
    WON + material - PER_STEP_TO_KNIGHT * stray + PER_STEP_FROM_CENTRE * from_centre
        - PER_STEP_BETWEEN_KINGS * apart
        + PER_STEP_TO_MATING_CORNER * towards_mating_corner(board, prey)
}

/// Bishop and knight mate only in a corner of the bishop's colour. This counts the steps from the
/// long diagonal that joins the two other corners.
fn towards_mating_corner(board: &Board, (file, rank): (i32, i32)) -> i32 {
    let bishops = board.all(Bishop);
    if board.straight_sliders().any() || bishops.count() != 1 {
        0
    } else if (bishops & Bitboard::DARK).any() {
        (file + rank - 7).abs()
    } else {
        (file - rank).abs()
    }
}

fn coordinates(square: Square) -> (i32, i32) {
    (square.file().index() as i32, square.rank().index() as i32)
}
