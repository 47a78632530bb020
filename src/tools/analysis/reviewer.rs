//! The searches of a review: each move beside the best one in the same position.

use super::diagnosis::{Case, outlook, settled};
use super::material::Ledger;
use super::standing::expectation;
use super::{Criticism, Mark, Outlook, Praise, Review, ReviewedMove, Standing, after_pass};
use crate::chess::{Color, Game, Move, PieceKind, exchange_value};
use crate::engine::{Chances, Engine, Evaluation, Limits, Line, Report, Signals};
use crate::notation::pgn::PgnGame;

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

/// Some plies of a main line, with as much of the game before them as the rules remember.
pub struct Stretch {
    before: Game,
    /// A null move is absent.
    moves: Vec<Option<Move>>,
    /// The side whose mistakes are to be made into puzzles.
    student: Option<Color>,
}

impl Stretch {
    pub fn all_of(game: &PgnGame, student: Option<Color>) -> Vec<Stretch> {
        let moves: Vec<_> = game.tree.main_line().map(|id| game.tree[id].mv()).collect();
        let mut so_far = Game::new(game.start.clone());
        let cut = |moves: &[Option<Move>]| {
            so_far = so_far.latest_part();
            let before = so_far.clone();
            moves.iter().for_each(|&mv| so_far.play_or_pass(mv));
            Stretch { before, moves: moves.to_vec(), student }
        };
        moves.chunks(STRETCH).map(cut).collect()
    }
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
        let stretches = Stretch::all_of(&game, None).into_iter();
        let plies = stretches.flat_map(|stretch| self.review(stretch, &mut on_move)).collect();
        Review::new(game, plies)
    }

    /// The engine starts afresh, so the result does not depend on what it did before.
    pub fn review(
        &mut self,
        stretch: Stretch,
        mut on_move: impl FnMut(),
    ) -> Vec<Option<ReviewedMove>> {
        self.engine.new_game();
        let (mut so_far, mut games, mut reviewed) = (stretch.before, Vec::new(), Vec::new());
        for mv in stretch.moves.into_iter().take_while(|_| !self.signals.is_stopped()) {
            reviewed.push(mv.map(|mv| self.review_move(&so_far, mv)));
            games.push(so_far.clone());
            on_move();
            so_far.play_or_pass(mv);
        }
        // Puzzles come last, so that their searches leave no trace in the review.
        for (step, game) in
            reviewed.iter_mut().zip(&games).filter_map(|(step, game)| Some((step.as_mut()?, game)))
        {
            if stretch.student == Some(step.position.side_to_move())
                && Mark::for_loss(step.loss) >= Some(Mark::Mistake)
            {
                step.puzzle = self.puzzle(game, step.mv);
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
        let first_look = self.compare(game, mv, self.limits);
        if Mark::for_loss(first_look.loss).is_some() {
            self.compare(game, mv, &self.limits.deepened())
        } else {
            first_look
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
        let mark = Mark::for_loss(*loss)?;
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
