//! The kinds of mistake, as a player would train against them.

use serde::{Deserialize, Serialize};

use super::{Mark, Motif, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Habit {
    HangingPieces,
    AllowedForks,
    AllowedTactics,
    LostMaterial,
    AllowedMates,
    KingSafety,
    IgnoredThreats,
    MissedCaptures,
    MissedTactics,
    MissedMates,
    PassedPawns,
    Draws,
    Positional,
}

/// Each with its code, which is stored in libraries and printed in JSON, and its name.
const HABITS: [(Habit, &str, &str); 13] = [
    (Habit::HangingPieces, "hanging_pieces", "Leaving a piece hanging"),
    (Habit::AllowedForks, "allowed_forks", "Allowing a fork"),
    (Habit::AllowedTactics, "allowed_tactics", "Allowing a pin, skewer, discovery or trap"),
    (Habit::LostMaterial, "lost_material", "Losing material in an exchange"),
    (Habit::AllowedMates, "allowed_mates", "Allowing mate"),
    (Habit::KingSafety, "king_safety", "Allowing an attack on the king"),
    (Habit::IgnoredThreats, "ignored_threats", "Ignoring a threat"),
    (Habit::MissedCaptures, "missed_captures", "Not taking a hanging piece"),
    (Habit::MissedTactics, "missed_tactics", "Missing a tactic that wins material"),
    (Habit::MissedMates, "missed_mates", "Missing a mate or an attack"),
    (Habit::PassedPawns, "passed_pawns", "Misjudging a passed pawn or a pawn ending"),
    (Habit::Draws, "draws", "Allowing or missing a draw"),
    (Habit::Positional, "positional", "Positional slips"),
];

impl Habit {
    pub fn of(reason: &Reason) -> Habit {
        match reason {
            Reason::LosesMaterial { tactic, .. } => {
                match tactic.as_ref().map(|tactic| tactic.motif) {
                    Some(Motif::HangingPiece(_)) => Habit::HangingPieces,
                    Some(Motif::Fork(..)) => Habit::AllowedForks,
                    Some(_) => Habit::AllowedTactics,
                    None => Habit::LostMaterial,
                }
            }
            Reason::MissesMaterial { tactic: Some(tactic), .. }
                if matches!(tactic.motif, Motif::HangingPiece(_)) =>
            {
                Habit::MissedCaptures
            }
            Reason::MissesRecapture { .. } => Habit::MissedCaptures,
            Reason::MissesMaterial { .. } => Habit::MissedTactics,
            Reason::AllowsMate { .. } => Habit::AllowedMates,
            Reason::AllowsMateThreat { .. } | Reason::AllowsAttack { .. } => Habit::KingSafety,
            Reason::MissesMate { .. } | Reason::MissesAttack { .. } => Habit::MissedMates,
            Reason::IgnoresThreat { .. } => Habit::IgnoredThreats,
            Reason::AllowsPassedPawn { .. }
            | Reason::MissesPassedPawn { .. }
            | Reason::TradesIntoPawnEnding { .. } => Habit::PassedPawns,
            Reason::Stalemate { .. } | Reason::AllowsDraw { .. } | Reason::MissesDraw { .. } => {
                Habit::Draws
            }
            Reason::AllowsTactic { .. } => Habit::AllowedTactics,
            Reason::MissesTactic { .. } => Habit::MissedTactics,
            Reason::AllowsIdea { .. } | Reason::MissesIdea { .. } | Reason::Worsens { .. } => {
                Habit::Positional
            }
        }
    }

    pub fn from_code(code: &str) -> Option<Habit> {
        HABITS.iter().find(|(_, known, _)| *known == code).map(|&(habit, ..)| habit)
    }

    pub fn code(self) -> &'static str {
        HABITS[self as usize].1
    }

    pub fn name(self) -> &'static str {
        HABITS[self as usize].2
    }
}

/// What a summary needs to know of a reviewed move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub loss: f64,
    pub mark: Option<Mark>,
    pub habit: Option<Habit>,
}

impl super::ReviewedMove {
    pub(crate) fn finding(&self) -> Finding {
        Finding {
            loss: self.loss,
            mark: self.criticism.as_ref().map(|criticism| criticism.mark),
            habit: self.criticism.as_ref().map(|criticism| Habit::of(&criticism.reason)),
        }
    }
}
