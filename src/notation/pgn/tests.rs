//! Tests of reading and writing PGN.

use proptest::prelude::*;

use super::*;
use crate::chess::{Color, GameResult, Position};

/// The games or their errors, and the warnings.
fn read_bytes(bytes: &[u8]) -> (Vec<Result<PgnGame, String>>, Vec<String>) {
    let mut warnings = Vec::new();
    let games =
        PgnReader::from_bytes(bytes, "x.pgn").warning(|warning| warnings.push(warning.to_string()));
    (games.map(|game| game.map_err(|error| error.to_string())).collect(), warnings)
}

fn only(text: &str) -> PgnGame {
    let (games, warnings) = read_bytes(text.as_bytes());
    assert!(warnings.is_empty() && matches!(games[..], [Ok(_)]), "{text}: {games:?} {warnings:?}");
    games[0].clone().unwrap()
}

fn move_text(game: &PgnGame) -> String {
    game.to_string().split_once("\n\n").unwrap().1.trim_end().replace('\n', " ")
}

fn move_texts(text: &str) -> Vec<String> {
    read_bytes(text.as_bytes()).0.iter().map(|game| move_text(game.as_ref().unwrap())).collect()
}

const ANNOTATED: &str = "[White \"R\\\"é\\\\ti\"]\n\n{ Before } 1. e4 $1 { [%clk 0:01:30] Best } ( { Or } 1. d4 d5 ( 1... Nf6 $5 ) ) 1... e5\n2. Nf3 -- 3. d4 1-0\n\n";

#[test]
fn comments_glyphs_and_variations_survive_a_round_trip() {
    let game = only(ANNOTATED);
    assert_eq!((game.tags.get("White"), game.tree.main_line().count()), (Some("R\"é\\ti"), 5));
    assert_eq!(move_text(&game), ANNOTATED.split("\n\n").nth(1).unwrap().replace('\n', " "));
}

#[test]
fn every_style_of_writing_reads_as_the_clean_one() {
    for text in [
        "\u{FEFF}[White \"R\"é\\ti\"]\r\n\r\n{Before}1.e4!{[%clk 0:01:30] Best\r\n}({Or}1.d4 d5(1...Nf6!?))1…e5 2.♘f3 Z0 3.d2-d4 1–0\r\n",
        "% an escape\n  [ white  “R\\\"é\\\\ti” ]\n; Before\n1 e4 ! ; [%clk 0:01:30] Best\n\n({Or} 1. d4, d5 (1. ... Nf6 $5)) e5\n\n2.\nNf3 -- 3. d4 1-0",
    ] {
        assert_eq!(only(text).to_string(), only(ANNOTATED).to_string(), "{text}");
    }
}

#[test]
fn moves_are_read_however_they_are_written() {
    let castling = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4.";
    let promotion = "[FEN \"8/P6k/8/8/8/8/8/K7 w\"]\n\n1.";
    for (before, ways, written) in [
        (castling, &["e1g1", "e1h1", "Ke1-g1", "0-0", "O−O", "o-o"][..], "O-O *"),
        ("1. e4 a6 2. e5 d5 3.", &["exd6ep", "exd6 e.p", "exd6e.p.", "e5:d6 ep", "ed6"], "exd6 *"),
        (promotion, &["a8(Q)", "a8/Q", "a8Q", "a7a8q", "a8=(Q)"], "a8=Q *"),
        ("1.", &["e4±", "e4 ±", "e4+/-", "e4$16"], "e4 $16 *"),
        ("1. e4 f5 2.", &["Qh5+!?+-", "Qh5 + !? +-", "Qh5ch !?+−"], "Qh5+ $5 $18 *"),
        ("1. e4 e5 2.", &["Pd4", "♙d4", "d4."], "d4 *"),
    ] {
        for way in ways {
            assert!(move_text(&only(&format!("{before} {way} *"))).ends_with(written), "{way}");
        }
    }
    assert_eq!(
        move_text(&only("e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1 *")),
        "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *"
    );
}

