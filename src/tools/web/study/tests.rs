use serde_json::{Value, json};

use super::{adopt, attempts, begin, position};
use crate::tools::web::tests::{SCHOLARS_MATE, Tab, list, request, server};

fn clocks(tab: &Tab) -> [u64; 2] {
    ["White", "Black"].map(|side| tab.answer["study"]["play"]["clocks"][side].as_u64().unwrap())
}

fn lose(defeat: &str) -> Value {
    json!({ "kind": "lose", "defeat": defeat })
}

#[test]
fn a_move_from_an_earlier_position_starts_a_variation() {
    let (app, _folder) = server();
    let mut tab = Tab::import(&app, "1. e4 e5 2. Nf3 1-0");
    assert_eq!(tab.look_at(1).play("c7c5 b1c3").movetext(), "1. e4 e5 (1... c5 2. Nc3) 2. Nf3 1-0");
    assert_eq!(tab.press("promote").movetext(), "1. e4 c5 (1... e5 2. Nf3) 2. Nc3 *");
    let before = tab.answer["study"]["pgn"].clone();
    assert_eq!(tab.look_at(4).press("delete").movetext(), "1. e4 c5 2. Nc3 *");
    tab.answer["study"]["pgn"] = before;
    tab.press("keep");
    assert_eq!(Tab::open(&app, tab.id()).movetext(), "1. e4 c5 (1... e5 2. Nf3) 2. Nc3 *");
}

#[test]
fn a_move_after_the_end_leaves_the_result() {
    let (app, _folder) = server();
    let mut tab = Tab::begin(&app, None, None);
    tab.play("e2e4").edit(lose("resignation")).play("e7e5");
    assert_eq!(tab.movetext(), "1. e4 (1. e4 e5) 1-0");
    assert_eq!(tab.answer["study"]["ending"], "1-0 · Black resigns");
    assert!(
        tab.pgn().contains("[Date \"2025.05.01\"]")
            && tab.pgn().contains("[Termination \"normal\"]")
    );
}

#[test]
fn a_files_result_outranks_an_unclaimed_repetition() {
    let (app, _folder) = server();
    let mut tab = Tab::import(&app, "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1-0");
    assert_eq!(tab.look_at(0).play("e2e4").answer["study"]["ending"], "1-0 · White won");
}

#[test]
fn editing_a_comment_keeps_its_clock() {
    let (app, _folder) = server();
    let mut tab = Tab::import(&app, "1. e4 $14 { old [%clk 0:03:00] } *");
    tab.edit(json!({ "kind": "comment", "text": "<b>new</b> }", "mark": 5 }));
    let node = &tab.answer["study"]["nodes"][1];
    assert_eq!((&node["comment"], &node["clock"]), (&json!("<b>new</b> }"), &json!(180_000)));
    assert_eq!((&node["mark"], node["glyphs"].as_array().unwrap().len()), (&json!(5), 1));
}

#[test]
fn a_takeback_restores_the_clocks() {
    let (app, _folder) = server();
    let mut tab = Tab::begin(&app, Some("Black"), Some([180, 2]));
    assert_eq!(clocks(tab.play("e2e4 e7e5")), [180_000, 177_000]);
    assert_eq!(clocks(tab.play("g1f3 b8c6")), [177_000, 174_000]);
    assert_eq!(clocks(tab.press("take_back")), [180_000, 177_000]);
    assert_eq!(tab.edit(lose("time")).answer["study"]["ending"], "0-1 · White loses on time");
    assert_eq!(clocks(tab.press("take_back")), [180_000, 177_000]);
    assert!(tab.answer["study"]["ending"].is_null() && tab.answer["study"]["end"] == 2);
}

#[test]
fn a_takeback_deletes_nothing_out_of_sight() {
    let (app, _folder) = server();
    let mut tab = Tab::begin(&app, None, None);
    tab.play("e2e4 e7e5").look_at(1);
    assert!(tab.try_edit(json!({ "kind": "take_back" })).is_err());
    tab.play("c7c5").look_at(2).press("take_back");
    assert_eq!(tab.movetext(), "1. e4 (1. e4 e5 (1... c5)) *");
}

#[test]
fn the_player_resigns_whatever_is_shown() {
    let (app, _folder) = server();
    for node in 0..3 {
        let mut tab = Tab::begin(&app, Some("White"), None);
        tab.play("e2e4 e7e5").look_at(node).edit(lose("resignation"));
        assert_eq!(tab.answer["study"]["ending"], "1-0 · Black resigns");
    }
}

#[test]
fn a_typed_promotion_without_a_piece_offers_all_four() {
    let pgn = "[FEN \"7k/P7/8/8/8/8/8/K7 w - - 0 1\"] *";
    let typed = |text| position(request(json!({ "pgn": pgn, "node": 0, "typed": text })));
    let count = |text| json!(typed(text).unwrap())["typed"].as_array().unwrap().len();
    assert_eq!(["a8", "a7a8", "a8=N", "Kb1"].map(count), [4, 4, 1, 1]);
    assert!(typed("b8").is_err());
}

#[test]
fn a_game_that_black_begins_is_numbered_so() {
    let (app, _folder) = server();
    let tab = Tab::import(&app, "[FEN \"7k/7p/8/8/8/8/8/K7 b - - 0 9\"] 9... h5 *");
    assert_eq!(tab.answer["study"]["nodes"][1]["number"], "9...");
}

