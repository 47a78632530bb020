//! Whether a rook beats a knight. It does in over a quarter of the positions, by cutting the knight
//! off from its king for up to 27 moves, which neither a rule nor a short search can foresee.

use super::layout::{ROOK_KNIGHT_SETS, RookKnight};
use crate::chess::PieceKind::{Knight, Rook};
use crate::chess::{Bitboard, Board, Color};

/// By whether the rook's side is to move: the squares on which the knight's king is lost.
static LOST: [[u64; ROOK_KNIGHT_SETS]; 2] =
    bytemuck::must_cast(*include_bytes!(concat!(env!("OUT_DIR"), "/rook_knight.bin")));

/// Whether `strong` has a rook alone against a knight alone, and wins with it.
pub(super) fn rook_wins(board: &Board, strong: Color, side_to_move: Color) -> bool {
    let (rook, knight) = (board.pieces(strong, Rook), board.pieces(!strong, Knight));
    if rook.is_empty() || knight.is_empty() || board.occupied().count() != 4 {
        return false;
    }
    let [king, rook, knight] =
        [board.king(strong), rook.lowest(), knight.lowest()].map(|square| square.index());
    let at = RookKnight { king, rook, knight };
    let stored = u64::from_le(LOST[usize::from(side_to_move == strong)][at.index()]);
    Bitboard(at.reflect(stored)).contains(board.king(!strong))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use shakmaty_syzygy::Wdl;

    use super::*;
    use crate::chess::PieceKind::King;
    use crate::chess::{Piece, Position, Setup, Square};
    use crate::endgame::{Syzygy, built_in};
    use crate::score::{Ply, Score};
    use crate::util::random::random_for;

    /// Each with the colour of its rook.
    fn random_positions(tries: usize) -> impl Iterator<Item = (Position, Color)> {
        let mut random = random_for(1, 1);
        (0..tries).filter_map(move |_| {
            let [strong, side_to_move] = [(); 2].map(|()| Color::ALL[random.random_range(0..2)]);
            let mut setup = Setup { side_to_move, ..Setup::EMPTY };
            for (color, kind) in
                [(strong, King), (strong, Rook), (!strong, King), (!strong, Knight)]
            {
                let square = Square::from_index(random.random_range(0..64));
                setup.pieces[square].replace(Piece::new(color, kind)).is_none().then_some(())?;
            }
            Some((setup.into_position().ok()?, strong))
        })
    }

    fn is_won(position: &Position, strong: Color) -> bool {
        built_in::probe(position, Ply::ROOT).is_some_and(|score| score != Score::DRAW)
            || rook_wins(position.board(), strong, position.side_to_move())
    }

    #[test]
    fn every_result_is_the_best_of_its_moves() {
        let mut wins = 0;
        for (position, strong) in random_positions(20_000) {
            let moves = position.legal_moves();
            let mut results = moves.iter().map(|&mv| is_won(&position.after(mv), strong));
            let expected = if position.side_to_move() == strong {
                results.any(|is_won| is_won)
            } else {
                results.all(|is_won| is_won) && (position.in_check() || !moves.is_empty())
            };
            assert_eq!(is_won(&position, strong), expected, "{position:?}");
            wins += usize::from(expected);
        }
        assert!((3500..5000).contains(&wins), "{wins}");
    }

    #[test]
    #[ignore = "needs Syzygy tables"]
    fn syzygy_gives_the_same_results() {
        let mut syzygy = Syzygy::default();
        syzygy.open(std::env::var("SYZYGY_PATH").unwrap().as_ref());
        for (position, strong) in random_positions(30_000) {
            let Some(admitted) = syzygy.admit(&position) else { continue };
            let wdl = syzygy.tables.probe_wdl_after_zeroing(&admitted).unwrap();
            let win = if position.side_to_move() == strong { Wdl::Win } else { Wdl::Loss };
            assert_eq!(is_won(&position, strong), wdl == win, "{position:?}");
        }
    }
}
