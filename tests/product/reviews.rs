//! `review`.

use std::fs;

use crate::support::{failure, json_lines, output, sample, start_and_wait, words};

const GAME: &str = "[White \"<b>A & B</b>\"]\n[Custom \"kept\"]\n\n1. e4 {[%clk 0:03:00] [%eval 9.99]} e5 (1... c5) 2. Bc4 Nc6 3. Qh5 Nf6 {[%clk 0:02:00] <script>} 4. Qxf7# 1-0\n\n";

#[test]
fn a_review_adds_its_findings_and_keeps_everything_else() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.pgn"), GAME).unwrap();
    let reviewed =
        output(folder.path(), &["review", "in.pgn", "--nodes", "5000", "--html", "out.html"]);
    let flat = reviewed.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "[Custom \"kept\"]",
        "[BlackAccuracy",
        "[%clk 0:03:00]",
        "( 1... c5 )",
        "[%eval 9.99]",
        "Nf6 $4 { [%clk 0:02:00] <script> } { [%eval #1] [%caponier eval=#1 loss=",
        "] Blunder: allows mate in 1. } ( { [%caponier line=better for=g8f6 ",
        "] Refutation: } 3... Nf6 4. Qxf7# ) 4. Qxf7# {",
    ] {
        assert!(flat.contains(expected), "{expected}: {reviewed}");
    }
    assert!(
        !flat.contains("Book.") && flat.matches("Bishop's Opening (C23).").count() == 1,
        "{flat}"
    );
    let page = fs::read_to_string(folder.path().join("out.html")).unwrap();
    assert!(page.contains("&#60;b&#62;A &#38; B") && page.contains("&#60;script&#62;"));
    assert_eq!(page.matches("<script").count(), 2, "only the report's own");

    fs::write(folder.path().join("again.pgn"), &reviewed).unwrap();
    assert_eq!(output(folder.path(), &["review", "again.pgn", "--nodes", "5000"]), reviewed);
    let [stripped, original] =
        ["again.pgn", "in.pgn"].map(|name| output(folder.path(), &["review", name, "--strip"]));
    assert!(stripped == original && !stripped.contains("caponier"), "{stripped}");
}

#[test]
fn a_review_is_the_same_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("in.pgn"),
        [
            GAME,
            "1. f3 e5 2. g4 *\n",
            GAME,
            "1. d4 -- 2. e4 e6 3. Nf3 d5 4. e5 c5 5. c3 Nc6 6. Be2 Qb6 7. O-O Bd7 8. Na3 *",
        ]
        .concat(),
    )
    .unwrap();
    let [one, three] = ["1", "3"].map(|threads| {
        output(folder.path(), &["review", "in.pgn", "--depth", "6", "--json", "--threads", threads])
    });
    assert_eq!(one, three);
    assert_eq!(json_lines(&one)[3]["moves"][13]["san"], "Na3");
    let games = json_lines(&one);
    assert!(
        games.len() == 4 && games[0] == games[2] && games[1]["moves"][2]["mark"] == "??",
        "{one}"
    );
}

#[test]
fn a_bad_game_is_skipped_and_the_input_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let input = format!("1. e4 e5 2. Nf9 *\n{GAME}");
    fs::write(folder.path().join("in.pgn"), &input).unwrap();
    assert!(
        failure(folder.path(), &["review", "in.pgn", "--depth", "2", "-o", "out.pgn"])
            .contains("game 1, line 1: White's move 2")
    );
    assert!(fs::read_to_string(folder.path().join("out.pgn")).unwrap().contains("Qxf7#"));
    assert!(
        failure(folder.path(), &["review", "in.pgn", "-o", "./in.pgn"]).contains("also an input")
    );
    assert_eq!(fs::read_to_string(folder.path().join("in.pgn")).unwrap(), input);
}

