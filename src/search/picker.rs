//! Hands out a node's moves, likeliest first. Each stage is generated and scored only when it is
//! reached, since most nodes end after a move or two.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::Parameters;
use super::history::{Context, History, MoveSlots};
use super::move_queue::MoveQueue;
use super::threats::Threats;
use crate::chess::{Bitboard, Move, MoveList, PieceKind, Position, attacks};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
}

/// Which moves are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    Noisy,
}

/// What the order is based on.
pub(super) struct Guide<'a> {
    pub position: &'a Position,
    pub history: &'a History,
    pub parameters: &'a Parameters,
    pub threats: &'a Threats,
    pub context: Context,
    pub level: Level,
}

pub(super) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    /// Whether captures that lose material wait until after the quiet moves.
    defers_bad_noisy: bool,
    /// The moves of the present stage.
    queue: MoveQueue,
    deferred: MoveList,
    next_deferred: usize,
}

impl Picker {
    /// The two hints may be any moves at all.
    #[inline(always)]
    pub fn new(scope: Scope, table_move: Option<Move>, killer: Option<Move>) -> Picker {
        Picker {
            stage: Stage::TableMove,
            table_move: table_move.filter(|mv| scope == Scope::All || mv.is_noisy()),
            killer: killer.filter(|_| killer != table_move),
            wants_quiet: scope == Scope::All,
            defers_bad_noisy: scope == Scope::All,
            queue: MoveQueue::new(),
            deferred: MoveList::new(),
            next_deferred: 0,
        }
    }

    #[inline(always)]
    pub fn skip_quiet_moves(&mut self) {
        self.wants_quiet = false;
    }

    /// The next legal move.
    #[inline(always)]
    pub fn next(&mut self, guide: &Guide) -> Option<Move> {
        loop {
            let mv = self.next_pseudo_legal(guide)?;
            if guide.position.is_safe(mv) {
                return Some(mv);
            }
        }
    }

    /// Each stage falls through to the next when it runs out.
    #[inline(always)]
    fn next_pseudo_legal(&mut self, guide: &Guide) -> Option<Move> {
        let is_playable = |mv: &Move| guide.position.is_pseudo_legal(*mv);
        if self.leaves(Stage::TableMove, Stage::GenerateNoisy)
            && let Some(mv) = self.table_move.filter(is_playable)
        {
            return Some(mv);
        }
        if self.leaves(Stage::GenerateNoisy, Stage::GoodNoisy) {
            self.queue
                .refill(|queue| dispatch!(guide.level, simd => rank_noisy(simd, guide, queue)));
        }
        if self.stage == Stage::GoodNoisy {
            match self.best_good_noisy(guide) {
                None => self.stage = Stage::Killer,
                found => return found,
            }
        }
        if self.wants_quiet {
            if self.leaves(Stage::Killer, Stage::GenerateQuiet)
                && let Some(mv) = self.killer.filter(is_playable)
            {
                return Some(mv);
            }
            if self.leaves(Stage::GenerateQuiet, Stage::Quiet) {
                self.queue
                    .refill(|queue| dispatch!(guide.level, simd => rank_quiet(simd, guide, queue)));
            }
            if let Some(mv) = self.take_best(guide) {
                return Some(mv);
            }
        }
        self.next_deferred += 1;
        self.deferred.get(self.next_deferred - 1).copied()
    }

    /// Moves on to the `next` stage, if the picker is at this one.
    #[inline(always)]
    fn leaves(&mut self, stage: Stage, next: Stage) -> bool {
        let is_there = self.stage == stage;
        if is_there {
            self.stage = next;
        }
        is_there
    }

    #[inline(always)]
    fn best_good_noisy(&mut self, guide: &Guide) -> Option<Move> {
        loop {
            let mv = self.take_best(guide)?;
            if !self.defers_bad_noisy || is_promising(mv, guide) {
                return Some(mv);
            }
            self.deferred.push(mv);
        }
    }

    /// The best move of the present stage that was not already tried as a hint.
    #[inline(always)]
    fn take_best(&mut self, guide: &Guide) -> Option<Move> {
        loop {
            let mv = Some(self.queue.take_best(guide.level)?);
            if mv != self.table_move && mv != self.killer {
                return mv;
            }
        }
    }
}

#[simd]
fn rank_noisy<S: Simd>(_: S, guide: &Guide, queue: &mut MoveQueue) {
    let &Guide { position, history, parameters, .. } = guide;
    position.noisy_moves(
        #[inline(always)]
        |mv| {
            let merit = history.noisy(MoveSlots::new(position, mv, Bitboard::EMPTY));
            queue.add(mv, position.immediate_gain(mv) * parameters.order_victim_weight() + merit);
        },
    );
}

#[simd]
fn rank_quiet<S: Simd>(_: S, guide: &Guide, queue: &mut MoveQueue) {
    let &Guide { position, history, parameters, threats, context, .. } = guide;
    let checks = checking_squares(position);
    position.quiet_moves(
        #[inline(always)]
        |mv| {
            let kind = position.mover(mv).kind;
            let danger = threats.against[kind];
            let priority = history.quiet(MoveSlots::new(position, mv, threats.all), context)
                + parameters.order_escape_bonus() * i32::from(danger.contains(mv.from()))
                - parameters.order_danger_malus() * i32::from(danger.contains(mv.to()))
                + parameters.order_check_bonus()
                    * i32::from((checks[kind] & !threats.all).contains(mv.to()));
            queue.add(mv, priority / 2);
        },
    );
}

/// A capture that has often worked may lose a little material and still come early.
#[inline(always)]
fn is_promising(mv: Move, guide: &Guide) -> bool {
    let merit = guide.history.noisy(MoveSlots::new(guide.position, mv, Bitboard::EMPTY));
    let threshold = -merit / guide.parameters.order_history_per_exchange_point() - 1;
    guide.position.exchange_gains(mv, threshold)
}

/// For each kind of piece, the squares from which it would attack the enemy king.
#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; PieceKind::ALL.len()] {
    let (board, them) = (position.board(), !position.side_to_move());
    let king = board.king(them);
    let (diagonal, straight) =
        (attacks::bishop(king, board.occupied()), attacks::rook(king, board.occupied()));
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_plies;
    use crate::search::history::PieceTo;

    #[test]
    fn every_legal_move_comes_exactly_once_whatever_the_hints() {
        let history = bytemuck::zeroed_box::<History>();
        let mut stale = [None; 2];
        for (position, played) in random_plies(30) {
            let (threats, parameters) =
                (Threats::against(&position, position.side_to_move()), Parameters::DEFAULT);
            let guide = Guide {
                position: &position,
                history: &history,
                parameters: &parameters,
                threats: &threats,
                context: [PieceTo::NONE; 3],
                level: Level::new(),
            };
            let mut legal: Vec<_> = position.legal_moves().into_iter().map(Move::code).collect();
            legal.sort_unstable();
            for (table_move, killer) in
                [(Some(played), stale[0]), (stale[0], Some(played)), (Some(played), Some(played))]
            {
                let mut picker =
                    Picker::new(Scope::All, table_move, killer.filter(|mv| !mv.is_noisy()));
                let mut picked: Vec<_> =
                    std::iter::from_fn(|| picker.next(&guide)).map(Move::code).collect();
                picked.sort_unstable();
                assert_eq!(picked, legal, "{position:?}");
            }
            stale = [stale[1], Some(played)];
        }
    }
}
