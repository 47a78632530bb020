//! Tests of books and names.

use std::path::Path;

use super::entry::Entry;
use super::*;
use crate::chess::testing::position;
use crate::chess::{Color, Game};
use crate::notation::pgn::{PgnGame, PgnReader};
use crate::notation::play_moves;

const REPERTOIRE: &[u8] = include_bytes!("../../book/repertoire.pgn");

fn game(moves: &str) -> Game {
    let mut game = Game::default();
    play_moves(&mut game, moves.split_whitespace()).unwrap();
    game
}

fn games(pgn: &[u8]) -> Vec<PgnGame> {
    PgnReader::new(pgn, "test").map(Result::unwrap).collect()
}

fn build(pgn: &[u8], least_games: u32) -> Vec<u8> {
    let mut builder = BookBuilder::new(Selection { plies: 20, ..Selection::default() });
    games(pgn).iter().for_each(|game| builder.add_game(game));
    builder.finish(least_games)
}

fn probe(bytes: &[u8], game: &Game) -> std::io::Result<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Ok(format!("{:?}", Book::open(file.path())?.moves(game)?))
}

#[test]
fn keys_are_those_of_the_polyglot_format() {
    assert_eq!(game_key(&game("e4")), 0x823c_9b50_fd11_4196);
    assert_eq!(game_key(&game("e4 d5 e5 f5")), 0x22a4_8b5a_8e47_ff78);
    let mut pinned = Game::new(position("8/2p5/8/KP5r/8/8/8/7k b"));
    play_moves(&mut pinned, ["c5"]).unwrap();
    assert_eq!(game_key(&pinned), 0xf008_b0d4_b67d_65ee);
}

#[test]
fn a_king_taking_its_rook_is_castling_but_a_rook_move_stays_one() {
    let probe_code = |game: Game, code| {
        probe(&Entry { key: game_key(&game), code, weight: 1 }.to_bytes(), &game).unwrap()
    };
    let (e1h1, e1a1) = (4 << 6 | 7, 4 << 6);
    assert_eq!(probe_code(game("e4 e5 Nf3 Nc6 Bc4 Bc5"), e1h1), "[(e1h1, 1)]");
    assert_eq!(probe_code(Game::new(position("6k1/8/8/8/8/8/8/4R1K1 w")), e1a1), "[(e1a1, 1)]");
    assert_eq!(probe_code(game(""), e1h1), "[]", "an illegal move is dropped");
}

#[test]
fn weights_come_from_results() {
    let pgn = b"1. e4 e5 1-0  1. e4 c5 1/2-1/2  1. d4 d5 1-0  1. c4 e5 0-1";
    assert_eq!(probe(&build(pgn, 1), &game("")).unwrap(), "[(e2e4, 3), (d2d4, 2)]");
    assert_eq!(probe(&build(pgn, 1), &game("e4")).unwrap(), "[(c7c5, 1)]");
    assert_eq!(probe(&build(pgn, 2), &game("")).unwrap(), "[(e2e4, 3)]");
}

#[test]
fn what_is_no_book_is_refused() {
    assert!(probe(&[0; 23], &game("")).unwrap_err().to_string().contains("23 bytes"));
    assert!(
        probe(&REPERTOIRE[..1600], &game("")).unwrap_err().to_string().contains("not in order")
    );
    assert!(Book::open(Path::new(".")).is_err());
}

#[test]
fn the_built_in_book_is_the_repertoire() {
    let stale = "run: caponier book build book/repertoire.pgn -o book/repertoire.bin";
    assert!(build(REPERTOIRE, 1) == include_bytes!("../../book/repertoire.bin"), "{stale}");
}

#[test]
fn a_repertoire_builds_whole_and_a_selection_takes_only_its_own_moves() {
    let pgn =
        b"[White \"Ann\"][WhiteElo \"2100\"][BlackElo \"1500\"] 1. e4 e5 (1... c5) (1... e6) 1-0";
    let moves = |selection: Selection| {
        let mut builder = BookBuilder::new(Selection {
            plies: 2,
            takes_variations: true,
            has_equal_weights: true,
            ..selection
        });
        builder.add_game(&games(pgn)[0]);
        let bytes = builder.finish(1);
        ["", "e4"].map(|moves| probe(&bytes, &game(moves)).unwrap().matches(", 1)").count())
    };
    assert_eq!(moves(Selection::default()), [1, 3]);
    assert_eq!(moves(Selection { player: Some("ann".into()), ..Selection::default() }), [1, 0]);
    assert_eq!(moves(Selection { color: Some(Color::Black), ..Selection::default() }), [0, 3]);
    assert_eq!(moves(Selection { least_rating: Some(2000), ..Selection::default() }), [1, 0]);
}

#[test]
fn an_opening_has_its_name_by_any_order_of_moves() {
    let name = |moves| OpeningName::of(&game(moves)).map(|name| name.to_string());
    assert_eq!(name(""), None);
    assert_eq!(name("d4 d5 c4 e6").unwrap(), "Queen's Gambit Declined (D30)");
    assert_eq!(name("e4 e6 d4 d5 e5 a6 a3").unwrap(), "French Defense: Advance Variation (C02)");
    assert_eq!(name("d4 d5 e4 e6 e5"), name("e4 e6 d4 d5 e5"));
}
