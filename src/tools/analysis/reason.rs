//! Why a move is bad.

use std::fmt;

use super::{Flaw, Idea, Material, Motif, Tactic};
use crate::chess::{File, Square};

/// How a game stands for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Outlook {
    Lost,
    Worse,
    Equal,
    Better,
    Won,
}

impl Outlook {
    fn with_article(self) -> &'static str {
        ["a lost", "a worse", "an equal", "a better", "a won"][self as usize]
    }

    pub(super) fn of(expectation: f64) -> Outlook {
        match expectation {
            ..0.27 => Outlook::Lost,
            ..0.43 => Outlook::Worse,
            ..0.57 => Outlook::Equal,
            ..0.73 => Outlook::Better,
            _ => Outlook::Won,
        }
    }
}

/// Why a move is bad. Moves are in standard algebraic notation: `reply` is the opponent's answer,
/// and `better` is what should have been played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the same throughout")]
pub enum Reason {
    /// The opponent can now force mate.
    AllowsMate { moves: u32, tactic: Option<Tactic> },
    /// There was a forced mate.
    MissesMate { moves: u32, tactic: Option<Tactic> },
    /// The opponent has no move, or can force that.
    Stalemate { is_at_once: bool },
    /// The opponent wins material and keeps it, and the score agrees.
    LosesMaterial { material: Material, reply: String, tactic: Option<Tactic> },
    /// The same could have been done to the opponent.
    MissesMaterial { material: Material, better: String, tactic: Option<Tactic> },
    /// The opponent has just captured on this square, and is left with the gain.
    MissesRecapture { square: Square },
    /// The reply threatens mate in one.
    AllowsMateThreat { reply: String },
    /// The reply prepares a second move, which threatens mate in one.
    AllowsMatingAttack { reply: String, then: String },
    /// A pawn of the opponent's promotes, or gets near to that.
    AllowsPassedPawn { file: File, promotes: bool },
    /// A pawn of one's own would have.
    MissesPassedPawn { file: File, better: String },
    /// The opponent gets a series of checks.
    AllowsAttack { reply: String },
    /// There was one for the player.
    MissesAttack { better: String },
    /// The reply was already threatened, and the move does nothing about it.
    IgnoresThreat { reply: String },
    /// The last pieces come off, and the pawn ending stands so.
    TradesIntoPawnEnding { reply: String, outlook: Outlook },
    /// The opponent escapes into a proven or textbook draw.
    AllowsDraw { reply: String },
    /// There was such an escape.
    MissesDraw { better: String },
    /// The reply is a tactic, though the line wins nothing by it that lasts.
    AllowsTactic { tactic: Tactic },
    /// The better move was one.
    MissesTactic { tactic: Tactic },
    /// The reply gets the better position in a way that can be named.
    AllowsIdea { reply: String, idea: Idea },
    /// The better move would have.
    MissesIdea { better: String, idea: Idea },
    /// The move gives up something that the better one keeps.
    Weakens { flaw: Flaw, reply: Option<String> },
    /// No tactic decides it, and the position has simply got worse.
    Worsens { from: Outlook, to: Outlook },
}

impl Reason {
    /// A name that programs can rely on, such as `loses_material`.
    pub fn code(&self) -> &'static str {
        match self {
            Reason::AllowsMate { .. } => "allows_mate",
            Reason::MissesMate { .. } => "misses_mate",
            Reason::Stalemate { .. } => "stalemate",
            Reason::LosesMaterial { .. } => "loses_material",
            Reason::MissesMaterial { .. } => "misses_material",
            Reason::MissesRecapture { .. } => "misses_recapture",
            Reason::AllowsMateThreat { .. } | Reason::AllowsMatingAttack { .. } => {
                "allows_mate_threat"
            }
            Reason::AllowsPassedPawn { .. } => "allows_passed_pawn",
            Reason::MissesPassedPawn { .. } => "misses_passed_pawn",
            Reason::AllowsAttack { .. } => "allows_attack",
            Reason::MissesAttack { .. } => "misses_attack",
            Reason::IgnoresThreat { .. } => "ignores_threat",
            Reason::TradesIntoPawnEnding { .. } => "pawn_ending",
            Reason::AllowsDraw { .. } => "allows_draw",
            Reason::MissesDraw { .. } => "misses_draw",
            Reason::AllowsTactic { .. } => "allows_tactic",
            Reason::MissesTactic { .. } => "misses_tactic",
            Reason::AllowsIdea { .. } => "allows_idea",
            Reason::MissesIdea { .. } => "misses_idea",
            Reason::Weakens { .. } => "weakens",
            Reason::Worsens { .. } => "worsens",
        }
    }

    /// The material that it says is lost or missed.
    pub fn material(&self) -> Option<&Material> {
        match self {
            Reason::LosesMaterial { material, .. } | Reason::MissesMaterial { material, .. } => {
                Some(material)
            }
            _ => None,
        }
    }
}

