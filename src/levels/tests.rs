use std::collections::HashSet;

use super::candidate_move::CandidateMove;
use super::features::Shortfall;
use super::situation::Situation;
use super::weights::WEIGHTS;
use super::*;
use crate::chess::testing::{find_move, position};
use crate::chess::{Bitboard, Game, Move, Square};
use crate::endgame::Syzygy;
use crate::eval::Evaluator;
use crate::score::Score;
use crate::search::{Job, Limits, Report, Settings, Signals};
use crate::util::random::random_for;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq";
/// The knight can take the queen.
const LOOSE_QUEEN: &str = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 9";

fn level(level: u32) -> Handicap {
    Strength { level, ..Strength::default() }.handicap().unwrap()
}

fn first_move(game: &Game, limits: &Limits, play: impl FnOnce(&Job) -> Report) -> Move {
    let (signals, settings) = (&Signals::default(), &Settings::default());
    play(&Job { game, limits, signals, settings, syzygy: &Syzygy::default() }).best().moves[0]
}

/// What is played in a hundred tries, perhaps with the piece on one square unseen.
fn choices(fen: &str, handicap: Handicap, overlooked: Option<&str>) -> Vec<String> {
    let (game, mut skill_limiter) = (Game::new(position(fen)), SkillLimiter::new().unwrap());
    let overlooked = overlooked.map(|name| Bitboard::of(Square::from_name(name).unwrap()));
    let choice = |seed| {
        let random = &mut random_for(1, seed);
        let mv = first_move(&game, &Limits::default(), |job| match overlooked {
            Some(pieces) => skill_limiter.play_overlooking(pieces, job, handicap, random),
            None => skill_limiter.play(job, handicap, random),
        });
        format!("{mv:?}")
    };
    (0..100).map(choice).collect()
}

fn count(moves: &[String], wanted: &[&str]) -> usize {
    moves.iter().filter(|mv| wanted.contains(&mv.as_str())).count()
}

#[test]
fn a_beginner_mostly_opens_in_the_centre_and_still_varies() {
    let moves = choices(START, level(3), None);
    assert!((75..100).contains(&count(&moves, &["e2e4", "d2d4", "c2c4", "g1f3"])));
    assert!(moves.iter().collect::<HashSet<_>>().len() >= 4);
}

#[test]
fn a_loose_queen_is_taken_unless_it_is_overlooked() {
    let takes =
        |handicap, overlooked| count(&choices(LOOSE_QUEEN, handicap, overlooked), &["f3h4"]);
    assert!(takes(Handicap { oversight: 0.0, ..level(5) }, None) >= 85);
    assert_eq!(takes(level(5), Some("h4")), 0);
    assert!((55..95).contains(&takes(level(0), None)));
}

#[test]
fn a_piece_is_lost_to_the_defender_that_was_overlooked() {
    // The rook on d5 looks free, but the bishop guards it from afar.
    let fen = "b5k1/5ppp/8/3r4/8/7P/5PP1/3Q2K1 w - - 0 30";
    let takes = |overlooked| count(&choices(fen, level(9), Some(overlooked)), &["d1d5"]);
    assert!(takes("a8") > 90 && takes("h7") < 10);
}

#[test]
fn the_weakest_level_mates_a_bare_king_with_a_queen_or_a_rook() {
    let mut skill_limiter = SkillLimiter::new().unwrap();
    for fen in ["8/8/8/4k3/8/8/8/KQ6 w", "8/8/8/4k3/8/8/8/KR6 w", "7r/7k/8/8/8/3K4/8/8 b"] {
        let (mut game, random) = (Game::new(position(fen)), &mut random_for(2, 0));
        let winner = game.position().side_to_move();
        while game.outcome().is_none() {
            let handicap = level(if game.position().side_to_move() == winner { 0 } else { 12 });
            let mv = first_move(&game, &Limits::default(), |job| {
                skill_limiter.play(job, handicap, random)
            });
            game.play_or_pass(Some(mv));
        }
        assert!(game.position().is_checkmate(), "{fen}");
    }
}

#[test]
fn a_level_keeps_to_the_moves_that_it_is_allowed_even_if_it_overlooks_them() {
    let game = Game::new(position(LOOSE_QUEEN));
    let takes = find_move(game.position(), "f3h4");
    let limits = Limits { root_moves: vec![takes], ..Limits::default() };
    let mv = first_move(&game, &limits, |job| {
        let queen = Bitboard::of(takes.to());
        SkillLimiter::new().unwrap().play_overlooking(queen, job, level(0), &mut random_for(3, 0))
    });
    assert_eq!(mv, takes);
}

#[test]
fn each_level_looks_further_and_overlooks_less_than_the_one_below() {
    let handicaps: Vec<_> = (0..TOP_LEVEL).map(level).collect();
    assert!(handicaps.is_sorted_by(|low, high| {
        low.nodes < high.nodes
            && low.oversight > high.oversight
            && low.book_depth() <= high.book_depth()
    }));
    assert_eq!([level(0).book_depth(), level(15).book_depth()], [1, 11]);
    assert!(Strength::default().handicap().is_none());
    assert!(ELO_RANGE.map(Handicap::at).all(|handicap| handicap.is_some()));
}

#[test]
fn every_feature_has_been_fitted() {
    assert!(feature_names().eq(WEIGHTS.iter().map(|(name, ..)| *name)));
    assert_eq!(feature_names().collect::<HashSet<_>>().len(), FEATURE_COUNT);
}

#[test]
fn no_rating_likes_a_move_for_scoring_worse() {
    for (rating, best) in ELO_RANGE.step_by(100).flat_map(|rating| [(rating, 0), (rating, 900)]) {
        let soundness = |loss: i32| {
            let (best, score) = (Score(best), Score(best - loss));
            Policy::at(rating).soundness(Shortfall { best, score, has_forcing_reply: false })
        };
        assert!([0, 30, 200, 900].map(soundness).is_sorted_by(|one, next| one > next), "{rating}");
    }
}

#[test]
fn moves_are_named_as_a_player_would_name_them() {
    let mut game = Game::new(position(START));
    for name in ["e2e4", "d7d5", "e4d5"] {
        game.play_or_pass(Some(find_move(game.position(), name)));
    }
    let situation = Situation::of(&game, Bitboard::EMPTY);
    let has = |name, feature| {
        let mv = find_move(game.position(), name);
        let candidate_moves = CandidateMove::of_each(&[mv], &situation, &mut Evaluator::new(None));
        feature_names()
            .zip(features::looks(&candidate_moves[0]))
            .any(|found| found == (feature, 1.0))
    };
    assert!(has("d8d5", "recaptures") && has("d8d5", "wins material") && !has("g8f6", "captures"));
    assert!(has("g8f6", "develops a knight") && has("g8f6", "brings a knight to f3"));
    assert!(has("b8c6", "gives a piece away") && !has("g8f6", "gives material away"));
    assert!(has("e8d7", "moves the king before castling"));
}
