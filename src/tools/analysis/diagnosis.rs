//! Finds why a move is bad. A reason is given only if the engine's lines and scores bear it out.

use super::idea::{threatens_mate, threatens_mate_in};
use super::material::{is_forcing, with_recaptures};
use super::motifs::tactics_in;
use super::standing::expectation;
use super::{Idea, Motif, Outlook, Reason, Tactic};
use crate::chess::PieceKind::{self, King, Pawn, Queen};
use crate::chess::{Bitboard, Color, File, Move, Outcome, Position, Rank, Square, exchange_value};
use crate::endgame::Verdict;
use crate::engine::{Evaluation, Line};
use crate::notation::san;

/// How far down a line an attack or a passed pawn is looked for.
const REACH: usize = 9;
/// A gain of a pawn or two that takes longer than this depends on too many choices to be claimed.
pub(super) const PLAIN_PLIES: usize = 4;
pub(super) const MOVE_AND_REPLY: usize = 2;
/// A mate that takes longer than this is not what a person sees go wrong.
pub(super) const LONGEST_PLAIN_MATE: i32 = 5;

/// A move beside the best one. Both lines start in `position`, and are [`settled`].
pub(super) struct Case<'a> {
    pub position: &'a Position,
    pub played: &'a Line,
    pub best: &'a Line,
    /// What the opponent has just taken, and where.
    pub last_capture: Option<(PieceKind, Square)>,
}

/// A line of the search, made fit to be counted and shown.
pub(super) fn settled(start: &Position, line: &Line) -> Line {
    Line { moves: with_recaptures(start, &line.moves), ..line.clone() }
}

/// For the side that plays the line's first move.
pub(super) fn outlook(line: &Line) -> Outlook {
    Outlook::of(expectation(line.evaluation))
}

/// A tactic by a line's first move, which is more than a capture.
fn is_at_once(tactic: &Tactic) -> bool {
    tactic.ply == 0 && !matches!(tactic.motif, Motif::HangingPiece(_))
}

