//! The tactics that have a name.

use std::fmt;

use crate::chess::PieceKind;

/// A pattern, with the pieces that fall victim to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motif {
    /// One piece attacks these two at once.
    Fork(PieceKind, PieceKind),
    /// This piece cannot leave its line without exposing a more valuable one.
    Pin(PieceKind),
    /// The first piece must step aside, and the second is taken behind it.
    Skewer(PieceKind, PieceKind),
    /// A piece steps aside, and so another attacks this one.
    DiscoveredAttack(PieceKind),
    /// A piece steps aside with check, and so another gives check too.
    DoubleCheck,
    /// This piece is taken for nothing.
    HangingPiece(PieceKind),
    /// This piece is attacked and has nowhere to go.
    TrappedPiece(PieceKind),
    /// A king is mated behind its own pieces.
    BackRankMate,
    /// A pawn gets through.
    Promotion,
}

impl Motif {
    /// The name of its puzzle theme on Lichess.
    pub fn theme(self) -> &'static str {
        match self {
            Motif::Fork(..) => "fork",
            Motif::Pin(_) => "pin",
            Motif::Skewer(..) => "skewer",
            Motif::DiscoveredAttack(_) => "discoveredAttack",
            Motif::DoubleCheck => "doubleCheck",
            Motif::HangingPiece(_) => "hangingPiece",
            Motif::TrappedPiece(_) => "trappedPiece",
            Motif::BackRankMate => "backRankMate",
            Motif::Promotion => "promotion",
        }
    }
}

/// A motif in a line of play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tactic {
    /// What happens.
    pub motif: Motif,
    /// The move that does it, in standard algebraic notation.
    pub san: String,
    /// How many moves of the line come before that one.
    pub ply: usize,
}

/// Such as "Ne4+ forks king and rook".
impl fmt::Display for Tactic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.san)?;
        match self.motif {
            Motif::Fork(first, second) if first == second => write!(f, "forks two {first}s"),
            Motif::Fork(first, second) => write!(f, "forks {first} and {second}"),
            Motif::Pin(kind) => write!(f, "uses the pin on the {kind}"),
            Motif::Skewer(front, behind) => write!(f, "skewers {front} and {behind}"),
            Motif::DiscoveredAttack(PieceKind::King) => f.write_str("gives a discovered check"),
            Motif::DiscoveredAttack(kind) => write!(f, "discovers an attack on the {kind}"),
            Motif::DoubleCheck => f.write_str("gives a double check"),
            Motif::HangingPiece(kind) => write!(f, "takes the hanging {kind}"),
            Motif::TrappedPiece(kind) => write!(f, "traps the {kind}"),
            Motif::BackRankMate => f.write_str("mates on the back rank"),
            Motif::Promotion => f.write_str("promotes"),
        }
    }
}
