//! Hands out a node's moves, likeliest first. Each stage is generated and scored only when it is
//! reached, since most nodes end after a move or two.

use arrayvec::ArrayVec;

use super::Parameters;
use super::history::{Context, History, MoveSlots};
use super::threats::Threats;
use crate::chess::{Bitboard, MAX_MOVES, Move, PieceKind, Position, attacks};

#[derive(Clone, Copy)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Which moves are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    Noisy,
}

/// A move under its priority, so that comparing the numbers compares the priorities.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    #[inline(always)]
    fn new(mv: Move, priority: i32) -> Ranked {
        Ranked(priority.clamp(i16::MIN.into(), i16::MAX.into()) << 16 | i32::from(mv.code()))
    }

    #[inline(always)]
    fn mv(self) -> Option<Move> {
        Move::from_code(self.0 as u16)
    }
}

/// What the order is based on.
pub(super) struct Guide<'a> {
    pub position: &'a Position,
    pub history: &'a History,
    pub parameters: &'a Parameters,
    pub threats: &'a Threats,
    pub context: Context,
}

pub(super) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    /// Whether captures that lose material wait until after the quiet moves.
    defers_bad_noisy: bool,
    /// The deferred captures, in order, and then the moves of the present stage.
    moves: ArrayVec<Ranked, MAX_MOVES>,
    deferred: usize,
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
            moves: ArrayVec::new(),
            deferred: 0,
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

    fn next_pseudo_legal(&mut self, guide: &Guide) -> Option<Move> {
        let is_playable = |mv: &Move| guide.position.is_pseudo_legal(*mv);
        loop {
            let (found, next_stage) = match self.stage {
                Stage::TableMove => (self.table_move.filter(is_playable), Stage::GenerateNoisy),
                Stage::GenerateNoisy => {
                    self.generate_noisy(guide);
                    (None, Stage::GoodNoisy)
                }
                Stage::GoodNoisy => match self.best_good_noisy(guide) {
                    None => (None, if self.wants_quiet { Stage::Killer } else { Stage::BadNoisy }),
                    found => return found,
                },
                Stage::Killer => (self.killer.filter(is_playable), Stage::GenerateQuiet),
                Stage::GenerateQuiet | Stage::Quiet if !self.wants_quiet => (None, Stage::BadNoisy),
                Stage::GenerateQuiet => {
                    self.generate_quiet(guide);
                    (None, Stage::Quiet)
                }
                Stage::Quiet => match self.take_best() {
                    None => (None, Stage::BadNoisy),
                    found => return found,
                },
                Stage::BadNoisy => {
                    self.next_deferred += 1;
                    return self.moves[..self.deferred].get(self.next_deferred - 1)?.mv();
                }
            };
            self.stage = next_stage;
            if found.is_some() {
                return found;
            }
        }
    }

    fn generate_noisy(&mut self, guide: &Guide) {
        let Guide { position, history, parameters, .. } = guide;
        position.noisy_moves(
            #[inline(always)]
            |mv| {
                let merit = history.noisy(MoveSlots::new(position, mv, Bitboard::EMPTY));
                self.moves.push(Ranked::new(
                    mv,
                    position.immediate_gain(mv) * parameters.order_victim_weight() + merit,
                ));
            },
        );
    }

    fn generate_quiet(&mut self, guide: &Guide) {
        let Guide { position, history, parameters, threats, context } = guide;
        let checks = checking_squares(position);
        position.quiet_moves(|mv| self.moves.push(Ranked::new(mv, 0)));
        for ranked in &mut self.moves[self.deferred..] {
            let Some(mv) = ranked.mv() else { continue };
            let kind = position.mover(mv).kind;
            let danger = threats.against[kind];
            let priority = history.quiet(MoveSlots::new(position, mv, threats.all), *context)
                + parameters.order_escape_bonus() * i32::from(danger.contains(mv.from()))
                - parameters.order_danger_malus() * i32::from(danger.contains(mv.to()))
                + parameters.order_check_bonus()
                    * i32::from((checks[kind] & !threats.all).contains(mv.to()));
            *ranked = Ranked::new(mv, priority / 2);
        }
    }

    fn best_good_noisy(&mut self, guide: &Guide) -> Option<Move> {
        loop {
            let mv = self.take_best()?;
            if !self.defers_bad_noisy || is_promising(mv, guide) {
                return Some(mv);
            }
            self.moves.push(Ranked::new(mv, 0));
            let last = self.moves.len() - 1;
            self.moves.swap(self.deferred, last);
            self.deferred += 1;
        }
    }

    /// Removes the best move of the present stage that was not already tried as a hint.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        loop {
            let waiting = self.moves[self.deferred..].iter().enumerate();
            // With the place in the low bits, one branch-free maximum finds both.
            let best =
                waiting.map(|(place, ranked)| i64::from(ranked.0) << 16 | place as i64).max()?;
            let mv = self.moves.swap_remove(self.deferred + (best & 0xFFFF) as usize).mv();
            if mv != self.table_move && mv != self.killer {
                return mv;
            }
        }
    }
}

/// A capture that has often worked may lose a little material and still come early.
#[inline(always)]
fn is_promising(mv: Move, guide: &Guide) -> bool {
    let merit = guide.history.noisy(MoveSlots::new(guide.position, mv, Bitboard::EMPTY));
    guide
        .position
        .exchange_gains(mv, -merit / guide.parameters.order_history_per_exchange_point() - 1)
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
