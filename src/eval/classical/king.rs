//! The shelter of our king, and the attack on theirs.

use super::Tally;
use super::survey::Survey;
use super::tables::*;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Board, Color, File, attacks};

#[inline(always)]
pub fn count(survey: &Survey, us: Color, tally: &mut impl Tally) {
    shelter(survey.board, us, tally);
    pressure(survey, us, tally);
    checks(survey, us, tally);
}

#[inline(always)]
fn shelter(board: &Board, us: Color, tally: &mut impl Tally) {
    let king = board.king(us).relative_to(us);
    let from_king = Bitboard::of(king) | Bitboard::of(king).ahead(Color::White);
    let (west, east) = (from_king.west(), from_king.east());
    let files =
        if king.file() < File::E { [west, from_king, east] } else { [east, from_king, west] };
    for (place, file) in files.into_iter().enumerate() {
        for (table, owner) in [(SHELTER, us), (STORM, !us)] {
            let nearest = (board.pieces(owner, Pawn).relative_to(us) & file).first();
            // The last entry of each row stands for no pawn.
            let gap = nearest.map_or(5, |pawn| (pawn.rank().index() - king.rank().index()).min(4));
            tally.add(us, table, place * 6 + gap, usize::from(file.any()));
        }
    }
    let cover = board.by_color(us) | board.all(Pawn);
    let lines = attacks::bishop(board.king(us), cover) | attacks::rook(board.king(us), cover);
    tally.add(
        us,
        KING_EXPOSURE,
        (lines & !cover).count(),
        usize::from(board.pieces(!us, Queen).any()),
    );
}

/// Squares that we attack and that at most their king or queen defends.
#[inline(always)]
fn weak_squares(survey: &Survey, us: Color) -> Bitboard {
    let theirs = &survey.reach[!us];
    survey.reach[us].once
        & !theirs.twice
        & (!theirs.once | theirs.by_kind[King] | theirs.by_kind[Queen])
}

#[inline(always)]
fn pressure(survey: &Survey, us: Color, tally: &mut impl Tally) {
    let row = 5 * usize::from(survey.board.pieces(us, Queen).any());
    let weak = weak_squares(survey, us) & survey.reach[!us].by_kind[King];
    tally.add(us, KING_ATTACKERS, row + survey.reach[us].king_attackers.min(4), 1);
    tally.add(us, WEAK_ZONE, row + weak.count().min(4), 1);
}

#[inline(always)]
fn checks(survey: &Survey, us: Color, tally: &mut impl Tally) {
    let (board, ours) = (survey.board, &survey.reach[us]);
    let king = board.king(!us);
    let safe = !survey.reach[!us].once | weak_squares(survey, us) & ours.twice;
    let (diagonal, straight) =
        (attacks::bishop(king, board.occupied()), attacks::rook(king, board.occupied()));
    let origins = [
        (Knight, attacks::knight(king)),
        (Bishop, diagonal),
        (Rook, straight),
        (Queen, diagonal | straight),
    ];
    for (index, (kind, squares)) in origins.into_iter().enumerate() {
        let checks = squares & ours.by_kind[kind] & !board.by_color(us);
        tally.add(us, SAFE_CHECKS, index, (checks & safe).count());
        tally.add(us, UNSAFE_CHECKS, index, (checks & !safe).count());
    }
}
