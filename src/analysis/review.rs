//! Reviews a game: what each move was worth, beside the best one in the same position.

use serde_json::{Value, json};

use super::reason::reason;
use super::{Standing, accuracy, line_json};
use crate::book::OpeningName;
use crate::chess::{Color, Game, Move, Position};
use crate::engine::{Engine, Limits, Line, Signals};
use crate::notation::pgn::{Glyph, PgnGame};
use crate::notation::san;

/// How much of the better line is shown, unless it mates.
const SHOWN_PLIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Mark; 3] = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder];

    /// The mark for giving away this share of a point.
    fn for_loss(loss: f64) -> Option<Mark> {
        Mark::ALL
            .into_iter()
            .zip([0.06, 0.12, 0.26])
            .rfind(|&(_, least)| loss >= least)
            .map(|(mark, _)| mark)
    }

    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub(super) fn glyph(self) -> Glyph {
        Glyph([6, 2, 4][self as usize])
    }
}

pub struct ReviewedMove {
    /// The position before the move.
    pub position: Position,
    pub mv: Move,
    /// After the move.
    pub standing: Standing,
    /// The share of a point that it gives away.
    pub loss: f64,
    pub criticism: Option<Criticism>,
}

pub struct Criticism {
    pub mark: Mark,
    pub reason: Option<String>,
    pub better: Line,
}

pub struct Review {
    pub game: PgnGame,
    pub opening: Option<OpeningName>,
    /// One for each move of the main line. A null move has no review.
    pub moves: Vec<Option<ReviewedMove>>,
}

/// The best line of a position, and the best that starts with the move that was played.
struct Comparison {
    best: Line,
    played: Line,
    loss: f64,
}

pub struct Reviewer<'a> {
    pub engine: &'a mut Engine,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
}

/// Some plies of a main line, with as much of the game before them as the rules remember.
pub struct Stretch {
    before: Game,
    /// A null move is absent.
    moves: Vec<Option<Move>>,
}

impl Stretch {
    /// Cuts a main line into stretches of so many plies. Even a game with no moves has one.
    pub fn all_of(game: &PgnGame, plies: usize) -> Vec<Stretch> {
        let moves: Vec<_> = game.tree.main_line().map(|id| game.tree[id].mv()).collect();
        let mut so_far = Game::new(game.start.clone());
        let cut = |moves: &[Option<Move>]| {
            so_far = so_far.latest_part();
            let before = so_far.clone();
            moves.iter().for_each(|&mv| play_or_pass(&mut so_far, mv));
            Stretch { before, moves: moves.to_vec() }
        };
        moves.chunks(plies).chain(moves.is_empty().then_some(&[][..])).map(cut).collect()
    }
}

fn play_or_pass(game: &mut Game, mv: Option<Move>) {
    if mv.is_none_or(|mv| game.play(mv).is_err()) {
        *game = Game::new(game.position().after_null_move());
    }
}

