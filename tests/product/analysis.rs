//! `analyse` and `suite`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{BINARY, failure, json_lines, output, words};

#[test]
fn analyse_scores_from_whites_side_and_shows_the_threat() {
    let text = output(
        Path::new("."),
        &[
            "analyze",
            " \"r5k1/5ppp/8/8/8/8/5PPP/6K1  w\" ",
            "--depth",
            "6",
            "--lines",
            "2",
            "--threat",
            "--explain",
        ],
    );
    for expected in [
        "8  r . . . . . k .",
        "White to move",
        "Black would play\n    #-1    0%    0%  100%  1... Ra1#",
        "Mobility",
    ] {
        assert!(text.contains(expected), "{expected}: {text}");
    }
    assert!(text.lines().filter(|line| line.contains("%  1. ")).count() == 2, "{text}");
}

#[test]
fn analyse_reads_positions_from_standard_input_and_names_a_bad_one() {
    let mut command = assert_cmd::Command::new(BINARY);
    let run = command
        .args(["analyse", "--json", "--nodes", "3000"])
        .write_stdin("r5k1/8/8/8/8/8/5PPP/6K1 b\r\nnonsense w id x\r\nk7/1Q6/1K6/8/8/8/8/8 b\r\n")
        .output()
        .unwrap();
    let results = json_lines(str::from_utf8(&run.stdout).unwrap());
    assert_eq!(
        (&results[0]["lines"][0]["score"]["mate"], &results[0]["lines"][0]["san"][0]),
        (&(-1).into(), &"Ra1#".into())
    );
    assert_eq!((&results[1]["line"], &results[1]["id"]), (&2.into(), &"x".into()));
    assert!(results[1]["error"].is_string() && results[0].get("error").is_none());
    assert_eq!((&results[2]["line"], &results[2]["outcome"]), (&3.into(), &"White mates".into()));
    assert!(!run.status.success() && String::from_utf8_lossy(&run.stderr).contains("line 2"));
}

#[test]
fn a_suite_checks_best_moves_moves_to_avoid_and_mates() {
    let folder = tempfile::tempdir().unwrap();
    let lines = ["bm Rd8 + id \"a; b\";", "am Rd8 ? ;", "dm 2;\0", "bm #1;"]
        .map(|wanted| format!("r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w - - {wanted}\n"));
    fs::write(folder.path().join("s.epd"), lines.concat()).unwrap();
    let results = json_lines(&output(folder.path(), &["suite", "s.epd", "--depth", "8", "--json"]));
    assert_eq!(
        results[..4].iter().map(|row| row["solved"] == true).collect::<Vec<_>>(),
        [true, false, true, false]
    );
    assert_eq!((&results[0]["id"], &results[4]["solved"]), (&"a; b".into(), &2.into()));
    assert!(output(folder.path(), &["suite", "s.epd", "--depth", "8"]).contains("wanted not Rd8+"));
}

fn best_line(fen: &str, flags: &str) -> Value {
    let arguments = [&["analyse", fen, "--json"][..], &words(flags)].concat();
    json_lines(&output(Path::new("."), &arguments))[0]["lines"][0].take()
}

#[test]
fn a_known_or_proven_draw_is_named_and_shown_as_one() {
    for (fen, verdict) in [
        ("7k/8/8/5K1P/7P/3B4/8/8 w", "drawn: wrong bishop"),
        ("6k1/6p1/8/8/8/8/qrr2PPP/4Q1K1 w", "drawn: repetition"),
        ("7k/7p/8/8/8/8/5q2/6RK w", "drawn: stalemate"),
    ] {
        let line = best_line(fen, "--nodes 60000");
        let is_expected = line["verdict"] == verdict || line["verdict"] == "tablebase draw";
        assert!(is_expected && line["score"]["wdl"][1] == 1000, "{fen}: {line}");
        assert!(line["score"]["cp"].as_i64().unwrap().abs() < 30, "{line}");
    }
}

#[test]
fn only_the_moves_that_are_named_are_searched() {
    let text = output(Path::new("."), &words("analyse --moves e4 --only a6 h7h5,f5 --depth 4"));
    let mut firsts: Vec<_> =
        text.lines().filter_map(|line| line.split_once("1... ")?.1.split(' ').next()).collect();
    firsts.sort();
    assert_eq!(firsts, ["a6", "f5", "h5"]);
    assert!(
        failure(Path::new("."), &words("analyse startpos --only e5")).contains("e5 is not legal")
    );
}

#[test]
#[ignore = "needs Syzygy tables"]
fn the_tables_verdict_is_in_words_and_never_rests_on_a_rounded_ply() {
    let flags = format!("--depth 2 --syzygy {}", std::env::var("SYZYGY_PATH").unwrap());
    let [won, too_late] =
        [0, 44].map(|clock| best_line(&format!("8/8/8/4k3/8/8/8/2BNK3 w - - {clock} 90"), &flags));
    assert_eq!(
        won["score"]["text"],
        format!("tablebase win for White, distance to zero {}", won["dtz"])
    );
    assert_eq!(
        (&too_late["verdict"], &too_late["score"]["cp"]),
        (&"tablebase draw".into(), &0.into())
    );
}

#[test]
fn a_wall_of_pawns_is_a_draw_whatever_stands_behind_it() {
    let command = "analyse 3k4/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R2K3R w --nodes 50000";
    let text = output(Path::new("."), &words(command));
    assert!(text.contains("0%  100%    0%") && text.contains("(drawn: a wall of pawns)"), "{text}");
}

#[test]
fn an_analysis_goes_on_from_its_hash_file() {
    let folder = tempfile::tempdir().unwrap();
    let command = words("analyse --moves d4 --depth 14 --hash 1 --hash-file night.hash --json");
    let nodes = || json_lines(&output(folder.path(), &command))[0]["nodes"].as_u64().unwrap();
    let (first, second) = (nodes(), nodes());
    assert!(second < first, "{first}, then {second}");
    fs::write(folder.path().join("night.hash"), "notes").unwrap();
    assert!(failure(folder.path(), &command).contains("not a hash file"));
}

#[test]
#[cfg(unix)]
fn an_endless_analysis_shows_its_lines_and_ends_with_the_best_on_ctrl_c() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(BINARY);
    command
        .current_dir(&folder)
        .args(words("analyse --moves e4 --infinite --hash 1 --hash-file h"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(
        progress.next().unwrap().ends_with("a second") && progress.next().unwrap().contains("1...")
    );
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let run = child.wait_with_output().unwrap();
    assert!(run.status.success() && String::from_utf8(run.stdout).unwrap().contains("1..."));
    assert!(folder.path().join("h").exists());
}
