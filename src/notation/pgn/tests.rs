//! Tests of reading and writing PGN.

use proptest::prelude::*;

use super::*;
use crate::files::widen_to_utf8;

fn read_bytes(bytes: &[u8]) -> Vec<Result<PgnGame, String>> {
    PgnReader::new(widen_to_utf8(bytes).unwrap(), "x.pgn")
        .map(|game| game.map_err(|error| error.to_string()))
        .collect()
}

fn only(text: &str) -> PgnGame {
    let [game] = read_bytes(text.as_bytes()).try_into().unwrap();
    game.unwrap()
}

const ANNOTATED: &str = "[White \"R\\\"é\\\\ti\"]\n\n{ Before } 1. e4 $1 { [%clk 0:01:30] Best } ( 1. d4 d5 ( 1... Nf6 $5 ) ) 1... e5\n2. Nf3 -- 3. d4 1-0\n\n";

#[test]
fn comments_glyphs_and_variations_survive_a_round_trip() {
    let game = only(ANNOTATED);
    assert_eq!((game.tag("White"), game.main_line.moves.len()), (Some("R\"é\\ti"), 5));
    assert_eq!(game.to_string().replace('\n', " "), ANNOTATED.replace('\n', " "));
}

#[test]
fn every_style_of_writing_reads_as_the_clean_one() {
    let clean = only(ANNOTATED);
    for text in [
        "\u{FEFF}[White \"R\"é\\ti\"]\r\n\r\n{Before}1.e4!{[%clk 0:01:30]\r\nBest}(1.d4 d5(1...Nf6!?))1…e5 2.♘f3 Z0 3.d2-d4 1–0\r\n",
        "% an escape\n  [ White  “R\\\"é\\\\ti” ]\n; Before\n1 e4 ! ; [%clk 0:01:30] Best\n\n(1. d4 d5 (1. ... Nf6 $5)) e5\n\n2. Nf3 -- 3. d4 1-0",
    ] {
        assert_eq!(only(text), clean, "{text}");
    }
    assert_eq!(
        read_bytes(b"[White \"R\xE9ti\"]\n\n[Black \"B\"]\n*")[0].as_ref().unwrap().tag("White"),
        Some("Réti")
    );
}

#[test]
fn castling_may_be_written_with_zeros() {
    let game = only("1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5. 0-0-0 0-0-0 *").to_game();
    assert_eq!(
        game.position().fen(),
        "2kr1bnr/pppqpppp/2n5/3p1b2/3P1B2/2N5/PPPQPPPP/2KR1BNR w - - 8 6"
    );
}

#[test]
fn games_without_tags_or_results_are_told_apart() {
    let games = read_bytes(
        b"1. e4 e5\n\n1. d4\n[Event \"a\"]\n[Event \"b\"]\n[Result \"0-1\"]\n1. c4 c5 2. g3",
    );
    let shapes: Vec<_> =
        games.iter().flatten().map(|game| (game.moves().count(), game.result)).collect();
    assert_eq!(shapes, [(2, None), (1, None), (0, None), (3, Some(GameResult::Win(Color::Black)))]);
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
        ("[Variant \"Antichess\"]\n1. e3 *", "the variant \"Antichess\""),
        ("[FEN \"8/8 w\"]\n*", "bad FEN tag"),
        ("[White A]\n1. e4 *", "is not a tag"),
        ("1. e4 { open", "never closed"),
        ("1. e4 (1. d4 *", "never closed"),
        ("1. e4 ) *", "closes no variation"),
        ("1. e4 f5 2. Qh5+ -- *", "not possible in check"),
        (&nested, "more than 64 deep"),
    ] {
        let games = read_bytes(format!("{faulty}\n\n[Event \"next\"]\n1. d4 *").as_bytes());
        assert!(
            matches!(&games[..], [Err(error), Ok(next)] if error.contains(cause) && next.moves().count() == 1),
            "{games:?}"
        );
    }
}

proptest! {
    #![proptest_config(crate::chess::testing::seeded())]

    #[test]
    fn whatever_is_read_from_a_mangled_file_is_written_and_read_again(
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[(){}\\[\\]\";%$*.!?\\\\\n ]|\\PC"), 1..5),
    ) {
        let mut symbols: Vec<String> = ANNOTATED.chars().map(String::from).collect();
        for (place, text) in edits {
            *place.get_mut(&mut symbols) = text;
        }
        for game in read_bytes(symbols.concat().as_bytes()).into_iter().flatten() {
            prop_assert_eq!(only(&game.to_string()).to_game(), game.to_game());
        }
    }
}
