//! Counts the replies to each move of one position, for the last two plies of perft.
//!
//! Most moves change little for the opponent. So its moves are counted once as if we had passed,
//! and after each of ours only the part that the move can have changed is counted again.

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::count::Counter;
use crate::chess::{Bitboard, Board, Castling, Color, Move, Position, Rank, attacks};

pub(super) struct Replies<'a> {
    position: &'a Position,
    /// The opponent's moves after a pass: the king's, and all the others.
    king_moves: usize,
    other_moves: usize,
    pinned: Bitboard,
    /// The squares where one of our pieces blocks a move of theirs, or offers a capture to a pawn.
    in_the_way: Bitboard,
    /// For each kind of our pieces, the squares where it matters to their king: by a check, a pin, or
    /// a square that the king wants.
    near_king: [Bitboard; 6],
}

impl Replies<'_> {
    /// `them` is the side that is not to move. Passed as a constant, it fixes the pawns' direction.
    #[inline(always)]
    pub fn new(position: &Position, them: Color) -> Replies<'_> {
        let (board, passed) = (&position.board, Counter::new(&position.board, them));
        Replies {
            position,
            king_moves: passed.king_moves(position.castling_rooks),
            other_moves: passed.other_moves(),
            pinned: passed.pinned,
            in_the_way: in_the_way(board, them),
            near_king: near_king(board, them, position.castling_rooks & board.by_color(them)),
        }
    }

    /// How many replies a legal move leaves.
    #[inline(always)]
    pub fn after(&self, mv: Move, them: Color) -> usize {
        let position = self.position;
        let touched = Bitboard::of(mv.from()) | Bitboard::of(mv.to());
        let spares_king =
            (touched & self.near_king[position.mover(mv).kind]).is_empty() & mv.is_ordinary();
        if spares_king && (touched & self.in_the_way).is_empty() {
            return self.king_moves + self.other_moves;
        }
        let mut board = position.board;
        position.move_pieces(mv, &mut board);
        let en_passant =
            mv.skipped_square().map_or(0, |target| board.en_passant_captures(them, target));
        if spares_king {
            return self.king_moves
                + Counter::out_of_check(&board, them, self.pinned).other_moves()
                + en_passant;
        }
        let counter = Counter::new(&board, them);
        counter.king_moves(position.castling_rooks_after(mv)) + counter.other_moves() + en_passant
    }
}

#[inline(always)]
fn in_the_way(board: &Board, them: Color) -> Bitboard {
    let pawns = board.pieces(them, Pawn);
    let pushes = pawns.forward(them);
    let double_pushes = (pushes & Bitboard::rank(Rank::THIRD.relative_to(them))).forward(them);
    // A double step to the side of one of their pawns may be taken en passant.
    let passing = pawns.beside() & Bitboard::rank(Rank::THIRD.relative_to(!them)).forward(!them);
    let mut squares = board.by_color(them) | pushes | pushes.beside() | double_pushes | passing;
    for slider in board.by_color(them) & board.diagonal_sliders() {
        squares |= attacks::bishop(slider, board.occupied());
    }
    for slider in board.by_color(them) & board.straight_sliders() {
        squares |= attacks::rook(slider, board.occupied());
    }
    squares
}

#[inline(always)]
fn near_king(board: &Board, them: Color, castling_rooks: Bitboard) -> [Bitboard; 6] {
    let (king, ours) = (board.king(them), board.by_color(!them));
    // `wanted` are the squares where an attack matters, and `shared` those where any piece does.
    let mut wanted = attacks::king(king) & !board.by_color(them);
    let mut shared = attacks::king(king);
    for rook in castling_rooks {
        shared |= Bitboard::rank(king.rank());
        let castling = Castling::new(king, rook);
        if castling.is_unobstructed(board.occupied()) {
            wanted |= castling.king_path();
        }
    }
    let (mut knights, mut kings, mut diagonal, mut straight) =
        (Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY);
    let open = board.occupied() & !(Bitboard::of(king) | castling_rooks);
    for square in wanted | Bitboard::of(king) {
        // A pin passes through one of their pieces, so towards the king those are no obstacle.
        let occupied = if square == king { ours } else { open };
        let (diagonals, lines) =
            (attacks::bishop(square, occupied), attacks::rook(square, occupied));
        (knights, kings) = (knights | attacks::knight(square), kings | attacks::king(square));
        (diagonal, straight) = (diagonal | diagonals, straight | lines);
        let aimed = attacks::bishop_rays(square) & board.diagonal_sliders()
            | attacks::rook_rays(square) & board.straight_sliders();
        for slider in aimed & ours {
            shared |= attacks::between(square, slider) & (diagonals | lines);
        }
    }
    let mut squares = [shared; 6];
    squares[Pawn] |= (wanted | Bitboard::of(king)).forward(them).beside();
    squares[Knight] |= knights;
    squares[Bishop] |= diagonal;
    squares[Rook] |= straight;
    squares[Queen] |= diagonal | straight;
    squares[King] |= kings;
    squares
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::*;

    #[test]
    fn counting_agrees_with_listing() {
        for (position, _) in random_plies(150) {
            assert_eq!(position.count_legal_moves(), position.legal_moves().len(), "{position:?}");
            let them = !position.side_to_move();
            let replies = Replies::new(&position, them);
            for mv in position.legal_moves() {
                assert_eq!(
                    replies.after(mv, them),
                    position.after(mv).legal_moves().len(),
                    "{position:?} {mv:?}"
                );
            }
        }
    }
}
