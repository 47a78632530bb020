//! Hands out a node's moves, likeliest first. Each stage is generated and scored only when it is
//! reached, since most nodes end after a move or two.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u32x16};
use fearless_simd_macros::simd;

use super::history::{Context, History, MoveSlots};
use super::parameters::Parameters;
use super::static_eval::Threats;
use crate::chess::{Bitboard, MAX_MOVES, Move, MoveList, PieceKind, Position, attacks};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
}

/// Which moves are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    All,
    Noisy,
    NoisyAndSafeChecks,
}

impl Scope {
    /// Whether `mv`, which the picker has handed out, is a safe check that this scope asks for.
    /// A quiet move was tested before it was handed out.
    #[inline(always)]
    pub fn picked_as_check(self, position: &Position, mv: Move) -> bool {
        if mv.is_noisy() {
            self.wants_as_check(position, mv)
        } else {
            self == Scope::NoisyAndSafeChecks
        }
    }

    /// Whether `mv` is wanted because it is a check that loses no material.
    #[inline(always)]
    fn wants_as_check(self, position: &Position, mv: Move) -> bool {
        self == Scope::NoisyAndSafeChecks
            && position.gives_direct_check(mv)
            && position.see_at_least(mv, 0)
    }

    #[inline(always)]
    fn includes(self, position: &Position, mv: Move) -> bool {
        self == Scope::All || mv.is_noisy() || self.wants_as_check(position, mv)
    }
}

/// What the order is based on.
pub struct Orderer<'a> {
    pub position: &'a Position,
    pub history: &'a History,
    pub parameters: &'a Parameters,
    pub threats: &'a Threats,
    pub context: Context,
    pub level: Level,
}

pub struct MovePicker {
    scope: Scope,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    /// The moves of the present stage.
    queue: MoveQueue,
    /// Captures that lose material, which wait until after the quiet moves if any are in scope.
    deferred: MoveList,
    next_deferred: usize,
}