impl Case<'_> {
    /// `threat` gives what the opponent would have played after a pass. It costs a search.
    pub fn reason(&self, threat: impl FnOnce() -> Option<Move>) -> Reason {
        let material = self.material_reason();
        let takes_at_once = matches!(
            &material,
            Some(Reason::LosesMaterial { tactic: Some(Tactic { ply: 0, .. }), material, .. })
                if material.centipawns() > 2 * exchange_value(Pawn)
        );
        self.mate_reason(LONGEST_PLAIN_MATE)
            .or_else(|| self.stalemate())
            .or_else(|| self.mate_threat().filter(|_| !takes_at_once))
            .or_else(|| self.mate_reason(i32::MAX).filter(|_| !takes_at_once))
            .or_else(|| self.missed_recapture().filter(|_| !takes_at_once))
            .or_else(|| self.missed_mate_threat(material.as_ref()?))
            .or_else(|| material.clone().filter(|reason| self.is_whole_story(reason)))
            .or_else(|| self.mate_reason(i32::MAX))
            .or_else(|| self.pawn_ending())
            .or_else(|| self.draw_reason())
            .or_else(|| self.plan_reason().filter(|_| !self.hangs_piece()))
            .or(material)
            .or_else(|| self.tactic_reason())
            .or_else(|| self.plain_capture())
            .or_else(|| self.ignored_threat(threat))
            .or_else(|| self.positional_reason())
            .unwrap_or(Reason::Worsens { from: outlook(self.best), to: outlook(self.played) })
    }

    /// The tactics in the opponent's answer, as far as that gains something or is forced.
    pub fn allowed_tactics(&self) -> Vec<Tactic> {
        let answers = self.moves_of(self.played, !self.mover());
        let forcing = answers.take_while(|(position, mv)| is_forcing(position, *mv)).count();
        self.tactics_within(self.plies_to_gain().max((2 * forcing).saturating_sub(1)))
    }

    /// Of the opponent's answer.
    pub(super) fn plies_to_gain(&self) -> usize {
        match self.played.evaluation {
            Evaluation::Mate(moves) if (-LONGEST_PLAIN_MATE..0).contains(&moves) => usize::MAX,
            _ => self.conceded(self.played).lasting_gain().map_or(3, |gain| gain.plies.max(2) - 1),
        }
    }

    pub(super) fn tactics_within(&self, plies: usize) -> Vec<Tactic> {
        let (after, answer) = (self.after(), &self.played.moves[1..]);
        let mut tactics = tactics_in(&after, &answer[..plies.min(answer.len())]);
        // A piece that has just taken its like is traded, and does not hang.
        let taken = self.position.victim(self.played.moves[0]).map_or(0, exchange_value);
        tactics.retain(|tactic| !matches!(tactic.motif, Motif::HangingPiece(kind) if exchange_value(kind) <= taken));
        tactics
    }

    pub(super) fn mover(&self) -> Color {
        self.position.side_to_move()
    }

    pub(super) fn after(&self) -> Position {
        self.position.after(self.played.moves[0])
    }

    pub(super) fn reply(&self) -> Option<String> {
        san(&self.after(), *self.played.moves.get(1)?)
    }

    pub(super) fn better(&self) -> Option<String> {
        san(self.position, *self.best.moves.first()?)
    }

    fn mate_reason(&self, longest: i32) -> Option<Reason> {
        let back_rank = |tactics: Vec<Tactic>| {
            tactics.into_iter().find(|tactic| tactic.motif == Motif::BackRankMate)
        };
        match (self.played.evaluation, self.best.evaluation) {
            (Evaluation::Mate(..=0), Evaluation::Mate(..=0)) | (Evaluation::Mate(1..), _) => None,
            (Evaluation::Mate(moves), _) if -moves <= longest => Some(Reason::AllowsMate {
                moves: moves.unsigned_abs(),
                tactic: back_rank(self.allowed_tactics()),
            }),
            (_, Evaluation::Mate(moves @ 1..)) if moves <= longest => Some(Reason::MissesMate {
                moves: moves.unsigned_abs(),
                tactic: back_rank(tactics_in(self.position, &self.best.moves)),
            }),
            _ => None,
        }
    }

    fn stalemate(&self) -> Option<Reason> {
        let end = self.position.after_line(&self.played.moves);
        (!end.in_check() && !end.has_legal_move())
            .then_some(Reason::Stalemate { is_at_once: self.played.moves.len() == 1 })
    }

    /// A threat by the reply, or by the move after it. Whatever is given up to stop it, it is the reason.
    fn mate_threat(&self) -> Option<Reason> {
        let threat_in = |line: &Line| {
            [2, 4].into_iter().find(|&plies| {
                line.moves
                    .get(..plies)
                    .is_some_and(|moves| threatens_mate(&self.position.after_line(moves)))
            })
        };
        let [cost, best_cost] =
            [self.played, self.best].map(|line| self.conceded(line).lasting_centipawns());
        let is_dear = cost > best_cost + 2 * exchange_value(Pawn);
        // The engine may give a piece away at once, so that its line never shows what is coming.
        let is_looming =
            |reply: &[Move]| is_dear && threatens_mate_in(2, &self.position.after_line(reply));
        let looming = self
            .played
            .moves
            .get(..MOVE_AND_REPLY)
            .is_some_and(is_looming)
            .then_some(MOVE_AND_REPLY);
        let plies = looming
            .or(threat_in(self.played).filter(|_| is_dear || threat_in(self.best).is_none()))?;
        // The threat is the point only if a piece is not simply taken first.
        let mut own_moves = self.moves_of(self.played, !self.mover()).take(plies / 2);
        if own_moves.any(|(position, mv)| {
            position.see_at_least(mv, 2 * exchange_value(Pawn)) && !self.takes_back(mv)
        }) {
            return None;
        }
        let reply = self.reply()?;
        if plies == 2 {
            return Some(Reason::AllowsMateThreat { reply });
        }
        let then = san(&self.position.after_line(&self.played.moves[..3]), self.played.moves[3])?;
        // A threat so far off that is simply parried is not why the score falls.
        let costs_dearly = is_dear || matches!(self.played.evaluation, Evaluation::Mate(_));
        costs_dearly.then_some(Reason::AllowsMatingAttack { reply, then })
    }

    /// What the opponent would have had to give to stop a mate is not the better move's point.
    fn missed_mate_threat(&self, material: &Reason) -> Option<Reason> {
        let Reason::MissesMaterial { better, tactic: None, .. } = material else { return None };
        let first = self.best.moves[0];
        (!first.is_capture() && threatens_mate(&self.position.after(first)))
            .then(|| Reason::MissesIdea { better: better.clone(), idea: Idea::ThreatensMate })
    }

    /// The last pieces come off at once, where the better move keeps some on.
    fn pawn_ending(&self) -> Option<Reason> {
        let has_pieces = |position: &Position| {
            Color::ALL.into_iter().any(|color| position.board().non_pawn_pieces(color).any())
        };
        // The engine may decline to take back where that loses, so the reply alone is tried too.
        let comes_to_pawns = |line: &Line| {
            [MOVE_AND_REPLY, PLAIN_PLIES].into_iter().any(|plies| {
                let moves = &line.moves[..line.moves.len().min(plies)];
                let end = self.position.after_line(&with_recaptures(self.position, moves));
                !has_pieces(&end) && end.board().all(Pawn).any()
            })
        };
        let outlook = outlook(self.played);
        (comes_to_pawns(self.played) && !comes_to_pawns(self.best) && outlook <= Outlook::Equal)
            .then_some(Reason::TradesIntoPawnEnding { reply: self.reply()?, outlook })
    }

    fn draw_reason(&self) -> Option<Reason> {
        // The engine's line may repeat wherever it sees nothing better. Only one that is forced counts.
        let is_draw = |line: &Line| match line.verdict {
            None | Some(Verdict::TablebaseWin { .. }) => false,
            Some(Verdict::ByRule(Outcome::Repetition | Outcome::FiftyMoves)) => {
                let ends = self.position.along(&line.moves).collect::<Vec<_>>();
                let is_perpetual = ends.iter().rev().take(4).filter(|end| end.in_check()).count()
                    >= 2
                    && ends.iter().take(REACH).skip(1).any(Position::in_check);
                is_perpetual || line.moves.len() <= MOVE_AND_REPLY
            }
            Some(_) => line.moves.len() <= 2 * REACH,
        };
        if is_draw(self.played) && outlook(self.best) > Outlook::Equal {
            return Some(Reason::AllowsDraw { reply: self.reply()? });
        }
        (is_draw(self.best) && outlook(self.played) < Outlook::Equal)
            .then_some(Reason::MissesDraw { better: self.better()? })
    }

    /// A passed pawn or an attack that one of the lines shows and the other does not.
    fn plan_reason(&self) -> Option<Reason> {
        let (us, them) = (self.mover(), !self.mover());
        let runner = |line: &Line, other: &Line, color| {
            let goes_further = |&(_, promotes): &(File, bool)| {
                self.passed_pawn(other, color).is_none_or(|(_, also)| promotes && !also)
            };
            self.passed_pawn(line, color).filter(goes_further)
        };
        let attacks = |line: &Line, other: &Line, color| {
            self.is_attack(line, color) && !self.is_attack(other, color)
        };
        if let Some((file, promotes)) = runner(self.played, self.best, them) {
            Some(Reason::AllowsPassedPawn { file, promotes })
        } else if attacks(self.played, self.best, them) {
            Some(Reason::AllowsAttack { reply: self.reply()? })
        } else if let Some((file, _)) = runner(self.best, self.played, us) {
            Some(Reason::MissesPassedPawn { file, better: self.better()? })
        } else {
            attacks(self.best, self.played, us)
                .then_some(Reason::MissesAttack { better: self.better()? })
        }
    }

    /// One side's first moves in a line, each with the position before it.
    pub(super) fn moves_of(
        &self,
        line: &Line,
        color: Color,
    ) -> impl Iterator<Item = (Position, Move)> {
        let moves = self.position.along(&line.moves).zip(line.moves.iter().copied()).take(REACH);
        moves.filter(move |(position, _)| position.side_to_move() == color)
    }

    /// The file of a passed pawn that is pushed into the last three ranks, and whether it promotes. Beside
    /// a queen, one that does not is seldom the point.
    fn passed_pawn(&self, line: &Line, color: Color) -> Option<(File, bool)> {
        let early = self.position.after_line(&line.moves[..line.moves.len().min(PLAIN_PLIES)]);
        let passed_early =
            self.position.board().passed_pawns(color) | early.board().passed_pawns(color);
        let is_far_push = |(position, mv): &(Position, Move)| {
            position.board().passed_pawns(color).contains(mv.from())
                && (passed_early & Bitboard::file(mv.from().file())).any()
                && (mv.promotion().is_some()
                    || !mv.is_capture() && position.board().pieces(color, Queen).is_empty())
                && mv.to().rank().relative_to(color) >= Rank::SIXTH
        };
        self.moves_of(line, color)
            .filter(is_far_push)
            .last()
            .map(|(_, mv)| (mv.from().file(), mv.promotion().is_some()))
    }

    /// Checks that begin soon and drive the king about, or one by a queen right beside it. Without a
    /// queen it takes two pieces to make an attack, and a check that is only a trade is none.
    fn is_attack(&self, line: &Line, color: Color) -> bool {
        let positions: Vec<Position> = self.position.along(&line.moves).collect();
        let drives_king = |&ply: &usize| {
            let (check, answer, after) =
                (line.moves[ply], line.moves[ply + 1], &positions[ply + 1]);
            after.side_to_move() != color
                && after.in_check()
                && after.mover(answer).kind == King
                && answer.to() != check.to()
        };
        let checks: Vec<usize> =
            (0..(line.moves.len() - 1).min(REACH)).filter(drives_king).collect();
        let is_close = |ply: usize| {
            let (check, position) = (line.moves[ply], &positions[ply]);
            position.mover(check).kind == Queen
                && check.to().distance(position.board().king(!color)) == 1
        };
        let checker = |ply: usize| positions[ply].mover(line.moves[ply]).kind;
        let is_joined = |first: usize| {
            let mut later = checks[1..].iter();
            later.any(|&ply| {
                checker(ply) != checker(first) || positions[ply].board().pieces(color, Queen).any()
            })
        };
        checks
            .first()
            .is_some_and(|&first| first < PLAIN_PLIES && (is_joined(first) || is_close(first)))
    }

    /// Whether the better move would have stopped the reply, or made it pointless.
    pub(super) fn is_reply_avoidable(&self) -> bool {
        self.played.moves.get(1) != self.best.moves.get(1)
    }

    fn tactic_reason(&self) -> Option<Reason> {
        let allowed = self.tactics_within(self.plies_to_gain()).into_iter().find(is_at_once);
        let allowed = allowed.filter(|_| self.is_reply_avoidable());
        allowed.map(|tactic| Reason::AllowsTactic { tactic }).or_else(|| self.missed_tactic())
    }

    pub(super) fn missed_tactic(&self) -> Option<Reason> {
        let outset = &self.best.moves[..self.best.moves.len().min(3)];
        let tactic = tactics_in(self.position, outset).into_iter().find(is_at_once)?;
        Some(Reason::MissesTactic { tactic })
    }

    fn ignored_threat(&self, threat: impl FnOnce() -> Option<Move>) -> Option<Reason> {
        let (after, &reply) = (self.after(), self.played.moves.get(1)?);
        let is_trade = !after.see_at_least(reply, 1)
            && self.played.moves.get(2).is_some_and(|answer| answer.to() == reply.to());
        (self.is_reply_avoidable()
            && is_forcing(&after, reply)
            && !is_trade
            && threat() == Some(reply))
        .then_some(Reason::IgnoresThreat { reply: self.reply()? })
    }
}
