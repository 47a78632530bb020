//! Finds why a move is bad. A reason is given only if the engine's lines and scores bear it out.

use std::cmp;

use super::idea::{threatens_mate, threatens_mate_in};
use super::material::{Gain, Ledger, Material, with_recaptures};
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
/// The score must fall by this share of the material that is named, up to a minor piece's worth.
const AGREEING_PERCENT: i32 = 70;
/// Or by this share, if the first move of the line takes it, so that there is no doubt of the loss.
const AGREEING_PERCENT_AT_ONCE: i32 = 35;
const HAZE_PERCENT: i32 = 30;
/// A gain of a pawn or two that takes longer than this depends on too many choices to be claimed.
const PLAIN_PLIES: usize = 4;
/// A larger gain may take this long, forced or not.
const PLAIN_PLIES_FOR_A_PIECE: usize = 5;
pub(super) const MOVE_AND_REPLY: usize = 2;
const EXCHANGE: i32 = 180;
/// A fall of this many times the material has another cause, which is looked for first.
const DWARFING_FACTOR: i32 = 4;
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

/// The exchange or more.
fn is_large(material: &Material) -> bool {
    let least = if material.has_piece() { EXCHANGE } else { 3 * exchange_value(Pawn) };
    material.centipawns() >= least
}

/// For the side that plays the line's first move.
pub(super) fn outlook(line: &Line) -> Outlook {
    Outlook::of(expectation(line.evaluation))
}

