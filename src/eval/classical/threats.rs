//! Attacks on enemy pieces.

use super::Tally;
use super::survey::Survey;
use super::tables::*;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, PieceKind, attacks};

#[inline(always)]
pub fn count(survey: &Survey, us: Color, tally: &mut impl Tally) {
    let (board, ours, theirs) = (survey.board, &survey.reach[us], &survey.reach[!us]);
    let victims = board.by_color(!us) & !board.all(King);
    let defended = theirs.twice | theirs.by_kind[Pawn] | theirs.once & !ours.twice;
    for attacker in PieceKind::ALL {
        for square in ours.by_kind[attacker] & victims {
            let victim = survey.position.piece_at(square).map_or(Pawn, |piece| piece.kind);
            let table = if defended.contains(square) { THREAT_DEFENDED } else { THREAT_LOOSE };
            tally.add(us, table, attacker.index() * 5 + victim.index(), 1);
        }
    }

    let by_minors = ours.by_kind[Knight] | ours.by_kind[Bishop];
    let outweighed = ours.by_kind[Pawn]
        | by_minors & board.straight_sliders()
        | ours.by_kind[Rook] & board.all(Queen);
    let is_our_move = usize::from(survey.position.side_to_move() == us);
    tally.add(us, WINNING_THREATS, is_our_move, (outweighed & board.non_pawn_pieces(!us)).count());

    let safe = !theirs.by_kind[Pawn] & (ours.once | !theirs.once);
    let pushes = board.pieces(us, Pawn).forward(us) & !board.occupied() & safe;
    let kicked = attacks::pawns(us, pushes & !Bitboard::BACK_RANKS) & board.non_pawn_pieces(!us);
    tally.add(us, PAWN_PUSH_THREAT, 0, kicked.count());
}
