//! The tree of a player's games: what was played in a position, how it went, and what the engine thinks.

use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};

use serde::Serialize;

use super::{Line, PlayedGame, Record};
use crate::book::OpeningName;
use crate::chess::{Game, Key, Move, Variant};
use crate::notation::{lan, san};
use crate::tools::analysis::json::ScoreJson;
use crate::tools::analysis::reviewer::Reviewer;
use crate::tools::analysis::{Mark, Standing};

/// A position, with every game that reached it by any order of moves.
#[derive(Serialize)]
pub struct Fork {
    #[serde(flatten)]
    pub line: Line,
    #[serde(flatten)]
    pub record: Record,
    /// The most played first.
    pub moves: Vec<Branch>,
    #[serde(skip)]
    pub game: Game,
}

#[derive(Serialize)]
pub struct Branch {
    pub san: String,
    uci: String,
    /// After the move.
    fen: String,
    pub opening: Option<String>,
    #[serde(flatten)]
    pub record: Record,
    pub verdict: Option<MoveVerdict>,
    #[serde(rename = "game_numbers")]
    pub numbers: Vec<usize>,
    #[serde(skip)]
    pub mv: Move,
}

#[derive(Serialize)]
pub struct MoveVerdict {
    /// From White's side.
    pub score: ScoreJson,
    /// As a review would give it, with the move that is better.
    pub mark: Option<&'static str>,
    pub better: Option<String>,
}

impl MoveVerdict {
    /// The engine starts afresh, so that a verdict does not depend on those before it.
    pub fn on(mv: Move, game: &Game, reviewer: &mut Reviewer) -> MoveVerdict {
        reviewer.engine.new_game();
        let (comparison, position) = (reviewer.judge(game, mv), game.position());
        let mark = Mark::for_loss(comparison.loss);
        MoveVerdict {
            score: Standing::of(&comparison.played, position.side_to_move()).into(),
            mark: mark.map(|mark| mark.symbol()),
            better: mark.and_then(|_| san(position, *comparison.best.moves.first()?)),
        }
    }
}

impl Branch {
    fn new(before: &Game, mv: Move) -> Branch {
        let after = before.followed_by(mv);
        Branch {
            san: san(before.position(), mv).unwrap_or_default(),
            uci: lan(mv, Variant::Standard),
            fen: after.position().fen(),
            opening: OpeningName::of(&after).map(|name| name.to_string()),
            record: Record::default(),
            verdict: None,
            numbers: Vec::new(),
            mv,
        }
    }
}

impl Fork {
    /// At the end of `game`. A game counts once, however often it comes back to the position.
    pub fn at<'a>(game: Game, games: impl IntoIterator<Item = &'a PlayedGame<'a>>) -> Fork {
        let (key, mut record, mut moves) =
            (game.position().key(), Record::default(), Vec::<Branch>::new());
        for played in games.into_iter().filter(|played| played.course.ply_of(key).is_some()) {
            record.add(played);
            for mv in played.course.moves_from(key) {
                let known = moves.iter().position(|branch| branch.mv == mv);
                let index = known.unwrap_or(moves.len());
                moves.extend(known.is_none().then(|| Branch::new(&game, mv)));
                if moves[index].numbers.last() != Some(&played.number) {
                    moves[index].numbers.push(played.number);
                    moves[index].record.add(played);
                }
            }
        }
        moves.sort_by_key(|branch| (Reverse(branch.record.games), branch.san.clone()));
        Fork { line: Line::of(&game), record, moves, game }
    }

    /// This fork and all below it, each once and by its shortest line. Moves of fewer than `min_games`
    /// are left out, and so is everything past `plies` from here.
    pub fn all_from(root: Game, games: &[PlayedGame], min_games: u32, plies: usize) -> Vec<Fork> {
        let (visits, last_ply) = (Visits::of(games), root.moves().len() + plies);
        let mut seen = HashSet::from([root.position().key()]);
        let (mut waiting, mut forks) = (VecDeque::from([root]), Vec::new());
        while let Some(game) = waiting.pop_front() {
            let visitors = visits.to(game.position().key()).map(|index| &games[index]);
            let mut fork = Fork::at(game, visitors);
            fork.moves.retain(|branch| branch.record.games >= min_games);
            let next = fork.moves.iter().map(|branch| fork.game.followed_by(branch.mv));
            waiting.extend(next.filter(|next| {
                next.moves().len() < last_ply && seen.insert(next.position().key())
            }));
            forks.push(fork);
        }
        forks
    }
}

/// Which games reach each position, so that a whole tree does not cost a pass over all games for each fork.
struct Visits(Vec<(u64, usize)>);

impl Visits {
    fn of(games: &[PlayedGame]) -> Visits {
        let visits = games
            .iter()
            .enumerate()
            .flat_map(|(index, game)| game.course.keys.iter().map(move |key| (key.0, index)));
        let mut sorted: Vec<_> = visits.collect();
        sorted.sort_unstable();
        sorted.dedup();
        Visits(sorted)
    }

    fn to(&self, Key(key): Key) -> impl Iterator<Item = usize> {
        let rest = &self.0[self.0.partition_point(|&(other, _)| other < key)..];
        rest.iter().take_while(move |&&(other, _)| other == key).map(|&(_, index)| index)
    }
}
