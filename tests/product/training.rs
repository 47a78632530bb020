//! The commands that make data and fit weights to it.

use std::fs;
use std::path::Path;

use crate::support::{failure, output, piped, sample, words};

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
    let source = fs::read_to_string(file("weights.rs")).unwrap();
    assert!(source.contains("// BISHOP_PAIR\n    ["));
    assert_eq!(output(here, &words("tune a.cpg --epochs 2")), source, "unasked, it writes no file");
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
    let fit = words("wdl b.cpg --network new.nnue --play 4 --nodes 50");
    assert!(output(here, &fit).contains("Even chance"));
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
fn games_of_every_format_version_still_read() {
    for name in ["games-v1.cpg", "games-v2.cpg"] {
        let text = output(Path::new("."), &["data", &sample(name), "--text"]);
        assert_eq!(text, fs::read_to_string(sample("games-v1.txt")).unwrap());
    }
}

#[test]
fn an_import_keeps_the_games_that_can_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let (here, game) = (folder.path(), "1. e4 {book} e5 {-1.00/9 0.1s} 2. Nf3 {+1.00} 1-0\n\n");
    fs::write(here.join("run.pgn"), format!("1. e5 {{+0.10}} 0-1\n\n{game}1. d4 1-0\n")).unwrap();
    let import = |name| failure(here, &["data", "a.cpg", "--import", "run.pgn", name]);
    assert!(import("absent.pgn").contains("absent.pgn") && !here.join("a.cpg").exists());
    let complaint = import("--classical");
    assert!(
        complaint.contains("game 1, line 1") && complaint.contains("Added 1 games, and left out 1"),
        "{complaint}"
    );

    // One pawn is printed for the score at which the chance of a win is even.
    let text = output(here, &["data", "a.cpg", "--text"]);
    let scores: Vec<i32> =
        text.lines().map(|line| line.split(" | ").nth(1).unwrap().parse().unwrap()).collect();
    assert!(
        matches!(scores[..], [first, second] if first == second && first > 0 && first != 100),
        "{text}"
    );
    assert!(failure(here, &["data", "run.pgn", "--import", "run.pgn"]).contains("also an input"));
}
