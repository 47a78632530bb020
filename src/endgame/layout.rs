//! Where the built-in tables keep each position. The build script shares this file.

/// Three pieces, with the colours chosen so that White has two. Squares are numbered from a1.
#[derive(Clone, Copy)]
pub struct Placement {
    pub strong_moves: bool,
    pub strong_king: usize,
    pub weak_king: usize,
    pub piece: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    QueenMate,
    RookMate,
    PawnMate,
    /// The distance to the next pawn move that keeps the win, for the fifty-move rule.
    PawnMove,
}

impl Table {
    pub const ALL: [Table; 4] =
        [Table::QueenMate, Table::RookMate, Table::PawnMate, Table::PawnMove];
}

pub const BYTES: usize = Table::ALL.len() * 2 * 64 * 64 * 32;

/// The board is mirrored to bring the piece onto files a to d, which halves each table.
pub fn index(table: Table, at: Placement) -> usize {
    let mirror = if at.piece % 8 >= 4 { 7 } else { 0 };
    let [strong_king, weak_king, piece] =
        [at.strong_king, at.weak_king, at.piece].map(|square| square ^ mirror);
    let half_square = piece / 8 * 4 + piece % 8;
    (((table as usize * 2 + usize::from(at.strong_moves)) * 32 + half_square) * 64 + strong_king)
        * 64
        + weak_king
}

/// Rook against knight, but for the knight's king. `king` is the rook's.
#[derive(Clone, Copy)]
pub struct RookKnight {
    pub king: usize,
    pub rook: usize,
    pub knight: usize,
}

/// The board is reflected to bring `king` into the quarter from a1 to d4.
pub const ROOK_KNIGHT_SETS: usize = 16 * 64 * 64;

impl RookKnight {
    pub fn index(self) -> usize {
        // As a square's number is changed by exclusive or: 7 mirrors the files, and 56 the ranks.
        let reflection = (self.king >> 2 & 1) * 7 + (self.king >> 5) * 56;
        let king = self.king ^ reflection;
        ((king / 8 * 4 + king % 8) * 64 + (self.rook ^ reflection)) * 64
            + (self.knight ^ reflection)
    }

    /// Turns the set that is stored at `index` back to this board.
    pub fn reflect(self, set: u64) -> u64 {
        let set = if self.king % 8 >= 4 { set.reverse_bits().swap_bytes() } else { set };
        if self.king / 8 >= 4 { set.swap_bytes() } else { set }
    }
}
