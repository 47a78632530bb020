//! Whether a move loses material or misses some. It is claimed only where the line wins it plainly,
//! the other line does not, and the score agrees.

use std::cmp;

use super::diagnosis::{Case, MOVE_AND_REPLY, PLAIN_PLIES, outlook};
use super::material::{Gain, Ledger, Material, is_forcing};
use super::motifs::tactics_in;
use super::{Idea, Outlook, Reason};
use crate::chess::PieceKind::{self, Pawn};
use crate::chess::{Color, Move, Position, exchange_value};
use crate::engine::Line;

/// The score must fall by this share of the material that is named, up to a minor piece's worth.
const AGREEING_PERCENT: i32 = 70;
/// Or by this share, if the first move of the line takes it, so that there is no doubt of the loss.
const AGREEING_PERCENT_AT_ONCE: i32 = 35;
const HAZE_PERCENT: i32 = 30;
/// A larger gain may take this long, forced or not.
const PLAIN_PLIES_FOR_A_PIECE: usize = 5;
const TWO_PIECES_FOR_A_ROOK: i32 = 140;
/// A fall of this many times the material has another cause, which is looked for first.
const DWARFING_FACTOR: i32 = 4;

/// About the exchange, or more.
fn is_large(material: &Material) -> bool {
    let least = if material.has_piece() { TWO_PIECES_FOR_A_ROOK } else { 3 * exchange_value(Pawn) };
    material.centipawns() >= least
}

/// Whether a line begins with a blow or a threat, or has a tactic soon.
fn is_forced(start: &Position, line: &[Move]) -> bool {
    let attacks =
        |idea: &Idea| idea.is_sharp() || matches!(idea, Idea::ThreatensMate | Idea::DrivesAway(_));
    line.first().is_some_and(|&mv| is_forcing(start, mv))
        || Idea::all_of(start, line).iter().any(attacks)
        || !tactics_in(start, &line[..line.len().min(PLAIN_PLIES)]).is_empty()
}

impl Case<'_> {
    /// The larger of what the move loses and what the best one wins, each beyond what the other does.
    pub(super) fn material_reason(&self) -> Option<Reason> {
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
            let is_given = self.is_sacrificed(gain, self.played, self.mover());
            from_here.lasting_gain().is_some()
                && !(is_taken_anyway || is_recapture && is_small || is_given)
                && self.is_plain(gain, &after, answer)
        });
        let missed = beyond(
            self.won(self.best),
            self.won(self.played),
            wins_at_once(self.position, &self.best.moves),
        )
        .filter(|gain| gain.material.centipawns() > self.taken_by_both())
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

    /// Whether the material that a reason names is enough to explain the score's fall.
    pub(super) fn is_whole_story(&self, reason: &Reason) -> bool {
        let explains =
            |material: &Material| DWARFING_FACTOR * material.centipawns() >= self.fall().min(1200);
        reason.material().is_some_and(explains)
    }

    /// What the move takes, if the better one takes it too.
    pub(super) fn taken_by_both(&self) -> i32 {
        let (played, better) = (self.played.moves[0], self.best.moves[0]);
        self.position
            .victim(played)
            .filter(|_| played.to() == better.to())
            .map_or(0, exchange_value)
    }

    /// Whether the line goes on to give a piece that is in no danger, which nothing forces a person to do.
    fn is_sacrificed(&self, loss: &Gain, line: &Line, loser: Color) -> bool {
        let mut later = self.position.along(&line.moves).zip(&line.moves).take(loss.plies).skip(1);
        later.any(|(position, &mv)| {
            let board = position.board();
            position.side_to_move() == loser
                && mv.is_capture()
                && !position.in_check()
                && !board.is_attacked(mv.from(), !loser, board.occupied())
                && !position.see_at_least(mv, -loss.material.centipawns() + 1)
        })
    }

    /// A rook or a queen that a forcing line soon wins for a lesser piece, whatever the score makes of that.
    pub(super) fn uneven_trade(&self, gain: &Gain, line: &Line, winner: Color) -> Option<Idea> {
        let (taken, given) = gain.material.as_uneven_trade()?;
        let (before, moves) = line.moves.split_at(usize::from(winner != self.mover()));
        let is_plain = gain.plies <= PLAIN_PLIES_FOR_A_PIECE
            && is_forced(&self.position.after_line(before), moves)
            && !self.is_sacrificed(gain, line, !winner);
        is_plain.then_some(Idea::TakesCheaply(taken, given))
    }

    /// A slow gain is claimed only if it is forced and the game still open, since a decided game can
    /// go many ways. One of a pawn or two must be forced at once, and be much of the matter.
    fn is_plain(&self, gain: &Gain, start: &Position, line: &[Move]) -> bool {
        let size = gain.material.centipawns();
        let is_forced = is_forced(start, line);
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

    /// Of the score, in the evaluation's own units, which do not flatten out as printed ones do.
    fn fall(&self) -> i32 {
        self.best.score - self.played.score
    }

    /// The more one side leads, the more a score moves for no reason that can be named.
    fn haze(&self) -> i32 {
        self.best.score.0.abs().min(self.played.score.0.abs()).min(1000) * HAZE_PERCENT / 100
    }

    pub(super) fn missed_recapture(&self) -> Option<Reason> {
        let (square, owed) = (self.recapture(self.best)?.to(), self.owed()?);
        let stays_down = self.conceded(self.played).lasting_centipawns()
            >= self.conceded(self.best).lasting_centipawns()
                + (exchange_value(owed) - exchange_value(Pawn)).max(1);
        // After a quiet move in between, taking back is hardly the better line's point.
        let better = self.best.moves[0];
        let is_ignored = is_forcing(self.position, better) && self.recapture(self.played).is_none();
        let by_tactic = self.missed_tactic().filter(|_| better.to() != square);
        (is_ignored && stays_down).then(|| by_tactic.unwrap_or(Reason::MissesRecapture { square }))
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

    /// Whether a move of the opponent's only takes back for the capture that was played.
    pub(super) fn takes_back(&self, mv: Move) -> bool {
        let played = self.played.moves[0];
        let is_even =
            |victim| exchange_value(victim) >= exchange_value(self.position.mover(played).kind);
        mv.to() == played.to() && self.position.victim(played).is_some_and(is_even)
    }

    pub(super) fn conceded(&self, line: &Line) -> Ledger {
        Ledger::of(self.position, &line.moves, !self.mover(), self.owed())
    }

    pub(super) fn won(&self, line: &Line) -> Ledger {
        Ledger::of(self.position, &line.moves, self.mover(), self.owed())
    }
}
