//! The textbook wins that take more technique than self-play has: mating a bare king, and running
//! down a lone piece. The score says that it is won, and rises as the loser is driven to the edge.

use super::force;
use super::rook_knight::rook_wins;
use crate::chess::PieceKind::{Bishop, Knight, Pawn};
use crate::chess::{Bitboard, Board, Color, PieceKind, Position, Square, exchange_value};

/// More than any ordinary advantage, so that the winner is glad to take the last defender.
const WON: i32 = 3000;
const WON_AGAINST_A_PIECE: i32 = 1200;
/// In pawns: a queen against a rook.
const WINNING_LEAD: i32 = 4;
const PER_RANK_OF_A_PAWN: i32 = 30;
const PER_STEP_FROM_DEFENDER: i32 = 10;
const PER_STEP_FROM_CENTRE: i32 = 20;
const PER_STEP_BETWEEN_KINGS: i32 = 20;
const PER_STEP_TO_MATING_CORNER: i32 = 110;
const PER_STEP_TO_KNIGHT: i32 = 8;

/// The score for White, if one side has a known win.
pub fn known_win(position: &Position) -> Option<i32> {
    let board = position.board();
    against_bare_king(board).or_else(|| {
        Color::ALL
            .into_iter()
            .find_map(|strong| Some(against_lone_piece(position, strong)? * strong.sign()))
    })
}

fn against_lone_piece(position: &Position, strong: Color) -> Option<i32> {
    let board = position.board();
    let defenders = board.by_color(!strong) & !board.all(PieceKind::King);
    let piece = defenders
        .first()
        .filter(|_| !defenders.has_several() && (defenders & board.all(Pawn)).is_empty())?;
    let has_heavy_piece = (board.straight_sliders() & board.by_color(strong)).any();
    // Against a queen, a perpetual check is too often the end of it.
    let is_won = has_heavy_piece
        && force(board, !strong) <= 5
        && force(board, strong) - force(board, !strong) >= WINNING_LEAD
        || rook_wins(board, strong, position.side_to_move());
    is_won.then(|| {
        let ranks: usize =
            board.all(Pawn).into_iter().map(|pawn| pawn.rank().relative_to(strong).index()).sum();
        WON_AGAINST_A_PIECE + material(board, strong) - material(board, !strong)
            + cornering(board, strong)
            + PER_RANK_OF_A_PAWN * ranks as i32
            + PER_STEP_FROM_DEFENDER * piece.distance(board.king(!strong)) as i32
    })
}

/// The score for White, if one king is alone against enough to mate it by force.
#[inline(always)]
pub fn against_bare_king(board: &Board) -> Option<i32> {
    let weak = Color::ALL.into_iter().find(|&color| !board.by_color(color).has_several())?;
    can_force_mate(board).then(|| mating_progress(board, !weak) * (!weak).sign())
}

fn can_force_mate(board: &Board) -> bool {
    let bishops = board.all(Bishop);
    board.straight_sliders().any()
        || (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any()
        || bishops.any() && board.all(Knight).any()
        || board.all(Knight).count() >= 3
}

fn material(board: &Board, color: Color) -> i32 {
    PieceKind::ALL
        .into_iter()
        .map(|kind| exchange_value(kind) * board.pieces(color, kind).count() as i32)
        .sum()
}

fn cornering(board: &Board, strong: Color) -> i32 {
    let (hunter, prey) = (coordinates(board.king(strong)), coordinates(board.king(!strong)));
    let from_centre = ((2 * prey.0 - 7).abs() + (2 * prey.1 - 7).abs()) / 2;
    let apart = (hunter.0 - prey.0).abs() + (hunter.1 - prey.1).abs();
    PER_STEP_FROM_CENTRE * from_centre - PER_STEP_BETWEEN_KINGS * apart
}

fn mating_progress(board: &Board, strong: Color) -> i32 {
    let prey = board.king(!strong);
    // The other pieces work from afar, but a knight must come close.
    let stray = board.all(Knight).first().map_or(0, |knight| knight.distance(prey) as i32);
    WON + material(board, strong) + cornering(board, strong) - PER_STEP_TO_KNIGHT * stray
        + PER_STEP_TO_MATING_CORNER * towards_mating_corner(board, coordinates(prey))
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
