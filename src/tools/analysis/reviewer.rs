//! The searches of a review: each move beside the best one in the same position.

use std::collections::VecDeque;

use super::diagnosis::{Case, LONGEST_PLAIN_MATE, outlook, settled};
use super::idea::quiet_mate_threats;
use super::material::Ledger;
use super::notes::without_notes;
use super::standing::expectation;
use super::{Criticism, Mark, Outlook, Praise, Review, ReviewedMove, Standing, after_pass};
use crate::chess::{Color, Game, Move, Outcome, PieceKind, Setup, exchange_value};
use crate::engine::{Chances, Engine, Evaluation, Limits, Line, Report, Signals};
use crate::notation::pgn::{GameTree, NodeId, PgnGame};

/// What each position gets, unless the user chooses.
pub const REVIEW_NODES: u64 = 60_000;
/// Games are cut into stretches of this many plies. Each starts afresh on one thread, so the number
/// of threads changes no result.
const STRETCH: usize = 12;
/// How much of a line is shown, unless it mates.
const SHOWN_PLIES: usize = 8;
/// What every other move must lose for one to be the only good one, as a share of a point.
const ONLY_MOVE_MARGIN: f64 = 0.15;
/// A sacrifice is praised only if it loses less than this.
const SOUND_LOSS: f64 = 0.02;

/// Some plies of one line, with as much of the game before them as the rules remember.
pub struct Stretch {
    before: Game,
    /// A null move is absent.
    moves: Vec<(NodeId, Option<Move>)>,
    /// The side whose mistakes are to be made into puzzles.
    student: Option<Color>,
}

impl Stretch {
    pub fn of_main_line(game: &PgnGame, student: Option<Color>) -> Vec<Stretch> {
        let (tree, start) = (&game.tree, Game::new(game.start.clone()));
        let stretches = Stretch::of_line(tree, tree.main_line(), start, |_, _| {});
        stretches.into_iter().map(|stretch| Stretch { student, ..stretch }).collect()
    }

    /// The main line, and then the user's variations at any depth.
    pub fn of_all_lines(game: &PgnGame, student: Option<Color>) -> Vec<Stretch> {
        let (tree, start) = (&without_notes(game).tree, Game::new(game.start.clone()));
        let mut waiting =
            VecDeque::from_iter(tree.children(NodeId::ROOT).next().map(|first| (first, start)));
        let mut all = Stretch::of_main_line(game, student);
        while let Some((first, before)) = waiting.pop_front() {
            let is_main_line = tree.main_line().next() == Some(first);
            let stretches = Stretch::of_line(tree, tree.line_from(first), before, |id, before| {
                // A variation's own first move has its alternatives in the line that it branches from.
                let parent = tree[id].parent().filter(|_| id != first || is_main_line);
                let others = parent.into_iter().flat_map(|parent| tree.children(parent).skip(1));
                waiting.extend(others.map(|other| (other, before.latest_part())));
            });
            all.extend(stretches.into_iter().filter(|_| !is_main_line));
        }
        all
    }

    /// `visit` sees each node with the game before its move.
    fn of_line(
        tree: &GameTree,
        line: impl Iterator<Item = NodeId>,
        mut so_far: Game,
        mut visit: impl FnMut(NodeId, &Game),
    ) -> Vec<Stretch> {
        let moves: Vec<_> = line.map(|id| (id, tree[id].mv())).collect();
        let cut = |moves: &[(NodeId, Option<Move>)]| {
            so_far = so_far.latest_part();
            let before = so_far.clone();
            for &(id, mv) in moves {
                visit(id, &so_far);
                so_far.play_or_pass(mv);
            }
            Stretch { before, moves: moves.to_vec(), student: None }
        };
        moves.chunks(STRETCH).map(cut).collect()
    }
}

/// After a draw that nobody claimed, every line would score as one. So the moves are judged as the
/// players went on, with the count of the fifty moves begun again.
fn as_played_on(game: &Game) -> Game {
    let position = game.position();
    let mut setup = Setup::from(position);
    match game.outcome() {
        Some(Outcome::FiftyMoves) => setup.halfmove_clock = 0,
        Some(Outcome::Repetition) => {}
        _ => return game.clone(),
    }
    Game::new(setup.into_position().unwrap_or_else(|_| position.clone()))
}

impl Review {
    /// Reviews a game's main line, searching each position within `limits`. A move that looks bad is
    /// searched again for four times as long.
    pub fn of(game: PgnGame, engine: &mut Engine, limits: &Limits) -> Review {
        Reviewer { engine, limits, signals: &Signals::default() }.review_game(game, || {})
    }
}

/// The best line of a position, and the best that starts with the move that was played.
pub struct Comparison {
    pub best: Line,
    pub played: Line,
    pub loss: f64,
    depth: u32,
}

pub struct Reviewer<'a> {
    pub engine: &'a mut Engine,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
}

