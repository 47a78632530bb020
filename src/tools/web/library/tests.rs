use std::fs;

use serde_json::{Value, json};

use super::practice::Subject;
use super::{coaching, import, listing, people, practice};
use crate::tools::web::tests::{SCHOLARS_MATE, Tab, list, request, server};
use crate::tools::web::{App, study};

const DAY: practice::Time = 24 * 3600;
const BEFORE_THE_BLUNDER: &str =
    "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";

fn imported(app: &App, text: &str) -> Value {
    json!(import::import(&app.library, text.as_bytes(), None, None).unwrap())
}

fn due(app: &App, now: practice::Time) -> Vec<u64> {
    let round = json!(
        practice::round(&app.library, Subject::Mistakes(Some("bob".to_owned())), now).unwrap()
    );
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
        let refusal = import::import(&app.library, text.as_bytes(), None, None).err().unwrap();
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
        assert!(app.library.delete([id].into_iter()).is_err());
        tab.answer["study"]["stored"]["id"] = json!(id);
        assert!(tab.press("keep").id().as_str().unwrap().contains("1_x"));
    }
    assert_eq!(fs::read_to_string(outside).unwrap(), "1. d4 *");
}

#[test]
fn a_deleted_game_is_restored_into_its_twin_if_it_has_one_by_then() {
    let (app, _folder) = server();
    let relocate =
        |deleted| listing::relocate(&app.library, request(json!({ "deleted": deleted }))).unwrap();
    let tab = Tab::import(&app, "1. e4 { Old } *");
    relocate(false);
    assert_eq!(
        [false, true].map(|deleted| list(&app, json!({ "deleted": deleted }))["total"].clone()),
        [0, 1]
    );
    assert_eq!(Tab::open(&app, &json!(relocate(true)[0])).pgn(), tab.pgn());
    relocate(false);
    Tab::import(&app, "1. e4 { New } *");
    assert_eq!(Tab::open(&app, &json!(relocate(true)[0])).movetext(), "1. e4 { New } { Old } *");
    assert_eq!(
        [false, true].map(|deleted| list(&app, json!({ "deleted": deleted }))["total"].clone()),
        [1, 0]
    );
}

#[test]
fn a_game_is_known_again_after_a_review_a_deletion_or_more_play() {
    let (app, _folder) = server();
    let reviewed = Tab::import(&app, SCHOLARS_MATE).review().pgn().to_owned();
    assert_eq!(Tab::import(&app, &reviewed).pgn(), reviewed);
    Tab::import(&app, SCHOLARS_MATE).look_at(1).press("delete");
    assert_eq!(Tab::import(&app, SCHOLARS_MATE).answer["study"]["ending"], "1-0 · White mates");
    let mut played = Tab::begin(&app, Some("Black"), None);
    let early = played.play("e2e4").pgn().to_owned();
    played.play("e7e5");
    assert_eq!(Tab::import(&app, &early).pgn(), played.pgn());
    assert_eq!(list(&app, json!({}))["total"], 2);
    let (fresh, _folder) = server();
    Tab::import(&fresh, SCHOLARS_MATE);
    assert_eq!(Tab::import(&fresh, &reviewed).pgn(), reviewed);
    assert_eq!(imported(&fresh, "1. e4 1-0\n\n1. e4 0-1")["added"], 2);
}

#[test]
fn games_keep_their_order_and_are_found_by_name_date_and_position() {
    let (app, _folder) = server();
    let games = [
        ("Müller, Jörg", "2024.??.??", "d4 d5 Nf3"),
        ("Müllerin", "2025.03.02", "e4"),
        ("Zed", "2023.12.31", "Nf3 d5 d4"),
    ];
    imported(
        &app,
        &games
            .map(|(name, date, moves)| {
                format!("[Black \"{name}\"] [Date \"{date}\"] {moves} *\n\n")
            })
            .concat(),
    );
    let fen = "rnbqkbnr/ppp1pppp/8/3p4/3P4/5N2/PPP1PPPP/RNBQKB1R b KQkq - 5 9";
    for (filter, years) in [
        (json!({}), "4 5 3"),
        (json!({ "byDate": true }), "5 4 3"),
        (json!({ "words": "muller" }), "4 5"),
        (json!({ "name": "jorg MULLER" }), "4"),
        (json!({ "from": "2024-06-01", "to": "2025-03-01" }), "4"),
        (json!({ "fen": fen }), "4 3"),
    ] {
        let listing = list(&app, filter);
        let found = listing["games"]
            .as_array()
            .unwrap()
            .iter()
            .map(|game| &game["date"].as_str().unwrap()[3..4]);
        assert_eq!(found.collect::<Vec<_>>().join(" "), years);
    }
}

