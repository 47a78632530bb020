//! `caponier openings`

use std::fs;

use serde_json::json;

use crate::support::{failure, json_lines, output, words};

#[test]
fn a_players_tree_has_verdicts_and_says_where_the_repertoire_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let games = [
        ("Ann", "Bob", "e4 e5 Nf3 Nc6 1-0"),
        ("ann", "Cy", "e4 e5 Ba6 0-1"),
        ("Ann", "Di", "e4 c6 1-0"),
        ("Bob", "Ann", "d4 d5 0-1"),
    ];
    let text = games.map(|(white, black, moves)| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n{moves}\n\n")
    });
    fs::write(here.join("games.pgn"), text.concat()).unwrap();
    fs::write(here.join("study.pgn"), "1. e4 e5 (1... c5 2. c3) 2. Nf3 *").unwrap();
    let command = "openings games.pgn --player Ann --repertoire study.pgn --nodes 2000";
    let [white, black] = &json_lines(&output(here, &words(&format!("{command} --json"))))[..]
    else {
        panic!()
    };
    assert_eq!(
        [&white["games"], &white["wins"], &black["score"], &black["repertoire"]],
        [&json!(3), &json!(2), &json!(1.0), &json!(null)]
    );
    let after_e5 = white["positions"]
        .as_array()
        .unwrap()
        .iter()
        .find(|fork| fork["line"] == "1. e4 e5")
        .unwrap();
    let blunder = &after_e5["moves"][0];
    assert_eq!(
        [&blunder["san"], &blunder["verdict"]["mark"], &blunder["game_numbers"]],
        [&json!("Ba6"), &json!("??"), &json!([2])]
    );
    let text = output(here, &words(command));
    for part in [
        "Game 2, against Cy: the player left it with 2. Ba6; it has Nf3",
        "1. e4 c6  Caro-Kann",
        "King's Knight Opening",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    assert!(failure(here, &words("openings games.pgn --player Anne")).contains("Ann\n"));
}