impl Reviewer<'_> {
    /// `on_move` is called as each move is done.
    pub fn review_game(&mut self, game: PgnGame, mut on_move: impl FnMut()) -> Review {
        let stretches = Stretch::of_main_line(&game, None).into_iter();
        let plies = stretches.flat_map(|stretch| self.review(stretch, &mut on_move)).collect();
        Review::new(game, plies)
    }

    /// The engine starts afresh, so the result does not depend on what it did before.
    pub fn review(
        &mut self,
        stretch: Stretch,
        mut on_move: impl FnMut(),
    ) -> Vec<(NodeId, Option<ReviewedMove>)> {
        self.engine.new_game();
        let (mut so_far, mut games, mut reviewed) = (stretch.before, Vec::new(), Vec::new());
        for (id, mv) in stretch.moves.into_iter().take_while(|_| !self.signals.is_stopped()) {
            let (game, position) = (as_played_on(&so_far), so_far.position().clone());
            reviewed
                .push((id, mv.map(|mv| ReviewedMove { position, ..self.review_move(&game, mv) })));
            games.push(game);
            on_move();
            so_far.play_or_pass(mv);
        }
        // Puzzles come last, so that their searches leave no trace in the review.
        for (step, game) in reviewed
            .iter_mut()
            .zip(&games)
            .filter_map(|((_, step), game)| Some((step.as_mut()?, game)))
        {
            if stretch.student == Some(step.position.side_to_move())
                && Mark::for_loss(step.loss) >= Some(Mark::Mistake)
            {
                step.puzzle = self.puzzle(game, step);
            }
        }
        reviewed
    }

    pub(super) fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.engine.search_with(
            game,
            &Limits { is_analysis: true, ..limits.clone() },
            self.signals,
            |_| {},
        )
    }

    /// A short search is enough to pass a move, but not to condemn one.
    pub fn judge(&mut self, game: &Game, mv: Move) -> Comparison {
        self.try_mate_threats_after(game, mv);
        let first_look = self.compare(game, mv, self.limits);
        if Mark::for_loss(first_look.loss).is_some() {
            self.compare(game, mv, &self.limits.deepened())
        } else {
            first_look
        }
    }

    /// A quiet threat of mate is just the kind of reply that a short search prunes. A search of those
    /// replies alone leaves what comes of them in the transposition table.
    fn try_mate_threats_after(&mut self, game: &Game, mv: Move) {
        let root_moves = quiet_mate_threats(&game.position().after(mv));
        if !root_moves.is_empty() {
            self.search(&game.followed_by(mv), &Limits { root_moves, ..self.limits.clone() });
        }
    }

    fn compare(&mut self, game: &Game, mv: Move, limits: &Limits) -> Comparison {
        let report = self.search(game, limits);
        let (best, depth) = (report.best().clone(), report.depth);
        if report.best_move() == Some(mv) {
            return Comparison { played: best.clone(), best, loss: 0.0, depth };
        }
        // One move alone would go far deeper on the same budget, and be judged by another standard.
        let played = self
            .search(game, &Limits { root_moves: vec![mv], depth: Some(depth), ..limits.clone() })
            .best()
            .clone();
        let loss = (expectation(best.evaluation) - expectation(played.evaluation)).max(0.0);
        Comparison { best, played, loss, depth }
    }

    fn review_move(&mut self, game: &Game, mv: Move) -> ReviewedMove {
        let (comparison, position) = (self.judge(game, mv), game.position().clone());
        ReviewedMove {
            standing: Standing::of(&comparison.played, position.side_to_move()),
            loss: comparison.loss,
            criticism: self.criticise(game, &comparison),
            praise: self.praise(game, &comparison),
            is_book: false,
            puzzle: None,
            position,
            mv,
        }
    }

    pub fn criticise(
        &mut self,
        game: &Game,
        Comparison { best, played, loss, depth }: &Comparison,
    ) -> Option<Criticism> {
        let mark = match (played.evaluation, Mark::for_loss(*loss)?) {
            // To walk into a quick mate is a blunder, or in a game that was lost anyway still a mistake.
            (Evaluation::Mate(moves), mark) if (-LONGEST_PLAIN_MATE..0).contains(&moves) => {
                if mark > Mark::Inaccuracy { Mark::Blunder } else { Mark::Mistake }
            }
            (_, Mark::Inaccuracy) if is_about_a_distant_mate(best, played) => return None,
            (_, mark) => mark,
        };
        let [best, played] = &[best, played].map(|line| settled(game.position(), line));
        let last_capture = game.last_capture().zip(game.moves().last().map(|last| last.to()));
        let case = Case { position: game.position(), played, best, last_capture };
        let limits = Limits { depth: Some(depth / 2), ..self.limits.clone() };
        Some(Criticism {
            mark,
            reason: case.reason(|| self.search(&after_pass(game)?, &limits).best_move()),
            spoils_win: outlook(best) == Outlook::Won && outlook(played) <= Outlook::Equal,
            better: shown(best.clone()),
            refutation: shown(answer_in(played)),
            tactics: case.allowed_tactics(),
        })
    }

    fn praise(&mut self, game: &Game, comparison: &Comparison) -> Option<Praise> {
        let (position, Comparison { played, best, loss, depth }) = (game.position(), comparison);
        let (mv, outlook) = (*played.moves.first()?, outlook(played));
        let is_obvious = position.in_check()
            || position.see_at_least(mv, 0) && mv.is_noisy()
            || played.moves.len() == 1;
        if *loss >= SOUND_LOSS || outlook < Outlook::Worse || is_obvious {
            return None;
        }
        let stake = 2 * exchange_value(PieceKind::Pawn) - exchange_value(PieceKind::Pawn) / 2;
        let is_offer = !position.see_at_least(mv, -stake) && outlook >= Outlook::Equal;
        let ledger = Ledger::of(position, &played.moves, position.side_to_move(), None);
        let is_taken_back = played.moves.get(1).is_some_and(|reply| reply.to() == mv.to())
            && ledger.centipawns_after(2).is_some_and(|balance| balance >= 0);
        if !is_offer && best.moves[0] != mv {
            return None;
        }
        // Most moves have a near rival that a glance shows, and need no closer look.
        let is_unrivalled = |reviewer: &mut Self, depth: u32, margin: f64| {
            let limits = Limits { depth: Some(depth), ..reviewer.limits.clone() };
            reviewer.lead_over_rivals(game, played, &limits).is_some_and(|lead| lead >= margin)
        };
        if is_offer && !is_taken_back {
            // In a position that wins anyway, giving material away is no feat.
            return (outlook < Outlook::Won || is_unrivalled(self, *depth, SOUND_LOSS))
                .then_some(Praise::Sacrifice);
        }
        let was_attacked =
            !position.after_null_move().legal_moves().iter().all(|threat| threat.to() != mv.from());
        (!was_attacked
            && is_unrivalled(self, depth / 2, ONLY_MOVE_MARGIN / 2.0)
            && is_unrivalled(self, *depth, ONLY_MOVE_MARGIN))
        .then_some(Praise::OnlyMove)
    }

    /// The best line that starts with another move than this one does, if there is such a move.
    pub(super) fn best_rival(&mut self, game: &Game, line: &Line, limits: &Limits) -> Option<Line> {
        let mut root_moves = game.position().legal_moves();
        root_moves.retain(|mv| line.moves.first() != Some(mv));
        (!root_moves.is_empty())
            .then(|| self.search(game, &Limits { root_moves, ..limits.clone() }).best().clone())
    }

    fn lead_over_rivals(&mut self, game: &Game, line: &Line, limits: &Limits) -> Option<f64> {
        Some(
            expectation(line.evaluation)
                - expectation(self.best_rival(game, line, limits)?.evaluation),
        )
    }
}

