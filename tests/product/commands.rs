//! The commands that count, measure and make data.

use std::fs;
use std::path::Path;

use crate::support::{failure, output, piped, sample};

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
    assert!(matches!(words[..], ["309587", "nodes", _, "nps"]), "{text}");
}

#[test]
fn datagen_is_seeded_appends_after_damage_and_feeds_the_tuner() {
    let folder = tempfile::tempdir().unwrap();
    let (here, file) = (folder.path(), |name| folder.path().join(name));
    let generate = |name| {
        output(
            here,
            &[
                "datagen",
                name,
                "--positions",
                "150",
                "--nodes",
                "200",
                "--threads",
                "1",
                "--seed",
                "7",
            ],
        )
    };
    generate("a.cpg");
    let (whole, positions) =
        (fs::read(file("a.cpg")).unwrap(), output(here, &["data", "a.cpg", "--text"]));
    fs::write(file("b.cpg"), &whole[..20]).unwrap();
    generate("b.cpg");
    assert_eq!(fs::read(file("b.cpg")).unwrap()[20..], whole);
    assert_eq!(output(here, &["data", "b.cpg", "--text"]), positions);

    output(here, &["tune", "a.cpg", "--epochs", "2", "--output", "weights.rs"]);
    assert!(fs::read_to_string(file("weights.rs")).unwrap().contains("// BISHOP_PAIR\n    ["));
    assert!(
        failure(here, &["datagen", "weights.rs", "--positions", "1"])
            .contains("not a file of self-play games")
    );
    assert!(failure(here, &["data", "weights.rs"]).contains("weights.rs"));
}

#[test]
fn a_trained_network_can_be_refitted_and_played() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    output(here, &["datagen", "a.cpg", "--positions", "400", "--nodes", "100", "--seed", "1"]);
    assert!(
        output(here, &["train", "a.cpg", "-o", "new.nnue", "--epochs", "2", "--warm-start"])
            .contains("held out")
    );
    assert!(here.join("new.nnue.svg").exists() && !here.join("new.nnue.checkpoint").exists());
    assert!(output(here, &["wdl", "a.cpg", "--network", "new.nnue"]).contains("Even chance"));
    let with_file = |name| {
        piped(format!("setoption name EvalFile value {}\neval\n", here.join(name).display()))
    };
    let (trained, refused, built_in) = (with_file("new.nnue"), with_file("a.cpg"), piped("eval\n"));
    assert!(!trained.contains("ERROR") && trained != built_in);
    assert!(
        refused.contains("a.cpg: it is not a Caponier network") && refused.ends_with(&built_in)
    );
}

#[test]
fn imitate_learns_a_habit_and_holds_every_fifth_game_out() {
    let folder = tempfile::tempdir().unwrap();
    let (here, file) = (folder.path(), |name| folder.path().join(name));
    let game = "1. Nh3 Na6 2. Na3 Nh6 *\n\n";
    let rated = format!("[WhiteElo \"1500\"]\n[BlackElo \"1600\"]\n\n{game}");
    fs::write(file("rated.pgn"), rated.repeat(10)).unwrap();
    let said = output(here, &["imitate", "rated.pgn", "-o", "w.rs", "--held-out", "held.pgn"]);
    assert!(said.contains("Fitted: 32 positions") && said.contains("Held out: 8 "), "{said}");
    assert_eq!(fs::read_to_string(file("held.pgn")).unwrap().matches("Nh3").count(), 2);
    let weights = fs::read_to_string(file("w.rs")).unwrap();
    let is_negative =
        |name| weights.lines().find(|line| line.contains(name)).unwrap().contains('-');
    assert!(!is_negative("puts a knight on the rim") && is_negative("\"moves a pawn\""));

    fs::write(file("unrated.pgn"), game).unwrap();
    assert!(failure(here, &["imitate", "unrated.pgn", "-o", "w.rs"]).contains("rated player"));
    assert_eq!(fs::read_to_string(file("w.rs")).unwrap(), weights);
}

#[test]
fn games_of_format_version_1_still_read() {
    let text = output(Path::new("."), &["data", &sample("games-v1.cpg"), "--text"]);
    assert_eq!(text, fs::read_to_string(sample("games-v1.txt")).unwrap());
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