#[test]
fn one_run_writes_every_output_and_sums_up_a_player() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let game = "[White \"Ann\"]\n[Black \"Bob\"]\n[TimeControl \"60+0\"]\n\n1. e4 e5 {[%clk 0:00:59]} 2. Nf3 Qh4 {[%clk 0:00:39]} 3. d3 Qd8 1-0\n\n";
    fs::write(here.join("in.pgn"), game.repeat(3)).unwrap();
    let command = "review in.pgn --nodes 3000 --json --pgn out.pgn --html out.html --player ann --puzzles puzzles.pgn";
    let printed = json_lines(&output(here, &words(command)));
    let (allowed, missed) = (&printed[0]["moves"][3], &printed[0]["moves"][4]);
    let reason = allowed["reason"].as_str().unwrap();
    assert!(reason.starts_with("loses the queen") && reason.ends_with("to Nxh4"), "{reason}");
    assert_eq!(
        (&allowed["refutation"]["uci"][0], &allowed["clock"]),
        (&"f3h4".into(), &39.0.into())
    );
    assert_eq!((&allowed["motifs"][0], &allowed["uci"]), (&"hangingPiece".into(), &"d8h4".into()));
    assert_eq!(
        (&missed["reason_code"], &printed[0]["tags"]["Black"]),
        (&"misses_material".into(), &"Bob".into())
    );
    assert_eq!(
        (&printed[0]["moves"][2]["book"], &printed[0]["eco"]),
        (&true.into(), &"C40".into())
    );

    let summary = &printed[3]["summary"];
    assert_eq!(
        (&summary["habits"][0]["code"], &summary["habits"][0]["count"]),
        (&"missed_captures".into(), &3.into())
    );
    assert_eq!(summary["habits"][0]["positions"][0]["move"], "3. d3");
    assert!(summary["all"]["accuracy"].is_null(), "nine moves are too few to say");

    let read = |name: &str| fs::read_to_string(here.join(name)).unwrap();
    assert_eq!(read("out.pgn").matches("Qh4 $4").count(), 3);
    assert!(read("out.html").contains("href=\"#game-3-5\""));
    assert_eq!(read("puzzles.pgn").matches("{ White to move. } 3. Nxh4").count(), 3);
}

#[test]
fn an_unknown_player_is_answered_with_the_names_that_are_there() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.pgn"), "[White \"Ann\"]\n[Black \"Bob\"]\n1. e4 *").unwrap();
    let refusal = failure(folder.path(), &words("review in.pgn --player Anne"));
    assert!(
        refusal.contains("no game of \"Anne\"") && refusal.contains("1  Ann\n     1  Bob"),
        "{refusal}"
    );
}

#[test]
fn a_dead_draw_has_no_mistakes_and_an_opening_is_named_by_its_position() {
    let folder = tempfile::tempdir().unwrap();
    let games = "[FEN \"8/5B2/7p/7P/5p2/6k1/5p2/5K2 b - - 1 62\"]\n\n62... Kh4 63. Bg6 Kg5 *\n\n1. c4 e6 2. d4 d5 *";
    fs::write(folder.path().join("in.pgn"), games).unwrap();
    let reviewed = json_lines(&output(folder.path(), &words("review in.pgn --json")));
    assert!(
        reviewed[0]["moves"].as_array().unwrap().iter().all(|step| step["mark"].is_null()),
        "{}",
        reviewed[0]
    );
    assert_eq!(reviewed[1]["opening"], "Queen's Gambit Declined (D30)");
}

/// Work that grew with the square of any of these would not end before the command is given up.
#[test]
fn a_very_long_game_or_comment_or_very_many_variations_are_reviewed() {
    let folder = tempfile::tempdir().unwrap();
    let games = [
        format!("{} *", "Nf3 Nf6 Ng1 Ng8\n".repeat(1000)),
        format!("1. e4 {{ [%x {} }} *", "ab ".repeat(200_000)),
        format!("1. e4 {} *", "(1. d4 {[%caponier line=better]})\n".repeat(60_000)),
    ];
    fs::write(folder.path().join("in.pgn"), games.join("\n\n")).unwrap();
    let reviewed = output(folder.path(), &words("review in.pgn --depth 1 --hash 1"));
    assert_eq!(reviewed.matches("[Event ").count(), 3);
}

