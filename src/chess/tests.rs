//! Tests of the rules that need the module's insides. The others are in `tests/rules.rs`.

use std::collections::HashSet;

use super::testing::{find_move, position, random_plies};
use super::*;

#[test]
fn a_position_reached_by_moves_equals_one_set_up_afresh() {
    for (before, mv) in random_plies(150) {
        let after = before.after(mv);
        let fresh = Setup::from(&after).into_position().unwrap();
        assert_eq!(after.key(), fresh.key(), "{before:?} {mv:?}");
        assert_eq!(after, fresh);
    }
}

#[test]
fn a_null_move_leaves_no_en_passant_in_the_key() {
    let passed = position("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1").after_null_move();
    assert_eq!(passed, position("4k3/8/8/3pP3/8/8/8/4K3 b - - 1 1"));
}

#[test]
fn of_all_move_codes_exactly_the_generated_ones_are_pseudo_legal() {
    let interesting = |(index, (position, mv)): &(usize, (Position, Move))| {
        let is_special = mv.is_castling() || mv.is_en_passant() || mv.promotion().is_some();
        is_special || index % 40 == 0 || position.in_check() && index % 4 == 0
    };
    for (_, (position, _)) in random_plies(24).enumerate().filter(interesting) {
        let mut generated = MoveList::new();
        position.add_pseudo_legal_moves(&mut generated);
        let all = (0..=u16::MAX).filter_map(Move::from_code);
        let accepted: HashSet<Move> = all.filter(|&mv| position.is_pseudo_legal(mv)).collect();
        assert_eq!(accepted.len(), generated.len(), "{position:?}");
        assert_eq!(accepted, generated.into_iter().collect(), "{position:?}");
    }
}

#[test]
fn each_stage_emits_only_its_own_moves() {
    for (position, _) in random_plies(30) {
        position.noisy_moves(|mv| assert!(mv.is_noisy()));
        position.quiet_moves(|mv| assert!(!mv.is_noisy()));
    }
}

#[test]
fn exchanges_have_their_exact_value() {
    for (fen, name, value) in [
        ("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "e4d5", 100),
        ("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1", "d2d5", -850),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", -400),
        ("4k3/3p4/8/8/8/8/3R4/3RK3 w - - 0 1", "d2d7", 100),
        ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6 0 1", "e5d6", 0),
        ("7r/P7/4k3/8/8/8/8/4K3 w - - 0 1", "a7a8=Q", -100),
        ("4k3/8/2p5/8/8/2N5/8/4K3 w - - 0 1", "c3d5", -320),
    ] {
        let position = position(fen);
        let mv = find_move(&position, name);
        assert!(position.see_at_least(mv, value), "{fen}");
        assert!(!position.see_at_least(mv, value + 1), "{fen}");
    }
}

#[test]
fn chess960_numbers_give_960_different_starts() {
    let starts: HashSet<String> =
        (0..ARRANGEMENTS).map(|n| Position::chess960(n, n).unwrap().fen()).collect();
    assert_eq!(starts.len(), 960);
    let mixed = Position::chess960(0, 959).unwrap();
    assert_eq!(mixed.fen(), "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFca - 0 1");
    assert_eq!(Position::chess960(960, 0), None);
}
