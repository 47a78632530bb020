//! The quiescence search (QS): past the horizon, captures are played out until the position is calm
//! enough for its static evaluation to be believed.

use super::history::MoveSlots;
use super::move_picker::{MovePicker, Scope};
use super::node::{Node, NodeKind, Searched, Searcher};
use super::parameters::Parameters;
use super::static_eval::{Evals, Threats};
use super::transposition::Entry;
use crate::chess::{Move, Position};
use crate::score::{Bound, Score};

impl Searcher<'_> {
    pub fn quiescence<K: NodeKind>(&mut self, position: &Position, node: Node) -> Searched {
        if let Some(score) = self.settled_by_rule::<K>(position, &node) {
            return Ok(score);
        }
        let entry = self.table.probe(position.key(), node.ply);
        if !K::PV
            && let Some(score) =
                entry.and_then(|entry| entry.answer(position, &node, self.parameters))
        {
            return Ok(score);
        }
        let evals =
            (!position.in_check()).then(|| self.evaluate(position, node.ply, entry.as_ref()));
        let mut record = Entry {
            best_move: None,
            result: None,
            raw_eval: evals.unwrap_or_default().raw,
            depth: 0,
            was_pv: entry.is_some_and(|entry| entry.was_pv),
        };
        // Out of check, the side to move may "stand pat" and capture nothing.
        if let Some(Evals { estimate, .. }) = evals
            && estimate >= node.beta
        {
            if entry.is_none() {
                self.table.store(position.key(), node.ply, record, self.parameters);
            }
            return Ok(self.parameters.cautious(estimate, &node));
        }
        let tt_move = entry.and_then(|entry| entry.best_move);
        let (score, best_move) = self.search_captures::<K>(position, node, evals, tt_move)?;
        let bound = if score >= node.beta { Bound::Lower } else { Bound::Upper };
        (record.best_move, record.result) = (best_move, Some((score, bound)));
        self.table.store(position.key(), node.ply, record, self.parameters);
        Ok(score)
    }

    /// Searches the noisy moves, or in check (where there are no `evals`) the evasions. Where a king
    /// hunt meets the horizon, it also tries the safe checks, since one of them may mate.
    #[inline(always)]
    fn search_captures<K: NodeKind>(
        &mut self,
        position: &Position,
        mut node: Node,
        evals: Option<Evals>,
        tt_move: Option<Move>,
    ) -> Searched<(Score, Option<Move>)> {
        let mut best = (evals.map_or(Score::mated_at(node.ply), |evals| evals.estimate), None);
        node.alpha = node.alpha.max(evals.map_or(-Score::INFINITE, |evals| evals.estimate));
        let scope = match evals {
            None => Scope::All,
            Some(_) if self.stack.frames[node.ply.back(1)].is_cornered => Scope::NoisyAndSafeChecks,
            Some(_) => Scope::Noisy,
        };
        let mut picker = MovePicker::new(scope, tt_move, None);
        // Only a few evasions are tried, so a block that gives a piece away must not come first.
        let threats = match evals {
            None => Threats::against(position, position.side_to_move()),
            Some(_) => Threats::default(),
        };
        let context = self.context(node.ply);
        let mut searched = 0;
        while let Some(mv) = picker.next(&self.orderer(position, &threats, context)) {
            // The later captures, like late moves, seldom do what the first could not.
            if searched >= self.parameters.quiescence_max_moves() && !best.0.is_loss() {
                break;
            }
            self.prefetch(position, Some(mv));
            let may_skip = !best.0.is_loss() && !scope.picked_as_check(position, mv);
            if may_skip && self.parameters.is_hopeless(position, &node, evals, mv) {
                continue;
            }
            searched += 1;
            let mut child = position.clone();
            self.enter(position, node.ply, MoveSlots::new(position, mv, threats.all), &mut child)?;
            let score = -self.quiescence::<K>(&child, node.child(node.depth))?;
            best.0 = best.0.max(score);
            if score > node.alpha {
                (best.1, node.alpha) = (Some(mv), score);
                self.record_line::<K>(&node, mv, score);
                if score >= node.beta {
                    break;
                }
            }
            // One way out of check shows that it is not mate, and another what it really costs.
            let has_evaded = searched >= self.parameters.quiescence_evasions() && !best.0.is_loss();
            if evals.is_none() && has_evaded {
                picker.skip_quiet_moves();
            }
        }
        Ok(best)
    }
}

impl Parameters {
    /// An unsearched score above beta, pulled part of the way back to it.
    #[inline(always)]
    fn cautious(&self, estimate: Score, node: &Node) -> Score {
        if node.beta.is_decisive() {
            estimate
        } else {
            estimate.towards(node.beta, self.stand_pat_caution())
        }
    }

    /// SEE and delta pruning: a capture that loses material, or that wins too little while we are well short of alpha.
    #[inline(always)]
    fn is_hopeless(
        &self,
        position: &Position,
        node: &Node,
        evals: Option<Evals>,
        mv: Move,
    ) -> bool {
        let shortfall = evals
            .map_or(-1, |evals| node.alpha - evals.corrected - self.quiescence_futility_margin());
        let needed = match shortfall {
            ..0 => -self.quiescence_see_margin(),
            _ if position.gives_direct_check(mv) => 1,
            _ => 1 + shortfall * self.quiescence_shortfall_share() / 100,
        };
        !position.see_at_least(mv, needed)
    }
}