impl Case<'_> {
    /// `threat` gives what the opponent would have played after a pass. It costs a search.
    pub fn reason(&self, threat: impl FnOnce() -> Option<Move>) -> Reason {
        let material = self.material_reason();
        let is_whole_story = |reason: &&Reason| {
            reason.material().is_some_and(|material| {
                DWARFING_FACTOR * material.centipawns() >= self.fall().min(1200)
            })
        };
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
            .or_else(|| material.as_ref().filter(is_whole_story).cloned())
            .or_else(|| self.mate_reason(i32::MAX))
            .or_else(|| self.pawn_ending())
            .or_else(|| self.draw_reason())
            .or_else(|| self.plan_reason())
            .or(material)
            .or_else(|| self.tactic_reason())
            .or_else(|| self.plain_capture())
            .or_else(|| self.ignored_threat(threat))
            .or_else(|| self.positional_reason())
            .unwrap_or(Reason::Worsens { from: outlook(self.best), to: outlook(self.played) })
    }

    /// The tactics in the opponent's answer, as far as that gains something or is forced.
    pub fn allowed_tactics(&self) -> Vec<Tactic> {
        let is_forcing =
            |(position, mv): &(Position, Move)| mv.is_noisy() || position.after(*mv).in_check();
        let forcing = self.moves_of(self.played, !self.mover()).take_while(is_forcing).count();
        self.tactics_within(self.plies_to_gain().max((2 * forcing).saturating_sub(1)))
    }

    /// Of the opponent's answer.
    fn plies_to_gain(&self) -> usize {
        match self.played.evaluation {
            Evaluation::Mate(moves) if (-LONGEST_PLAIN_MATE..0).contains(&moves) => usize::MAX,
            _ => self.conceded(self.played).lasting_gain().map_or(3, |gain| gain.plies.max(2) - 1),
        }
    }

    fn tactics_within(&self, plies: usize) -> Vec<Tactic> {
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

    /// Of the score, in the evaluation's own units, which do not flatten out as printed ones do.
    fn fall(&self) -> i32 {
        self.best.score - self.played.score
    }

    /// The more one side leads, the more a score moves for no reason that can be named.
    fn haze(&self) -> i32 {
        self.best.score.0.abs().min(self.played.score.0.abs()).min(1000) * HAZE_PERCENT / 100
    }

    pub(super) fn reply(&self) -> Option<String> {
        san(&self.after(), *self.played.moves.get(1)?)
    }

    pub(super) fn better(&self) -> Option<String> {
        san(self.position, *self.best.moves.first()?)
    }

    /// The move with which a line takes back, at once or after a move in between.
    fn recapture(&self, line: &Line) -> Option<Move> {
        let (_, square) = self.last_capture?;
        let is_still_there = line.moves.get(1).is_none_or(|reply| reply.from() != square);
        let own_moves = line.moves.iter().step_by(2).take(1 + usize::from(is_still_there));
        own_moves.copied().find(|mv| mv.is_capture() && mv.to() == square)
    }

    /// The piece just lost, if either line takes back for it. That is then a trade and no gain. What
    /// it was worth beyond its taker is gone for good, and is no part of this move's account.
    fn owed(&self) -> Option<PieceKind> {
        let taker =
            self.position.victim(self.recapture(self.best).or(self.recapture(self.played))?)?;
        let (lost, _) = self.last_capture?;
        Some(cmp::min_by_key(taker, lost, |&kind| exchange_value(kind)))
    }

    fn missed_recapture(&self) -> Option<Reason> {
        let (square, owed) = (self.recapture(self.best)?.to(), self.owed()?);
        let stays_down = self.conceded(self.played).lasting_centipawns()
            >= self.conceded(self.best).lasting_centipawns()
                + (exchange_value(owed) - exchange_value(Pawn)).max(1);
        let is_ignored = self.recapture(self.played).is_none();
        (is_ignored && stays_down).then_some(Reason::MissesRecapture { square })
    }

    pub(super) fn conceded(&self, line: &Line) -> Ledger {
        Ledger::of(self.position, &line.moves, !self.mover(), self.owed())
    }

    pub(super) fn won(&self, line: &Line) -> Ledger {
        Ledger::of(self.position, &line.moves, self.mover(), self.owed())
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

    /// Whether a move of the opponent's only takes back for the capture that was played.
    fn takes_back(&self, mv: Move) -> bool {
        let played = self.played.moves[0];
        let is_even =
            |victim| exchange_value(victim) >= exchange_value(self.position.mover(played).kind);
        mv.to() == played.to() && self.position.victim(played).is_some_and(is_even)
    }

    /// The larger of what the move loses and what the best one wins, each beyond what the other does.
    fn material_reason(&self) -> Option<Reason> {
        let beyond = |ledger: Ledger, other: Ledger, is_at_once: bool| {
            let gain = ledger.lasting_gain()?;
            let size = gain.material.centipawns();
            let extra = size - other.lasting_centipawns();
            let is_own_doing = extra >= exchange_value(Pawn) && 2 * extra > size;
            let needed = match is_at_once && gain.plies <= PLAIN_PLIES {
                true => AGREEING_PERCENT_AT_ONCE * extra.min(400) / 100,
                false => AGREEING_PERCENT * extra.min(400) / 100 + self.haze(),
            };
            (is_own_doing && self.fall() >= needed).then_some(gain)
        };
        let (after, answer) = (self.after(), &self.played.moves[1..]);
        // A piece that is off the board already is not one that this move loses.
        let from_here = Ledger::of(self.position, &self.played.moves, !self.mover(), None);
        let is_recapture = answer.first().is_some_and(|&mv| self.takes_back(mv));
        let wins_at_once = |position: &Position, line: &[Move]| {
            line.first().is_some_and(|&mv| position.see_at_least(mv, 1))
        };
        let is_at_once = wins_at_once(&after, answer) && !is_recapture;
        let conceded = match self.recapture(self.played) {
            Some(_) => self.conceded(self.played),
            None => from_here.clone(),
        };
        let lost = beyond(conceded, self.conceded(self.best), is_at_once).filter(|gain| {
            let is_small = !is_large(&gain.material);
            let is_taken_anyway = gain.plies <= MOVE_AND_REPLY && !self.is_reply_avoidable();
            from_here.lasting_gain().is_some()
                && !is_taken_anyway
                && !(is_recapture && is_small)
                && !self.is_sacrificed(gain)
                && self.is_plain(gain, &after, answer)
        });
        let missed = beyond(
            self.won(self.best),
            self.won(self.played),
            wins_at_once(self.position, &self.best.moves),
        )
        .filter(|gain| self.is_plain(gain, self.position, &self.best.moves));
        let size = |gain: &Option<Gain>| gain.as_ref().map_or(0, |gain| gain.material.centipawns());
        if size(&lost) >= size(&missed) {
            let tactic = self.tactics_within(self.plies_to_gain()).into_iter().next();
            return Some(Reason::LosesMaterial {
                material: lost?.material,
                reply: self.reply()?,
                tactic,
            });
        }
        let Gain { material, plies } = missed?;
        let tactic = tactics_in(self.position, &self.best.moves[..plies]).into_iter().next();
        Some(Reason::MissesMaterial { material, better: self.better()?, tactic })
    }

    /// Whether the line goes on to give a piece that is in no danger, which nothing forces a person to do.
    fn is_sacrificed(&self, loss: &Gain) -> bool {
        let mut later =
            self.moves_of(self.played, self.mover()).take(loss.plies.div_ceil(2)).skip(1);
        later.any(|(position, mv)| {
            let board = position.board();
            let attackers =
                board.attackers(mv.from(), board.occupied()) & board.by_color(!self.mover());
            mv.is_capture()
                && !position.in_check()
                && attackers.is_empty()
                && !position.see_at_least(mv, -loss.material.centipawns() + 1)
        })
    }

    /// A slow gain is claimed only if it is forced and the game still open, since a decided game can
    /// go many ways. One of a pawn or two must be forced at once, and be much of the matter.
    fn is_plain(&self, gain: &Gain, start: &Position, line: &[Move]) -> bool {
        let size = gain.material.centipawns();
        let is_forcing = |&mv: &Move| mv.is_capture() || start.after(mv).in_check();
        let attacks = |idea: &Idea| {
            matches!(idea, Idea::ThreatensMate | Idea::AttacksPinned(..) | Idea::DrivesAway(_))
        };
        let is_forced = line.first().is_some_and(is_forcing)
            || Idea::all_of(start, line).iter().any(attacks)
            || !tactics_in(start, &line[..line.len().min(PLAIN_PLIES)]).is_empty();
        if is_large(&gain.material) {
            gain.plies <= PLAIN_PLIES_FOR_A_PIECE || is_forced && !self.is_decided()
        } else {
            is_forced && gain.plies <= PLAIN_PLIES && DWARFING_FACTOR * size >= self.fall()
        }
    }

    /// The game is won after either move, or lost after either.
    fn is_decided(&self) -> bool {
        outlook(self.played) == Outlook::Won || outlook(self.best) == Outlook::Lost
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
    fn moves_of(&self, line: &Line, color: Color) -> impl Iterator<Item = (Position, Move)> {
        let moves = self.position.along(&line.moves).zip(line.moves.iter().copied()).take(REACH);
        moves.filter(move |(position, _)| position.side_to_move() == color)
    }

    /// The file of a passed pawn that is pushed into the last three ranks, and whether it promotes.
    fn passed_pawn(&self, line: &Line, color: Color) -> Option<(File, bool)> {
        let early = self.position.after_line(&line.moves[..line.moves.len().min(PLAIN_PLIES)]);
        let passed_early =
            self.position.board().passed_pawns(color) | early.board().passed_pawns(color);
        let is_far_push = |(position, mv): &(Position, Move)| {
            position.board().passed_pawns(color).contains(mv.from())
                && (passed_early & Bitboard::file(mv.from().file())).any()
                && !mv.is_capture()
                && mv.to().rank().relative_to(color) >= Rank::SIXTH
        };
        self.moves_of(line, color)
            .filter(is_far_push)
            .last()
            .map(|(_, mv)| (mv.to().file(), mv.promotion().is_some()))
    }

    /// Checks that begin soon and drive the king about, or one by a queen right beside it. Without a
    /// queen they are seldom an attack, and a check that is only a trade is none.
    fn is_attack(&self, line: &Line, color: Color) -> bool {
        let positions: Vec<Position> = self.position.along(&line.moves).collect();
        let drives_king = |&ply: &usize| {
            let (check, answer, after) =
                (line.moves[ply], line.moves[ply + 1], &positions[ply + 1]);
            after.side_to_move() != color
                && after.in_check()
                && after.board().pieces(color, Queen).any()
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
        checks
            .first()
            .is_some_and(|&first| first < PLAIN_PLIES && (checks.len() >= 2 || is_close(first)))
    }

    /// Whether the better move would have stopped the reply, or made it pointless.
    pub(super) fn is_reply_avoidable(&self) -> bool {
        self.played.moves.get(1) != self.best.moves.get(1)
    }

    fn tactic_reason(&self) -> Option<Reason> {
        let is_at_once =
            |tactic: &Tactic| tactic.ply == 0 && !matches!(tactic.motif, Motif::HangingPiece(_));
        let allowed = self.tactics_within(self.plies_to_gain()).into_iter().find(is_at_once);
        let missed = || {
            let outset = &self.best.moves[..self.best.moves.len().min(3)];
            tactics_in(self.position, outset).into_iter().find(is_at_once)
        };
        match allowed.filter(|_| self.is_reply_avoidable()) {
            Some(tactic) => Some(Reason::AllowsTactic { tactic }),
            None => missed().map(|tactic| Reason::MissesTactic { tactic }),
        }
    }

    fn ignored_threat(&self, threat: impl FnOnce() -> Option<Move>) -> Option<Reason> {
        let (after, &reply) = (self.after(), self.played.moves.get(1)?);
        let is_forcing = reply.is_noisy() || after.after(reply).in_check();
        let is_trade = !after.see_at_least(reply, 1)
            && self.played.moves.get(2).is_some_and(|answer| answer.to() == reply.to());
        (self.is_reply_avoidable() && is_forcing && !is_trade && threat() == Some(reply))
            .then_some(Reason::IgnoresThreat { reply: self.reply()? })
    }
}