#[test]
fn an_impossible_position_is_refused_with_its_cause() {
    let terms = json!({ "level": 1, "fen": "8/8/8/8/8/8/8/K7 w - - 0 1", "name": "", "date": "" });
    assert!(begin(request(terms)).err().unwrap().text.contains("king"));
}

#[test]
fn a_review_is_saved_beside_what_people_wrote() {
    let (app, _folder) = server();
    let pgn = SCHOLARS_MATE.replace("Nf6", "Nf6 { Blunder: I saw nothing } (3... Qe7)");
    let mut tab = Tab::import(&app, &pgn);
    let once = tab.review().pgn().to_owned();
    assert_eq!(tab.review().pgn(), once);
    let nodes = &Tab::open(&app, tab.id()).answer["study"]["nodes"];
    assert_eq!(
        (&nodes[6]["mark"], &nodes[6]["comment"]),
        (&json!(4), &json!("Blunder: I saw nothing"))
    );
    assert!(nodes[6]["remark"].as_str().unwrap().contains("mate in 1"));
    assert_eq!([6, 7].map(|node| &nodes[node]["score"]["text"]), ["#1", "Checkmate"]);
    assert!(tab.movetext().contains("(3... Qe7)"));
}

#[test]
fn a_second_try_accepts_any_good_move_and_refutes_a_bad_one() {
    let (app, _folder) = server();
    let verdict = |uci| {
        let attempt = request(json!({ "pgn": SCHOLARS_MATE, "node": 6, "uci": uci }));
        attempts::attempt(&app, attempt).unwrap().last_line()
    };
    assert_eq!(
        ["g7g6", "d8e7", "g8f6"].map(|uci| verdict(uci)["isGood"] == true),
        [true, true, false]
    );
    assert_eq!(verdict("a7a6")["tried"]["san"], json!(["a6", "Qxf7#"]));
}

#[test]
fn a_browsers_saved_game_of_version_1_joins_the_library_once() {
    let (app, _folder) = server();
    let saved = include_str!("../../../../tests/samples/saved-game-v1.json");
    for _ in 0..2 {
        let answer = json!(adopt(&app, serde_json::from_str(saved).unwrap()).unwrap());
        let play = &answer["study"]["play"];
        assert_eq!((&play["engine"], &play["level"]), (&json!("Black"), &json!(7)));
        assert_eq!((&play["increment"], &answer["study"]["end"]), (&json!(2000), &json!(2)));
        assert_eq!(clocks(&Tab { app: &app, answer }), [170_000, 125_000]);
    }
    assert_eq!(list(&app, json!({}))["total"], 1);
}

#[test]
fn no_variation_takes_the_place_of_a_deleted_move_of_the_game() {
    let (app, _folder) = server();
    let mut tab = Tab::import(&app, SCHOLARS_MATE);
    let study = &tab.review().look_at(6).press("delete").answer["study"];
    assert_eq!(
        (&study["end"], &study["nodes"][5]["children"], &study["ending"]),
        (&json!(5), &json!([]), &json!(null))
    );
    let mut tab = Tab::import(&app, "1. d4 { Mine } d5 ({ Or } 1... f5) 1-0");
    assert_eq!(tab.look_at(2).press("delete").movetext(), "1. d4 { Mine } (1. d4 f5 { Or }) *");
}

#[test]
fn notes_stay_with_their_moves_when_a_variation_is_promoted() {
    let (app, _folder) = server();
    let mut tab =
        Tab::import(&app, "1. e4 e5 { Solid } ({ Sharper is } 1... c5) { And now } 2. Nf3 *");
    assert_eq!(
        tab.look_at(4).press("promote").movetext(),
        "1. e4 c5 { Sharper is } (1... e5 { Solid } { And now } 2. Nf3) *"
    );
}

#[test]
fn a_puzzle_can_be_played_out_and_gets_no_result() {
    let (app, _folder) = server();
    let mut tab = Tab::import(&app, "[FEN \"k7/8/2K5/8/8/8/8/7R w\"] 1-0");
    assert_eq!(tab.play("c6b6 a8b8 h1h8").movetext(), "{ Result: 1-0 } 1. Kb6 Kb8 2. Rh8# *");
    assert_eq!(tab.answer["position"]["outcome"], "White mates");
}

#[test]
fn a_takeback_is_offered_only_where_it_works() {
    let (app, _folder) = server();
    let mut tab = Tab::begin(&app, Some("White"), None);
    let offers =
        ["e2e4", "e7e5"].map(|uci| tab.play(uci).answer["study"]["play"]["canTakeBack"] == true);
    assert_eq!(offers, [false, true]);
}

#[test]
fn a_small_b_is_the_pawn_or_else_the_bishop() {
    let typed = |pgn| {
        json!(position(request(json!({ "pgn": pgn, "typed": "bc4" }))).unwrap())["typed"][0]["uci"]
            .clone()
    };
    assert_eq!(["1. e4 c5 2. b3 c4 *", "1. e4 e5 *"].map(typed), ["b3c4", "f1c4"]);
}

#[test]
fn two_people_play_under_their_names() {
    let terms = json!({ "level": 1, "name": "Ann", "opponent": "Bob", "date": "" });
    assert_eq!(
        json!(begin(request(terms)).unwrap())["study"]["players"],
        json!({ "White": "Ann", "Black": "Bob" })
    );
}
