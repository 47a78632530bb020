//! Why a move is bad when nothing is plainly won or lost: by the point of the reply or of the better
//! move, or by what the move itself gives up. Whatever the other line has too explains nothing.

use std::cmp::Reverse;

use super::diagnosis::{Case, MOVE_AND_REPLY, PLAIN_PLIES, outlook};
use super::idea::threatens_mate;
use super::material::{Gain, Ledger, takes_back, winning_captures};
use super::outset::is_traded;
use super::{Flaw, Idea, Outlook, Reason};
use crate::chess::{Color, Move, Piece, PieceKind, Position, Square, attacks, exchange_value};
use crate::engine::Line;
use crate::notation::san;

/// One side's part in one of the two lines.
struct Plan<'a> {
    color: Color,
    /// Before its first move, and the line from there.
    start: Position,
    moves: &'a [Move],
    /// The whole of the other line.
    other: &'a [Move],
    /// What it wins in this line, and not in the other.
    booty: Option<Idea>,
}

impl Plan<'_> {
    /// Whether each answer before this `ply` takes something, or gets out of check or of danger.
    fn is_forced_until(&self, ply: usize) -> bool {
        let mut answers = self.start.along(self.moves).zip(self.moves).take(ply).skip(1).step_by(2);
        answers.all(|(position, mv)| {
            mv.is_capture()
                || position.in_check()
                || winning_captures(&position.after_null_move()).contains(mv.from())
        })
    }

    /// Its moves up to the one at this `ply`, without the recaptures on the way.
    fn moves_until(&self, ply: usize) -> String {
        let steps =
            self.start.along(self.moves).zip(self.moves).enumerate().take(ply + 1).step_by(2);
        let names: Vec<String> = steps
            .filter(|&(at, (_, &mv))| at == 0 || at == ply || !takes_back(self.moves[at - 1], mv))
            .filter_map(|(_, (position, &mv))| san(&position, mv))
            .collect();
        names.join(" and then ")
    }
}

