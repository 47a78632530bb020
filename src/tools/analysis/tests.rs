//! Tests of the reasons. The lines are given, so these do not depend on the network.

use super::diagnosis::{Case, settled};
use super::motifs::tactics_in;
use super::reviewer::Reviewer;
use crate::chess::testing::{position, random_plies};
use crate::chess::{Game, Move, PieceKind, Position, Square};
use crate::engine::{Bound, Chances, Engine, Evaluation, Limits, Line, Signals};
use crate::notation::pgn::read_moves;
use crate::score::Score;

fn moves(start: &Position, text: &str) -> Vec<Move> {
    read_moves(start.clone(), text).unwrap().moves().to_vec()
}

/// A line that ends in `#` is a mate, for the side that gives it.
fn line(start: &Position, (text, centipawns): (&str, i32)) -> Line {
    let moves = moves(start, text);
    let mate = (moves.len() as i32 + 1) / 2 * if moves.len() % 2 == 1 { 1 } else { -1 };
    let evaluation = if text.ends_with('#') {
        Evaluation::Mate(mate)
    } else {
        Evaluation::Centipawns(centipawns)
    };
    Line {
        moves,
        evaluation,
        chances: Chances::DRAW,
        bound: Bound::Exact,
        score: Score(centipawns),
        verdict: None,
    }
}

fn reason_after(
    last_capture: Option<(PieceKind, Square)>,
    fen: &str,
    played: (&str, i32),
    best: (&str, i32),
) -> String {
    let position = &position(fen);
    let [played, best] = &[played, best].map(|given| settled(position, &line(position, given)));
    Case { position, played, best, last_capture }.reason(|| None).to_string()
}

fn reason(fen: &str, played: (&str, i32), best: (&str, i32)) -> String {
    reason_after(None, fen, played, best)
}

#[test]
fn each_tactic_is_named_with_its_pieces() {
    for (fen, line, named) in [
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7+ Kd7 Nxa8", "Nc7+ forks king and rook"),
        ("4k3/8/4n3/8/3P4/8/8/4RK2 w", "d5 Kd7 dxe6+", "d5 uses the pin on the knight"),
        ("8/8/8/q3k3/8/8/8/1K5R w", "Rh5+ Kd6 Rxa5", "Rh5+ skewers king and queen"),
        (
            "3q2k1/7p/8/8/8/3B4/8/1K1R4 w",
            "Bxh7+ Kxh7 Rxd8",
            "Bxh7+ discovers an attack on the queen",
        ),
        ("4k3/8/8/3n4/8/8/8/3RK3 w", "Rxd5", "Rxd5 takes the hanging knight"),
        ("r3k3/8/8/8/8/1P6/b1P5/R3K3 b", "Kd7", ""),
        ("4k3/8/8/8/8/1P6/b1P5/2K5 w", "Kb2 Kd7 Kxa2", "Kb2 traps the bishop"),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w", "Ra8#", "Ra8# mates on the back rank"),
        ("6k1/5ppp/8/8/8/3B4/8/R3K3 w", "Ra8#", ""),
        ("4k3/8/8/8/4N3/8/8/4RK2 w", "Nf6+", "Nf6+ gives a double check"),
        ("6k1/8/4q3/8/2P5/8/6B1/6K1 w", "Bd5", "Bd5 uses the pin on the queen"),
        ("6k1/8/4q3/8/8/8/6B1/6K1 w", "Bd5", ""),
        ("8/P6k/8/8/8/8/8/4K3 w", "a8=Q", "a8=Q promotes"),
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7+ Kd7 Nd5", ""),
    ] {
        let start = position(fen);
        let found: Vec<_> =
            tactics_in(&start, &moves(&start, line)).iter().map(ToString::to_string).collect();
        assert_eq!(found.join("; "), named);
    }
}

