//! Tests of the search as a whole.

use super::ordering::history::{Context, MoveSlots};
use super::*;
use crate::chess::testing::{find_move, position, random_plies};
use crate::chess::{Game, Move};
use crate::eval::Evaluator;
use crate::score::{Evaluation, Ply};

fn team(threads: usize) -> Team {
    let mut team = Team::new(Evaluator::new(None)).unwrap();
    team.resize(threads).unwrap();
    team
}

fn run(game: &Game, limits: &Limits, settings: &Settings, threads: usize) -> Report {
    let job =
        Job { game, limits, signals: &Signals::default(), settings, syzygy: &Default::default() };
    team(threads).search(&job, &mut TranspositionTable::new(2).unwrap(), &mut |_| {})
}

fn think(game: &Game, limits: &Limits) -> Report {
    run(game, limits, &Settings::default(), 1)
}

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(fen));
    for name in moves.split_whitespace() {
        game.play(find_move(game.position(), name)).unwrap();
    }
    game
}

fn name(mv: Option<Move>) -> String {
    format!("{:?}", mv.unwrap())
}

#[test]
fn at_depth_one_the_queen_does_not_take_a_defended_piece() {
    let defended = game("r5k1/pp3ppp/4p3/3n4/8/8/PP3PPP/3Q2K1 w", "");
    assert_ne!(name(think(&defended, &Limits::depth(1)).best_move()), "d1d5");
    let loose = game("r5k1/pp2pppp/8/3n4/8/8/PP3PPP/3Q2K1 w", "");
    assert_eq!(name(think(&loose, &Limits::depth(1)).best_move()), "d1d5");
}

#[test]
fn a_check_at_the_horizon_is_not_met_by_giving_a_piece_away() {
    for behind in ["1q4k1/5p2/6n1/6P1/1P2Q3/8/4PK2/7R b", "3n4/7k/6p1/3Q1p2/2B4q/1P6/5P2/4K3 b"] {
        let score = think(&game(behind, ""), &Limits::depth(1)).best().score;
        assert!(score.0 < 150, "{behind}: {score:?}");
    }
}

#[test]
fn pawns_are_not_thrown_away_to_delay_a_certain_loss() {
    // The bishop is shut in and the king will take it. Checks put that off, at a pawn each.
    let doomed = game("6b1/Bkp2pp1/1p5p/P7/8/8/1P3PPP/6K1 w", "");
    for depth in 1..=8 {
        assert_ne!(
            name(think(&doomed, &Limits::depth(depth)).best_move()),
            "a5a6",
            "depth {depth}"
        );
    }
}

#[test]
fn a_mate_score_comes_with_its_whole_line() {
    let mut mates = 0;
    for (start, _) in random_plies(30).step_by(12) {
        let report = think(&Game::new(start.clone()), &Limits::nodes(6000));
        let end = report
            .best()
            .moves
            .iter()
            .fold(start.clone(), |position, &mv| position.play(mv).unwrap());
        if let Some(plies) = report.best().score.plies_to_mate() {
            mates += 1;
            assert!(
                end.is_checkmate() && report.best().moves.len() == plies as usize,
                "{start:?} {report:?}"
            );
        }
    }
    assert!(mates >= 10, "only {mates} mates were met");
}

#[test]
fn a_king_hunt_sees_a_quiet_mate_just_past_the_horizon() {
    let limits = Limits { mate: Some(5), ..Limits::depth(1) };
    let report = think(&game("6k1/pp3p1p/5PpQ/8/8/8/8/K7 b", ""), &limits);
    assert_eq!(report.best().evaluation, Evaluation::Mate(-1));
}

#[test]
fn mate_on_the_hundredth_half_move_wins_and_a_later_one_does_not() {
    let evaluation = |fen| think(&game(fen, ""), &Limits::depth(8)).best().evaluation;
    assert_eq!(evaluation("k7/8/1K6/8/8/8/8/7R w - - 99 90"), Evaluation::Mate(1));
    assert_eq!(evaluation("k7/8/2K5/8/8/8/8/7R w - - 97 90"), Evaluation::Mate(2));
    assert_eq!(evaluation("k7/8/2K5/8/8/8/8/7R w - - 98 90"), Evaluation::Centipawns(0));
}

#[test]
fn only_a_third_occurrence_from_the_game_is_a_draw() {
    let (lost, shuffle) = ("3q2k1/5ppp/8/8/8/8/6PP/5K2 w", "f1g1 g8h8 g1f1 h8g8 ");
    assert!(think(&game(lost, shuffle), &Limits::depth(6)).best().score.0 < -300);
    let saved = think(&game(lost, &shuffle.repeat(2)), &Limits::depth(6));
    assert_eq!(
        (name(saved.best_move()).as_str(), saved.best().evaluation),
        ("f1g1", Evaluation::Centipawns(0))
    );
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    for (fen, evaluation) in [
        ("k7/1Q6/1K6/8/8/8/8/8 b", Evaluation::Mate(0)),
        ("k7/2Q5/1K6/8/8/8/8/8 b", Evaluation::Centipawns(0)),
    ] {
        let report = think(&game(fen, ""), &Limits::default());
        assert_eq!((report.best_move(), report.best().evaluation), (None, evaluation));
    }
}