#[test]
fn results_are_read_however_they_are_written() {
    let [white, black] = Color::ALL.map(|color| Some(GameResult::Win(color)));
    for (ways, result) in [
        (&["1 - 0", "1—0", "1:0", "+/-", "+:-"][..], white),
        (&["0-1", "0 – 1", "-/+", "-:+"], black),
        (&["½", "½:½", "1/2 - 1/2", "0.5-0.5", "1/2"], Some(GameResult::Draw)),
    ] {
        for way in ways {
            let game = only(&format!("1. e4 e5 {way}\n"));
            assert_eq!((game.result, move_text(&game).contains('$')), (result, false), "{way}");
        }
    }
    assert!(only("[Result \"+/-\"]\n\n+/-").to_string().contains("[Result \"1-0\"]"));
    let castles = "\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 0-0";
    let plies = |tag| only(&format!("[Result \"{tag}\"]{castles}")).moves().count();
    assert_eq!((plies("0-0"), plies("*")), (6, 7), "a double forfeit is no move");
    assert_eq!(move_text(&only("[Result \"*\"]\n1. e4 +/-")), "1. e4 $16 *");
}

#[test]
fn what_follows_a_result_stays_with_its_game() {
    for gap in [" {flagged}\n\n", "\n{flagged}\n", "\n\n{flagged}\n\n", " flagged\n"] {
        let texts = move_texts(&format!("1. e4 1-0{gap}[Event \"2\"]\n1. d4 0-1 {{resigned}}"));
        assert_eq!(texts, ["1. e4 { flagged } 1-0", "1. d4 { resigned } 0-1"], "{gap}");
    }
    assert_eq!(move_texts("1. e4 1-0\n\n{Next}\n\n1. d4 *"), ["1. e4 1-0", "{ Next } 1. d4 *"]);
}

#[test]
fn games_without_tags_or_results_are_told_apart() {
    for (text, plies) in [
        ("1. e4 e5 2. Nf3 Nc6\n1. d4 d5\n1. c4\n 1. g3", &[4, 2, 1, 1][..]),
        ("1. e4 e5 1. d4", &[2, 1]),
        ("1. e4 {note}\n\n1. ... e5 2. Nf3", &[3]),
        ("1. e4\n1. e5", &[2]),
        ("1. d4\n[Event \"a\"]\n[Event \"b\"]\n1. c4 c5", &[1, 0, 2]),
        ("[White \"a\"]\n\n[Black \"b\"]\n\n[White \"c\"]\n\n1. e4", &[0, 1]),
    ] {
        let counts: Vec<_> = read_bytes(text.as_bytes())
            .0
            .into_iter()
            .map(|game| game.unwrap().moves().count())
            .collect();
        assert_eq!(counts, plies, "{text}");
    }
}

#[test]
fn a_set_up_game_may_count_from_any_number() {
    for moves in ["23... e5 24. Nf3", "1... e5 2. Nf3", "1. e5 2. Nf3", "e5 9. Nf3"] {
        assert_eq!(
            only(&format!("[FEN \"4k3/4p3/8/8/8/8/8/4K1N1 b - - 0 7\"]\n{moves} *"))
                .moves()
                .count(),
            2
        );
    }
    for name in ["Classical", "Regular", "Odds Chess", "wild/fr", "From Position"] {
        assert_eq!(only(&format!("[Variant \"{name}\"]\n1. e4 *")).moves().count(), 1);
    }
}

#[test]
fn an_oddity_is_named_and_its_game_is_still_read() {
    for (text, warning) in [
        (&b"Club games 2024\n\n[Event \"x\"]\n1. e4 e5 *"[..], "\"Club games 2024\" is no part"),
        (b"***\n[Event \"x\"]\n1. e4 e5 *", "\"***\" is no part"),
        (b"[Event \"x\"]\n1. e4 e5 *\n\n-----\n", "\"-----\" is no part"),
        (b"[Event \"x\"]\n[White Smith]\n1. e4 e5 *", "read as White \"Smith\""),
        (b"[Event \"x\"]\n[White \"Smith]\n1. e4 e5 *", "read as White \"Smith\""),
        (b"[Result \"1-0\"]\n1. e4 e5 0-1", "the Result tag says 1-0"),
        (b"1. e4 e5 (1... c5 3. Nf3) *", "move 2 is numbered 3"),
        (b"\xEF\xBB\xBF[White \"R\xE9ti\"]\n1. e4 e5 *", "--encoding"),
    ] {
        let (games, warnings) = read_bytes(text);
        assert!(
            matches!(&games[..], [Ok(game)] if game.moves().count() == 2),
            "{warning}: {games:?}"
        );
        assert!(matches!(&warnings[..], [only] if only.contains(warning)), "{warnings:?}");
    }
}