#[test]
fn a_mate_or_a_stalemate_is_named_only_if_the_move_is_to_blame() {
    let back_rank = "r5k1/5ppp/8/8/8/8/1P3PPP/6K1 w";
    assert_eq!(
        reason(back_rank, ("b3 Ra1#", -9000), ("Kf1", -500)),
        "allows mate in 1, where Ra1# mates on the back rank"
    );
    assert!(!reason(back_rank, ("b3 Ra1#", -9000), ("b4 Ra1#", -9000)).contains("mate"));
    assert_eq!(
        reason("k7/8/1K6/8/8/8/8/2Q5 w", ("Qc2 Kb8", 900), ("Qc8#", 9000)),
        "misses mate in 1"
    );
    assert_eq!(reason("k7/8/1K6/8/8/8/8/2Q5 w", ("Qc7", 0), ("Qc6+ Kb8", 900)), "gives stalemate");
}

#[test]
fn only_what_the_move_itself_costs_is_named_as_lost() {
    let bishop_just_lost = Square::from_name("d4").map(|square| (PieceKind::Bishop, square));
    assert_eq!(
        reason_after(
            bishop_just_lost,
            "2kr3r/p1p2p2/1p4p1/1Q6/3p2pq/N1P3R1/PP3KP1/R7 w",
            ("cxd4 Rxd4 Rc1 Rf4+ Ke2 Qxg3 Kd1", -650),
            ("Qa6+ Kb8 Nb5 Qf6+", 0)
        ),
        "loses the rook to Rxd4"
    );
    assert_eq!(
        reason(
            "6r1/1k5q/p1p2p2/1pPnp2P/1P4P1/2P2Q2/P2R1P2/4RK2 w",
            ("Qf5 Qxf5 gxf5 Rh8 Rxd5 cxd5 Rd1 Kc6", 200),
            ("Rxd5 cxd5 Qxd5+ Ka7 Rd1 Kb8", 660)
        ),
        "allows Qxf5, which leaves doubled pawns"
    );
    assert_eq!(
        reason(
            "8/8/8/r7/1nR5/4P3/2p1kPK1/8 w",
            ("Rxc2+ Nxc2 Kg3 Rg5+ Kf4", -860),
            ("e4 Rg5+ Kh3 Kd3 Rxc2 Nxc2 Kh4 Rg1", -470)
        ),
        "allows Nxc2, which wins a rook for a pawn"
    );
}

#[test]
fn a_hanging_piece_comes_before_a_plan_and_a_late_recapture_is_no_reason() {
    let hangs = reason(
        "r1b3k1/pp3rPp/2n5/6N1/8/4p3/P2RBPP1/5K1R w",
        ("Bg4 Bxg4 Rd3 Rxf2+ Kg1 Rf5 Rxh7 e2 Re3", -560),
        ("Bc4 exd2 Bxf7+ Kxg7 Rxh7+ Kf6 Ne4+ Ke5", 100),
    );
    assert!(hangs.contains("Bxg4"), "{hangs}");
    let reason = reason_after(
        Square::from_name("g7").map(|square| (PieceKind::Pawn, square)),
        "r1b2rk1/pp4Pp/2n5/6N1/8/4p3/P2RBPP1/5K1R b",
        ("Rf7 Bc4 exd2 Bxf7+ Kxg7 Rxh7+ Kf6 Ne4+ Ke5", -100),
        ("Rf5 Bc4+ Kxg7 Rxh7+ Kg6 Rd6+ Kxg5 f3", 160),
    );
    assert!(!reason.contains("take back"), "{reason}");
}

#[test]
fn a_pawn_that_promotes_by_a_capture_is_named_by_its_own_file() {
    assert_eq!(
        reason(
            "r7/PR6/KP6/8/5P2/4k3/8/1r6 b",
            ("Kxf4 Rb8 Ra1+ Kb7 Rxb8+ axb8=Q+ Kf5", -680),
            ("Ra1+ Kb5 Kxf4 Re7 Rf8", -50)
        ),
        "lets the a-pawn promote"
    );
}