#[test]
fn several_lines_are_distinct_sorted_and_kept_to_the_root_moves() {
    let start = Game::default();
    let root_moves =
        ["f2f3", "e2e4", "g2g4"].map(|name| find_move(start.position(), name)).to_vec();
    let report = run(
        &start,
        &Limits { root_moves, ..Limits::depth(7) },
        &Settings { lines: 9, ..Settings::default() },
        1,
    );
    let mut firsts: Vec<_> =
        report.lines.iter().map(|line| name(line.moves.first().copied())).collect();
    firsts[1..].sort();
    assert_eq!(firsts, ["e2e4", "f2f3", "g2g4"]);
    assert!(report.lines.is_sorted_by_key(|line| -line.score));
}

#[test]
fn a_node_limit_is_kept_and_gives_the_same_result_every_time() {
    let [first, second] = [(); 2].map(|()| think(&Game::default(), &Limits::nodes(20_000)));
    assert_eq!((first.nodes, &first.lines), (20_000, &second.lines));
}

#[test]
fn on_a_clock_a_forced_move_and_a_settled_mate_are_played_at_once() {
    let an_hour = Limits {
        clock: Some(Clock::new(std::time::Duration::from_secs(3600), Default::default())),
        ..Limits::default()
    };
    assert_eq!(think(&game("r2k4/8/8/8/8/8/6q1/4R2K w", ""), &an_hour).depth, 1);
    let mate = think(&game("6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w", ""), &an_hour);
    assert!(mate.best().evaluation == Evaluation::Mate(1) && mate.depth < 10);
}

#[test]
fn a_board_full_of_queens_is_searched_within_its_limit() {
    let crowded = game("qqqqqqrk/qqqqqqpp/qqqqqqqq/8/8/QQQQQQQQ/QQQQQQPP/QQQQQQRK w", "");
    let report = think(&crowded, &Limits::nodes(5000));
    assert!(report.nodes <= 5000 && crowded.position().is_legal(report.best_move().unwrap()));
}

#[test]
fn helpers_search_too_and_the_mate_is_the_same() {
    let report = run(
        &game("r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w", ""),
        &Limits::depth(10),
        &Settings::default(),
        3,
    );
    assert_eq!(report.best().evaluation, Evaluation::Mate(2));

    // Only a helper's own search can leave a mark in its history.
    let mut team = team(3);
    let (start, limits) = (Game::default(), Limits::nodes(400_000));
    let job = Job {
        game: &start,
        limits: &limits,
        signals: &Signals::default(),
        settings: &Settings::default(),
        syzygy: &Default::default(),
    };
    team.search(&job, &mut TranspositionTable::new(2).unwrap(), &mut |_| {});
    for worker in team.helpers.iter().chain([&team.main]) {
        let history = |mv| {
            worker.history.quiet(
                MoveSlots::new(start.position(), mv, Default::default()),
                Context::NONE,
                &Parameters::DEFAULT,
            )
        };
        assert!(start.position().legal_moves().into_iter().any(|mv| history(mv) != 0));
    }
}

#[test]
fn a_repetition_is_seen_one_move_ahead_exactly_when_there_is_one() {
    let mut seen = 0;
    for (start, _) in random_plies(6).step_by(10) {
        let (mut stack, mut position) = (stack::Stack::new(&Game::new(start.clone())), start);
        let (mut keys, mut ply) = (Vec::new(), Ply::ROOT);
        // A side that takes its first quiet piece move each time soon goes to and fro.
        while let Some(mv) =
            position.legal_moves().into_iter().find(|&mv| position.after(mv).halfmove_clock() > 0)
            && keys.len() < 12
        {
            let child = position.after(mv);
            stack.descend(ply, Some(MoveSlots::new(&position, mv, Default::default())), &child);
            (position, ply) = (child, ply.next());
            let repeats = position
                .legal_moves()
                .into_iter()
                .any(|mv| keys.contains(&position.after(mv).key()));
            assert_eq!(stack.can_repeat(&position, ply), repeats, "{position:?}");
            seen += usize::from(repeats);
            keys.push(position.key());
        }
    }
    assert!(seen > 50, "only {seen} repetitions were met");
}

#[test]
fn the_deepest_search_fits_the_stack_of_a_thread() {
    let blocked = game("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w", "");
    let search = move || think(&blocked, &Limits::depth(MAX_DEPTH)).depth;
    assert_eq!(crate::threads::spawn(search).unwrap().join().unwrap(), MAX_DEPTH);
}
