//! Zobrist keys: a position's key is the exclusive-or of one random number for each of its facts,
//! so a move updates it with a few operations.

use std::ops::BitXorAssign;

use super::{Bitboard, Color, Piece, Square};

include!(concat!(env!("OUT_DIR"), "/zobrist.rs"));

/// Equal for positions that count as the same under the repetition rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub u64);

impl Key {
    #[inline(always)]
    pub(super) fn piece(piece: Piece, square: Square) -> Key {
        Key(PIECES[piece][square])
    }

    #[inline(always)]
    pub(super) fn castling(rooks: Bitboard) -> Key {
        Key(rooks.into_iter().fold(0, |key, rook| key ^ CASTLING_ROOKS[rook]))
    }

    #[inline(always)]
    pub(super) fn en_passant(target: Option<Square>) -> Key {
        Key(target.map_or(0, |square| EN_PASSANT[square]))
    }

    #[inline(always)]
    pub(super) fn black_to_move() -> Key {
        Key(BLACK_TO_MOVE)
    }
}

impl BitXorAssign for Key {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Key) {
        self.0 ^= other.0;
    }
}

/// Four short keys in one word, each over a group of pieces: the pawns, White's other pieces, Black's
/// other pieces, and the minor pieces with the kings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Structure(u64);

impl Structure {
    pub const GROUPS: usize = 4;

    const PAWNS: u64 = 0xFFFF;
    const OWNER: [u64; 2] = [0xFFFF << 16, 0xFFFF << 32];
    const MINORS: u64 = 0xFFFF << 48;

    /// For each piece, the bits of the groups that it belongs to.
    const MEMBERSHIP: [u64; 12] = {
        let (pawn, minor) = (Self::PAWNS, Self::MINORS);
        let [white, black] = Self::OWNER;
        let (white_minor, black_minor) = (white | minor, black | minor);
        [
            pawn,
            pawn,
            white_minor,
            black_minor,
            white_minor,
            black_minor,
            white,
            black,
            white,
            black,
            white_minor,
            black_minor,
        ]
    };

    #[inline(always)]
    pub(super) fn toggle(&mut self, piece: Piece, key: Key) {
        self.0 ^= key.0 & Self::MEMBERSHIP[piece];
    }

    #[inline(always)]
    pub fn group(self, group: usize) -> u16 {
        (self.0 >> (16 * group)) as u16
    }
}

const _: () = assert!(Piece::new(Color::Black, super::PieceKind::Knight).index() == 3);
