//! Distance from the root of a search.

/// How many half-moves lie between the root and a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ply(u8);

impl Ply {
    pub const ROOT: Ply = Ply(0);
    /// No line is followed further than this.
    pub const LAST: Ply = Ply(127);
    /// An array of this length has a place for every value of the type, so it needs no bounds check.
    pub const SLOTS: usize = 256;

    #[cfg(test)]
    pub const fn new(plies: u8) -> Ply {
        Ply(plies)
    }

    #[inline(always)]
    pub const fn next(self) -> Ply {
        Ply(self.0 + 1)
    }

    /// The ply `plies` nearer the root. Above the root this wraps round to slots that no line
    /// reaches, which therefore hold their defaults.
    #[inline(always)]
    pub const fn back(self, plies: u8) -> Ply {
        Ply(self.0.wrapping_sub(plies))
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub const fn count(self) -> i32 {
        self.0 as i32
    }
}

crate::chess::indexes_arrays!(Ply, Ply::SLOTS);
