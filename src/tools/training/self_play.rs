//! One game of the engine against itself, in which a player may take a blunder back.
//!
//! A cheap game is decided mostly by its blunders, which say nothing about the positions before them.
//! But a blunder gives itself away, since its player's score falls within a move or two. Searching
//! only those moves again makes a game that teaches like a much deeper one.

use super::record::GameRecord;
use super::side_lines::LONGEST_SIDE_LINE;
use super::trainer::expected_result;
use crate::chess::{Game, GameResult, Move, Position};
use crate::engine::{Engine, Limits};
use crate::eval::nnue::Fingerprint;
use crate::score::Score;
use crate::tools::matches::adjudication::Adjudication;

const LONGEST_GAME: usize = 600;
/// A move is doubted once its player expects this much less of the game than when it was made.
const DOUBTFUL_FALL: f32 = 0.1;
/// How many times as long a doubted move is searched.
const SECOND_LOOK: u64 = 3;

/// How a game is played, and when it ends.
#[derive(Clone, Copy)]
pub struct Terms {
    /// No iteration is begun after this many nodes.
    pub nodes: u64,
    pub has_takebacks: bool,
    pub adjudication: Option<Adjudication>,
}

pub struct Choice {
    pub mv: Move,
    /// For the side that made it.
    pub score: Score,
    /// It comes of a second look, and is not doubted again.
    is_final: bool,
}

struct Table<'a> {
    engine: &'a mut Engine,
    teacher: Fingerprint,
    terms: Terms,
    game: Game,
    /// One for each move of the game.
    choices: Vec<Choice>,
    records: Vec<GameRecord>,
}

/// The lines that were taken back, each as a short game of its own, and then the game itself. Without
/// those lines a network would see only the threats that came to nothing, and learn to fear none.
pub fn play(
    engine: &mut Engine,
    teacher: Fingerprint,
    start: Position,
    terms: Terms,
) -> Vec<GameRecord> {
    let (game, choices, records) = (Game::new(start.clone()), Vec::new(), Vec::new());
    let mut table = Table { engine, teacher, terms, game, choices, records };
    let result = loop {
        if let Some(result) = table.result() {
            break result;
        }
        let choice = choose(table.engine, &table.game, terms.nodes);
        table.make(choice);
        if terms.has_takebacks {
            table.reconsider();
        }
    };
    table.record(start, 0, result);
    table.records
}

pub fn choose(engine: &mut Engine, game: &Game, nodes: u64) -> Choice {
    let limits = Limits { soft_nodes: Some(nodes), ..Limits::nodes(nodes.saturating_mul(20)) };
    let report = engine.search(game, &limits);
    Choice { mv: report.best().moves[0], score: report.best().score, is_final: false }
}

/// For a line that is not played on, by the score of its last move.
pub fn likeliest_result(line: &Game, last_score: Option<Score>) -> GameResult {
    let last_mover = !line.position().side_to_move();
    match last_score.map_or(0.5, expected_result) {
        0.75.. => GameResult::Win(last_mover),
        ..0.25 => GameResult::Win(!last_mover),
        _ => GameResult::Draw,
    }
}

/// Whether the last score of a game is a disappointment to the player of the move at `ply`.
fn is_doubted(choices: &[Choice], ply: usize) -> bool {
    let (last, choice) = (choices.len() - 1, &choices[ply]);
    let is_same_player = (last - ply).is_multiple_of(2);
    let now = if is_same_player { choices[last].score } else { -choices[last].score };
    !choice.is_final && expected_result(choice.score) - expected_result(now) > DOUBTFUL_FALL
}

