//! A move, packed into sixteen bits.

use std::fmt;
use std::num::NonZeroU16;

use super::{PieceKind, Square};

/// A move. It has meaning only with the position that it was made for.
///
/// Castling is held as the king moving onto its own rook, which also serves Chess960.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

/// What a move does besides carrying a piece: the top four bits of its code. Training data stores
/// these codes, so they cannot be renumbered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Flag(u16);

impl Flag {
    pub const QUIET: Flag = Flag(0);
    pub const DOUBLE_PUSH: Flag = Flag(1);
    pub const CASTLING: Flag = Flag(2);
    pub const CAPTURE: Flag = Flag(4);
    pub const EN_PASSANT: Flag = Flag(5);
    const PROMOTION: u16 = 8;

    #[inline(always)]
    pub const fn capture_if(captures: bool) -> Flag {
        Flag(Flag::CAPTURE.0 * captures as u16)
    }

    /// This quiet or capturing flag with a promotion added.
    #[inline(always)]
    pub const fn promoting_to(self, kind: PieceKind) -> Flag {
        Flag(self.0 | Flag::PROMOTION | (kind as u16 - PieceKind::Knight as u16))
    }
}

impl Move {
    #[inline(always)]
    pub(super) fn new(from: Square, to: Square, flag: Flag) -> Move {
        let code = from.index() as u16 | (to.index() as u16) << 6 | flag.0 << 12;
        debug_assert_ne!(from, to);
        // A move's squares differ, so its code is never zero.
        Move(NonZeroU16::new(code).unwrap_or(NonZeroU16::MIN))
    }

    /// The move with this code, which may well be illegal. Zero is no move.
    #[inline(always)]
    pub(crate) fn from_code(code: u16) -> Option<Move> {
        NonZeroU16::new(code).map(Move)
    }

    #[inline(always)]
    pub(crate) const fn code(self) -> u16 {
        self.0.get()
    }

    #[inline(always)]
    pub(super) const fn flag(self) -> Flag {
        Flag(self.code() >> 12)
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.code() as usize)
    }

    /// The square that the piece goes to, or for castling the rook's square.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.code() as usize >> 6)
    }

    /// What the pawn becomes, if this is a promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<PieceKind> {
        if self.flag().0 & Flag::PROMOTION == 0 {
            return None;
        }
        Some(match self.flag().0 & 3 {
            0 => PieceKind::Knight,
            1 => PieceKind::Bishop,
            2 => PieceKind::Rook,
            _ => PieceKind::Queen,
        })
    }

    /// Whether the move takes a piece, en passant included.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.flag().0 & Flag::CAPTURE.0 != 0
    }

    /// Whether the move castles.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.flag().0 == Flag::CASTLING.0
    }

    /// Whether the move takes a pawn en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.flag().0 == Flag::EN_PASSANT.0
    }

    /// A capture or a promotion to a queen. Every other move is quiet.
    #[inline(always)]
    pub(crate) const fn is_noisy(self) -> bool {
        self.is_capture() || self.flag().0 == Flag::QUIET.promoting_to(PieceKind::Queen).0
    }

    /// One piece goes from its square to another, takes at most what stands there, and stays as it is.
    #[inline(always)]
    pub(super) fn is_ordinary(self) -> bool {
        const ORDINARY: u16 = 1 << Flag::QUIET.0 | 1 << Flag::DOUBLE_PUSH.0 | 1 << Flag::CAPTURE.0;
        ORDINARY >> self.flag().0 & 1 != 0
    }

    /// The square that a pawn's double step passes over.
    #[inline(always)]
    pub(crate) fn skipped_square(self) -> Option<Square> {
        (self.flag() == Flag::DOUBLE_PUSH)
            .then(|| Square::from_index((self.from().index() + self.to().index()) / 2))
    }

    /// Where the captured piece stands.
    #[inline(always)]
    pub(crate) const fn capture_square(self) -> Square {
        if self.is_en_passant() {
            Square::new(self.to().file(), self.from().rank())
        } else {
            self.to()
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from(), self.to())?;
        self.promotion().map_or(Ok(()), |kind| write!(f, "={}", kind.letter()))
    }
}
