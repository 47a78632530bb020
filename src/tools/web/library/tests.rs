use std::fs;

use serde_json::{Value, json};

use super::{coaching, import, listing, practice};
use crate::tools::web::tests::{SCHOLARS_MATE, Tab, list, request, server};
use crate::tools::web::{App, study};

const DAY: practice::Time = 24 * 3600;
const BEFORE_THE_BLUNDER: &str =
    "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";

fn imported(app: &App, text: &str) -> Value {
    json!(import::import(&app.library, text.as_bytes(), None).unwrap())
}

fn due(app: &App, now: practice::Time) -> Vec<u64> {
    let round = json!(practice::round(&app.library, Some("bob".to_owned()), now).unwrap());
    round["exercises"].as_array().unwrap().iter().filter_map(|task| task["node"].as_u64()).collect()
}

#[test]
fn two_servers_that_change_one_game_keep_both_changes() {
    let (app, folder) = server();
    let other_app = App::new(folder.path().to_owned());
    let mut one = Tab::import(&app, "1. e4 *");
    let mut other = Tab::open(&other_app, one.id());
    one.play("e7e5");
    other.play("c7c5");
    assert!(other.answer["notice"].as_str().unwrap().contains("Both versions"));
    let on_disk = [one, other].map(|tab| Tab::open(&app, tab.id()).movetext());
    assert_eq!(on_disk, ["1. e4 e5 *", "1. e4 c5 *"]);
}

#[test]
fn a_file_of_games_becomes_a_list_that_can_be_searched() {
    let (app, _folder) = server();
    let file =
        format!("[White \"Bad\"] 1. e5 *\n\n{SCHOLARS_MATE}\n[White \"Zoë\"] 1. e4 c5 0-1\n");
    let report = imported(&app, &file);
    assert_eq!((&report["added"], &report["skipped"]), (&json!(2), &json!(1)));
    assert!(report["faults"][0].as_str().unwrap().contains("e5"));
    assert_eq!(imported(&app, &file)["known"], 2);
    let found = |filter| list(&app, filter)["games"].as_array().unwrap().clone();
    for filter in [json!({"words": "ZOË"}), json!({"words": "sicilian"}), json!({"result": "0-1"})]
    {
        assert!(found(filter).iter().map(|entry| &entry["white"]).eq(["Zoë"]));
    }
    let all = listing::export(&app.library, request(json!({}))).unwrap();
    assert_eq!(all.matches("[White ").count(), 2);
}

#[test]
fn text_that_is_no_game_is_refused_for_what_it_is() {
    let (app, _folder) = server();
    for (text, cause) in [
        ("https://example.org/abcd/white/1", "link"),
        ("example.org/abcd", "link"),
        ("8/8/8/8 w - -", "Bad FEN"),
        (" \n", "no FEN or game"),
    ] {
        let refusal = import::import(&app.library, text.as_bytes(), None).err().unwrap();
        assert!(refusal.text.contains(cause), "{text}: {}", refusal.text);
    }
}

#[test]
fn a_damaged_file_is_named_and_left_alone() {
    let (app, folder) = server();
    let mut tab = Tab::import(&app, "1. e4 *");
    let id = tab.id().as_str().unwrap().to_owned();
    fs::write(folder.path().join(&id), "1. e4 Ke4").unwrap();
    fs::write(folder.path().join("newer.pgn"), "[CaponierFormat \"3\"] 1. d4 *").unwrap();
    assert_ne!(tab.play("e7e5").id(), &json!(id));
    assert_eq!(fs::read_to_string(folder.path().join(&id)).unwrap(), "1. e4 Ke4");
    let listing = list(&app, json!({}));
    let damaged = listing["damaged"].to_string();
    assert!(damaged.contains(&id) && damaged.contains("newer Caponier") && listing["total"] == 1);
}

#[test]
fn a_game_that_cannot_be_saved_goes_on() {
    let (_, folder) = server();
    let path = folder.path().join("in the way");
    fs::write(&path, "").unwrap();
    let app = App::new(path.clone());
    let mut tab = Tab::begin(&app, None, None);
    assert_eq!(tab.play("e2e4 e7e5").movetext(), "1. e4 e5 *");
    assert!(tab.answer["saveFailure"].as_str().unwrap().contains("in the way"));
    fs::remove_file(path).unwrap();
    assert_eq!(Tab::open(&app, tab.press("keep").id()).movetext(), "1. e4 e5 *");
}

#[test]
fn the_page_cannot_name_a_file() {
    let (_, folder) = server();
    let (app, outside) = (App::new(folder.path().join("library")), folder.path().join("other.pgn"));
    fs::write(&outside, "1. d4 *").unwrap();
    let mut tab = Tab::import(&app, "[White \"../../x\"] 1. e4 *");
    for id in ["../other.pgn", outside.to_str().unwrap(), "chosen.pgn"] {
        assert!(study::open(&app, request(json!({ "id": id }))).is_err());
        assert!(app.library.delete(id).is_err());
        tab.answer["study"]["stored"]["id"] = json!(id);
        assert!(tab.press("keep").id().as_str().unwrap().starts_with("x_"));
    }
    assert_eq!(fs::read_to_string(outside).unwrap(), "1. d4 *");
}

#[test]
fn a_deleted_game_can_be_restored() {
    let (app, _folder) = server();
    let tab = Tab::import(&app, SCHOLARS_MATE);
    let deleted = app.library.delete(tab.id().as_str().unwrap()).unwrap();
    assert_eq!(list(&app, json!({}))["total"], 0);
    assert_eq!(Tab::open(&app, &json!(app.library.restore(&deleted).unwrap())).pgn(), tab.pgn());
}

#[test]
fn practice_brings_a_failure_back_at_once_and_a_success_ever_later() {
    let (app, _folder) = server();
    Tab::import(&app, SCHOLARS_MATE).review();
    let grade = |is_solved, now| {
        let grade = request(json!({ "fen": BEFORE_THE_BLUNDER, "isSolved": is_solved }));
        practice::grade(&app.library, grade, now).unwrap();
    };
    grade(false, 0);
    assert_eq!(due(&app, 0), [6]);
    grade(true, 0);
    assert_eq!([DAY - 1, DAY].map(|now| due(&app, now).len()), [0, 1]);
    grade(true, DAY);
    assert_eq!([4 * DAY - 1, 4 * DAY].map(|now| due(&app, now).len()), [0, 1]);
}

#[test]
fn a_library_of_version_1_opens_whole() {
    let (app, folder) = server();
    let game = include_str!("../../../../tests/samples/library-game-v1.pgn");
    fs::write(folder.path().join("game.pgn"), game).unwrap();
    let record = include_str!("../../../../tests/samples/practice-v1.json");
    fs::write(folder.path().join("practice.json"), record).unwrap();
    let study = &Tab::open(&app, &json!("game.pgn")).answer["study"];
    assert_eq!((&study["play"]["engine"], &study["play"]["level"]), (&json!("White"), &json!(3)));
    assert_eq!(
        (&study["isReviewed"], &study["nodes"][6]["clock"]),
        (&json!(true), &json!(171_000))
    );
    assert!(study["nodes"][6]["comment"].as_str().unwrap().contains("Blunder: allows mate"));
    assert_eq!(study["nodes"][6]["verdict"], 4);
    assert_eq!([DAY - 1, DAY].map(|now| due(&app, now).len()), [0, 1]);
    let coaching = json!(coaching::summary(&app.library, None).unwrap());
    assert_eq!((&coaching["names"], &coaching["summary"]["games"]), (&json!(["Bob"]), &json!(1)));
}