impl Reviewer<'_> {
    /// The engine starts afresh, so the result does not depend on what it did before. `on_move` is
    /// called as each move is done.
    pub fn review(
        &mut self,
        stretch: Stretch,
        mut on_move: impl FnMut(),
    ) -> Vec<Option<ReviewedMove>> {
        self.engine.new_game();
        let (mut so_far, mut reviewed) = (stretch.before, Vec::new());
        for mv in stretch.moves.into_iter().take_while(|_| !self.signals.is_stopped()) {
            reviewed.push(mv.map(|mv| self.review_move(&so_far, mv)));
            on_move();
            play_or_pass(&mut so_far, mv);
        }
        reviewed
    }

    fn review_move(&mut self, game: &Game, mv: Move) -> ReviewedMove {
        let mut comparison = self.compare(game, mv, self.limits);
        // A short search is enough to pass a move, but not to condemn one.
        if Mark::for_loss(comparison.loss).is_some() {
            comparison = self.compare(game, mv, &self.limits.deepened());
        }
        let (Comparison { mut best, played, loss }, position) =
            (comparison, game.position().clone());
        let criticism = Mark::for_loss(loss).map(|mark| {
            let reason = reason(&position, &played, &best, game.last_capture());
            best.moves.truncate(if best.score.is_proven() { usize::MAX } else { SHOWN_PLIES });
            Criticism { mark, reason, better: best }
        });
        ReviewedMove {
            standing: Standing::of(&played, position.side_to_move()),
            position,
            mv,
            loss,
            criticism,
        }
    }

    fn compare(&mut self, game: &Game, mv: Move, limits: &Limits) -> Comparison {
        let mut search =
            |limits: &Limits| self.engine.search_with(game, limits, self.signals, |_| {});
        let report = search(limits);
        let best = report.best().clone();
        if report.best_move() == Some(mv) {
            return Comparison { played: best.clone(), best, loss: 0.0 };
        }
        // One move alone would go far deeper on the same budget, and be judged by another standard.
        let played =
            search(&Limits { root_moves: vec![mv], depth: Some(report.depth), ..limits.clone() })
                .best()
                .clone();
        let [had, kept] =
            [&best, &played].map(|line| Standing::of(line, Color::White).expectation());
        Comparison { best, played, loss: (had - kept).max(0.0) }
    }
}

impl ReviewedMove {
    pub fn san(&self) -> String {
        san(&self.position, self.mv).unwrap_or_default()
    }

    fn json(&self, ply: usize) -> Value {
        let criticism = self.criticism.as_ref();
        json!({
            "ply": ply,
            "san": self.san(),
            "score": self.standing.json(),
            "loss": (self.loss * 1000.0).round() / 1000.0,
            "mark": criticism.map(|criticism| criticism.mark.symbol()),
            "reason": criticism.and_then(|criticism| criticism.reason.as_ref()),
            "better": criticism.map(|criticism| line_json(&self.position, &criticism.better)),
        })
    }
}

impl Criticism {
    /// Such as "Blunder: loses the knight to Qa4+."
    pub fn sentence(&self) -> String {
        self.reason.as_ref().map_or_else(
            || format!("{}.", self.mark.name()),
            |reason| format!("{}: {reason}.", self.mark.name()),
        )
    }
}

impl Review {
    pub fn new(game: PgnGame, moves: Vec<Option<ReviewedMove>>) -> Review {
        Review { opening: OpeningName::of(&game.to_game()), game, moves }
    }

    pub fn moves_of(&self, color: Color) -> impl Iterator<Item = &ReviewedMove> {
        self.moves.iter().flatten().filter(move |step| step.position.side_to_move() == color)
    }

    /// From 0 to 100, if the player has moved.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        accuracy::of(self.moves_of(color).map(|step| step.loss))
    }

    pub fn count(&self, color: Color, mark: Mark) -> usize {
        self.moves_of(color)
            .filter(|step| step.criticism.as_ref().is_some_and(|criticism| criticism.mark == mark))
            .count()
    }

    pub fn json(&self) -> Value {
        let player = |color: Color| {
            let [inaccuracies, mistakes, blunders] = Mark::ALL.map(|mark| self.count(color, mark));
            json!({ "name": self.game.tags.get(&color.to_string()), "accuracy": self.accuracy(color), "inaccuracies": inaccuracies, "mistakes": mistakes, "blunders": blunders })
        };
        let moves: Vec<_> = self
            .moves
            .iter()
            .zip(1..)
            .filter_map(|(step, ply)| Some(step.as_ref()?.json(ply)))
            .collect();
        json!({
            "white": player(Color::White),
            "black": player(Color::Black),
            "result": self.game.result.map(|result| result.to_string()),
            "opening": self.opening.as_ref().map(OpeningName::to_string),
            "fen": self.game.start.fen(),
            "moves": moves,
        })
    }
}
