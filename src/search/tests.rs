//! Tests of the search as a whole, and of its rules one by one.

use std::ops::ControlFlow::{Break, Continue};

use super::alpha_beta::{Candidate, mate_distance_pruning};
use super::extensions::{Extension, Rivals};
use super::history::{Context, MoveSlots};
use super::node::{Depth, MAX_DEPTH, Node, NonPv, Pv, Stack};
use super::parameters::Parameters;
use super::pruning::MovePruning;
use super::static_eval::{Evals, NodeEval, Uncertainty, Unrest};
use super::threads::ThreadPool;
use super::time_manager::{Clock, Limits, Signals};
use super::transposition::{Entry, TranspositionTable};
use super::{Job, Report, Settings};
use crate::chess::testing::{find_move, position, random_plies};
use crate::chess::{Bitboard, Game, Move, Position};
use crate::eval::Evaluator;
use crate::score::{Bound, Evaluation, Ply, Score};

fn pool(threads: usize) -> ThreadPool {
    let mut pool = ThreadPool::new(Evaluator::new(None)).unwrap();
    pool.resize(threads).unwrap();
    pool
}

fn run(game: &Game, limits: &Limits, settings: &Settings, threads: usize) -> Report {
    let job =
        Job { game, limits, signals: &Signals::default(), settings, syzygy: &Default::default() };
    pool(threads).search(&job, &mut TranspositionTable::new(2).unwrap(), &mut |_| {})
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
    let mut threads = pool(3);
    let (start, limits) = (Game::default(), Limits::nodes(400_000));
    let job = Job {
        game: &start,
        limits: &limits,
        signals: &Signals::default(),
        settings: &Settings::default(),
        syzygy: &Default::default(),
    };
    threads.search(&job, &mut TranspositionTable::new(2).unwrap(), &mut |_| {});
    for worker in threads.helpers.iter().chain([&threads.main]) {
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
        let (mut stack, mut position) = (Stack::new(&Game::new(start.clone())), start);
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
    assert_eq!(crate::util::threads::spawn(search).unwrap().join().unwrap(), MAX_DEPTH);
}

const RULES: Parameters = Parameters::DEFAULT;
/// White may play a3, check with Qa4, take a loose knight, or throw the queen away on d5.
const FEN: &str = "4k3/5ppp/4p3/3p4/6n1/8/P4PPP/3Q2K1 w";

/// A node with a null window at zero.
fn node(plies: i32) -> Node {
    Node { ply: Ply::new(4), ..Node::root(Score(-1), Score(0), Depth::whole(plies)) }
}

fn standing_at(eval: i32) -> NodeEval {
    let eval = Score(eval);
    NodeEval {
        entry: None,
        tt_move: None,
        in_check: false,
        evals: Evals { raw: eval, corrected: eval, estimate: eval, correction: 0 },
        is_improving: true,
        was_pv: false,
        threats: Default::default(),
        uncertainty: Uncertainty::of(&Unrest::default(), &RULES),
        is_hunting: false,
        is_hunted: false,
    }
}

fn with_entry(eval: i32, score: i32, bound: Bound, depth: i32) -> NodeEval {
    let result = Some((Score(score), bound));
    let entry = Entry { best_move: None, result, raw_eval: Score(eval), depth, was_pv: true };
    NodeEval { entry: Some(entry), ..standing_at(eval) }
}

fn candidate(position: &Position, name: &str, number: i32, history: i32) -> Candidate {
    Candidate {
        slots: MoveSlots::new(position, find_move(position, name), Bitboard::EMPTY),
        number,
        history,
        is_killer: false,
    }
}

#[test]
fn reverse_futility_wants_a_wide_lead_near_the_horizon_and_off_the_pv() {
    assert!(RULES.reverse_futility_prunes(&node(3), &standing_at(700)));
    assert!(!RULES.reverse_futility_prunes(&node(3), &standing_at(10)));
    assert!(!RULES.reverse_futility_prunes(&node(20), &standing_at(9000)));
    assert!(
        !RULES.reverse_futility_prunes(&node(3), &NodeEval { was_pv: true, ..standing_at(700) })
    );
}

#[test]
fn a_pass_is_tried_only_above_beta_and_the_more_briefly_the_further_above() {
    let cut_node = Node { is_cut_node: true, ..node(12) };
    let depth = |eval| RULES.null_move_depth(&cut_node, &standing_at(eval));
    assert_eq!(RULES.null_move_depth(&node(12), &standing_at(900)), None);
    assert_eq!(depth(-1), None);
    assert!(depth(900).unwrap() < depth(400).unwrap() && depth(400).unwrap() < Depth::whole(10));
}

#[test]
fn the_table_stands_in_for_probcut_only_with_a_deep_and_high_lower_bound() {
    let cuts = |score, bound, depth| {
        RULES.stored_probcut(&position(FEN), &node(12), &with_entry(0, score, bound, depth))
    };
    assert!(cuts(1500, Bound::Lower, 11));
    assert!(!cuts(20, Bound::Lower, 11) && !cuts(1500, Bound::Upper, 11));
    assert!(!cuts(1500, Bound::Lower, 2));
    assert!(!cuts(Score::mate_at(Ply::new(9)).0, Bound::Lower, 11));
}

#[test]
fn each_rule_skips_its_own_kind_of_move() {
    let start = position(FEN);
    let verdict = |name, number, history, eval| {
        RULES.judge_move(
            &start,
            &node(2),
            &standing_at(eval),
            &candidate(&start, name, number, history),
            Score(eval),
        )
    };
    assert_eq!(verdict("a2a3", 2, 0, 0), MovePruning::Search);
    assert_eq!(verdict("a2a3", 30, 0, 0), MovePruning::SkipQuietMoves, "late");
    assert_eq!(verdict("a2a3", 2, 0, -900), MovePruning::SkipQuietMoves, "futile");
    assert_eq!(verdict("a2a3", 1, -25_000, 900), MovePruning::Skip, "history");
    assert_eq!(verdict("d1d5", 2, 0, 0), MovePruning::Skip, "exchange");
    assert_eq!(verdict("d1g4", 2, 0, -1500), MovePruning::Skip, "a futile capture");
    assert_eq!(
        [verdict("d1a4", 30, 0, -900), verdict("d1g4", 30, 0, -300)],
        [MovePruning::Search; 2]
    );
}

#[test]
fn a_late_move_is_searched_while_all_before_it_were_blunders() {
    let start = position(FEN);
    let late = candidate(&start, "a2a3", 30, 0);
    let verdict = |best| RULES.judge_move(&start, &node(2), &standing_at(0), &late, Score(best));
    assert_eq!([verdict(-5), verdict(-900)], [MovePruning::SkipQuietMoves, MovePruning::Search]);
}

#[test]
fn no_move_is_pruned_in_a_pawn_ending() {
    let pawns = position("4k3/p7/8/8/8/8/P7/4K3 w");
    let hopeless = candidate(&pawns, "a2a3", 30, -25_000);
    assert_eq!(
        RULES.judge_move(&pawns, &node(1), &standing_at(-900), &hopeless, Score(-900)),
        MovePruning::Search
    );
}

#[test]
fn later_moves_are_reduced_more_and_promising_ones_less() {
    let start = position(FEN);
    let reduction = |node: Node, name, number, history| {
        let candidate = candidate(&start, name, number, history);
        RULES.late_move_reduction::<NonPv>(
            &node,
            &standing_at(0),
            &candidate,
            &start.after(candidate.slots.mv),
            0,
        )
    };
    let usual = reduction(node(10), "a2a3", 8, 0);
    assert!(usual > Depth::PLY && reduction(node(1), "a2a3", 8, 0) == Depth::ZERO);
    for more in [
        reduction(node(10), "a2a3", 30, 0),
        reduction(node(20), "a2a3", 8, 0),
        reduction(Node { is_cut_node: true, ..node(10) }, "a2a3", 8, 0),
    ] {
        assert!(more > usual);
    }
    for less in [
        reduction(node(10), "a2a3", 8, 9000),
        reduction(node(10), "d1a4", 8, 0),
        reduction(node(10), "d1g4", 8, 0),
    ] {
        assert!(less < usual);
    }
}

#[test]
fn a_move_is_reduced_more_where_the_evaluation_or_the_table_gives_no_hope() {
    let start = position(FEN);
    let late = candidate(&start, "a2a3", 8, 0);
    let child = start.after(late.slots.mv);
    let reduction =
        |node_eval| RULES.late_move_reduction::<NonPv>(&node(10), &node_eval, &late, &child, 0);
    assert!(reduction(standing_at(-200)) > reduction(standing_at(0)));
    let stored = |score| reduction(with_entry(0, score, Bound::Exact, 3));
    assert!(stored(-50) > stored(50));
    assert!(reduction(NodeEval { is_hunted: true, ..standing_at(0) }) > reduction(standing_at(0)));
}

#[test]
fn near_the_horizon_a_tt_move_that_cut_off_against_the_odds_seems_singular() {
    let seems = |plies, eval, bound| {
        let cut_node = Node { is_cut_node: true, ..node(plies) };
        RULES.seems_singular(&cut_node, &with_entry(eval, 30, bound, 1))
    };
    assert!(seems(2, -300, Bound::Lower));
    assert!(!seems(2, 50, Bound::Lower) && !seems(2, -300, Bound::Upper));
    assert!(!seems(20, -300, Bound::Lower));
}

#[test]
fn a_deep_node_that_should_have_a_tt_move_is_reduced_without_one() {
    let with_move = NodeEval { tt_move: Some(find_move(&position(FEN), "a2a3")), ..standing_at(0) };
    assert!(RULES.internal_iterative_reduction::<Pv>(&node(12), &standing_at(0)) > Depth::ZERO);
    assert_eq!(RULES.internal_iterative_reduction::<Pv>(&node(12), &with_move), Depth::ZERO);
    assert_eq!(
        RULES.internal_iterative_reduction::<NonPv>(&node(12), &standing_at(0)),
        Depth::ZERO
    );
}

#[test]
fn a_tt_move_is_extended_by_how_far_it_stands_out() {
    let rivals = |score| Rivals { stored: Score(30), target: Score(-20), score: Score(score) };
    let [quiet, capture] = ["a2a3", "d1g4"].map(|name| find_move(&position(FEN), name));
    let judged = |score, doubled| {
        RULES.judge_singularity::<NonPv>(&node(10), rivals(score), capture, doubled)
    };
    assert_eq!(
        RULES.judge_singularity::<NonPv>(&node(10), rivals(-2000), quiet, 0),
        Continue(Extension::Triple)
    );
    assert_eq!(judged(-500, 0), Continue(Extension::Double));
    assert_eq!(judged(-500, 99), Continue(Extension::Single));
    assert_eq!(judged(-10, 0), Continue(Extension::Negative));
    assert_eq!(judged(15, 0), Break(Score(15)), "multi-cut");
    assert_eq!(
        RULES.judge_singularity::<Pv>(&node(10), rivals(-500), quiet, 0),
        Continue(Extension::Single)
    );
}

#[test]
fn a_check_with_one_reply_is_extended_the_most() {
    let extension = |fen| RULES.forcing_extension(&position(fen));
    let (one_reply, check) =
        (extension("R5k1/5pp1/8/8/8/8/8/6K1 b"), extension("R5k1/8/8/8/8/8/8/6K1 b"));
    assert!(one_reply > check && extension(FEN) == Depth::ZERO);
}

#[test]
fn a_node_too_deep_to_better_a_known_mate_is_pruned() {
    let after_mate_at =
        |ply| Node { alpha: Score::mate_at(Ply::new(ply)), beta: Score::INFINITE, ..node(5) };
    assert_eq!(mate_distance_pruning(&after_mate_at(5)), Some(Score::mate_at(Ply::new(5))));
    assert_eq!(mate_distance_pruning(&after_mate_at(7)), None);
}

#[test]
fn hindsight_gives_a_ply_back_to_a_move_that_gained_and_takes_one_from_a_blunder() {
    let change =
        |reduction, gain| RULES.hindsight::<NonPv>(&node(6), Depth::whole(reduction), gain);
    assert_eq!([change(8, 50), change(8, -2000)], [Depth::PLY, Depth::whole(-1)]);
    assert_eq!([change(0, 50), change(0, -2000)], [Depth::ZERO; 2]);
}

#[test]
fn the_kind_of_limit_does_not_change_the_search() {
    let cornered = game("r1bq1r1k/pp2nppp/2n5/3p4/2BP4/2N2N2/PP3PPP/R2Q1RK1 w", "c4d5 f7f5");
    let clock = Some(Clock::new(std::time::Duration::from_secs(1 << 30), Default::default()));
    let nodes = |settings: &Settings, clock| {
        run(&cornered, &Limits { clock, ..Limits::depth(4) }, settings, 1).nodes
    };
    assert_eq!(nodes(&Settings::default(), None), nodes(&Settings::default(), clock));
    assert_ne!(
        nodes(&Settings::default(), None),
        nodes(&Settings { is_analysis: true, ..Settings::default() }, None)
    );
}
