//! A score as people and GUIs read it.

use std::fmt;
use std::ops::Neg;

use super::Score;

/// What a position is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluation {
    /// An estimate, scaled so that 100 is an even chance of winning.
    Centipawns(i32),
    /// A forced mate in this many moves. It is negative or zero for the side that gets mated.
    Mate(i32),
}

/// The same evaluation for the other side.
impl Neg for Evaluation {
    type Output = Evaluation;

    fn neg(self) -> Evaluation {
        match self {
            Evaluation::Centipawns(centipawns) => {
                Evaluation::Centipawns(centipawns.saturating_neg())
            }
            Evaluation::Mate(moves) => Evaluation::Mate(moves.saturating_neg()),
        }
    }
}

/// In pawns, as `+0.35`, or as `#3` and `#-3` for a mate.
impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Evaluation::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Evaluation::Mate(moves) => format!("#{moves}"),
        })
    }
}

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is this or less.
    Upper = 1,
    /// The true score is this or more.
    Lower = 2,
    /// This is the true score, as far as the search looked.
    Exact = 3,
}

impl Bound {
    /// Whether `score` with this bound settles on which side of `threshold` the true score lies.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self != if score >= threshold { Bound::Upper } else { Bound::Lower }
    }
}
