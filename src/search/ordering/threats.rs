//! What the opponent attacks. Move ordering, the histories and the measure of doubt all ask.

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, attacks};

#[derive(Clone, Copy, Default)]
pub struct Threats {
    pub all: Bitboard,
    /// For each kind of our pieces, the squares where a cheaper man attacks it.
    pub against: [Bitboard; 6],
}

impl Threats {
    #[inline(always)]
    pub fn against(position: &Position, us: Color) -> Threats {
        let (board, them) = (position.board(), !us);
        let by_pawns = board.attacks_by(them, Pawn);
        let by_minors = by_pawns | board.attacks_by(them, Knight) | board.attacks_by(them, Bishop);
        let by_rooks = by_minors | board.attacks_by(them, Rook);
        Threats {
            all: by_rooks | board.attacks_by(them, Queen) | attacks::king(board.king(them)),
            against: [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY],
        }
    }

    /// Whether the opponent stands ready to win one of our pieces for a cheaper man.
    #[inline(always)]
    pub fn win_material(&self, position: &Position) -> bool {
        let board = position.board();
        let attacked = self.against[Knight] & !(board.all(Pawn) | board.all(King))
            | self.against[Rook] & board.all(Rook)
            | self.against[Queen] & board.all(Queen);
        (attacked & board.men(position.side_to_move())).any()
    }
}
