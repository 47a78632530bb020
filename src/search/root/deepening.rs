//! Iterative deepening: the root is searched one ply deeper each time, until a limit is reached.

use super::{Findings, Variation};
use crate::score::{Bound, Ply, Score};
use crate::search::node::Searched;
use crate::search::searcher::Searcher;

impl Searcher<'_> {
    pub fn deepen(&mut self) -> Findings {
        let mut findings = self.unsearched_findings();
        if self.root.all().len() == 0 {
            return findings;
        }
        let mut best_lines: Vec<Variation> = Vec::new();
        for iteration in 1..=self.job.limits.deepest_iteration() {
            self.iteration = iteration;
            self.hunts_kings = self.parameters.calls_for_hunt(
                self.job.game.position(),
                self.job.limits,
                findings.lines[0].score,
            );
            if self.iterate(&mut findings).is_err() {
                break;
            }
            best_lines.push(findings.lines[0].clone());
            if self.has_done_enough(&best_lines) || iteration == self.job.limits.deepest_iteration()
            {
                break;
            }
            self.tell(&findings, Bound::Exact);
        }
        findings
    }

    /// What to answer if not even one iteration can be finished, or the game is over.
    fn unsearched_findings(&mut self) -> Findings {
        let position = self.job.game.position();
        let moves: Vec<_> = self.root.all().take(1).collect();
        let score = match (moves.is_empty(), position.in_check()) {
            (true, true) => Score::mated_at(Ply::ROOT),
            (true, false) => Score::DRAW,
            _ => self.evaluator.evaluate(position, Ply::ROOT),
        };
        Findings { lines: vec![Variation { moves, score }], depth: 0 }
    }

    /// Finds each wanted line in turn, every one without the first moves of those before it.
    fn iterate(&mut self, findings: &mut Findings) -> Searched<()> {
        let wanted = self.job.settings.lines.clamp(1, self.root.all().len());
        let mut lines = Vec::with_capacity(wanted);
        while lines.len() < wanted && self.root.exclude(&lines, &self.job.limits.candidates) {
            let previous = findings
                .lines
                .iter()
                .find(|line| findings.depth > 0 && self.root.allows(line.moves[0]))
                .cloned();
            match self.aspiration_search(previous.as_ref(), wanted == 1) {
                Ok(line) => lines.push(keep_proven_mate(line, previous)),
                Err(stopped) => {
                    // An unfinished iteration counts if it has an exact score for some move, but
                    // not if that is a loss which a later move might still avoid.
                    let leader =
                        self.root.leader.take().filter(|line| wanted == 1 && !line.score.is_loss());
                    if let Some(line) = leader {
                        *findings = Findings {
                            lines: vec![keep_proven_mate(line, previous)],
                            depth: self.iteration,
                        };
                    }
                    return Err(stopped);
                }
            }
        }
        self.root.sort(&mut lines);
        *findings = Findings { lines, depth: self.iteration };
        Ok(())
    }
}

/// A deeper search may prune its way past a mate that is already proven. The proof still stands.
fn keep_proven_mate(new: Variation, old: Option<Variation>) -> Variation {
    old.filter(|old| {
        old.score.is_win() && old.score.plies_to_mate().is_some() && old.score > new.score
    })
    .unwrap_or(new)
}
