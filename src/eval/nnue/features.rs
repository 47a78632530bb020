//! The piece inputs: one for each kind of piece, of ours or theirs, on each square.

use super::attacks::{ZONES, zone};
use crate::chess::{Color, File, Piece, Square};

pub const PIECE_INPUTS: usize = 6 * 2 * 64;
pub const MAX_KING_BUCKETS: usize = 8;

/// How one side sees the board: as White, and mirrored so that its king is on the kingside. Each
/// lesson is then learned once and not four times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub struct Viewpoint {
    /// Swapping the colours, flipping the ranks and mirroring the files each flip bits of an
    /// input's number, so one mask does all three.
    piece_mask: u8,
    attack_mask: u8,
    king_bucket: u8,
}

/// Each bit halves the buckets of the bits below it, so a network can double its buckets and still
/// give the same scores. Bucket 0 holds the castled king.
#[inline(always)]
fn king_bucket(king: Square) -> u8 {
    let (file, rank) = (king.file().index(), king.rank().index());
    let (has_left_home, is_central) = (rank >= 2, file < File::G.index());
    let is_further_up = rank == 1 || rank >= 4;
    u8::from(has_left_home) | u8::from(is_central) << 1 | u8::from(is_further_up) << 2
}

impl Viewpoint {
    /// More than any viewpoint's [`Viewpoint::index`].
    pub const COUNT: usize = 4 * MAX_KING_BUCKETS;

    #[inline(always)]
    pub fn new(color: Color, king: Square, king_buckets: usize) -> Viewpoint {
        let seen = |square: Square| square.relative_to(color).mirrored_if(king.file() < File::E);
        let corner = seen(Square::from_index(0));
        Viewpoint {
            piece_mask: (64 * color.index() + corner.index()) as u8,
            attack_mask: (ZONES * color.index() + zone(corner)) as u8,
            king_bucket: king_bucket(seen(king)) & (king_buckets as u8 - 1),
        }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(
            self.king_bucket << 2 | self.piece_mask >> 6 << 1 | u8::from(self.is_mirrored()),
        )
    }

    #[inline(always)]
    pub fn is_mirrored(self) -> bool {
        self.piece_mask & 1 != 0
    }

    /// A piece's number as White sees it with its king on the kingside.
    #[inline(always)]
    pub fn plain(piece: Piece, square: Square) -> u16 {
        (piece.index() * 64 + square.index()) as u16
    }

    #[inline(always)]
    pub fn piece_input(self, plain: u16) -> usize {
        usize::from(self.king_bucket) * PIECE_INPUTS + self.square_input(plain)
    }

    /// An input that has an owner and an exact square but no king bucket, such as a pawn's state.
    #[inline(always)]
    pub fn square_input(self, plain: u16) -> usize {
        usize::from(plain ^ u16::from(self.piece_mask))
    }

    #[inline(always)]
    pub fn attack_input(self, plain: u16) -> usize {
        usize::from(plain ^ u16::from(self.attack_mask))
    }
}