impl Case<'_> {
    /// The reply or the better move simply takes a piece, whatever either line picks up later. The
    /// larger capture is named.
    pub(super) fn plain_capture(&self) -> Option<Reason> {
        if self.played.moves[0].is_capture() {
            return Some(Reason::AllowsIdea { idea: self.dear_capture()?, reply: self.reply()? });
        }
        match (self.allowed_capture(), self.missed_capture()) {
            (Some((gain, idea)), missed) if missed.is_none_or(|(other, _)| gain > other) => {
                Some(Reason::AllowsIdea { reply: self.reply()?, idea })
            }
            (_, missed) => Some(Reason::MissesIdea { better: self.better()?, idea: missed?.1 }),
        }
    }

    /// The reply to a quiet move takes a piece for nothing, which comes before any plan.
    pub(super) fn hangs_piece(&self) -> bool {
        !self.played.moves[0].is_capture()
            && matches!(self.allowed_capture(), Some((_, Idea::Takes(_))))
    }

    /// The move gives a piece for a much cheaper one, and the line does not soon make it all up.
    fn dear_capture(&self) -> Option<Idea> {
        let &[mv, reply] = self.played.moves.first_chunk()?;
        let (taker, victim) = (self.position.mover(mv).kind, self.position.victim(mv)?);
        let cost = exchange_value(taker) - exchange_value(victim);
        let is_lost = reply.to() == mv.to()
            && cost > exchange_value(PieceKind::Pawn)
            && !self.position.see_at_least(mv, 1 - cost)
            && self
                .conceded(self.played)
                .centipawns_after(PLAIN_PLIES + MOVE_AND_REPLY)
                .is_none_or(|lead| lead > 0);
        (is_lost && self.best.moves[0].to() != mv.to()).then_some(Idea::TakesCheaply(taker, victim))
    }

    fn allowed_capture(&self) -> Option<(i32, Idea)> {
        let &[_, reply, ref rest @ ..] = &self.played.moves[..] else { return None };
        let takes_elsewhere =
            rest.first().is_some_and(|mv| mv.is_capture() && mv.to() != reply.to());
        Idea::of_capture(&self.after(), reply)
            .filter(|_| self.is_reply_avoidable() && !takes_elsewhere)
    }

    fn missed_capture(&self) -> Option<(i32, Idea)> {
        let better = self.best.moves[0];
        let is_recapture = self.last_capture.is_some_and(|(_, square)| square == better.to());
        let is_put_off =
            self.played.moves.iter().step_by(2).take(2).any(|mv| mv.to() == better.to());
        Idea::of_capture(self.position, better).filter(|_| !is_recapture && !is_put_off)
    }

    /// A first move's point comes before a flaw if it is a telling one, and a later move's only if it is
    /// sharp.
    pub(super) fn positional_reason(&self) -> Option<Reason> {
        let flaw = self
            .bad_trade()
            .or_else(|| Flaw::of(self.position, &self.played.moves, &self.best.moves));
        let weakens = flaw.map(|flaw| Reason::Weakens { flaw, reply: self.reply() });
        let plans = self.plans();
        let (first, second) = (self.point(&plans, 0), self.point(&plans, MOVE_AND_REPLY));
        let is_telling = |(idea, reason): &(Idea, Reason)| match idea {
            // If the move takes that piece too, its fault lies in how it takes, which a flaw names.
            Idea::Takes(_) if matches!(reason, Reason::MissesIdea { .. }) => {
                self.taken_by_both() == 0
            }
            // A king that stays in the centre, or an opened file, matters more than a mere gain of time.
            Idea::DrivesAway(_) => !matches!(flaw, Some(Flaw::DelaysCastling | Flaw::OpensFile(_))),
            _ => *idea <= Idea::DrivesAway(PieceKind::King),
        };
        // What a mere trade leaves behind is less telling than the threat that follows it.
        let is_trade = matches!(first, Some((Idea::WinsBishopPair, _)));
        let telling = first.clone().filter(is_telling).or(second.clone().filter(|_| is_trade));
        let sharp = || {
            let third = self.point(&plans, PLAIN_PLIES);
            second.clone().filter(|(idea, _)| idea.is_sharp()).or(third)
        };
        let reason = |(_, reason): (Idea, Reason)| reason;
        telling.or_else(sharp).map(reason).or(weakens).or(first.or(second).map(reason))
    }

    /// The move takes a pair of pieces off at once, which the better one keeps on, and an ending is left.
    fn bad_trade(&self) -> Option<Flaw> {
        const ENDING_PIECES: usize = 3;
        let &[mv, reply, ..] = &self.played.moves[..] else { return None };
        let [played, best] = [self.played, self.best]
            .map(|line| *self.position.after_line(&line.moves[..line.moves.len().min(3)]).board());
        let is_traded = Color::ALL.into_iter().all(|color| {
            let left = played.non_pawn_pieces(color).count();
            left < best.non_pawn_pieces(color).count() && left <= ENDING_PIECES
        });
        let is_bad_ending =
            played.all(PieceKind::Queen).is_empty() && outlook(self.played) < Outlook::Equal;
        (reply.to() == mv.to() && is_traded && is_bad_ending)
            .then_some(Flaw::TradesIntoBadEnding(self.position.mover(mv).kind))
    }

    /// The opponent's after the move, and the mover's own with the better one.
    fn plans(&self) -> [Plan<'_>; 2] {
        let (played, best, us) = (&self.played.moves[..], &self.best.moves[..], self.mover());
        let lost =
            self.booty(self.played, !us, [self.played, self.best].map(|line| self.conceded(line)));
        let missed = self.booty(self.best, us, [self.best, self.played].map(|line| self.won(line)));
        [
            Plan { color: !us, start: self.after(), moves: &played[1..], other: best, booty: lost },
            Plan {
                color: us,
                start: self.position.clone(),
                moves: best,
                other: played,
                booty: missed,
            },
        ]
    }

    /// How a line's lasting gain is made, if that is a pawn more than the other line's.
    fn booty(&self, line: &Line, color: Color, [own, other]: [Ledger; 2]) -> Option<Idea> {
        let least = other.lasting_centipawns() + exchange_value(PieceKind::Pawn);
        let gain = own.lasting_gain().filter(|gain| gain.material.centipawns() >= least)?;
        self.uneven_trade(&gain, line, color).or_else(|| self.free_prey(&gain, &line.moves, color))
    }

    /// The dearest part of a gain that is taken for nothing.
    fn free_prey(&self, gain: &Gain, line: &[Move], color: Color) -> Option<Idea> {
        let steps: Vec<_> = self.position.along(line).zip(line).take(gain.plies).collect();
        let is_free =
            |ply: usize| line.get(ply + 1).is_none_or(|answer| answer.to() != line[ply].to());
        let is_recapture = |ply: usize| ply > 0 && takes_back(line[ply - 1], line[ply]);
        let captures = steps.iter().enumerate().filter(|(ply, (position, _))| {
            position.side_to_move() == color && is_free(*ply) && !is_recapture(*ply)
        });
        let booty = captures
            .filter_map(|(ply, (position, mv))| Some((ply, position.victim(**mv)?, mv.to())));
        let (ply, kind, square) = booty
            .filter(|&(_, kind, _)| gain.material.includes(kind))
            .max_by_key(|&(ply, kind, _)| (kind, Reverse(ply)))?;
        let idea =
            if ply < MOVE_AND_REPLY { Idea::Takes(kind) } else { Idea::LeadsToWin(kind, square) };
        self.stands(Piece::new(!color, kind), square).then_some(idea)
    }

    /// A piece that has yet to go to its square would mean nothing to somebody who looks at the board.
    fn stands(&self, piece: Piece, square: Square) -> bool {
        self.after().piece_at(square) == Some(piece)
    }

    /// The most telling point of the move at this `ply` of either plan.
    fn point(&self, plans: &[Plan; 2], ply: usize) -> Option<(Idea, Reason)> {
        let ideas = plans.iter().filter_map(|plan| Some((self.idea_of(plan, ply)?, plan)));
        let (idea, plan) = ideas.min_by(|(one, _), (other, _)| one.by_weight(other))?;
        let moves = plan.moves_until(ply);
        match plan.color == self.mover() {
            true => Some((idea, Reason::MissesIdea { better: moves, idea })),
            false => Some((idea, Reason::AllowsIdea { reply: moves, idea })),
        }
    }

    fn idea_of(&self, plan: &Plan, ply: usize) -> Option<Idea> {
        let (before, line) = plan.moves.split_at_checked(ply)?;
        let (first, is_ours) = (line.first()?, plan.color == self.mover());
        let is_recapture = match before.last() {
            Some(last) => last.is_capture() && first.is_capture(),
            None if is_ours => self.last_capture.is_some_and(|(_, square)| square == first.to()),
            None => self.played.moves[0].is_capture() && first.is_capture(),
        };
        let is_there = |kind, square| self.stands(Piece::new(!plan.color, kind), square);
        // Neither a recapture nor the enemy's castling is the point of a line.
        let is_point = |idea: &Idea| match idea {
            _ if ply > MOVE_AND_REPLY => idea.is_sharp() && plan.is_forced_until(ply),
            Idea::RemovesGuard(_) => !is_recapture && ply == 0,
            Idea::Threatens(kind, square) if ply > 0 && !is_there(*kind, *square) => false,
            Idea::PicksUpPawn => !is_recapture && ply == 0,
            Idea::Threatens(PieceKind::Queen, _) if ply > 0 => false,
            Idea::Trades(kind) => {
                !is_recapture && ply == 0 && !is_traded(self.position, plan.other, *kind)
            }
            Idea::Threatens(..) if ply == 0 => true,
            Idea::Takes(kind) | Idea::Threatens(kind, _) => {
                !is_recapture && (ply == 0 || *kind != PieceKind::Pawn)
            }
            Idea::GainsSpace
            | Idea::Checks
            | Idea::Activates(_)
            | Idea::CentralisesKnight
            | Idea::TakesCentre
            | Idea::AdvancesPassedPawn(_) => ply == 0,
            Idea::Castles | Idea::ActivatesKing => is_ours && ply == 0,
            _ => true,
        };
        let mut ideas =
            Idea::all_of(&plan.start.after_line(before), line).into_iter().filter(is_point);
        // A threat of mate that comes a move later is not the same threat.
        let is_sooner = |idea: &Idea| {
            is_ours && ply == 0 && *idea == Idea::ThreatensMate && !threatens_mate(&self.after())
        };
        let reach = PLAIN_PLIES.max(ply + MOVE_AND_REPLY);
        let comes_anyway =
            |idea: &Idea| idea.comes_in(self.position, plan.other, plan.color, reach);
        let own = ideas.find(|idea| is_sooner(idea) || !comes_anyway(idea));
        let of_line =
            [plan.booty, self.prevention(plan)].into_iter().flatten().filter(|_| ply == 0);
        own.into_iter().chain(of_line).min_by(Idea::by_weight)
    }

    /// The plan's first move takes away the quiet move with which the other side begins in the other line.
    fn prevention(&self, plan: &Plan) -> Option<Idea> {
        let (&first, &rival) =
            plan.moves.first().zip(plan.other.get(usize::from(plan.color == self.mover())))?;
        let (after, is_good) = (plan.start.after(first), |now: &Position| {
            now.is_legal(rival) && now.see_at_least(rival, 0)
        });
        let is_quiet = !first.is_capture()
            && !rival.is_capture()
            && !plan.start.in_check()
            && !after.in_check();
        let passed = is_quiet.then(|| plan.start.after_null_move()).filter(is_good)?;
        let kind = passed.mover(rival).kind;
        let is_clamp = [kind, plan.start.mover(first).kind] == [PieceKind::Pawn; 2]
            && attacks::pawn(plan.color, first.to()).contains(rival.to());
        let comes_anyway = plan.moves.iter().take(7).any(|&mv| mv == rival);
        ((is_clamp || !is_good(&after)) && !comes_anyway && !rival.is_castling())
            .then_some(Idea::Stops(kind, rival.to()))
    }
}
