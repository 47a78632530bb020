//! What the textbooks say of an ending, laid over whichever evaluation plays.

use super::draws::{KnownDraw, known_draw};
use super::wins::known_win;
use crate::chess::{Board, Color, PieceKind, Position};
use crate::score::Score;

/// Most positions are turned away here, in a few instructions.
#[inline(always)]
pub fn may_apply(board: &Board) -> bool {
    let [white, black] = Color::ALL.map(|color| board.pieces(color, PieceKind::Pawn).is_empty());
    let has_one_piece = |color| !board.non_pawn_pieces(color).has_several();
    white | black | has_one_piece(Color::White) & has_one_piece(Color::Black)
}

/// The score for the side to move. `estimate` is the evaluation's, and is not asked in a known win.
#[inline(always)]
pub fn judge(position: &Position, estimate: impl FnOnce() -> Score) -> Score {
    let (board, us) = (position.board(), position.side_to_move());
    let applies = may_apply(board);
    if applies && let Some(for_white) = known_win(position) {
        return Score::estimate(for_white * us.sign());
    }
    let score = estimate();
    let leader = if score > Score::DRAW { us } else { !us };
    let is_walled = board.has_blocked_pawns(leader) && position.is_walled_against(leader);
    let draw = applies.then(|| known_draw(board, leader)).flatten();
    match draw.or(is_walled.then_some(KnownDraw::PawnWall)) {
        Some(draw) => Score(score.0.signum() * draw.shrink(score.0.abs())),
        None => score,
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use shakmaty_syzygy::Wdl;

    use super::*;
    use crate::chess::testing::position;
    use crate::chess::{Piece, Setup, Square};
    use crate::endgame::KnownDraw::*;
    use crate::endgame::Syzygy;
    use crate::util::random::random_for;

    /// The board as it is, mirrored, and with the colours swapped, each with its White.
    fn images(fen: &str) -> [(Board, Color); 3] {
        use crate::chess::PieceTracker;
        [(Color::White, false), (Color::White, true), (Color::Black, false)].map(
            |(white, is_mirrored)| {
                let mut board = Board::default();
                for (square, piece) in position(&format!("{fen} b")).pieces() {
                    let color = if piece.color == Color::White { white } else { !white };
                    board.put(
                        Piece::new(color, piece.kind),
                        square.relative_to(white).mirrored_if(is_mirrored),
                    );
                }
                (board, white)
            },
        )
    }

    #[test]
    fn each_draw_is_known_from_every_side_and_its_near_miss_is_not() {
        for (draw, drawn, near_miss) in [
            (WrongBishop, "k7/8/P7/P7/P7/2B5/4K3/8", "k7/8/P7/P7/P7/3B4/4K3/8"),
            (WrongBishop, "k7/7p/8/P7/8/2B5/4K3/8", "k7/1p6/8/P7/8/2B5/4K3/8"),
            (RookPawn, "k7/P7/2N5/8/8/8/4K3/8", "k7/8/P1N5/8/8/8/4K3/8"),
            (LoneMinorPiece, "4k3/7p/8/8/8/2B5/4K3/8", "4k3/7p/8/8/8/2B5/4K2P/8"),
            (TwoKnights, "4k3/8/8/8/8/2NN4/4K3/8", "4k3/8/8/8/8/2NB4/4K3/8"),
            (BishopsOfOneColour, "4k3/7p/8/8/8/B1B1B3/4K3/8", "4k3/7p/8/8/8/2BB4/4K3/8"),
            (NoPawns, "4k3/2r5/8/8/8/2BR4/4K3/8", "4k3/2bb4/8/8/8/3Q4/4K3/8"),
            (RookFortress, "3k4/3p4/2r5/8/5K2/8/8/7Q", "3k4/3p1K2/2r5/8/8/8/8/7Q"),
            (PawnOnSeventh, "8/5K2/8/8/4Q3/8/1kp5/8", "8/5K2/8/8/6Q1/8/2kp4/8"),
            (OppositeBishops, "8/2kb4/8/2PP4/3K4/2B5/8/8", "8/2kb4/8/P5P1/3K4/2B5/8/8"),
            (KingInFront, "3k4/R7/7r/2KP4/8/8/8/8", "6k1/R7/7r/2KP4/8/8/8/8"),
            (Vancura, "R7/7k/8/P4r2/8/2K5/8/8", "R7/4k3/8/P4r2/8/2K5/8/8"),
        ] {
            for (fen, expected) in [(drawn, Some(draw)), (near_miss, None)] {
                for (board, leader) in images(fen) {
                    assert_eq!(known_draw(&board, leader), expected, "{fen}");
                    assert!(may_apply(&board) || expected.is_none(), "{fen}");
                }
            }
        }
    }

    #[test]
    fn a_rule_shrinks_only_the_lead_of_the_side_that_cannot_win() {
        let judged = |estimate| judge(&position("4k3/7p/8/8/8/2B5/4K3/8 w"), || Score(estimate));
        assert_eq!((judged(320), judged(-900)), (Score(10), Score(-900)));
    }

    #[test]
    fn the_loser_of_a_known_win_is_driven_to_where_it_can_be_mated() {
        let score = |fen| judge(&position(fen), || unreachable!());
        assert!(score("7k/8/5K2/8/8/2N5/8/2B5 w") > score("k7/8/2K5/8/8/2N5/8/2B5 w"));
        assert!(score("8/8/8/3k4/3r4/8/8/3KQ3 w") > Score(1000));
        assert!(score("3k4/3r4/8/3K4/8/8/8/4Q3 w") > score("8/8/8/3k4/3r4/8/8/3KQ3 w"));
    }

    /// A position of four pieces in which the side to move has no capture, check or promotion to face.
    fn calm_position(random: &mut crate::util::random::Random) -> Option<Position> {
        let mut setup =
            Setup { side_to_move: Color::ALL[random.random_range(0..2)], ..Setup::EMPTY };
        let mut piece = || PieceKind::ALL[random.random_range(0..5)];
        let (first, second) = (piece(), piece());
        let pieces = [
            (0, PieceKind::King),
            (1, PieceKind::King),
            (0, first),
            (random.random_range(0..2), second),
        ];
        for (color, kind) in pieces {
            let square = Square::from_index(random.random_range(0..64));
            setup.pieces[square]
                .replace(Piece::new(Color::ALL[color], kind))
                .is_none()
                .then_some(())?;
        }
        let is_calm = |position: &Position| !position.legal_moves().iter().any(|mv| mv.is_noisy());
        setup.into_position().ok().filter(|position| {
            !position.in_check()
                && position.has_legal_move()
                && is_calm(position)
                && is_calm(&position.after_null_move())
        })
    }

    #[test]
    #[ignore = "needs Syzygy tables"]
    fn the_tables_bear_every_rule_out() {
        let (mut syzygy, mut random) = (Syzygy::default(), random_for(1, 1));
        syzygy.open(std::env::var("SYZYGY_PATH").unwrap().as_ref());
        let mut tallies = std::collections::BTreeMap::<String, (u32, u32, u32)>::new();
        for position in (0..1_500_000).filter_map(|_| calm_position(&mut random)) {
            let Some(admitted) = syzygy.admit(&position) else { continue };
            let wdl = syzygy.tables.probe_wdl_after_zeroing(&admitted).unwrap();
            for leader in Color::ALL {
                let wins =
                    wdl == if leader == position.side_to_move() { Wdl::Win } else { Wdl::Loss };
                let is_slow =
                    || syzygy.tables.probe_dtz(&admitted).unwrap().ignore_rounding().0.abs() > 12;
                let (name, is_exception, per_thousand) = match known_draw(position.board(), leader)
                {
                    _ if known_win(&position).is_some_and(|score| score * leader.sign() > 0) => {
                        ("won".into(), !wins, 20)
                    }
                    Some(draw) => (
                        draw.to_string(),
                        wins && is_slow(),
                        if draw.is_certain() { 0 } else { 40 },
                    ),
                    None => continue,
                };
                let tally = tallies.entry(name).or_default();
                *tally = (tally.0 + 1, tally.1 + u32::from(is_exception), per_thousand);
            }
        }
        assert_eq!(tallies.len(), 8, "{tallies:?}");
        assert!(
            tallies.values().all(|&(all, exceptions, allowed)| 1000 * exceptions <= allowed * all),
            "{tallies:?}"
        );
        println!("{tallies:?}");
    }
}