#[test]
fn a_fault_is_named_and_the_next_game_is_read() {
    let nested = format!("1. e4 {}", "(1. d4 ".repeat(65));
    for (faulty, cause) in [
        ("1. e3 e6 2. Ne2 d6 3. Nc3 *", "x.pgn, game 1, line 1: White's move 3: Nc3 is ambiguous"),
        ("1. e4 e5 2. Nf9 Nc6 3. d4 *", "White's move 2: \"Nf9\" is not a move"),
        (
            "[White \"A\"][Black \"B\"]\n1. e4 (1. d5) e5 *",
            "game 1 (A - B), line 2: White's move 1: d5 is not legal",
        ),
        ("1. e4 e5 2. Pf3 Pc6 *", "in Dutch a knight's"),
        ("1. e4 e5 2. Nf3 3. Nc6 *", "3. stands where Black's move 2 is due"),
        ("1. e4 e5 2... d4 *", "2... stands where White's move 2 is due"),
        ("23. Nf3 *", "start at number 23"),
        ("[Variant \"Antichess\"]\n1. e3 *", "the variant \"Antichess\""),
        ("[FEN \"8/8 w\"]\n*", "bad FEN tag"),
        ("1. e4 [sic] e5 *", "does not belong"),
        ("1. e4 { open", "never closed"),
        ("1. e4 (1. d4 *", "never closed"),
        ("1. e4 ) *", "closes no variation"),
        ("1. e4 f5 2. Qh5+ -- *", "not possible in check"),
        (&nested, "more than 64 deep"),
    ] {
        let (games, _) = read_bytes(format!("{faulty}\n\n[Event \"next\"]\n1. d4 *").as_bytes());
        assert!(
            matches!(&games[..], [Err(error), Ok(next)] if error.contains(cause) && next.moves().count() == 1),
            "{games:?}"
        );
    }
}

#[test]
fn the_export_format_orders_its_tags_and_keeps_its_lines_short() {
    let moves = "Nf3 {Out} Nf6 Ng1 {And back} Ng8 ".repeat(9);
    let text = only(&format!("[ECO \"A00\"][Black \"B\"][Annotator \"A\"][EC \"\"] {moves} *"))
        .to_string();
    let names: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix('[')?.split(' ').next()).collect();
    assert_eq!(
        names,
        ["Event", "Site", "Date", "Round", "White", "Black", "Result", "Annotator", "EC", "ECO"]
    );
    assert!(text.lines().all(|line| line.len() < 80), "{text}");
}

#[test]
fn a_list_of_moves_lets_nothing_pass() {
    let read = |text| {
        read_moves(Position::start(), text)
            .map(|game| game.moves().len())
            .map_err(|fault| fault.to_string())
    };
    assert_eq!(read("1. e4! e7e5 {fine} 2.Nf3 1-0"), Ok(3));
    for (text, cause) in [
        ("1. e4 2. e5", "is due"),
        ("1. e4 e5 3. d4", "numbered"),
        ("e4 * e5", "belong"),
        ("e4 --", "belong"),
    ] {
        assert!(read(text).is_err_and(|fault| fault.contains(cause)), "{text}");
    }
}