#[test]
fn material_is_claimed_only_if_the_line_and_the_score_bear_it_out() {
    let fen = "4k3/5ppp/5n2/8/8/3P4/5PPP/3QK3 b";
    let (drops, calm) = ("Ng4 Qa4+ Kf8 Qxg4 g6", ("Kf8 Kf1", 0));
    assert_eq!(reason(fen, (drops, -300), calm), "loses the knight, as Qa4+ forks king and knight");
    assert!(!reason(fen, (drops, -100), calm).contains("loses"), "the score does not agree");
    assert!(
        !reason(fen, (drops, -300), ("Ne4 dxe4 g6", 0)).contains("loses"),
        "it was lost anyway"
    );
    let traded = "4k3/8/4p3/3n4/8/2N5/8/4K3 b";
    for played in ["Ke7 Nxd5+ exd5 Kd2", "Ke7 Nxd5+"] {
        assert!(!reason(traded, (played, -300), ("Nf6 Kd2", 0)).contains("loses"));
    }
    let ending = "8/5k1p/p4p2/1pp2P2/8/P5R1/1r6/6K1 w";
    assert_eq!(
        reason(ending, ("Rg2 Rxg2+ Kf1 Ra2 Ke1", -900), ("Rh3 Kg7", -350)),
        "trades into a lost pawn ending after Rxg2+"
    );
    let exchange = "4k3/2p5/3r4/8/4N3/8/8/4K3 w";
    assert_eq!(
        reason(exchange, ("Ke2 Rd8", -300), ("Nxd6+ cxd6 Ke2", 0)),
        "misses a win of the exchange with Nxd6+"
    );
}

#[test]
fn material_that_falls_anyway_or_need_not_fall_is_not_claimed() {
    for (fen, played, best) in [
        (
            "5rk1/p1Q2pp1/7q/3p4/3P2b1/4R1Pp/PP1N1P1P/6K1 b",
            ("Be6 Qxa7 Rc8 Nf1 Rc1", 0),
            ("Rc8 Qxa7 Rc2 Nf1 Rxb2 Qb8+", 120),
        ),
        (
            "rn3rk1/p4pb1/b1pp3p/1q2p3/1p1P2pP/1B2Q1P1/PPP1N1PN/4RRK1 b",
            ("h5 Qg5 Nd7 Qe7 d5 Qxd7 c5", -400),
            ("Bc8 Kh1", 0),
        ),
        (
            "5rk1/pp6/6Pq/3Br2P/3bp1Q1/P4n2/1P3P2/2R2R1K b",
            ("Kh8 g7+ Qxg7 Qxg7+ Kxg7", 700),
            ("Rxd5 Qe6+ Kh8 Qxd5 Qf4 Qxd4+ Nxd4 g7+ Kxg7", 1400),
        ),
    ] {
        let given = reason(fen, played, best);
        assert!(!given.contains("loses") && !given.contains("win of"), "{given}");
    }
}

#[test]
fn the_reason_is_what_the_refutation_does() {
    for (fen, played, best, expected) in [
        (
            "8/8/2R4p/P1p3p1/2k5/3r4/2K5/8 w",
            ("Rxc5+ Kxc5 Kxd3 Kb5", -900),
            ("Rxh6 Ra3", 0),
            "trades into a lost pawn ending after Kxc5",
        ),
        (
            "8/8/8/3k4/3r4/8/8/3KQ3 w",
            ("Qd2 Rxd2+", 0),
            ("Ke2 Re4+", 1500),
            "loses the queen for a rook to Rxd2+",
        ),
        (
            "6k1/5p2/2q2p1Q/2ppP3/2p5/3P3P/1PP3PK/r7 b",
            ("cxd3 exf6 Rh1+ Kxh1 Qxf6", 0),
            ("Qe6 exf6", 900),
            "allows exf6, which threatens mate",
        ),
        (
            "4k3/2p5/3r4/8/4N3/8/8/4K3 w",
            ("Ke2 Rd8", -300),
            ("Nxd6+", 0),
            "misses a win of the exchange with Nxd6+",
        ),
        (
            "4k3/p7/8/8/8/8/P7/4K3 w",
            ("Kf1 Kd7 Kg1", -500),
            ("a3 Kd7", 0),
            "turns an equal position into a lost one",
        ),
        (
            "8/8/8/1k6/7P/8/8/K7 b",
            ("Ka5 h5 Kb6 h6 Kc7 h7 Kd7 h8=Q", -900),
            ("Kc6 h5", 0),
            "lets the h-pawn promote",
        ),
    ] {
        assert_eq!(reason(fen, played, best), expected);
    }
}

