//! Pawn structure and passed pawns.

use super::Tally;
use super::survey::Survey;
use super::tables::*;
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Color, Rank, Square};

#[inline(always)]
pub fn count(survey: &Survey, us: Color, tally: &mut impl Tally) {
    weaknesses(survey, us, tally);
    let (ours, theirs) = (survey.board.pieces(us, Pawn), survey.board.pieces(!us, Pawn));
    for pawn in ours & ours.west() {
        tally.add(us, PHALANX, pawn.rank().relative_to(us).index(), 1);
    }
    for pawn in ours & survey.reach[us].by_kind[Pawn] {
        tally.add(us, SUPPORTED, pawn.rank().relative_to(us).index(), 1);
    }
    let hindered = (theirs | theirs.beside() | ours).ahead(!us);
    for pawn in ours & !hindered {
        passed(survey, us, pawn, tally);
    }
}

#[inline(always)]
fn weaknesses(survey: &Survey, us: Color, tally: &mut impl Tally) {
    let (ours, theirs) = (survey.board.pieces(us, Pawn), survey.board.pieces(!us, Pawn));
    let isolated = ours & !ours.whole_files().beside();
    for pawn in isolated {
        tally.add(us, ISOLATED, pawn.file().distance_to_edge(), 1);
    }
    for pawn in ours & ours.ahead(!us) {
        tally.add(us, DOUBLED, pawn.file().distance_to_edge(), 1);
    }
    // A backward pawn cannot step up safely, and no neighbour can ever guard the step.
    let unsafe_steps = survey.reach[!us].by_kind[Pawn] & !ours.beside().ahead(us);
    let backward = ours & !isolated & unsafe_steps.forward(!us);
    tally.add(us, BACKWARD, 0, (backward & theirs.ahead(!us)).count());
    tally.add(us, BACKWARD, 1, (backward & !theirs.ahead(!us)).count());
}

#[inline(always)]
fn passed(survey: &Survey, us: Color, pawn: Square, tally: &mut impl Tally) {
    let (board, attacked) = (survey.board, survey.reach[!us].once);
    let (rank, step) = (pawn.rank().relative_to(us).index(), pawn.forward(us));
    let path = Bitboard::of(pawn).ahead(us);
    tally.add(us, PASSED, rank, 1);
    tally.add(us, PASSED_BLOCKED, rank, usize::from(board.occupied().contains(step)));
    tally.add(us, PASSED_SAFE_STEP, rank, usize::from(!attacked.contains(step)));
    tally.add(
        us,
        PASSED_FREE_PATH,
        rank,
        usize::from((path & (attacked | board.by_color(!us))).is_empty()),
    );
    tally.add(us, PASSED_OWN_KING, rank, board.king(us).distance(step));
    tally.add(us, PASSED_ENEMY_KING, rank, board.king(!us).distance(step));
    if board.non_pawn_pieces(!us).is_empty() {
        // The rule of the square.
        let goal = Square::new(pawn.file(), Rank::EIGHTH.relative_to(us));
        let head_start = usize::from(survey.position.side_to_move() != us);
        let escapes = path.count().min(5) + head_start < board.king(!us).distance(goal);
        tally.add(us, PASSED_UNSTOPPABLE, 0, usize::from(escapes));
    }
}
