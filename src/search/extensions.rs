//! Extensions: how much more deeply a forcing move is searched.

use std::ops::ControlFlow;
use std::ops::ControlFlow::{Break, Continue};

use super::Job;
use super::alpha_beta::Candidate;
use super::node::{Depth, Node, NodeKind, NonPv, Searched, Searcher};
use super::parameters::Parameters;
use super::static_eval::{NodeEval, Threats};
use crate::chess::{Color, Move, Position, attacks};
use crate::score::Score;

/// What a move's singular search has earned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    None,
    Single,
    Double,
    Triple,
    /// Other moves are good too, so this one matters less.
    Negative,
}

impl Searcher<'_> {
    /// Lines stop growing at a multiple of the iteration's depth, or forcing ones would never end.
    #[inline(always)]
    fn may_extend(&self, node: &Node) -> bool {
        node.ply.count() < self.iteration as i32 * self.parameters.extension_reach() / 100
    }

    /// Singular extension (SE): searches the node without its TT move. If everything else falls well short, that move is
    /// singular and is extended. If another move also reaches beta, the node is cut off at once
    /// (multi-cut), and the score to return comes as a `Break`.
    #[inline(always)]
    pub fn singular_extension<K: NodeKind>(
        &mut self,
        position: &Position,
        node: &Node,
        node_eval: &NodeEval,
        mv: Move,
    ) -> Searched<ControlFlow<Score, Extension>> {
        let stored = if K::ROOT || Some(mv) != node_eval.tt_move {
            None
        } else {
            self.trusted_floor(node, node_eval)
        };
        let Some(stored) = stored else { return Ok(Continue(Extension::None)) };
        let (plies, parameters) = (node.depth.plies(), self.parameters);
        let target = stored - parameters.singular_margin() * plies / 16;
        let others = Node {
            excluded: Some(mv),
            ..node.zero_window(
                target,
                Depth::whole((plies - 1) * parameters.singular_depth_share() / 100)
                    + Depth::fraction(parameters.root_fraction()),
            )
        };
        let score = self.alpha_beta::<NonPv>(position, others)?;
        let doubled = self.stack.frames[node.ply].double_extensions;
        Ok(parameters.judge_singularity::<K>(node, Rivals { stored, target, score }, mv, doubled))
    }

    /// What the table move is known to score at least, by a search nearly as deep as this one.
    #[inline(always)]
    fn trusted_floor(&self, node: &Node, node_eval: &NodeEval) -> Option<Score> {
        let (plies, entry) = (node.depth.plies(), node_eval.entry?);
        let is_deep = plies >= self.parameters.singular_min_depth()
            && entry.depth + self.parameters.singular_depth_slack() >= plies;
        entry.floor().filter(|score| {
            is_deep && !score.is_decisive() && node.excluded.is_none() && self.may_extend(node)
        })
    }

    /// Recapture extension: an exchange on the best line should not use up its depth.
    #[inline(always)]
    fn is_recapture(&self, node: &Node, mv: Move) -> bool {
        let last = self.stack.frames[node.ply.back(1)].played;
        last.is_some_and(|last| last.mv.is_capture() && last.mv.to() == mv.to())
    }

    /// The depth of `child` before any reduction, given the move's singular extension.
    #[inline(always)]
    pub fn extended_depth<K: NodeKind>(
        &mut self,
        node: &Node,
        node_eval: &NodeEval,
        candidate: &Candidate,
        child: &Position,
        singular: Extension,
    ) -> Depth {
        self.stack.frames[node.ply.next()].double_extensions +=
            i32::from(matches!(singular, Extension::Double | Extension::Triple));
        let mut depth = node.depth - Depth::PLY + self.parameters.depth_of(singular);
        let is_tt_move = Some(candidate.slots.mv) == node_eval.tt_move;
        if singular == Extension::None && self.may_extend(node) {
            if self.hunts_kings && child.in_check() || node_eval.is_hunting {
                depth += self.parameters.forcing_extension(child);
            } else if K::PV && is_tt_move && self.is_recapture(node, candidate.slots.mv) {
                depth += Depth::fraction(self.parameters.recapture_extension());
            } else if is_tt_move && self.parameters.seems_singular(node, node_eval) {
                depth += Depth::fraction(self.parameters.low_depth_extension());
            }
        }
        // A mate in the table is followed to its end, so that its whole line can be reported.
        let follows_mate = K::PV
            && is_tt_move
            && node_eval
                .entry
                .and_then(|entry| entry.result)
                .is_some_and(|(score, _)| score.plies_to_mate().is_some());
        if follows_mate { depth.max(Depth::PLY) } else { depth }
    }
}