#[test]
fn a_slow_gain_a_second_move_or_the_wrong_capturer_is_named_before_giving_up() {
    for (fen, played, best, expected) in [
        (
            "r2q1rk1/p1p2ppp/b1pbpn2/3p4/3P4/P1N1PN2/1PP2PPP/R1BQ1RK1 w",
            ("b4 Bxf1 Qxf1 a5", -800),
            ("Re1 c5", -100),
            "loses the exchange to Bxf1",
        ),
        (
            "r1bqk2r/ppppbppp/2n5/3P4/2B1n3/5N2/PP3PPP/RNBQ1RK1 b kq",
            ("Na5 Bd3 Nd6 Qc2 O-O Bxh7+ Kh8 Nc3 b5", -250),
            ("Nb8 Qe2 Nd6 Bg5 f6", -30),
            "allows Bd3, which leads to the fall of h7",
        ),
        (
            "2r1r1k1/p1qn1Pb1/1ppn4/3p2P1/3P4/1P3Pp1/PB4BP/2RQR1K1 b",
            ("Kxf7 hxg3 Rxe1+ Qxe1", 300),
            ("Nxf7 hxg3 Rxe1+ Qxe1", 600),
            "takes on f7 with the wrong piece",
        ),
        (
            "rnbqk2r/4npb1/p1p1p2p/1p1pP1pP/3P2P1/2PB1N2/PP3P2/RNBQ1RK1 w kq",
            ("Qc2 c5 Be3 O-O Nbd2 Nec6", 0),
            ("b4 a5 a3 Nd7 Nbd2", 180),
            "allows c5, which stops b4",
        ),
        (
            "r1bqkbnr/pppp1ppp/8/8/3QP3/8/PPP2PPP/RNB1KB1R b KQkq",
            ("c5 Qe5+ Qe7 Qxe7+ Bxe7 Nc3 d6 Nd5 Kd8", -250),
            ("Qf6 Be3 Qxd4 Bxd4 b6", -100),
            "leaves a hole on d5",
        ),
    ] {
        assert_eq!(reason(fen, played, best), expected);
    }
}

#[test]
fn a_piece_that_was_just_taken_is_owed_and_not_lost_again() {
    let taken = |kind, name| Some((kind, Square::from_name(name).unwrap()));
    let fen = "r1bq1rk1/ppp2ppp/3bp3/3pP3/5n2/2PBP3/PP1N1PPP/R2QK2R w KQ";
    let (played, best) = (("exd6 Nxd3+ Ke2 Ne5 Nf3", -570), ("exf4 Be7", 0));
    assert_eq!(
        reason_after(taken(PieceKind::Bishop, "f4"), fen, played, best),
        "fails to take back on f4"
    );
    let fen = "4k3/pp3ppp/8/8/5n2/4P3/PP3PPP/2R3K1 w";
    let (played, best) = (("h4 Ne6 a3 Ke7 b4", 150), ("Rc8+ Ke7 exf4 Kd7 Ra8", 700));
    assert_eq!(
        reason_after(taken(PieceKind::Bishop, "f4"), fen, played, best),
        "fails to take back on f4"
    );
    let fen = "1r1qk3/1p3p2/4p3/p2p4/3P1b1r/2P5/PPQ2P2/1K4RR w";
    let (played, best) = (("Rxh4 Qxh4 a4 Ke7", -370), ("Rg8+ Kd7 Rxd8+ Rxd8 Rxh4", -70));
    assert!(!reason_after(taken(PieceKind::Knight, "h4"), fen, played, best).contains("knight"));
}

