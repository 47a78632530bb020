//! The search of one node, as a list of its steps.

use std::sync::atomic::Ordering::Relaxed;

use super::assessment::Assessment;
use super::move_loop::Best;
use super::{Node, NodeKind, Searched};
use crate::chess::Position;
use crate::score::Score;
use crate::search::Parameters;
use crate::search::depth::Depth;
use crate::search::searcher::Searcher;
use crate::search::transposition::Entry;

impl Searcher<'_> {
    /// The score of `position`: exact if it lies inside the node's window, and otherwise a bound.
    pub fn alpha_beta<K: NodeKind>(&mut self, position: &Position, mut node: Node) -> Searched {
        if node.depth.is_spent() {
            return self.quiescence::<K>(position, node);
        }
        if !K::ROOT
            && let Some(score) = self.settled_by_rule::<K>(position, &node)
        {
            return Ok(score);
        }
        let entry = self.table.probe(position.key(), node.ply);
        // A search that leaves a move out is not a search of this position, so it takes no
        // shortcuts and leaves no traces.
        let is_whole = node.excluded.is_none();
        if !K::PV
            && is_whole
            && let Some(score) = tt_cutoff(position, &node, entry, self.parameters)
        {
            self.learn_from_tt_cutoff(position, &node, entry, score);
            return Ok(score);
        }
        if !K::ROOT
            && is_whole
            && let Some(score) = self.probe_syzygy(position, &node)
        {
            return Ok(score);
        }
        let assessment = self.assess::<K>(position, &node, entry);
        if entry.is_none() {
            self.store_evaluation(position, &node, &assessment);
        }
        if !K::ROOT && is_whole {
            node.depth += self.reconsider_last_move::<K>(&node);
        }
        if !K::PV
            && is_whole
            && let Some(score) = self.prune_node(position, &node, &assessment)?
        {
            return Ok(score);
        }
        node.depth -= self.parameters.internal_iterative_reduction::<K>(&node, &assessment);
        let best = self.search_moves::<K>(position, &node, &assessment)?;
        if is_whole && best.is_searched {
            self.learn_from_result(position, &node, &assessment, &best);
            self.store_result(position, &node, &assessment, &best);
        }
        Ok(best.score)
    }

    /// Now that this node is evaluated, it is known what the move that led to it has changed.
    #[inline(always)]
    fn reconsider_last_move<K: NodeKind>(&mut self, node: &Node) -> Depth {
        let frames = &mut self.stack.frames;
        let reduction = std::mem::take(&mut frames[node.ply.back(1)].reduction);
        let Some((before, after)) = frames[node.ply.back(1)].eval.zip(frames[node.ply].eval) else {
            return Depth::ZERO;
        };
        let gain = -after - before;
        self.learn_from_evaluation(node, gain);
        self.parameters.hindsight::<K>(node, reduction, gain)
    }

    #[inline(always)]
    fn probe_syzygy(&self, position: &Position, node: &Node) -> Option<Score> {
        let score = self
            .probes_syzygy
            .then(|| self.job.syzygy.probe(position, node.depth.plies(), node.ply))??;
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
        Some(score)
    }

    /// Spares a later visit the evaluation, even if this node is pruned.
    #[inline(always)]
    fn store_evaluation(&self, position: &Position, node: &Node, assessment: &Assessment) {
        let entry = Entry {
            best_move: None,
            result: None,
            raw_eval: assessment.evals.raw,
            depth: 0,
            was_pv: assessment.was_pv,
        };
        self.table.store(position.key(), node.ply, entry, self.parameters);
    }

    #[inline(always)]
    pub fn store_result(
        &self,
        position: &Position,
        node: &Node,
        assessment: &Assessment,
        best: &Best,
    ) {
        // The root's score may rest on only some of its moves.
        if node.ply.index() == 0 && self.root.is_partial() {
            return;
        }
        let entry = Entry {
            best_move: best.mv,
            result: Some((best.score, node.bound_of(best.score))),
            raw_eval: assessment.evals.raw,
            depth: node.depth.plies(),
            was_pv: assessment.was_pv,
        };
        self.table.store(position.key(), node.ply, entry, self.parameters);
    }
}

/// TT cut-off: the score of an earlier search that was deep enough and answers this node's question.
#[inline(always)]
fn tt_cutoff(
    position: &Position,
    node: &Node,
    entry: Option<Entry>,
    parameters: &Parameters,
) -> Option<Score> {
    entry.filter(|entry| entry.depth >= node.depth.plies())?.answer(position, node, parameters)
}
