//! A piece does much the same on one square as on the next. Drawing each square's weights towards
//! its neighbours' builds that in, so fewer games are needed and less of their noise is learned.

use super::model::Strip;
use crate::chess::PieceKind;

/// Moves each piece input's weights `share` of the way to the mean of the four squares beside it.
#[inline(always)]
pub(super) fn smooth(pieces: &mut [Strip], share: f32) {
    let boards = pieces.as_chunks_mut::<64>().0;
    for (piece, board) in boards.iter_mut().enumerate() {
        let is_pawn = PieceKind::ALL[piece / 2 % PieceKind::ALL.len()] == PieceKind::Pawn;
        let rows = &mut board[if is_pawn { 8..56 } else { 0..64 }];
        let before = rows.to_vec();
        for (square, row) in rows.iter_mut().enumerate() {
            for neighbour in neighbours(square).filter_map(|square| before.get(square)) {
                pull(row, &before[square], neighbour, share / 4.0);
            }
        }
    }
}

/// The square above may be off the board.
fn neighbours(square: usize) -> impl Iterator<Item = usize> {
    let left = (!square.is_multiple_of(8)).then(|| square - 1);
    let right = (square % 8 < 7).then_some(square + 1);
    [left, right, square.checked_sub(8), Some(square + 8)].into_iter().flatten()
}

#[inline(always)]
fn pull(row: &mut Strip, from: &Strip, towards: &Strip, share: f32) {
    for ((weight, from), towards) in row.0.iter_mut().zip(&from.0).zip(&towards.0) {
        *weight += share * (towards - from);
    }
}
