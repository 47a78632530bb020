//! The kinds of mistake, as a player would train against them.

use serde::{Deserialize, Serialize};

use super::{Flaw, Idea, Mark, Motif, Reason};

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
    MissedThreats,
    PawnStructure,
    Trades,
    Development,
    Passivity,
    Positional,
}

/// Each with its code, which is stored in libraries and printed in JSON, and its name.
const HABITS: [(Habit, &str, &str); 18] = [
    (Habit::HangingPieces, "hanging_pieces", "Leaving a piece hanging"),
    (Habit::AllowedForks, "allowed_forks", "Allowing a fork"),
    (Habit::AllowedTactics, "allowed_tactics", "Allowing a pin, skewer, discovery or trap"),
    (Habit::LostMaterial, "lost_material", "Losing material in an exchange"),
    (Habit::AllowedMates, "allowed_mates", "Allowing mate"),
    (Habit::KingSafety, "king_safety", "Allowing an attack on the king"),
    (Habit::IgnoredThreats, "ignored_threats", "Overlooking what the opponent can attack"),
    (Habit::MissedCaptures, "missed_captures", "Not taking a hanging piece"),
    (Habit::MissedTactics, "missed_tactics", "Missing a tactic that wins material"),
    (Habit::MissedMates, "missed_mates", "Missing a mate or an attack"),
    (Habit::PassedPawns, "passed_pawns", "Misjudging a passed pawn or a pawn ending"),
    (Habit::Draws, "draws", "Allowing or missing a draw"),
    (Habit::MissedThreats, "missed_threats", "Missing a move that attacks something"),
    (Habit::PawnStructure, "pawn_structure", "Misjudging the pawn structure"),
    (Habit::Trades, "trades", "Choosing the wrong trade"),
    (Habit::Development, "development", "Being slow to develop or to castle"),
    (Habit::Passivity, "passivity", "Conceding the active squares"),
    (Habit::Positional, "positional", "Mistakes of no one kind"),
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
            Reason::AllowsMateThreat { .. }
            | Reason::AllowsMatingAttack { .. }
            | Reason::AllowsAttack { .. } => Habit::KingSafety,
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
            Reason::AllowsIdea { idea, .. } => Habit::of_idea(*idea, true),
            Reason::MissesIdea { idea, .. } => Habit::of_idea(*idea, false),
            Reason::Weakens { flaw, .. } => match flaw {
                Flaw::GivesUpSquare(_) | Flaw::Retreats(_) | Flaw::LeavesPost(_) => {
                    Habit::Passivity
                }
                Flaw::IdleCheck => Habit::Positional,
                Flaw::TakesWithWrongPiece(_)
                | Flaw::TradesIntoBadEnding(_)
                | Flaw::TradesWhenBehind
                | Flaw::TradesQueens
                | Flaw::GivesUpBishopPair => Habit::Trades,
                Flaw::ForfeitsCastling | Flaw::DelaysCastling | Flaw::DelaysDevelopment => {
                    Habit::Development
                }
                Flaw::LeavesHole(_) | Flaw::OpensFile(_) | Flaw::ReleasesTension => {
                    Habit::PawnStructure
                }
                Flaw::LoosensKing => Habit::KingSafety,
            },
            Reason::Worsens { .. } => Habit::Positional,
        }
    }

    fn of_idea(idea: Idea, is_allowed: bool) -> Habit {
        let either = |allowed, missed| if is_allowed { allowed } else { missed };
        match idea {
            Idea::ThreatensMate
            | Idea::StopsCastling
            | Idea::Checks
            | Idea::StormsKing
            | Idea::BreaksShelter
            | Idea::ThreatensDiscoveredCheck => either(Habit::KingSafety, Habit::MissedMates),
            Idea::Takes(_) => either(Habit::HangingPieces, Habit::MissedCaptures),
            Idea::Forks(..) => either(Habit::AllowedForks, Habit::MissedTactics),
            Idea::Traps(..) => either(Habit::AllowedTactics, Habit::MissedTactics),
            Idea::TakesCheaply(..) | Idea::PicksUpPawn | Idea::LeadsToWin(..) => {
                either(Habit::LostMaterial, Habit::MissedTactics)
            }
            Idea::AttacksPinned(..)
            | Idea::Attacks(..)
            | Idea::DrivesAway(_)
            | Idea::Threatens(..)
            | Idea::Pins(_) => either(Habit::IgnoredThreats, Habit::MissedThreats),
            Idea::DoublesPawns
            | Idea::PawnBreak
            | Idea::StrikesAtCentre
            | Idea::TakesCentre
            | Idea::GainsSpace => Habit::PawnStructure,
            Idea::TradesQueens
            | Idea::TradesRooks
            | Idea::WinsBishopPair
            | Idea::RemovesGuard(_)
            | Idea::Trades(_) => Habit::Trades,
            Idea::AdvancesPassedPawn(_) => Habit::PassedPawns,
            Idea::Castles => Habit::Development,
            Idea::KnightInvades(_)
            | Idea::BishopInvades(_)
            | Idea::RookInvades
            | Idea::DoublesOnFile(_)
            | Idea::Stops(..)
            | Idea::Activates(_)
            | Idea::ActivatesKing
            | Idea::CentralisesKnight
            | Idea::TakesOpenFile(_) => Habit::Passivity,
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
