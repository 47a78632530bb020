//! Exact distances to mate for a king with a queen, a rook or a pawn against a bare king.

use super::layout::{self, Placement, Table};
use crate::chess::{Color, FIFTY_MOVE_PLIES, Move, PieceKind, Position};
use crate::score::{Ply, Score};

static TABLES: &[u8; layout::BYTES] = include_bytes!(concat!(env!("OUT_DIR"), "/endings.bin"));

/// The true score of a position with three pieces, `ply` plies from the root.
#[inline(always)]
pub fn probe(position: &Position, ply: Ply) -> Option<Score> {
    let board = position.board();
    let pieces = board.occupied() ^ board.all(PieceKind::King);
    // A rook that may still castle has one move more than the tables know of.
    if pieces.has_several() || position.castling_rooks().any() {
        None
    } else {
        look_up(position, ply)
    }
}

fn look_up(position: &Position, ply: Ply) -> Option<Score> {
    let (square, piece) = position.pieces().find(|(_, piece)| piece.kind != PieceKind::King)?;
    let table = match piece.kind {
        PieceKind::Queen => Table::QueenMate,
        PieceKind::Rook => Table::RookMate,
        PieceKind::Pawn => Table::PawnMate,
        _ => return None,
    };
    let king = |color: Color| position.board().king(color).relative_to(piece.color).index();
    let at = Placement {
        strong_moves: position.side_to_move() == piece.color,
        strong_king: king(piece.color),
        weak_king: king(!piece.color),
        piece: square.relative_to(piece.color).index(),
    };
    let in_time = |table| {
        let plies = TABLES[layout::index(table, at)].checked_sub(1)?;
        (position.halfmove_clock().saturating_add(plies.into()) <= FIFTY_MOVE_PLIES)
            .then_some(i32::from(plies))
    };
    // The quickest mate may break the fifty-move rule where a slower one, which pushes the pawn
    // sooner, does not. That is still a win, but of unknown length.
    let by_pawn_move = || in_time(Table::PawnMove).filter(|_| table == Table::PawnMate);
    let win = in_time(table)
        .map(|plies| Score::mate_at(ply) - plies)
        .or_else(|| by_pawn_move().map(|plies| Score::known_win_at(ply) - plies));
    Some(win.map_or(Score::DRAW, |win| if at.strong_moves { win } else { -win }))
}

/// If `line` ends in a position that the tables know as mate, adds the moves up to it.
pub fn finish_line(root: &Position, line: &mut Vec<Move>) {
    let mut position = root.after_line(line);
    while let Some(score) =
        probe(&position, Ply::ROOT).filter(|score| score.plies_to_mate().is_some())
    {
        let keeps_score = |&mv: &Move| probe(&position.after(mv), Ply::ROOT.next()) == Some(-score);
        let Some(mv) = position.legal_move_list().into_iter().find(keeps_score) else { return };
        line.push(mv);
        position = position.after(mv);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;
    use crate::chess::{Piece, Setup, Square};

    fn plies_to_mate(fen: &str) -> Option<i32> {
        probe(&position(fen), Ply::ROOT).unwrap().plies_to_mate()
    }

    #[test]
    fn the_longest_mates_are_the_known_ones() {
        let longest = |table: Table| {
            TABLES
                .chunks(layout::BYTES / 8)
                .nth(table as usize * 2 + 1)
                .unwrap()
                .iter()
                .max()
                .unwrap()
                / 2
        };
        assert_eq!([Table::QueenMate, Table::RookMate, Table::PawnMate].map(longest), [10, 16, 28]);
    }

    #[test]
    fn every_score_is_the_best_of_its_moves() {
        let kinds = [PieceKind::Pawn, PieceKind::Rook, PieceKind::Queen];
        for number in (0..64 * 64 * 64 * 12).step_by(97) {
            let mut setup = Setup { side_to_move: Color::ALL[number >> 18 & 1], ..Setup::EMPTY };
            setup.pieces[Square::from_index(number)] =
                Some(Piece::new(Color::White, PieceKind::King));
            setup.pieces[Square::from_index(number >> 6)] =
                Some(Piece::new(Color::Black, PieceKind::King));
            setup.pieces[Square::from_index(number >> 12)] =
                Some(Piece::new(Color::ALL[number >> 19 & 1], kinds[number >> 20]));
            let Ok(position) = setup.into_position() else { continue };
            let reply = |mv| -probe(&position.after(mv), Ply::ROOT.next()).unwrap_or(Score::DRAW);
            let finished =
                if position.in_check() { Score::mated_at(Ply::ROOT) } else { Score::DRAW };
            let best = position.legal_moves().into_iter().map(reply).max().unwrap_or(finished);
            assert_eq!(probe(&position, Ply::ROOT), Some(best), "{position:?}");
        }
    }

    #[test]
    fn the_fifty_move_rule_is_minded() {
        assert_eq!(plies_to_mate("k7/8/2K5/8/8/8/8/7R w - - 97 90"), Some(3));
        assert_eq!(
            probe(&position("k7/8/2K5/8/8/8/8/7R w - - 98 90"), Ply::ROOT),
            Some(Score::DRAW)
        );
        let must_push = probe(&position("8/8/8/8/8/k7/7P/7K w - - 99 90"), Ply::ROOT).unwrap();
        assert!(must_push.is_win() && must_push.plies_to_mate().is_none());
        assert_eq!(probe(&position("4k3/8/8/8/8/8/8/4K2R w K"), Ply::ROOT), None);
    }
}
