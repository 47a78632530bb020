//! Aspiration windows: the root is searched in a narrow window round its last score, which cuts
//! more off, and the window is widened until the score falls inside.

use super::Variation;
use crate::score::{Bound, Score};
use crate::search::Parameters;
use crate::search::depth::Depth;
use crate::search::node::{Node, Root, Searched};
use crate::search::searcher::Searcher;

struct AspirationWindow {
    node: Node,
    full_depth: Depth,
    width: i32,
}

/// The lower edge of a window round `score`. Past the estimates there is nothing to aim at.
fn below(score: Score, width: i32) -> Score {
    let edge = score - width;
    if edge.is_loss() { -Score::INFINITE } else { edge }
}

fn above(score: Score, width: i32) -> Score {
    -below(-score, width)
}

impl AspirationWindow {
    fn new(
        previous: Option<Score>,
        iteration: i32,
        stagger: Depth,
        parameters: &Parameters,
    ) -> AspirationWindow {
        let size = previous.filter(|score| !score.is_proven()).map_or(0, |score| score.0.abs());
        let width =
            parameters.aspiration_width() + size * parameters.aspiration_width_per_score() / 1000;
        let full_depth =
            Depth::whole(iteration) + Depth::fraction(parameters.root_fraction()) + stagger;
        let node = match previous.filter(|_| iteration >= parameters.aspiration_min_depth()) {
            Some(score) => Node::root(below(score, width), above(score, width), full_depth),
            None => Node::root(-Score::INFINITE, Score::INFINITE, full_depth),
        };
        AspirationWindow { node, full_depth, width }
    }

    /// The move is already known to be good, so a little less depth will confirm it.
    fn fail_high(&mut self, score: Score, parameters: &Parameters) {
        let least = self.full_depth - Depth::whole(parameters.aspiration_most_plies_saved());
        self.node.beta = above(score, self.width);
        self.node.depth = (self.node.depth - Depth::PLY).max(least).max(Depth::PLY);
    }

    fn fail_low(&mut self, score: Score, parameters: &Parameters) {
        let Node { alpha, beta, .. } = self.node;
        let beta = alpha.towards(beta, parameters.aspiration_beta_kept()).max(alpha + 1);
        self.node = Node::root(below(score, self.width), beta, self.full_depth);
    }
}

impl Searcher<'_> {
    /// The best line of this iteration among the root moves that are allowed.
    pub fn aspiration_search(
        &mut self,
        previous: Option<&Variation>,
        reports_bounds: bool,
    ) -> Searched<Variation> {
        let (position, parameters) = (self.job.game.position(), self.parameters);
        let mut pv = previous.map_or(Vec::new(), |line| line.moves.clone());
        let mut window = AspirationWindow::new(
            previous.map(|line| line.score),
            self.iteration as i32,
            // Threads whose depths round differently reduce different moves, and so share the work.
            Depth::fraction(self.number as i32 * parameters.helper_stagger() % 1024),
            parameters,
        );
        loop {
            self.root.follow(position, &pv);
            let score = self.alpha_beta::<Root>(position, window.node)?;
            let bound = window.node.bound_of(score);
            match (bound, self.root.leader.take()) {
                (Bound::Exact, Some(line)) => return Ok(line),
                (Bound::Lower, Some(line)) => {
                    pv = line.moves;
                    window.fail_high(score, parameters);
                }
                _ => window.fail_low(score, parameters),
            }
            if reports_bounds {
                self.tell_bound(&pv, score, bound);
            }
            window.width += window.width * parameters.aspiration_growth() / 100 + 1;
        }
    }
}
