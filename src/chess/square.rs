//! Files, ranks and squares.

use std::fmt;

use super::{Color, indexes_arrays};

/// A column of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct File(u8);

impl File {
    pub(crate) const A: File = File(0);
    pub(crate) const C: File = File(2);
    pub(crate) const D: File = File(3);
    pub(crate) const E: File = File(4);
    pub(crate) const F: File = File(5);
    pub(crate) const G: File = File(6);
    pub(crate) const H: File = File(7);

    /// The files from a to h.
    pub fn all() -> impl DoubleEndedIterator<Item = File> {
        (0..8).map(File)
    }

    /// The file with this small letter.
    pub fn from_letter(letter: char) -> Option<File> {
        ('a'..='h').contains(&letter).then(|| File(letter as u8 - b'a'))
    }

    /// From 0 for the a-file to 7 for the h-file.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The file's small letter.
    pub const fn letter(self) -> char {
        (b'a' + self.0) as char
    }

    /// From 0 on the a- and h-files to 3 on the d- and e-files.
    #[inline(always)]
    pub(crate) fn distance_to_edge(self) -> usize {
        self.index().min(7 - self.index())
    }
}

/// A row of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rank(u8);

impl Rank {
    pub(crate) const FIRST: Rank = Rank(0);
    pub(crate) const SECOND: Rank = Rank(1);
    pub(crate) const THIRD: Rank = Rank(2);
    pub(crate) const SIXTH: Rank = Rank(5);
    pub(crate) const EIGHTH: Rank = Rank(7);

    /// The ranks from the first to the eighth.
    pub fn all() -> impl DoubleEndedIterator<Item = Rank> {
        (0..8).map(Rank)
    }

    /// The rank with this digit.
    pub fn from_digit(digit: char) -> Option<Rank> {
        ('1'..='8').contains(&digit).then(|| Rank(digit as u8 - b'1'))
    }

    /// From 0 for the first rank to 7 for the eighth.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The rank's digit.
    pub const fn digit(self) -> char {
        (b'1' + self.0) as char
    }

    /// The same rank counted from this side's end of the board.
    #[inline(always)]
    pub(crate) const fn relative_to(self, color: Color) -> Rank {
        Rank(self.0 ^ (7 * color as u8))
    }
}

/// One of the 64 squares.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square where a file and a rank meet.
    #[inline(always)]
    pub const fn new(file: File, rank: Rank) -> Square {
        Square(rank.0 * 8 + file.0)
    }

    /// The squares from a1 along the ranks to h8.
    pub fn all() -> impl DoubleEndedIterator<Item = Square> {
        (0..64).map(Square)
    }

    /// The square with a name such as `e4`.
    pub fn from_name(name: &str) -> Option<Square> {
        let &[file, rank] = name.as_bytes() else { return None };
        Some(Square::new(File::from_letter(file.into())?, Rank::from_digit(rank.into())?))
    }

    /// Only the low six bits count.
    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Square {
        Square(index as u8 & 63)
    }

    /// From 0 for a1 along the ranks to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask changes nothing, but spares every table lookup its bounds check.
        (self.0 & 63) as usize
    }

    /// The square's file.
    #[inline(always)]
    pub const fn file(self) -> File {
        File(self.0 & 7)
    }

    /// The square's rank.
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        Rank(self.0 >> 3 & 7)
    }

    /// The square as this side would name it if it were White.
    #[inline(always)]
    pub(crate) const fn relative_to(self, color: Color) -> Square {
        Square(self.0 ^ (56 * color as u8))
    }

    /// The square on the other wing if `mirror` holds, and otherwise the same one.
    #[inline(always)]
    pub(crate) const fn mirrored_if(self, mirror: bool) -> Square {
        Square(self.0 ^ (7 * mirror as u8))
    }

    /// The square `steps` further in index order, wrapping round the board.
    #[inline(always)]
    pub(crate) const fn offset(self, steps: i32) -> Square {
        Square((self.0 as i32 + steps) as u8 & 63)
    }

    /// The next square in the direction that this side's pawns move.
    #[inline(always)]
    pub(crate) const fn forward(self, color: Color) -> Square {
        self.offset(8 * color.sign())
    }

    /// How many king moves apart two squares are.
    #[inline(always)]
    pub(crate) fn distance(self, other: Square) -> usize {
        let files = self.file().index().abs_diff(other.file().index());
        files.max(self.rank().index().abs_diff(other.rank().index()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file().letter(), self.rank().digit())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

indexes_arrays!(Square, 64);
