//! What the search of a node works with: the node's window, depth and kind, the stack of the line that
//! leads to it, and the `Searcher`, which is one thread's state.

use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use fearless_simd::Level;

use super::correction::CorrectionHistory;
use super::history::{Context, History, MoveSlots, PieceTo};
use super::iterative_deepening::RootMoves;
use super::move_picker::Orderer;
use super::parameters::Parameters;
use super::static_eval::Threats;
use super::threads::Worker;
use super::time_manager::TimeManager;
use super::transposition::TranspositionTable;
use super::{Job, Progress, Shared};
use crate::chess::{Bitboard, FIFTY_MOVE_PLIES, Game, Key, Move, Position};
use crate::eval::Evaluator;
use crate::score::{Bound, Ply, Score};

/// The search has been told to end. As an `Err`, it keeps half-finished scores out of the tables.
pub struct Stopped;

pub type Searched<T = Score> = Result<T, Stopped>;

/// Known when compiling, so each kind of node gets a search without the others' branches.
pub trait NodeKind {
    /// The node is on the principal variation: its window is open, and its best line is recorded.
    const PV: bool;
    const ROOT: bool = false;
}

pub struct Root;
pub struct Pv;
/// A node with a null window, which only has to say whether its score reaches beta.
pub struct NonPv;

impl NodeKind for Root {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl NodeKind for Pv {
    const PV: bool = true;
}

impl NodeKind for NonPv {
    const PV: bool = false;
}

#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub ply: Ply,
    /// The first good move is expected to reach beta.
    pub is_cut_node: bool,
    /// A move left out, to see how the position fares without it.
    pub excluded: Option<Move>,
}

impl Node {
    pub fn root(alpha: Score, beta: Score, depth: Depth) -> Node {
        Node { alpha, beta, depth, ply: Ply::ROOT, is_cut_node: false, excluded: None }
    }

    /// The node after a move, with the whole window.
    #[inline(always)]
    pub fn child(&self, depth: Depth) -> Node {
        Node { ply: self.ply.next(), ..Node::root(-self.beta, -self.alpha, depth) }
    }

    /// The node after a move, asked only whether that move scores `target` or more.
    #[inline(always)]
    pub fn zero_window_child(&self, target: Score, depth: Depth, is_cut_node: bool) -> Node {
        Node { is_cut_node, ..self.zero_window(target, depth).child(depth) }
    }

    /// This same node, asked only whether it scores `target` or more.
    #[inline(always)]
    pub fn zero_window(&self, target: Score, depth: Depth) -> Node {
        Node { alpha: target - 1, beta: target, depth, ..*self }
    }

    /// What a search of this node that returned `score` has shown.
    #[inline(always)]
    pub fn bound_of(&self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}

/// The deepest iteration, which leaves room under `Ply::LAST` for some extensions.
pub(crate) const MAX_DEPTH: u32 = 120;

/// How much further to look. Extensions and reductions are fractions of a ply, and what one leaves
/// over is carried down the line, so that small reasons add up to a ply gained or lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(i32);

impl Depth {
    pub const ZERO: Depth = Depth(0);
    pub const PLY: Depth = Depth::whole(1);

    #[inline(always)]
    pub const fn whole(plies: i32) -> Depth {
        Depth(plies * 1024)
    }

    /// In 1024ths of a ply, the unit of the parameters.
    #[inline(always)]
    pub const fn fraction(parts: i32) -> Depth {
        Depth(parts)
    }

    /// The whole plies in it.
    #[inline(always)]
    pub const fn plies(self) -> i32 {
        self.0 >> 10
    }

    #[inline(always)]
    pub fn is_spent(self) -> bool {
        self < Depth::PLY
    }
}

impl Add for Depth {
    type Output = Depth;

    #[inline(always)]
    fn add(self, other: Depth) -> Depth {
        Depth(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Depth;

    #[inline(always)]
    fn sub(self, other: Depth) -> Depth {
        Depth(self.0 - other.0)
    }
}

impl AddAssign for Depth {
    #[inline(always)]
    fn add_assign(&mut self, other: Depth) {
        self.0 += other.0;
    }
}

impl SubAssign for Depth {
    #[inline(always)]
    fn sub_assign(&mut self, other: Depth) {
        self.0 -= other.0;
    }
}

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
    pub time_manager: TimeManager,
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
    pub tablebase_hits: u64,
    next_poll: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(
        job: &'a Job,
        shared: &'a Shared,
        worker: &'a mut Worker,
        time_manager: TimeManager,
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
            time_manager,
            observer,
            level: Level::new(),
            stack: Stack::new(job.game),
            number: worker.number,
            root: RootMoves::new(position, job.limits, shared.ranking.as_ref()),
            iteration: 0,
            deepest_ply: Ply::ROOT,
            hunts_kings: false,
            probes_syzygy: job.syzygy.max_pieces() > 0
                && !shared.ranking.as_ref().is_some_and(|ranking| ranking.knows_distances),
            null_move_floor: 0,
            nodes: 0,
            tablebase_hits: 0,
            // Whatever the limits, the first iteration gets this long to find a sensible move.
            next_poll: POLL_INTERVAL,
        }
    }

    pub fn publish_counts(&self) {
        let counters = &self.shared.counters[self.number];
        counters.nodes.store(self.nodes, Relaxed);
        counters.tablebase_hits.store(self.tablebase_hits, Relaxed);
    }

    /// Has the next node look at the clock, after something that may have taken long.
    pub fn poll_soon(&mut self) {
        self.next_poll = self.nodes;
    }

