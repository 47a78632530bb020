//! One thread's state during one search, and the steps that every kind of node takes.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;

use super::clock::Timer;
use super::correction::CorrectionHistory;
use super::job::Shared;
use super::node::{Searched, Stopped};
use super::ordering::history::{Context, History, MoveSlots};
use super::ordering::picker::Orderer;
use super::ordering::threats::Threats;
use super::root::moves::RootMoves;
use super::stack::Stack;
use super::worker::Worker;
use super::{Job, Parameters, Progress, TranspositionTable};
use crate::chess::{Move, Position};
use crate::eval::Evaluator;
use crate::score::Ply;

/// Nodes between two looks at the clock and the signals: well under a millisecond.
const POLL_INTERVAL: u64 = 1024;

pub type Observer<'a> = &'a mut dyn FnMut(Progress);

pub struct Searcher<'a> {
    pub job: &'a Job<'a>,
    pub shared: &'a Shared<'a>,
    pub table: &'a TranspositionTable,
    pub parameters: &'a Parameters,
    pub history: &'a mut History,
    pub correction: &'a CorrectionHistory,
    pub evaluator: &'a mut Evaluator,
    /// Only the main thread has one.
    pub observer: Option<Observer<'a>>,
    /// The main thread is 0.
    pub number: usize,
    pub timer: Timer,
    level: Level,
    pub stack: Stack,
    pub root: RootMoves,
    pub iteration: u32,
    pub deepest_ply: Ply,
    pub hunts_kings: bool,
    /// Once distances rank the root moves, probes would only make all wins look alike.
    pub probes_syzygy: bool,
    /// No pass is tried before this ply, while one is being verified.
    pub null_move_floor: i32,
    pub nodes: u64,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(
        job: &'a Job,
        shared: &'a Shared,
        worker: &'a mut Worker,
        observer: Option<Observer<'a>>,
    ) -> Searcher<'a> {
        let position = job.game.position();
        worker.evaluator.set_root(position);
        Searcher {
            job,
            shared,
            table: shared.table,
            parameters: &job.settings.parameters,
            history: &mut worker.history,
            correction: shared.correction,
            evaluator: &mut worker.evaluator,
            timer: match observer {
                Some(_) => Timer::start(job),
                None => Timer::unlimited(),
            },
            observer,
            level: Level::new(),
            stack: Stack::new(job.game),
            number: worker.number,
            root: RootMoves::new(position, job.limits, shared.ranking.as_ref()),
            iteration: 0,
            deepest_ply: Ply::ROOT,
            hunts_kings: false,
            probes_syzygy: job.syzygy.most_men() > 0
                && !shared.ranking.as_ref().is_some_and(|ranking| ranking.knows_distances),
            null_move_floor: 0,
            nodes: 0,
            published_nodes: 0,
            // Whatever the limits, the first iteration gets this long to find a sensible move.
            next_poll: POLL_INTERVAL,
        }
    }

    /// Adds this thread's new nodes to the shared count, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.shared.nodes.fetch_add(new, Relaxed) + new
    }

    /// Checks everything that can end the search in the middle of an iteration.
    #[cold]
    pub fn poll(&mut self) -> Searched<()> {
        let allowance =
            self.job.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.publish_nodes());
        self.next_poll = self.nodes + allowance.min(POLL_INTERVAL);
        let signals = self.job.signals;
        let is_over = allowance == 0 || self.shared.is_over.load(Relaxed);
        if is_over || signals.is_stopped() || self.timer.must_stop(signals) {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// Starts loading the table entry for the position after a move, or after a pass. That takes
    /// longer than making the move, so it is asked for as soon as the move is known.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, mv: Option<Move>) {
        self.table.prefetch(position.likely_key_after(mv));
    }

    /// Counts a node, and plays the legal move to it from the node at `ply`, on `child`, which is a
    /// copy of `position`.
    #[inline(always)]
    pub fn enter(
        &mut self,
        position: &Position,
        ply: Ply,
        slots: MoveSlots,
        child: &mut Position,
    ) -> Searched<()> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        self.make_move(position, ply, slots, child);
        Ok(())
    }

    fn make_move(&mut self, position: &Position, ply: Ply, slots: MoveSlots, child: &mut Position) {
        self.evaluator.follow(ply, position, Some(slots.mv));
        position.make_on_copy(slots.mv, child);
        self.stack.descend(ply, Some(slots), child);
    }

    pub fn make_null_move(&mut self, position: &Position, ply: Ply) -> Position {
        let child = position.after_null_move();
        self.evaluator.follow(ply, position, None);
        self.stack.descend(ply, None, &child);
        child
    }

    #[inline(always)]
    pub fn context(&self, ply: Ply) -> Context {
        let moves = [1, 2, 4].map(|plies| self.stack.earlier_move(ply, plies));
        Context { moves, pawns: self.stack.frames[ply].pawn_key }
    }

    #[inline(always)]
    pub fn orderer<'b>(
        &'b self,
        position: &'b Position,
        threats: &'b Threats,
        context: Context,
    ) -> Orderer<'b> {
        let Searcher { ref history, parameters, level, .. } = *self;
        Orderer { position, history, parameters, threats, context, level }
    }
}