/// The game is decided either way, and all that the move changes is a mate too long for a person to see.
fn is_about_a_distant_mate(best: &Line, played: &Line) -> bool {
    let is_distant = |line: &Line| matches!(line.evaluation, Evaluation::Mate(moves) if moves.abs() > LONGEST_PLAIN_MATE);
    outlook(best) == outlook(played) && (is_distant(best) || is_distant(played))
}

fn shown(mut line: Line) -> Line {
    line.moves.truncate(if line.score.is_decisive() { usize::MAX } else { SHOWN_PLIES });
    line
}

/// A line without its first move, as the other side sees it.
fn answer_in(line: &Line) -> Line {
    let Chances { win, draw, loss } = line.chances;
    let evaluation = match line.evaluation {
        Evaluation::Mate(moves @ 1..) => Evaluation::Mate(1 - moves),
        other => -other,
    };
    Line {
        moves: line.moves[1..].to_vec(),
        evaluation,
        chances: Chances { win: loss, draw, loss: win },
        score: -line.score,
        ..line.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{find_move, position};
    use crate::engine::Bound;
    use crate::score::Score;

    #[test]
    fn a_distant_mate_in_a_decided_game_earns_no_mark_and_a_near_one_does() {
        let game = Game::new(position("8/1k6/8/1Kp2r2/2P5/8/8/8 b"));
        let line = |name, evaluation| Line {
            moves: vec![find_move(game.position(), name)],
            evaluation,
            chances: Chances::DRAW,
            bound: Bound::Exact,
            score: Score(900),
            verdict: None,
        };
        let (mut engine, limits) = (Engine::with_hash(1).unwrap(), &Limits::depth(1));
        let mut reviewer = Reviewer { engine: &mut engine, limits, signals: &Signals::default() };
        let marks = [18, 4].map(|moves| {
            let best = line("f5f3", Evaluation::Mate(moves));
            let played = line("b7a7", Evaluation::Centipawns(850));
            let comparison = Comparison { best, played, loss: 0.07, depth: 2 };
            reviewer.criticise(&game, &comparison).map(|criticism| criticism.mark)
        });
        assert_eq!(marks, [None, Some(Mark::Inaccuracy)]);
    }
}