proptest! {
    #![proptest_config(crate::chess::testing::seeded())]

    #[test]
    fn a_mangled_file_gives_an_error_or_games_that_are_written_and_read_again(
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[(){}\\[\\]\";%$*.!?\\\\\n ]|\\PC"), 0..4),
    ) {
        let mut symbols: Vec<String> = ANNOTATED.chars().map(String::from).collect();
        for (place, text) in &edits {
            *place.get_mut(&mut symbols) = text.clone();
        }
        let (games, _) = read_bytes(symbols.concat().as_bytes());
        prop_assert!(!edits.is_empty() || games[0].is_ok());
        for written in games.into_iter().flatten().map(|game| game.to_string()) {
            let (again, _) = read_bytes(written.as_bytes());
            prop_assert_eq!(again.into_iter().map(|game| game.unwrap().to_string()).collect::<Vec<_>>(), [written]);
        }
    }
}

#[test]
fn control_characters_become_spaces() {
    let text = only("[White \"a\x1B[2Jb\u{9B}c\"]\n1. e4 { a\0b\x1Ac\u{FEFF}d } *").to_string();
    assert!(text.contains("\"a [2Jb c\"") && text.contains("{ a b c d }"), "{text}");
}

#[test]
fn a_comment_keeps_its_place_its_line_breaks_and_its_braces() {
    let long = "word ".repeat(40);
    for text in [
        "1. e4 { One\n\n  two } 1... e5 *",
        "1. e4 e5 ( 1... c5 { sharp } ) { Back in the game, } ( 1... e6 ) 2. Nf3 *",
        "1. e4 e5 2. Bc4 ( { Also } $142 2. Nf3 ) *",
        "1. e4 ; a {set}\n1... e5 *",
        &format!("1. e4\n{{ {long}end }}\n*"),
    ] {
        assert!(only(text).to_string().contains(text), "{text}: {}", only(text));
    }
}

#[test]
fn the_symbols_of_scid_and_chessbase_are_marks_and_a_result_may_touch_its_move() {
    for (text, written) in [
        ("1. e4 D e5 ~ 2. Nf3 +-- Nc6 --+ *", "1. e4 $201 e5 $13 2. Nf3 $20 Nc6 $21 *"),
        ("1. e4!=/&↑ e5→ (⌓1... c5²) *", "1. e4 $1 $44 $36 e5 $40 ( $142 1... c5 $14 ) *"),
        ("1. f3 e5 2. g4 Qh4#0-1", "1. f3 e5 2. g4 Qh4# 0-1"),
        ("1. Nf3 e5 2. Ng11/2-1/2", "1. Nf3 e5 2. Ng1 1/2-1/2"),
    ] {
        assert_eq!(move_text(&only(text)), written);
    }
    assert_eq!(only("[Event \"Open [“A”]\"]\n1. e4 *").tags.get("Event"), Some("Open [“A”]"));
}

#[test]
fn other_piece_letters_are_read_where_they_can_mean_only_one_move() {
    for moves in [
        "Sf3 Sc6 3. Lb5 De7 4. Kf1 Tb8",
        "Cf3 Cc6 3. Fb5 De7 4. Rf1 Tb8",
        "Кf3 Кc6 3. Сb5 Фe7 4. Крf1 Лb8",
    ] {
        let read = move_text(&only(&format!("1. e4 e5 2. {moves} *")));
        assert_eq!(read, "1. e4 e5 2. Nf3 Nc6 3. Bb5 Qe7 4. Kf1 Rb8 *");
    }
    assert!(move_text(&only("[FEN \"8/P6k/8/8/8/8/8/K7 w\"]\n1. a8=D *")).contains("a8=Q"));
    for (text, cause) in [
        ("1. e4 e5 2. Se2 *", "one move in German and another in Czech"),
        ("1. Nf3 Sf6 *", "would be a move in German"),
    ] {
        let (games, _) = read_bytes(text.as_bytes());
        assert!(matches!(&games[..], [Err(error)] if error.contains(cause)), "{games:?}");
    }
}

#[test]
fn a_stale_castling_right_does_not_make_a_game_chess960() {
    let game = |variant| {
        let fen = "r5k1/1pp2ppp/8/8/8/8/1PP2PPP/1R4K1 b q - 0 20";
        format!("[Variant \"{variant}\"]\n[FEN \"{fen}\"]\n20... O-O-O *").parse::<PgnGame>()
    };
    assert!(game("Standard").is_err() && game("").is_err() && game("Chess960").is_ok());
}