impl Table<'_> {
    fn make(&mut self, choice: Choice) {
        self.game.play(choice.mv).expect("the search gives legal moves");
        self.choices.push(choice);
    }

    /// Writes down the game from `start`, which stands before this `ply`.
    fn record(&mut self, start: Position, ply: usize, result: GameResult) {
        let plies = self.choices[ply..].iter().map(|choice| (choice.mv, choice.score)).collect();
        self.records.push(GameRecord { start, plies, result, teacher: Some(self.teacher) });
    }

    fn result(&self) -> Option<GameResult> {
        let by_rule = self.game.outcome().map(|outcome| GameResult::of(outcome.winner()));
        let by_length = (self.choices.len() >= LONGEST_GAME).then_some(GameResult::Draw);
        by_rule.or_else(|| self.terms.adjudication?.judge(&self.white_scores())).or(by_length)
    }

    fn white_scores(&self) -> Vec<Option<i32>> {
        let first = self.game.start().side_to_move();
        let movers = [first, !first].into_iter().cycle();
        self.choices
            .iter()
            .zip(movers)
            .map(|(own, mover)| Some(own.score.0 * mover.sign()))
            .collect()
    }

    /// Searches each doubted move again, the earliest first, and goes on from the first that changes.
    /// The transposition table still holds what refuted it.
    fn reconsider(&mut self) {
        let last = self.choices.len() - 1;
        for ply in last.saturating_sub(LONGEST_SIDE_LINE)..last {
            if !is_doubted(&self.choices, ply) {
                continue;
            }
            let mut before = self.game.clone();
            before.rewind_to(ply);
            let nodes = self.terms.nodes.saturating_mul(SECOND_LOOK);
            let choice = Choice { is_final: true, ..choose(self.engine, &before, nodes) };
            if choice.mv != self.choices[ply].mv {
                let refuted = before.position().after(self.choices[ply].mv);
                let result = likeliest_result(&self.game, Some(self.choices[last].score));
                self.record(refuted, ply + 1, result);
                self.game = before;
                self.choices.truncate(ply);
                return self.make(choice);
            }
            self.choices[ply] = choice;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_plies;
    use crate::tools::training::datagen::Mix;
    use crate::tools::training::side_lines::is_side_line;

    #[test]
    fn a_move_is_doubted_once_by_the_player_whose_score_has_fallen() {
        let mv = Position::start().legal_moves()[0];
        let choices = |scores: [i32; 4], is_final| {
            scores.map(|score| Choice { mv, score: Score(score), is_final })
        };
        let doubted = |choices: [Choice; 4]| [0, 1, 2].map(|ply| is_doubted(&choices, ply));
        assert_eq!(doubted(choices([20, -20, 10, 200], false)), [true, false, true]);
        assert_eq!(doubted(choices([20, -20, 10, -200], false)), [false, true, false]);
        assert_eq!(doubted(choices([20, -20, 10, 200], true)), [false; 3]);
        assert_eq!(doubted(choices([900, -900, 900, -600], false)), [false; 3]);
    }

    #[test]
    fn takebacks_leave_legal_games_with_far_fewer_sudden_falls() {
        let mut engine = Engine::with_hash(1).unwrap();
        let teacher = engine.fingerprint();
        let starts: Vec<_> = random_plies(12)
            .map(|(position, _)| position)
            .filter(|position| position.fullmove_number() == 2)
            .collect();
        let mut share_of_falls = |has_takebacks| {
            let adjudication = Some(Mix::FOR_LEARNING.adjudication);
            let terms = Terms { nodes: 100, has_takebacks, adjudication };
            let mut changes = Vec::new();
            for start in &starts {
                let records = play(&mut engine, teacher, start.clone(), terms);
                for record in &records {
                    assert_eq!(GameRecord::decode(2, &record.encode()).as_ref(), Some(record));
                }
                let (game, taken_back) = records.split_last().unwrap();
                assert!(taken_back.iter().all(is_side_line) && !is_side_line(game));
                assert!(game.start == *start && (has_takebacks || taken_back.is_empty()));
                let results: Vec<_> = game.plies.iter().map(|ply| expected_result(ply.1)).collect();
                changes.extend(results.windows(2).map(|pair| pair[0] + pair[1] - 1.0));
            }
            let falls = changes.iter().filter(|change| change.abs() > DOUBTFUL_FALL).count();
            falls as f32 / changes.len() as f32
        };
        let (with, without) = (share_of_falls(true), share_of_falls(false));
        assert!(with < 0.7 * without, "{with} against {without}");
    }
}
