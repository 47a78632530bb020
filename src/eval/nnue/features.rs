//! The network's inputs: one for each kind of piece, of ours or theirs, on each square.

use crate::chess::{Color, File, Piece, Square};

pub const INPUTS: usize = 6 * 2 * 64;

/// How one side sees the board: as White, and mirrored so that its king is on the kingside. Each
/// lesson is then learned once and not four times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewpoint(u8);

impl Viewpoint {
    #[inline(always)]
    pub fn new(color: Color, king: Square) -> Viewpoint {
        // Swapping the colours, flipping the ranks and mirroring the files each flip bits of a
        // feature's number, so one mask does all three.
        let corner = Square::from_index(0).relative_to(color).mirrored_if(king.file() < File::E);
        Viewpoint((color as u8) << 6 | corner.index() as u8)
    }

    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        self.see(Viewpoint::plain_feature(piece, square))
    }

    /// The feature as White sees it with its king on the kingside.
    #[inline(always)]
    pub fn plain_feature(piece: Piece, square: Square) -> u16 {
        (piece.index() * 64 + square.index()) as u16
    }

    #[inline(always)]
    pub fn see(self, plain_feature: u16) -> usize {
        usize::from(plain_feature ^ u16::from(self.0))
    }
}