#[test]
fn the_user_is_whoever_faces_the_engine_or_has_said_so() {
    let (app, _folder) = server();
    let id = Tab::import(&app, SCHOLARS_MATE).id().clone();
    Tab::begin(&app, Some("White"), None).play("e2e4");
    let as_black = || list(&app, json!({ "side": "Black" }))["matches"].clone();
    assert_eq!((as_black(), &Tab::open(&app, &id).answer["side"]), (json!(1), &json!(null)));
    people::name_user(&app.library, vec!["BOB".to_owned()]).unwrap();
    assert_eq!((as_black(), &Tab::open(&app, &id).answer["side"]), (json!(2), &json!("Black")));
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_named_as_damaged() {
    let (app, folder) = server();
    let whole = include_str!("../../../../tests/samples/library-game-v2.pgn").trim_end();
    for length in 0..whole.len() {
        fs::write(folder.path().join("cut.pgn"), &whole[..length]).unwrap();
        assert!(app.library.read("cut.pgn").is_err(), "{}", &whole[..length]);
    }
}

#[test]
fn a_game_that_could_not_be_opened_again_is_not_added() {
    let (app, _folder) = server();
    let tags: String = (0..255).map(|number| format!("[T{number} \"x\"]\n")).collect();
    let report = imported(&app, &format!("{tags}1. d4 *\n\n1. e4 {{ \u{FFFD} }} *"));
    assert_eq!((&report["added"], &report["skipped"]), (&json!(1), &json!(1)));
    assert!(Tab::open(&app, &report["firstId"]).pgn().contains('\u{FFFD}'));
}

#[test]
fn a_library_of_version_2_opens_whole_and_goes_on_with_its_reviews() {
    let (app, folder) = server();
    for (name, text) in [
        ("game.pgn", include_str!("../../../../tests/samples/library-game-v2.pgn")),
        ("chapter.pgn", "[CaponierRepertoire \"White\"] 1. e4 *"),
        ("practice.json", include_str!("../../../../tests/samples/practice-v2.json")),
        ("user.json", include_str!("../../../../tests/samples/user-v1.json")),
        ("reviews.json", include_str!("../../../../tests/samples/reviews-v1.json")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let answer = Tab::open(&app, &json!("game.pgn")).answer;
    let (study, nodes) = (&answer["study"], &answer["study"]["nodes"]);
    assert_eq!(
        (&study["ending"], &answer["position"]["clocks"]["White"]),
        (&json!("0-1 · White loses on time"), &json!(0))
    );
    assert_eq!(
        (&nodes[1]["shapes"], &nodes[4]["remark"]),
        (&json!(["Gg1f3"]), &json!("Blunder: loses the queen to Nxh4."))
    );
    assert_eq!(json!(people::people(&app.library).unwrap())["user"], json!(["Bob"]));
    let due = |now| {
        json!(
            practice::round(&app.library, request(json!({ "repertoire": "White" })), now).unwrap()
        )
    };
    assert_eq!([DAY - 1, DAY].map(|now| due(now)["exercises"].as_array().unwrap().len()), [0, 1]);
    app.bulk_review.resume();
    while json!(app.bulk_review.progress())["isRunning"] == true {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert_eq!(list(&app, json!({ "ids": ["game.pgn"] }))["unreviewed"], 0);
    assert!(!folder.path().join("reviews.json").exists());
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
    assert_eq!(coaching::summary(&app.library, None).unwrap().games, 1);
}
