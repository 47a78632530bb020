//! Depth in fractions of a ply.

use std::ops::{Add, AddAssign, Sub, SubAssign};

/// The deepest iteration, which leaves room under `Ply::LAST` for some extensions.
pub(crate) const MAX_DEPTH: u32 = 120;

/// How much further to look. Extensions and reductions are fractions of a ply, and what one leaves
/// over is carried down the line, so that small reasons add up to a ply gained or lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(i32);

impl Depth {
    pub const ZERO: Depth = Depth(0);
    pub const PLY: Depth = Depth::whole(1);

    #[inline(always)]
    pub const fn whole(plies: i32) -> Depth {
        Depth(plies * 1024)
    }

    /// In 1024ths of a ply, the unit of the parameters.
    #[inline(always)]
    pub const fn fraction(parts: i32) -> Depth {
        Depth(parts)
    }

    /// The whole plies in it.
    #[inline(always)]
    pub const fn plies(self) -> i32 {
        self.0 >> 10
    }

    #[inline(always)]
    pub fn is_spent(self) -> bool {
        self < Depth::PLY
    }
}

impl Add for Depth {
    type Output = Depth;

    #[inline(always)]
    fn add(self, other: Depth) -> Depth {
        Depth(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Depth;

    #[inline(always)]
    fn sub(self, other: Depth) -> Depth {
        Depth(self.0 - other.0)
    }
}

impl AddAssign for Depth {
    #[inline(always)]
    fn add_assign(&mut self, other: Depth) {
        self.0 += other.0;
    }
}

impl SubAssign for Depth {
    #[inline(always)]
    fn sub_assign(&mut self, other: Depth) {
        self.0 -= other.0;
    }
}