impl MovePicker {
    /// The two hints may be any moves at all.
    #[inline(always)]
    pub fn new(scope: Scope, tt_move: Option<Move>, killer: Option<Move>) -> MovePicker {
        MovePicker {
            scope,
            stage: Stage::TtMove,
            tt_move: tt_move.filter(|mv| scope != Scope::Noisy || mv.is_noisy()),
            killer: killer.filter(|_| killer != tt_move),
            wants_quiet: scope != Scope::Noisy,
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
    pub fn next(&mut self, orderer: &Orderer) -> Option<Move> {
        loop {
            let mv = self.next_pseudo_legal(orderer)?;
            if orderer.position.is_legal_pseudo_move(mv)
                && self.scope.includes(orderer.position, mv)
            {
                return Some(mv);
            }
        }
    }

    /// Each stage falls through to the next when it runs out.
    #[inline(always)]
    fn next_pseudo_legal(&mut self, orderer: &Orderer) -> Option<Move> {
        let is_playable = |mv: &Move| orderer.position.is_pseudo_legal(*mv);
        if self.leaves(Stage::TtMove, Stage::GenerateNoisy)
            && let Some(mv) = self.tt_move.filter(is_playable)
        {
            return Some(mv);
        }
        if self.leaves(Stage::GenerateNoisy, Stage::GoodNoisy) {
            self.queue
                .refill(|queue| dispatch!(orderer.level, simd => rank_noisy(simd, orderer, queue)));
        }
        if self.stage == Stage::GoodNoisy {
            match self.best_good_noisy(orderer) {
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
                self.queue.refill(
                    |queue| dispatch!(orderer.level, simd => rank_quiet(simd, orderer, queue)),
                );
            }
            if let Some(mv) = self.take_best(orderer) {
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
    fn best_good_noisy(&mut self, orderer: &Orderer) -> Option<Move> {
        loop {
            let mv = self.take_best(orderer)?;
            if self.scope == Scope::Noisy || is_promising(mv, orderer) {
                return Some(mv);
            }
            self.deferred.push(mv);
        }
    }

    /// The best move of the present stage that was not already tried as a hint.
    #[inline(always)]
    fn take_best(&mut self, orderer: &Orderer) -> Option<Move> {
        loop {
            let mv = Some(self.queue.take_best(orderer.level)?);
            if mv != self.tt_move && mv != self.killer {
                return mv;
            }
        }
    }
}

/// By the most valuable victim (MVV) and the capture history.
#[simd]
fn rank_noisy<S: Simd>(_: S, orderer: &Orderer, queue: &mut MoveQueue) {
    let &Orderer { position, history, parameters, .. } = orderer;
    position.noisy_moves(
        #[inline(always)]
        |mv| {
            let history_score = history.noisy(MoveSlots::new(position, mv, Bitboard::EMPTY));
            queue.add(
                mv,
                position.immediate_gain(mv) * parameters.order_victim_weight() + history_score,
            );
        },
    );
}

#[simd]
fn rank_quiet<S: Simd>(_: S, orderer: &Orderer, queue: &mut MoveQueue) {
    let &Orderer { position, history, parameters, threats, context, .. } = orderer;
    history.prefetch_quiet(position.side_to_move(), context);
    let checks = checking_squares(position);
    position.quiet_moves(
        #[inline(always)]
        |mv| {
            let kind = position.mover(mv).kind;
            let danger = threats.against[kind];
            let priority =
                history.quiet(MoveSlots::new(position, mv, threats.all), context, parameters)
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
fn is_promising(mv: Move, orderer: &Orderer) -> bool {
    let history_score =
        orderer.history.noisy(MoveSlots::new(orderer.position, mv, Bitboard::EMPTY));
    let threshold = -history_score / orderer.parameters.order_history_per_see_point() - 1;
    orderer.position.see_at_least(mv, threshold)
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

const LANES: usize = 16;

/// Moves that wait their turn, to be taken out best first.
///
/// Most nodes try only a few of their moves, so sorting would be wasted. Each turn looks instead
/// for the best move below the one before, sixteen at a time and without a branch.
struct MoveQueue {
    /// Each is a move's code under its priority. So all differ, and none is zero.
    ranks: ArrayVec<u32, { MAX_MOVES + LANES }>,
    waiting: usize,
    /// The rank that was taken last. Before the first it is zero, which wraps round to the top.
    last: u32,
}

impl MoveQueue {
    #[inline(always)]
    pub fn new() -> MoveQueue {
        MoveQueue { ranks: ArrayVec::new(), waiting: 0, last: 0 }
    }

    /// Replaces the moves by those that `generate` adds.
    #[inline(always)]
    pub fn refill(&mut self, generate: impl FnOnce(&mut MoveQueue)) {
        self.ranks.clear();
        generate(self);
        (self.waiting, self.last) = (self.ranks.len(), 0);
        self.ranks.try_extend_from_slice(&[0; LANES]).expect("there is room for the padding");
    }

    #[inline(always)]
    pub fn add(&mut self, mv: Move, priority: i32) {
        let priority = priority.clamp(i16::MIN.into(), i16::MAX.into()) - i32::from(i16::MIN);
        self.ranks.push((priority as u32) << 16 | u32::from(mv.code()));
    }

    #[inline(always)]
    pub fn take_best(&mut self, level: Level) -> Option<Move> {
        self.waiting = self.waiting.checked_sub(1)?;
        self.last = dispatch!(level, simd => highest_below(simd, &self.ranks, self.last));
        Move::from_code(self.last as u16)
    }
}

/// Subtracting the `ceiling` wraps the ranks below it round to the top, in their order.
#[inline(always)]
fn highest_below<S: Simd>(simd: S, ranks: &[u32], ceiling: u32) -> u32 {
    let mut highest = u32x16::splat(simd, 0);
    for ranks in ranks.as_chunks::<LANES>().0 {
        highest = highest.max(u32x16::load_array_ref(simd, ranks) - ceiling);
    }
    highest.reduce_max().wrapping_add(ceiling)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_plies;

    fn sorted(moves: impl Iterator<Item = Move>) -> Vec<u16> {
        let mut codes: Vec<_> = moves.map(Move::code).collect();
        codes.sort_unstable();
        codes
    }

    #[test]
    fn every_legal_move_in_scope_comes_exactly_once_whatever_the_hints() {
        let history = bytemuck::zeroed_box::<History>();
        let mut stale = [None; 2];
        for (position, played) in random_plies(30) {
            let (threats, parameters) =
                (Threats::against(&position, position.side_to_move()), Parameters::DEFAULT);
            let orderer = Orderer {
                position: &position,
                history: &history,
                parameters: &parameters,
                threats: &threats,
                context: Context::NONE,
                level: Level::new(),
            };
            let is_safe_check =
                |mv| position.gives_direct_check(mv) && position.see_at_least(mv, 0);
            let legal = |is_wanted: &dyn Fn(Move) -> bool| {
                sorted(position.legal_moves().into_iter().filter(|&mv| is_wanted(mv)))
            };
            for (scope, wanted) in [
                (Scope::All, legal(&|_| true)),
                (Scope::Noisy, legal(&|mv| mv.is_noisy())),
                (Scope::NoisyAndSafeChecks, legal(&|mv| mv.is_noisy() || is_safe_check(mv))),
            ] {
                let played = Some(played);
                for (tt_move, killer) in [(played, stale[0]), (stale[0], played), (played, played)]
                {
                    let mut picker =
                        MovePicker::new(scope, tt_move, killer.filter(|mv| !mv.is_noisy()));
                    let picked = sorted(std::iter::from_fn(|| picker.next(&orderer)));
                    assert_eq!(picked, wanted, "{position:?}");
                }
            }
            stale = [stale[1], Some(played)];
        }
    }

    #[test]
    fn any_number_of_moves_comes_out_in_order() {
        for count in [0, 1, 15, 16, 17, 100, MAX_MOVES as u16] {
            let priority = |code: u16| (i32::from(code) * 7919 % 101 - 50) * 1000;
            let mut queue = MoveQueue::new();
            queue.refill(|queue| {
                (1..=count)
                    .for_each(|code| queue.add(Move::from_code(code).unwrap(), priority(code)))
            });
            let next = || queue.take_best(Level::new());
            let taken: Vec<_> = std::iter::from_fn(next).map(Move::code).collect();
            let mut expected: Vec<_> = (1..=count).collect();
            expected.sort_by_key(|&code| {
                std::cmp::Reverse((priority(code).clamp(-32768, 32767), code))
            });
            assert_eq!(taken, expected);
        }
    }
}