/// How the other moves fared beside the TT move.
pub struct Rivals {
    /// What the TT move scores at least.
    pub stored: Score,
    /// What the others had to reach for it not to be singular, and what they did.
    pub target: Score,
    pub score: Score,
}

impl Parameters {
    /// The line has had `doubled` double extensions so far.
    #[inline(always)]
    pub fn judge_singularity<K: NodeKind>(
        &self,
        node: &Node,
        Rivals { stored, target, score }: Rivals,
        tt_move: Move,
        doubled: i32,
    ) -> ControlFlow<Score, Extension> {
        let may_double = !K::PV && doubled < self.double_extension_limit();
        if may_double && !tt_move.is_noisy() && score < target - self.triple_extension_margin() {
            Continue(Extension::Triple)
        } else if may_double && score < target - self.double_extension_margin() {
            Continue(Extension::Double)
        } else if score < target {
            Continue(Extension::Single)
        } else if !K::PV && score >= node.beta && !score.is_decisive() {
            Break(score)
        } else if stored >= node.beta || node.is_cut_node {
            Continue(Extension::Negative)
        } else {
            Continue(Extension::None)
        }
    }

    /// Low-depth singular extension (LDSE): too near the horizon to search the other moves, a TT move
    /// is taken for singular if it has cut off a node whose evaluation falls short.
    #[inline(always)]
    pub fn seems_singular(&self, node: &Node, node_eval: &NodeEval) -> bool {
        node.is_cut_node
            && node.depth.plies() < self.singular_min_depth()
            && !node_eval.in_check
            && node_eval.evals.corrected + self.low_depth_extension_margin() <= node.alpha
            && node_eval.entry.is_some_and(|entry| entry.floor().is_some())
    }

    #[inline(always)]
    fn depth_of(&self, extension: Extension) -> Depth {
        Depth::fraction(match extension {
            Extension::None => 0,
            Extension::Single => self.singular_extension(),
            Extension::Double => self.double_extension(),
            Extension::Triple => self.triple_extension(),
            Extension::Negative => -self.negative_extension(),
        })
    }

    /// Check extension, in a king hunt: a move that gives check or leaves few replies is cheap to follow, and often decisive.
    pub fn forcing_extension(&self, child: &Position) -> Depth {
        Depth::fraction(match (child.in_check(), child.count_legal_moves() as i32) {
            (true, 1) => self.only_reply_extension(),
            (true, _) => self.check_extension(),
            (false, replies) if replies <= self.hunt_few_replies() => {
                self.hunt_few_replies_extension()
            }
            (false, _) => 0,
        })
    }
}

impl Threats {
    /// Whether they cover most of the squares that this side's pieces leave open to its king.
    #[inline(always)]
    pub fn corner_king(&self, position: &Position, color: Color) -> bool {
        let board = position.board();
        let open = attacks::king(board.king(color)) & !board.by_color(color);
        (open & self.all).count() > (open & !self.all).count()
    }
}

impl Parameters {
    /// King hunts. When a king is short of squares, material counts for little and the usual pruning
    /// hides sacrifices that mate. Looking for those costs more depth than it is worth in a game, unless
    /// that is decided anyway. In analysis it is enough that the enemy king is cornered at the root.
    /// The kind of limit has no say, so a test by nodes measures the search that plays on a clock.
    ///
    /// Whether to hunt kings in a search whose last iteration scored `score`.
    pub fn calls_for_hunt(&self, job: &Job, score: Score) -> bool {
        let (root, them) = (job.game.position(), !job.game.position().side_to_move());
        job.limits.mate.is_some()
            || score.0.abs() >= self.hunt_decided_score()
            || job.is_analysis() && Threats::against(root, them).corner_king(root, them)
    }
}
