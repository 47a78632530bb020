//! Tests of the rules that prune, reduce and extend. They hold for any sensible parameters.

use std::ops::ControlFlow::{Break, Continue};

use super::assessment::{Assessment, Evals};
use super::doubt::{Doubt, Unrest};
use super::extensions::{Extension, Rivals};
use super::move_loop::Candidate;
use super::move_pruning::Verdict;
use super::rules::mate_distance_pruning;
use super::*;
use crate::chess::testing::{find_move, position};
use crate::chess::{Bitboard, Position};
use crate::search::Parameters;
use crate::search::ordering::history::MoveSlots;
use crate::search::transposition::Entry;

const RULES: Parameters = Parameters::DEFAULT;
/// White may play a3, check with Qa4, take a loose knight, or throw the queen away on d5.
const FEN: &str = "4k3/5ppp/4p3/3p4/6n1/8/P4PPP/3Q2K1 w";

/// A node with a null window at zero.
fn node(plies: i32) -> Node {
    Node { ply: Ply::new(4), ..Node::root(Score(-1), Score(0), Depth::whole(plies)) }
}

fn standing_at(eval: i32) -> Assessment {
    let eval = Score(eval);
    Assessment {
        entry: None,
        tt_move: None,
        in_check: false,
        evals: Evals { raw: eval, corrected: eval, estimate: eval, correction: 0 },
        is_improving: true,
        was_pv: false,
        threats: Default::default(),
        doubt: Doubt::of(&Unrest::default(), &RULES),
        is_hunting: false,
        is_hunted: false,
    }
}

fn with_entry(eval: i32, score: i32, bound: Bound, depth: i32) -> Assessment {
    let result = Some((Score(score), bound));
    let entry = Entry { best_move: None, result, raw_eval: Score(eval), depth, was_pv: true };
    Assessment { entry: Some(entry), ..standing_at(eval) }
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
        !RULES.reverse_futility_prunes(&node(3), &Assessment { was_pv: true, ..standing_at(700) })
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
    assert_eq!(verdict("a2a3", 2, 0, 0), Verdict::Search);
    assert_eq!(verdict("a2a3", 30, 0, 0), Verdict::SkipQuietMoves, "late");
    assert_eq!(verdict("a2a3", 2, 0, -900), Verdict::SkipQuietMoves, "futile");
    assert_eq!(verdict("a2a3", 1, -25_000, 900), Verdict::Skip, "history");
    assert_eq!(verdict("d1d5", 2, 0, 0), Verdict::Skip, "exchange");
    assert_eq!(verdict("d1g4", 2, 0, -1500), Verdict::Skip, "a futile capture");
    assert_eq!([verdict("d1a4", 30, 0, -900), verdict("d1g4", 30, 0, -300)], [Verdict::Search; 2]);
}

#[test]
fn a_late_move_is_searched_while_all_before_it_were_blunders() {
    let start = position(FEN);
    let late = candidate(&start, "a2a3", 30, 0);
    let verdict = |best| RULES.judge_move(&start, &node(2), &standing_at(0), &late, Score(best));
    assert_eq!([verdict(-5), verdict(-900)], [Verdict::SkipQuietMoves, Verdict::Search]);
}

#[test]
fn no_move_is_pruned_in_a_pawn_ending() {
    let pawns = position("4k3/p7/8/8/8/8/P7/4K3 w");
    let hopeless = candidate(&pawns, "a2a3", 30, -25_000);
    assert_eq!(
        RULES.judge_move(&pawns, &node(1), &standing_at(-900), &hopeless, Score(-900)),
        Verdict::Search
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
        |assessment| RULES.late_move_reduction::<NonPv>(&node(10), &assessment, &late, &child, 0);
    assert!(reduction(standing_at(-200)) > reduction(standing_at(0)));
    let stored = |score| reduction(with_entry(0, score, Bound::Exact, 3));
    assert!(stored(-50) > stored(50));
    assert!(
        reduction(Assessment { is_hunted: true, ..standing_at(0) }) > reduction(standing_at(0))
    );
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
    let with_move =
        Assessment { tt_move: Some(find_move(&position(FEN), "a2a3")), ..standing_at(0) };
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
