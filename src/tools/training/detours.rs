//! Detours: a random move from a position of a game, and the next few moves as the engine plays them.
//!
//! Nearly all that a search evaluates lies behind a bad move, where no game goes. A network that knows
//! only games misjudges those positions, and the search is drawn to whichever it overrates. What is
//! wrong with them mostly shows at once, so a few short searches are enough to teach it.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::record::{GameRecord, Sample};
use super::self_play::{choose, likeliest_result};
use super::side_lines::LONGEST_SIDE_LINE;
use crate::chess::{Game, Move, Position};
use crate::engine::Engine;
use crate::eval::nnue::Fingerprint;
use crate::score::Score;
use crate::util::random::Random;

/// The share of a game's open positions from which detours set out.
const FORKS: f64 = 0.4;
/// A detour sets out from the end of the one before, since a search strays by more than one move.
const IN_A_ROW: usize = 4;
/// Beyond this score a position is as good as decided, and teaches little.
const DECIDED: i32 = 350;
/// How much likelier than a quiet move these are chosen, roughly as a search favours them.
const FORCING_WEIGHT: f32 = 3.0;
const LOSING_WEIGHT: f32 = 0.3;

/// Detours from a game, with `nodes` for each move, each as a short game of its own.
pub fn from_game(
    game: &GameRecord,
    engine: &mut Engine,
    nodes: u64,
    random: &mut Random,
) -> Vec<GameRecord> {
    let mut detours = Vec::new();
    for mut fork in game.samples() {
        if !random.random_bool(FORKS) {
            continue;
        }
        for _ in 0..IN_A_ROW {
            let Some(start) = stray_from(&fork, random) else { break };
            let detour = line_from(start, engine, game.teacher, nodes);
            let Some(end) = detour.samples().last() else { break };
            detours.push(detour);
            fork = end;
        }
    }
    detours
}

fn is_decided(score: Score) -> bool {
    score.0.abs() > DECIDED
}

/// The position after a random move, unless the fork is decided already.
fn stray_from(fork: &Sample, random: &mut Random) -> Option<Position> {
    if is_decided(fork.score) {
        return None;
    }
    let (position, moves) = (&fork.position, fork.position.legal_moves());
    let mv = moves.choose_weighted(random, |&mv| weight(position, mv)).ok()?;
    Some(position.after(*mv))
}

fn weight(position: &Position, mv: Move) -> f32 {
    let is_forcing = mv.is_noisy() || position.after(mv).in_check();
    let by_force = if is_forcing { FORCING_WEIGHT } else { 1.0 };
    by_force * if position.see_at_least(mv, 0) { 1.0 } else { LOSING_WEIGHT }
}

/// It has no move if the game is over at `start`.
fn line_from(
    start: Position,
    engine: &mut Engine,
    teacher: Option<Fingerprint>,
    nodes: u64,
) -> GameRecord {
    let (mut game, mut plies) = (Game::new(start.clone()), Vec::new());
    while plies.len() < LONGEST_SIDE_LINE && game.outcome().is_none() {
        let choice = choose(engine, &game, nodes);
        game.play(choice.mv).expect("the search gives legal moves");
        plies.push((choice.mv, choice.score));
        if is_decided(choice.score) {
            break;
        }
    }
    let result = likeliest_result(&game, plies.last().map(|&(_, score)| score));
    GameRecord { start, plies, result, teacher }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::training::datagen::Mix;
    use crate::tools::training::self_play::{self, Terms};
    use crate::tools::training::side_lines::is_side_line;
    use crate::util::random::random_for;

    #[test]
    fn each_detour_is_one_move_away_from_an_open_position_of_the_game_or_of_the_detour_before() {
        let mut engine = Engine::with_hash(1).unwrap();
        let (teacher, adjudication) = (engine.fingerprint(), Some(Mix::PLAIN.adjudication));
        let terms = Terms { nodes: 30, has_takebacks: false, adjudication };
        let game = self_play::play(&mut engine, teacher, Position::start(), terms).remove(0);
        let detours = from_game(&game, &mut engine, terms.nodes, &mut random_for(1, 0));
        assert!(detours.len() >= 5, "{} detours", detours.len());
        let mut end_of_last = None;
        for detour in &detours {
            assert_eq!(GameRecord::decode(2, &detour.encode()).as_ref(), Some(detour));
            assert!(is_side_line(detour) && detour.teacher == Some(teacher));
            let leads_there = |fork: Sample| {
                let mut moves = fork.position.legal_moves().into_iter();
                !is_decided(fork.score) && moves.any(|mv| fork.position.after(mv) == detour.start)
            };
            assert!(game.samples().chain(end_of_last).any(leads_there), "{:?}", detour.start);
            end_of_last = detour.samples().last();
        }
    }
}
