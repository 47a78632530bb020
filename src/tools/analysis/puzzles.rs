//! Mistakes as puzzles, each with a solution that a deeper search has shown to be the only good one.

use super::reviewer::Reviewer;
use super::standing::expectation;
use super::{Outlook, Review, ReviewedMove};
use crate::chess::{Game, Move};
use crate::engine::Evaluation;
use crate::notation::numbered_line;
use crate::notation::pgn::{NodeId, PgnGame};

/// What every other move must lose, as a share of a point.
const MARGIN: f64 = 0.12;
/// The expectations between which a game is still open. Below, it is lost, and above, won.
const OPEN: [f64; 2] = [0.38, 0.62];
/// Of the solver's.
const MAX_MOVES: usize = 3;

#[derive(Clone, Debug)]
pub struct Puzzle {
    /// It starts and ends with a move of the solver's.
    solution: Vec<Move>,
}

/// Whether a move of this worth saves the game, takes the lead, or wins, where the `next_best` does not.
fn changes_result(worth: f64, next_best: f64) -> bool {
    let passes = |edge: &f64| worth > *edge && next_best <= *edge;
    let wins = Outlook::of(worth) == Outlook::Won && Outlook::of(next_best) < Outlook::Won;
    wins || OPEN.iter().any(passes) && Outlook::of(worth) >= Outlook::Equal
}

impl Reviewer<'_> {
    /// The puzzle that `mistake` failed, if its position has one answer, which saves or wins a game that
    /// neither the mistake nor any other move does.
    pub(super) fn puzzle(&mut self, game: &Game, mistake: &ReviewedMove) -> Option<Puzzle> {
        let (mut game, mut solution, mut reply) = (game.clone(), Vec::new(), None);
        let mistakes_worth = 1.0 - expectation(mistake.criticism.as_ref()?.refutation.evaluation);
        let limits = self.limits.deepened().deepened();
        for _ in 0..MAX_MOVES {
            let best = self.search(&game, &limits).best().clone();
            let Some(rival) = self.best_rival(&game, &best, &limits) else { break };
            let [worth, rivals_worth] = [&best, &rival].map(|line| expectation(line.evaluation));
            let is_only_mate = matches!(
                (best.evaluation, rival.evaluation),
                (Evaluation::Mate(1..), Evaluation::Centipawns(_))
            );
            let is_only_way = worth - rivals_worth >= MARGIN;
            let is_fit = if reply.is_none() {
                is_only_way && changes_result(worth, rivals_worth.max(mistakes_worth))
            } else {
                is_only_way || is_only_mate
            };
            if !is_fit {
                break;
            }
            solution.extend(reply.into_iter().chain([best.moves[0]]));
            let &[own, answer, ..] = &best.moves[..] else { break };
            game.play(own).and_then(|()| game.play(answer)).ok()?;
            reply = Some(answer);
        }
        solution.first().is_some_and(|&first| first != mistake.mv).then_some(Puzzle { solution })
    }
}

impl Review {
    /// Each as a game from its position, whose main line is the solution.
    pub(crate) fn puzzles(&self) -> impl Iterator<Item = PgnGame> {
        self.moves().filter_map(|step| self.puzzle_of(step))
    }

    fn puzzle_of(&self, step: &ReviewedMove) -> Option<PgnGame> {
        let (puzzle, criticism) = step.puzzle.as_ref().zip(step.criticism.as_ref())?;
        let mut game = PgnGame::new(step.position.clone());
        for name in ["Event", "Site", "Date", "Round", "White", "Black"] {
            self.game.tags.known(name).into_iter().for_each(|value| game.tags.set(name, value));
        }
        game.tree[NodeId::ROOT].comments.push(format!("{} to move.", step.position.side_to_move()));
        let end = game.tree.add_line(NodeId::ROOT, &puzzle.solution);
        let played = numbered_line(&step.position, &[step.mv]);
        game.tree[end].comments.push(format!(
            "The game had {played}{}, which {}.",
            criticism.mark.symbol(),
            criticism.explanation()
        ));
        Some(game)
    }
}
