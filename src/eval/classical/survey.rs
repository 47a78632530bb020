//! What each side attacks, gathered once for all the terms.

use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Bitboard, Board, Color, PieceKind, Position, attacks};

#[derive(Default)]
pub struct Reach {
    pub by_kind: [Bitboard; 6],
    pub once: Bitboard,
    pub twice: Bitboard,
    /// The squares round this side's king.
    pub king_zone: Bitboard,
    /// How many of this side's pieces bear on the other king's zone.
    pub king_attackers: usize,
}

impl Reach {
    #[inline(always)]
    fn of_pawns_and_king(board: &Board, us: Color) -> Reach {
        let (ahead, king) = (board.pieces(us, Pawn).forward(us), attacks::king(board.king(us)));
        let mut reach = Reach { king_zone: king | king.forward(us), ..Reach::default() };
        reach.add(Pawn, ahead.west());
        reach.add(Pawn, ahead.east());
        reach.add(King, king);
        reach
    }

    #[inline(always)]
    pub fn add(&mut self, kind: PieceKind, attacked: Bitboard) {
        self.by_kind[kind] |= attacked;
        self.twice |= self.once & attacked;
        self.once |= attacked;
    }
}

pub struct Survey<'a> {
    pub position: &'a Position,
    pub board: &'a Board,
    pub reach: [Reach; 2],
}

impl Survey<'_> {
    #[inline(always)]
    pub fn new(position: &Position) -> Survey<'_> {
        let board = position.board();
        let reach = [
            Reach::of_pawns_and_king(board, Color::White),
            Reach::of_pawns_and_king(board, Color::Black),
        ];
        Survey { position, board, reach }
    }
}
