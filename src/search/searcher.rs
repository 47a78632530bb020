//! One thread's state during one search, and the steps that every kind of node takes.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;

use super::clock::Timer;
use super::correction::Correction;
use super::history::{Context, History, MoveSlots};
use super::node::{Node, NodeKind, Searched, Stopped};
use super::picker::Guide;
use super::root::RootMoves;
use super::stack::Stack;
use super::threads::Shared;
use super::threats::Threats;
use super::{Job, Parameters, Progress, Table, Worker};
use crate::chess::{Move, Position};
use crate::endgame::built_in;
use crate::eval::Evaluator;
use crate::score::{Ply, Score};

/// Nodes between two looks at the clock and the signals: well under a millisecond.
const POLL_INTERVAL: u64 = 1024;

pub(super) type Observer<'a> = &'a mut dyn FnMut(Progress);

pub(super) struct Searcher<'a> {
    pub job: &'a Job<'a>,
    pub shared: &'a Shared,
    pub table: &'a Table,
    pub parameters: &'a Parameters,
    pub history: &'a mut History,
    pub correction: &'a mut Correction,
    pub evaluator: &'a mut Evaluator,
    /// Only the main thread has one.
    pub observer: Option<Observer<'a>>,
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
        table: &'a Table,
        worker: &'a mut Worker,
        observer: Option<Observer<'a>>,
    ) -> Searcher<'a> {
        let position = job.game.position();
        worker.evaluator.set_root(position);
        let mut stack = Stack::new(job.game);
        stack.frames[Ply::ROOT].in_check = position.in_check();
        Searcher {
            job,
            shared,
            table,
            parameters: &job.settings.parameters,
            history: &mut worker.history,
            correction: &mut worker.correction,
            evaluator: &mut worker.evaluator,
            timer: match observer {
                Some(_) => Timer::start(job.limits, job.settings, job.signals),
                None => Timer::unlimited(),
            },
            observer,
            level: Level::new(),
            stack,
            root: RootMoves::new(position, &job.limits.root_moves, shared.ranking.as_ref()),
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

    /// Counts the node that a move is about to lead to.
    #[inline(always)]
    pub fn count_node(&mut self) -> Searched<()> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Plays a legal move from the node at `ply`, on `child`, which is a copy of `position`.
    pub fn make_move(
        &mut self,
        position: &Position,
        ply: Ply,
        slots: MoveSlots,
        child: &mut Position,
    ) {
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

    /// Opens a node below the root, and gives its score if the rules or the built-in endings decide it.
    #[inline(always)]
    pub fn settled_by_rule<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
    ) -> Option<Score> {
        if K::PV {
            self.stack.clear_line(node.ply);
            self.deepest_ply = self.deepest_ply.max(node.ply);
        }
        if self.stack.is_repetition(node.ply)
            || position.is_drawn_by_fifty_moves()
            || position.board().has_insufficient_material()
        {
            return Some(Score::DRAW);
        }
        if let Some(score) = built_in::probe(position, node.ply) {
            return Some(score);
        }
        if node.ply >= Ply::LAST {
            return Some(self.evaluator.evaluate(position, node.ply));
        }
        // No mate from here could be quicker than one that is already known.
        let (worst, best) = (Score::mated_at(node.ply), Score::mate_at(node.ply.next()));
        if worst >= node.beta {
            return Some(worst);
        }
        (best <= node.alpha).then_some(best)
    }

    #[inline(always)]
    pub fn context(&self, ply: Ply) -> Context {
        [1, 2, 4].map(|plies| self.stack.earlier_move(ply, plies))
    }

    #[inline(always)]
    pub fn guide<'b>(
        &'b self,
        position: &'b Position,
        threats: &'b Threats,
        context: Context,
    ) -> Guide<'b> {
        let Searcher { ref history, parameters, level, .. } = *self;
        Guide { position, history, parameters, threats, context, level }
    }
}