#[test]
fn a_reason_names_the_piece_that_goes_and_calls_no_trade_a_tactic() {
    for (fen, played, best, expected) in [
        (
            "r2qr1k1/5ppp/pbn2n2/1p3b2/3P1B2/PBN2P2/1P2N1PP/R2Q1RK1 w",
            ("Be3 Rxe3 Kh1 Nxd4 Nxd4 Qxd4 Rc1 Qe5 Qd2", -550),
            ("Kh1 Nxd4 Nxd4 Qxd4 Qxd4 Bxd4 Rac1 Rad8", -50),
            "loses the bishop to Rxe3",
        ),
        (
            "rnbqkbnr/ppp2ppp/3pp3/8/3PP3/8/PPP2PPP/RNBQKBNR w KQkq",
            ("e5 dxe5 dxe5 Qxd1+ Kxd1 Nc6 Nf3 b6", -55),
            ("c4 g6 Be2 Nf6 Nc3 Bg7", 60),
            "allows dxe5 and then Qxd1+, which stops the king from castling",
        ),
        (
            "r3k2r/p4ppp/2b1p3/1pq1P3/3Q1P2/4p3/PPP1N1PP/1R2K1R1 b kq",
            ("Qxd4 Nxd4 Rc8 c3 a6", -110),
            ("Qe7 Qxe3 O-O Rd1 a5", 0),
            "trades the queen into a bad ending",
        ),
    ] {
        assert_eq!(reason(fen, played, best), expected);
    }
    let taken = Some((PieceKind::Bishop, Square::from_name("e5").unwrap()));
    let fen = "rnbq1rk1/2p2pp1/p3pn1p/1p2P1PP/8/2PB4/PP3P2/RNBQK2R b KQ";
    let played = ("Nd5 gxh6 f5 hxg7 Kxg7 Rg1+ Kh8 Bg5 Qe8", -300);
    let best = ("Qd5 Rg1 Qxe5+ Qe2 Qxe2+ Bxe2 hxg5 Bxg5", -25);
    assert!(!reason_after(taken, fen, played, best).contains("bishop"));
}

#[test]
fn a_blow_is_named_though_it_comes_late_or_the_score_makes_less_of_it() {
    for (fen, played, best, expected) in [
        (
            "r3k2r/5ppp/p1pbbn2/3p4/8/P1N1PNP1/1PPB1P1P/R3K2R w KQkq",
            ("O-O-O Bg4 Nd4 Bxd1 Rxd1 Rc8 Re1 Kd7", -20),
            ("Nd4 Bd7 f3 c5 Nb3 O-O", 80),
            "allows Bg4, which wins the exchange",
        ),
        (
            "r1bqk1nr/pppp1ppp/2n5/1Bb1p3/4P3/2P2N2/PP1P1PPP/RNBQK2R b KQkq",
            ("d6 d4 exd4 cxd4 Bb6 d5 a6 Ba4 Ba5+", -230),
            ("Nf6 d4 Bb6 O-O O-O Re1 d6 a4", -40),
            "allows d4 and then d5, which attacks the pinned knight on c6",
        ),
        (
            "3rr1k1/pp4p1/n3b2p/3N1p2/1P5q/PQ5P/2B2PP1/R4RK1 w",
            ("Rad1 Nc7 Nxc7 Bxb3 Bxb3+ Kh8 Nxe8 Rxe8", -170),
            ("Rae1 Bf7 Rxe8+ Rxe8 Qa4 Rd8 Ne3 f4", 160),
            "allows Nc7, which attacks the pinned knight on d5",
        ),
        (
            "8/1R3pk1/Q1p3p1/1pP3bp/1P2q3/4P1PK/5P1P/8 b",
            ("Qf5+ Kg2 Qe4+", 0),
            ("Qh1 Rxf7+ Kh6 Qa1 Qxa1 Kg2 Qa2 Rf8", 900),
            "misses Qh1, which threatens mate",
        ),
        (
            "r3k1nr/pp3ppp/2n1b3/1B1p4/1b6/P1N1P1P1/1PP2P1P/R1B1K1NR b KQkq",
            ("a6 Bxc6+ bxc6 axb4 Kd7 Nf3 h5", -550),
            ("Bxc3+ bxc3 a6 Bxc6+ bxc6 c4", -100),
            "loses the bishop to Bxc6+",
        ),
    ] {
        assert_eq!(reason(fen, played, best), expected);
    }
    assert_eq!(
        reason_after(
            Square::from_name("c5").map(|square| (PieceKind::Pawn, square)),
            "r1bqk2r/pp1pppbp/2n2np1/2N5/4P3/3P1P2/PPP3PP/R1BQKBNR b KQkq",
            ("a6 d4 O-O Be3 d6", -130),
            ("Qa5+ c3 Qxc5 d4 Qb6", 300),
        ),
        "misses a tactic: Qa5+ forks king and knight"
    );
}