/// Goes on from what is won to how: by a tactic, or by a first move that may lead to one.
fn write_means(
    f: &mut fmt::Formatter<'_>,
    joint: &str,
    first: &str,
    tactic: Option<&Tactic>,
) -> fmt::Result {
    match tactic {
        Some(Tactic { motif: Motif::HangingPiece(_), .. }) | None => write!(f, " {joint} {first}"),
        Some(tactic @ Tactic { ply: 0, .. }) => write!(f, ", as {tactic}"),
        Some(tactic) => write!(f, " {joint} {first}, after which {tactic}"),
    }
}

fn write_mate(
    f: &mut fmt::Formatter<'_>,
    verb: &str,
    moves: u32,
    tactic: Option<&Tactic>,
) -> fmt::Result {
    write!(f, "{verb} mate in {moves}")?;
    tactic.map_or(Ok(()), |tactic| write!(f, ", where {tactic}"))
}

/// What follows the move in a sentence, such as "loses the knight to Qa4+".
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::AllowsMate { moves, tactic } => {
                write_mate(f, "allows", *moves, tactic.as_ref())
            }
            Reason::MissesMate { moves, tactic } => {
                write_mate(f, "misses", *moves, tactic.as_ref())
            }
            Reason::Stalemate { is_at_once: true } => f.write_str("gives stalemate"),
            Reason::Stalemate { is_at_once: false } => f.write_str("allows stalemate"),
            Reason::LosesMaterial { material, reply, tactic } => write!(f, "loses {material}")
                .and_then(|()| write_means(f, "to", reply, tactic.as_ref())),
            Reason::MissesMaterial { material, better, tactic } => {
                write!(f, "misses a win of {material}")
                    .and_then(|()| write_means(f, "with", better, tactic.as_ref()))
            }
            Reason::MissesRecapture { square } => write!(f, "fails to take back on {square}"),
            Reason::AllowsMateThreat { reply } => write!(f, "allows {reply}, which threatens mate"),
            Reason::AllowsMatingAttack { reply, then } => {
                write!(f, "allows {reply} and then {then}, which threatens mate")
            }
            Reason::AllowsPassedPawn { file, promotes: true } => {
                write!(f, "lets the {}-pawn promote", file.letter())
            }
            Reason::AllowsPassedPawn { file, promotes: false } => {
                write!(f, "lets the passed {}-pawn run", file.letter())
            }
            Reason::MissesPassedPawn { file, better } => {
                write!(f, "misses {better}, which gets the {}-pawn going", file.letter())
            }
            Reason::AllowsAttack { reply } => {
                write!(f, "allows an attack on the king with {reply}")
            }
            Reason::MissesAttack { better } => {
                write!(f, "misses an attack on the king with {better}")
            }
            Reason::IgnoresThreat { reply } => write!(f, "ignores the threat of {reply}"),
            Reason::TradesIntoPawnEnding { reply, outlook } => {
                write!(f, "trades into {} pawn ending after {reply}", outlook.with_article())
            }
            Reason::AllowsDraw { reply } => write!(f, "allows a draw with {reply}"),
            Reason::MissesDraw { better } => write!(f, "misses a draw with {better}"),
            Reason::AllowsTactic { tactic } => write!(f, "allows a tactic: {tactic}"),
            Reason::MissesTactic { tactic } => write!(f, "misses a tactic: {tactic}"),
            Reason::AllowsIdea { reply, idea } => write!(f, "allows {reply}, which {idea}"),
            Reason::MissesIdea { better, idea } => write!(f, "misses {better}, which {idea}"),
            Reason::Weakens { flaw: flaw @ Flaw::GivesUpSquare(_), reply: Some(reply) } => {
                write!(f, "{flaw}, and allows {reply}")
            }
            Reason::Weakens { flaw, .. } => write!(f, "{flaw}"),
            Reason::Worsens { from, to } if from == to && *to > Outlook::Equal => {
                f.write_str("gives away much of the advantage")
            }
            Reason::Worsens { from, to } if from == to && *to < Outlook::Equal => {
                f.write_str("makes a hard position harder")
            }
            Reason::Worsens { from, to } if from == to => f.write_str("loses ground"),
            Reason::Worsens { from, to } => {
                write!(f, "turns {} position into {} one", from.with_article(), to.with_article())
            }
        }
    }
}
