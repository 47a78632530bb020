//! The commands that count and measure.

use std::fs;
use std::path::Path;

use crate::support::{BINARY, failure, output, sample, words};

#[test]
fn perft_prints_plain_counts() {
    let here = Path::new(".");
    assert_eq!(
        output(here, &["perft", "4", "--no-bulk", "--threads", "2"]),
        "Nodes searched: 197281\n"
    );
    let divided = output(here, &["perft", "2", "--divide", "--hash", "0", "--moves", "e4", "e7e5"]);
    assert!(
        divided.starts_with("a2a3: 29\n") && divided.ends_with("\n\nNodes searched: 835\n"),
        "{divided}"
    );
    assert!(failure(here, &["perft", "2", "--fen", "8/8 w"]).contains("2 ranks"));
    assert!(failure(here, &["perft", "2", "--moves", "e5"]).contains("e5 is not legal"));
    assert!(failure(here, &["perft", "99"]).contains("0..=20"));
}

#[test]
fn a_perft_suite_fails_on_a_wrong_count_or_a_bad_line() {
    let folder = tempfile::tempdir().unwrap();
    let line = "4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15 ;D2 66 ;D3 9\r\n";
    fs::write(folder.path().join("suite.epd"), format!("\u{FEFF}# a comment\r\n{line}")).unwrap();
    fs::write(folder.path().join("bad.epd"), format!("{line}nonsense w\n")).unwrap();
    assert_eq!(
        output(folder.path(), &["perft", "2", "--suite", "suite.epd"]),
        "perft: 2 passed, 0 failed\n"
    );
    assert!(
        failure(folder.path(), &["perft", "3", "--suite", "suite.epd"]).contains("1 of the counts")
    );
    assert!(
        failure(folder.path(), &["perft", "2", "--suite", "bad.epd"]).contains("bad.epd, line 2")
    );
    assert!(
        failure(folder.path(), &["perft", "2", "--suite", "absent.epd"]).contains("absent.epd")
    );
}

/// The search's signature. Only a change that is meant to alter play may change it.
#[test]
fn the_bench_count_is_pinned() {
    let text = output(Path::new("."), &["bench"]);
    let words: Vec<_> = text.lines().last().unwrap().split(' ').collect();
    assert!(matches!(words[..], ["327658", "nodes", _, "nps"]), "{text}");
}

#[test]
fn a_total_beyond_64_bits_does_not_wrap() {
    let arguments = ["perft", "19", "--fen", "k7/8/8/8/8/8/8/KQ6 w", "--hash", "128"];
    assert_eq!(output(Path::new("."), &arguments), "Nodes searched: 29366390690376001510\n");
}

#[test]
fn genfens_takes_a_book_of_either_kind_and_further_words() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("my book.pgn"),
        "[FEN \"4k3/pppp4/8/8/8/8/PPPP4/4K3 w\"]\n1. a3 *",
    )
    .unwrap();
    for (book, has_queens) in [("None randmoves=4", true), ("my book.pgn more", false)] {
        let text = output(folder.path(), &[&format!("genfens 3 seed 1 book {book}"), "quit"]);
        assert_eq!(
            (text.matches("info string genfens ").count(), text.contains('Q')),
            (3, has_queens)
        );
    }
}

#[test]
fn the_help_lists_by_audience_only_the_commands_that_this_build_can_run() {
    let help = output(Path::new("."), &["--help"]);
    assert!(help.contains("Test an engine:\n  perft "), "{help}");
    assert_eq!(help.contains("Train:\n  learn "), cfg!(feature = "tools"), "{help}");
    assert_eq!(help.contains("\n  spsa "), cfg!(feature = "tune"), "{help}");
}

#[test]
fn positions_that_have_misled_move_generators_are_counted_right() {
    let counted = output(Path::new("."), &["perft", "4", "--suite", &sample("perft.epd")]);
    assert_eq!(counted, "perft: 6 passed, 0 failed\n");
}

#[test]
fn perft_takes_a_bare_fen_names_a_dropped_right_and_has_the_wikis_columns() {
    let here = Path::new(".");
    assert_eq!(
        output(here, &words("perft 2 4k3/8/8/8/8/8/8/4K2R w K - 0 1")),
        "Nodes searched: 66\n"
    );
    let run =
        assert_cmd::Command::new(BINARY).args(["perft", "1", "4k3/8/8/8/8/8/8/4K2R w KQ"]).unwrap();
    assert!(String::from_utf8(run.stderr).unwrap().contains("castling right Q is dropped"));
    let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq";
    let table = output(here, &["perft", "4", kiwipete, "--stats", "--threads", "2"]);
    let last: Vec<_> = table.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(last, words("4 4085603 757163 1929 128013 15172 25523 43"));
}

#[test]
#[cfg(feature = "tools")]
fn perft_agrees_with_itself_in_chess960_too() {
    let fen = "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9";
    let said = output(Path::new("."), &["perft", "3", fen, "--against", BINARY]);
    assert!(said.contains("agrees on every count up to depth 3"), "{said}");
}