    /// Checks everything that can end the search in the middle of an iteration.
    #[cold]
    pub fn poll(&mut self) -> Searched<()> {
        self.publish_counts();
        let allowance = self
            .job
            .limits
            .nodes
            .map_or(u64::MAX, |limit| limit.saturating_sub(self.shared.nodes()));
        self.next_poll = self.nodes + allowance.min(POLL_INTERVAL);
        let signals = self.job.signals;
        let is_over = allowance == 0 || self.shared.is_over.load(Relaxed);
        if is_over || signals.is_stopped() || self.time_manager.must_stop(signals) {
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
        self.correction.prefetch(child);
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

#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The corrected static evaluation. There is none in check.
    pub eval: Option<Score>,
    pub in_check: bool,
    /// The king of the side to move is short of squares, in a search that hunts kings. It is
    /// never set past the horizon.
    pub is_cornered: bool,
    /// The move being searched from here, unless it is a pass.
    pub played: Option<MoveSlots>,
    /// The last quiet move to cause a cut-off at this ply.
    pub killer: Option<Move>,
    /// How many nodes at this ply have been cut off under the present grandparent.
    pub cutoffs: i32,
    pub double_extensions: i32,
    /// How much the move being searched from here is reduced.
    pub reduction: Depth,
    pub pawn_key: u16,
    /// How many plies back a repetition could lie.
    reversible_plies: usize,
}

impl Frame {
    #[inline(always)]
    fn enter(&mut self, position: &Position) {
        self.in_check = position.in_check();
        self.is_cornered = false;
        self.pawn_key = position.structure().group(0);
    }
}

pub struct Stack {
    pub frames: [Frame; Ply::SLOTS],
    /// The keys of the game's last positions, and behind them those of the line.
    keys: Vec<Key>,
    root_index: usize,
    /// The best line found from each ply.
    lines: Vec<ArrayVec<Move, { Ply::LAST.index() + 1 }>>,
}

impl Stack {
    pub fn new(game: &Game) -> Stack {
        let earlier = game.repeatable_keys();
        let mut keys = earlier[earlier.len().saturating_sub(FIFTY_MOVE_PLIES.into())..].to_vec();
        let root_index = keys.len();
        keys.resize(root_index + Ply::SLOTS, game.position().key());
        let mut frames = [Frame::default(); Ply::SLOTS];
        frames[Ply::ROOT].reversible_plies = root_index;
        frames[Ply::ROOT].enter(game.position());
        Stack { frames, keys, root_index, lines: vec![ArrayVec::new(); Ply::LAST.index() + 2] }
    }

    /// Records that the line goes from `ply` to `child` by a move, or by a pass.
    #[inline(always)]
    pub fn descend(&mut self, ply: Ply, played: Option<MoveSlots>, child: &Position) {
        let parent = &mut self.frames[ply];
        parent.played = played;
        let unbroken = if played.is_some() { parent.reversible_plies + 1 } else { 0 };
        let double_extensions = parent.double_extensions;
        let frame = &mut self.frames[ply.next()];
        frame.reversible_plies = unbroken.min(child.halfmove_clock().into());
        frame.double_extensions = double_extensions;
        frame.enter(child);
        self.keys[self.root_index + ply.next().index()] = child.key();
    }

    /// A position that recurs within the search could be repeated again at will, so once is enough.
    /// One from the root or before it must really stand for the third time.
    #[inline(always)]
    pub fn is_repetition(&self, ply: Ply) -> bool {
        let here = self.root_index + ply.index();
        let mut seen_in_game = false;
        let mut back = 4;
        while back <= self.frames[ply].reversible_plies {
            if self.keys[here - back] == self.keys[here] {
                if back < ply.index() || seen_in_game {
                    return true;
                }
                seen_in_game = true;
            }
            back += 2;
        }
        false
    }

    /// Upcoming repetition: whether one move would bring back a position from within the search. For
    /// that the opponent's moves since then must cancel out, and ours leave one piece displaced.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: Ply) -> bool {
        let reach = self.frames[ply].reversible_plies.min(ply.index().saturating_sub(1));
        if reach < 3 {
            return false;
        }
        let mut changed = [Bitboard::EMPTY; 2];
        (1..=reach).any(|back| {
            if let Some(MoveSlots { mv, .. }) = self.frames[ply.back(back as u8)].played {
                changed[back % 2] ^= Bitboard::of(mv.from()) | Bitboard::of(mv.to());
            }
            let ([ours, theirs], earlier) = (changed, self.root_index + ply.index() - back);
            let leads_back = |mv| position.likely_key_after(Some(mv)) == self.keys[earlier];
            back % 2 == 1
                && theirs.is_empty()
                && position.step_between(ours).is_some_and(leads_back)
        })
    }

    /// The piece and target of the move made `plies` before the node at `ply`.
    #[inline(always)]
    pub fn earlier_move(&self, ply: Ply, plies: u8) -> PieceTo {
        self.frames[ply.back(plies)].played.map_or(PieceTo::NONE, |slots| slots.piece_to)
    }

    pub fn line(&self, ply: Ply) -> &[Move] {
        &self.lines[ply.index()]
    }

    #[inline(always)]
    pub fn clear_line(&mut self, ply: Ply) {
        self.lines[ply.index()].clear();
    }

    /// The best line from `ply` is now `mv` followed by the best line from the next ply.
    pub fn extend_line(&mut self, ply: Ply, mv: Move) {
        if let [line, rest, ..] = &mut self.lines[ply.index()..] {
            line.clear();
            line.push(mv);
            line.extend(rest.iter().copied());
        }
    }
}