#[test]
fn a_capture_is_judged_by_what_it_gives_and_by_what_the_recapture_does() {
    for (fen, played, best, expected) in [
        (
            "7r/P2N1pk1/4n1p1/4P2p/r4P2/6qP/6P1/3R2QK b",
            ("Rxa7 Qxa7 Nxf4 Rg1 Nxh3 Rf1 Nf4", 120),
            ("Nxf4 e6 Nxh3 Qe1 Nf2+ Kg1 Ra2", 520),
            "Qxa7",
        ),
        (
            "rn1qkb1r/1bpppppp/5n2/pB6/3PP3/P1N5/1PP2PPP/R1BQK1NR b KQkq",
            ("Bxe4 Nxe4 Nxe4 Qf3 c6 Qxe4 d5 Qd3 cxb5", -130),
            ("Nxe4 Nxe4 Bxe4 Nf3 e6 O-O Be7", -45),
            "takes on e4 with the wrong piece",
        ),
        (
            "2r2rk1/1p1qb1pp/p3p3/3p1pN1/3Pn3/2PQB1PP/PP3P2/1K1R2R1 w",
            ("Nxe4 fxe4 Qe2 Rf3 h4 b5", -110),
            ("Nf3 Qc7 Rc1 Bd6 Rc2 h6", -5),
            "opens the f-file",
        ),
        (
            "r2qr1k1/1ppn1ppp/p2b1p2/3p3b/1PPP4/P3PN1P/3NBPP1/R2QK2R b KQ",
            ("Bxf3 Bxf3 f5 O-O Nf6", -170),
            ("c6 c5 Bc7 Bd3 Bg6", -20),
            "the pawn on d5",
        ),
    ] {
        let given = reason(fen, played, best);
        assert!(given.contains(expected), "{given}");
    }
}

#[test]
fn without_a_queen_it_takes_two_pieces_to_attack_the_king() {
    let (fen, calm) = ("2r3k1/5ppp/8/8/3n4/P7/5P1P/R4K2 w", ("Kg2 h6", -300));
    let hunted = reason(fen, ("Ra2 Rc1+ Kg2 Nc6 Kf3 Ne5+ Ke4 f6", -600), calm);
    assert_eq!(hunted, "allows an attack on the king with Rc1+");
    let checked = reason(fen, ("Ra2 Rc1+ Kg2 Rc6 a4 Rg6+ Kf1 h6", -600), calm);
    assert!(!checked.contains("attack on the king"), "{checked}");
}

/// Random moves are nearly all mistakes, and so short a search gives lines that stop anywhere.
#[test]
fn every_mistake_of_random_games_has_a_reason_and_a_legal_refutation() {
    let (mut engine, mut marked) = (Engine::with_hash(1).unwrap(), 0);
    let (limits, signals) = (&Limits::depth(1), &Signals::default());
    let mut reviewer = Reviewer { engine: &mut engine, limits, signals };
    for (position, mv) in random_plies(12) {
        let game = Game::new(position.clone());
        let comparison = reviewer.judge(&game, mv);
        if let Some(criticism) = reviewer.criticise(&game, &comparison) {
            let refuted = criticism
                .refutation
                .moves
                .iter()
                .try_fold(position.after(mv), |now, &mv| now.play(mv));
            assert!(refuted.is_ok() && !criticism.explanation().is_empty(), "{position:?}");
            marked += 1;
        }
    }
    assert!(marked > 100, "only {marked} mistakes were met");
}
