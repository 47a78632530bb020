//! One entry of a Polyglot book: 16 big-endian bytes. A book is these, sorted by key.

use crate::chess::Move;

pub const ENTRY_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub struct Entry {
    pub key: u64,
    pub code: u16,
    pub weight: u16,
}

impl Entry {
    /// The last four bytes are for learning, and are not used.
    pub fn from_bytes(bytes: [u8; ENTRY_BYTES]) -> Entry {
        let whole = u128::from_be_bytes(bytes);
        Entry {
            key: (whole >> 64) as u64,
            code: (whole >> 48) as u16,
            weight: (whole >> 32) as u16,
        }
    }

    pub fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        (u128::from(self.key) << 64 | u128::from(self.code) << 48 | u128::from(self.weight) << 32)
            .to_be_bytes()
    }
}

/// The format too writes castling as the king taking its rook.
pub fn move_code(mv: Move) -> u16 {
    (mv.to().index() | mv.from().index() << 6 | mv.promotion().map_or(0, |kind| kind.index()) << 12)
        as u16
}
