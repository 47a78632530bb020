//! The squares that each piece attacks, looked up in the tables that `build.rs` writes.

use super::{Bitboard, Color, Piece, PieceKind, Square};

/// Hashes the blockers of a slider on one square to its slot in `SLIDER_ATTACKS`.
#[repr(align(32))]
struct Magic {
    blockers: u64,
    multiplier: u64,
    shift: u32,
    offset: usize,
}

include!(concat!(env!("OUT_DIR"), "/attacks.rs"));

/// Little-endian. The cast fails to compile if `build.rs` writes another length.
static SLIDER_ATTACKS: [u64; 1 << 17] =
    bytemuck::must_cast(*include_bytes!(concat!(env!("OUT_DIR"), "/slider_attacks.bin")));

impl Magic {
    #[inline(always)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        let hash = (occupied.0 & self.blockers).wrapping_mul(self.multiplier) >> self.shift;
        let slot = (self.offset + hash as usize) % SLIDER_ATTACKS.len();
        Bitboard(u64::from_le(SLIDER_ATTACKS[slot]))
    }
}

#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    Bitboard(PAWN[color][square])
}

/// Everything that a whole set of pawns attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    pawns.beside().rotated(8 * color.sign())
}

#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT[square])
}

/// Everything that a whole set of knights attacks.
#[inline(always)]
pub fn knights(knights: Bitboard) -> Bitboard {
    let (one_file, two_files) =
        (knights.beside().0, (knights.west().west() | knights.east().east()).0);
    Bitboard(one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8)
}

#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    Bitboard(KING[square])
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    BISHOP_MAGICS[square].attacks(occupied)
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    ROOK_MAGICS[square].attacks(occupied)
}

#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind {
        PieceKind::Pawn => pawn(piece.color, square),
        PieceKind::Knight => knight(square),
        PieceKind::Bishop => bishop(square, occupied),
        PieceKind::Rook => rook(square, occupied),
        PieceKind::Queen => bishop(square, occupied) | rook(square, occupied),
        PieceKind::King => king(square),
    }
}

/// What a bishop attacks on an empty board.
#[inline(always)]
pub fn bishop_rays(square: Square) -> Bitboard {
    Bitboard(BISHOP_RAYS[square])
}

/// What a rook attacks on an empty board.
#[inline(always)]
pub fn rook_rays(square: Square) -> Bitboard {
    Bitboard(ROOK_RAYS[square])
}

/// The squares strictly between two squares, if they share a line.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(BETWEEN[from][to])
}

/// The line through two squares from edge to edge, if they share one.
#[inline(always)]
pub fn line(from: Square, to: Square) -> Bitboard {
    Bitboard(LINE[from][to])
}