#[test]
fn a_review_that_is_killed_goes_on_from_its_last_finished_game() {
    let folder = tempfile::tempdir().unwrap();
    let (here, journal) = (folder.path(), folder.path().join("out.pgn.progress"));
    let read = |name: &str| fs::read_to_string(here.join(name)).unwrap_or_default();
    fs::write(here.join("in.pgn"), GAME.repeat(12)).unwrap();
    let command =
        words("review in.pgn --nodes 1500 --threads 1 --hash 1 -o out.pgn --html out.html");
    output(here, &command);
    let (whole, page) = (read("out.pgn"), read("out.html"));
    assert!(!journal.exists() && page.contains("<td>Black</td><td>12</td>"), "{page}");
    let mut child =
        start_and_wait(here, &command, || read("out.pgn.progress").matches('\n').count() > 1);
    child.kill().and_then(|()| child.wait()).unwrap();
    // A change that only the journal has shows that its game is not reviewed again.
    fs::write(&journal, read("out.pgn.progress").replacen("Custom", "Kept", 1) + "{\"torn")
        .unwrap();
    output(here, &command);
    assert!(read("out.pgn") == whole.replacen("Custom", "Kept", 1) && read("out.html") == page);
}

#[test]
fn progress_of_format_version_1_still_reads() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("in.pgn"), "1. e4 *\n\n1. d4 *").unwrap();
    fs::copy(sample("review-v1.progress"), here.join("out.pgn.progress")).unwrap();
    output(here, &words("review in.pgn --nodes 10 -o out.pgn"));
    let written = fs::read_to_string(here.join("out.pgn")).unwrap();
    assert!(written.starts_with("1. e4 { stored } *") && written.contains("1. d4"), "{written}");
}

#[test]
fn a_legacy_encoding_is_named_and_no_control_character_reaches_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    fs::write(
        here.join("in.pgn"),
        b"[White \"\xD2\xE0\xEB\xFC\x1B[2J\"]\n1. e4 *\n\n1. e4 \x1B[31me9 *",
    )
    .unwrap();
    let said = failure(here, &words("review in.pgn --nodes 1 -o out.pgn"));
    assert!(said.contains("--encoding") && !said.contains('\x1B'), "{said}");
    let said = failure(here, &words("review in.pgn --nodes 1 -o out.pgn --encoding windows-1251"));
    assert!(
        !said.contains("--encoding")
            && fs::read_to_string(here.join("out.pgn")).unwrap().contains("Таль")
    );
    assert!(
        failure(here, &words("review in.pgn --html missing/r.html --time 1h")).contains("missing")
    );
}

#[test]
fn a_book_counts_games_and_not_repetitions() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.pgn"), "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 *").unwrap();
    let said = failure(folder.path(), &words("book build in.pgn -o b.bin --min-games 2"));
    assert!(said.contains("no move"), "{said}");
}

#[test]
fn a_reason_is_judged_against_the_better_line() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("4k3/R5pp/3b4/2p1p3/3n4/4BPP1/1P4KP/8 w - - 1 25", "Ra6", "a knight"),
        ("1r1r4/1pp2ppk/p1n1q2p/4p3/2P2P2/2PPB1QP/3R2P1/5RK1 b - - 0 29", "exf4", "loses"),
        ("2k4r/1p3p2/pr5p/2ppqPp1/3R4/P3PP2/1PP1QP2/2KR4 w - - 0 24", "f4", "draw"),
        ("Q3kb1r/3q1pp1/pp1Pp2p/8/5B2/3B4/PP4PP/R5K1 b k - 0 23", "Qc8", "?! "),
    ];
    for (fen, mv, phrase) in cases {
        fs::write(folder.path().join("in.pgn"), format!("[FEN \"{fen}\"]\n{mv} *\n")).unwrap();
        let reviews = json_lines(&output(folder.path(), &words("review in.pgn --json")));
        let [mark, reason] =
            ["mark", "reason"].map(|key| reviews[0]["moves"][0][key].as_str().unwrap_or(""));
        assert!(!format!("{mark} {reason} ").contains(phrase), "{mv}{mark} {reason}");
    }
}

/// The refutation is a quiet move, which a search of all replies may prune.
#[test]
fn a_queen_that_is_given_to_put_off_mate_is_explained_by_the_mate() {
    let folder = tempfile::tempdir().unwrap();
    let game = "[FEN \"3r2k1/1q1p1p1p/4p1p1/2PpB3/1Pb5/8/3Q1PPP/4R1K1 b - - 5 28\"]\nRf8 *\n";
    fs::write(folder.path().join("in.pgn"), game).unwrap();
    let reviews = json_lines(&output(folder.path(), &words("review in.pgn --json")));
    let reason = reviews[0]["moves"][0]["reason"].as_str().unwrap_or("");
    assert!(format!("{reason} ").contains(" mate "), "{reason}");
}
