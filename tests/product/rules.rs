//! The rules and the notation, through the public interface and against `shakmaty`.

use caponier::chess::{
    Color, Counting, FenError, Game, Outcome, Perft, Position, SetupError, Variant,
};
use caponier::notation::{MoveError, lan, parse_move, san};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

fn seeded(cases: u32) -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases, ..Config::default() }
}

fn oracle(fen: &str) -> Chess {
    fen.parse::<shakmaty::fen::Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap()
}

fn assert_same_position(ours: &Position, theirs: &Chess) {
    let fen = shakmaty::fen::Fen::from_position(theirs, EnPassantMode::Legal).to_string();
    assert_eq!(&Position::from_fen(&fen).unwrap(), ours, "X-FEN in");
    assert_eq!(&oracle(&ours.fen()), theirs, "FEN out");
    let name = |mv| (lan(mv, Variant::Chess960), san(ours, mv).unwrap());
    let mut our_moves: Vec<_> = ours.legal_moves().into_iter().map(name).collect();
    let name = |mv: shakmaty::Move| {
        (
            mv.to_uci(CastlingMode::Chess960).to_string(),
            SanPlus::from_move(theirs.clone(), mv).to_string(),
        )
    };
    let mut their_moves: Vec<_> = theirs.legal_moves().into_iter().map(name).collect();
    our_moves.sort();
    their_moves.sort();
    assert_eq!(our_moves, their_moves, "{fen}");
    for (long, short) in our_moves {
        assert_eq!(lan(parse_move(ours, &short).unwrap(), Variant::Chess960), long, "{fen}");
    }
    let outcome = Game::new(ours.clone()).outcome();
    assert_eq!(outcome == Some(Outcome::Stalemate), theirs.is_stalemate(), "{fen}");
    assert_eq!(ours.is_checkmate(), theirs.is_checkmate(), "{fen}");
    assert_eq!(
        outcome == Some(Outcome::InsufficientMaterial),
        theirs.is_insufficient_material() && !theirs.is_stalemate(),
        "{fen}"
    );
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn random_games_agree_with_shakmaty(
        ranks in prop_oneof![Just((518, 518)), (0..960_u16).prop_map(|n| (n, n)), (0..960_u16, 0..960_u16)],
        choices in prop::collection::vec(any::<prop::sample::Index>(), 300),
    ) {
        let mut ours = Position::chess960(ranks.0, ranks.1).unwrap();
        let mut theirs = oracle(&ours.fen());
        for choice in choices {
            assert_same_position(&ours, &theirs);
            let moves = theirs.legal_moves();
            if moves.is_empty() {
                break;
            }
            let rare = moves.iter().find(|mv| mv.is_castle() || mv.is_en_passant());
            let mv = *rare.filter(|_| choice.index(2) == 0).unwrap_or(choice.get(&moves));
            ours = ours.play(parse_move(&ours, &mv.to_uci(CastlingMode::Chess960).to_string()).unwrap()).unwrap();
            theirs.play_unchecked(mv);
        }
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_mangled_fen_is_refused_or_playable(edits in prop::collection::vec((0..68_usize, "[1-8a-hKQRBNPkqrbnp/ w-]?|\\PC"), 1..4)) {
        let mut symbols: Vec<String> = "r3k2r/p1pp1pb1/bn2Pnp1/2qPN3/1pP5/2N5/PP1BBPPP/R3K2R b KQkq c3 0 12".chars().map(String::from).collect();
        for (place, text) in edits {
            symbols[place.min(66)] = text;
        }
        if let Ok(position) = Position::from_fen(&symbols.concat()) {
            prop_assert_eq!(&Position::from_fen(&position.fen()).unwrap(), &position);
            let slow = Perft::new(Counting::EveryMove, 1, 0).unwrap();
            prop_assert_eq!(Perft::default().count(&position, 2), slow.count(&position, 2));
        }
    }

    #[test]
    fn any_text_is_a_legal_move_or_an_error(text in "[a-hNBRQKO0-8x=+-]{0,7}|\\PC{0,10}") {
        let position = Position::from_fen("r3k2r/1P6/8/3pP3/8/2N3N1/8/R3K2R w KQkq d6").unwrap();
        prop_assert!(parse_move(&position, &text).map_or(true, |mv| position.is_legal(mv)));
    }
}

#[test]
fn perft_counts_are_right_in_every_mode() {
    let modes = [(Counting::Bulk, 1, 0), (Counting::EveryMove, 1, 0), (Counting::Bulk, 3, 1)];
    for perft in modes.map(|(counting, threads, hash)| Perft::new(counting, threads, hash).unwrap())
    {
        for (fen, depth, count) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 5, 4_865_609),
            ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
            ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
            ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf -", 4, 326_672),
            ("4k3/8/8/8/8/8/8/rR2K1N1 w Q -", 3, 2219),
            ("8/5bk1/8/2Pp4/8/1K6/8/8 w - d6", 4, 9287),
            ("3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -", 1, 218),
        ] {
            assert_eq!(perft.count(&fen.parse().unwrap(), depth), count, "{fen}");
        }
    }
}

#[test]
fn a_bad_fen_names_its_fault() {
    let error = |fen| Position::from_fen(fen).unwrap_err();
    assert_eq!(error("4k3/8/8/8/8/8/8/4K3"), FenError::FieldCount(1));
    assert_eq!(error("4k3/8/8/8/8/8/4K3 w"), FenError::RankCount(7));
    assert_eq!(
        error("4k3/8/8/8/8/8/8/4K4 w").to_string(),
        "rank 1 of the board field has 9 squares, and must have 8"
    );
    assert_eq!(error("4k3/8/8/8/8/8/8/4K2X w"), FenError::Piece('X'));
    assert_eq!(error("4k3/8/8/8/8/8/8/4K3 x"), FenError::SideToMove("x".into()));
    assert_eq!(error("4k3/8/8/8/8/8/8/4K3 w Z"), FenError::Castling('Z'));
    assert_eq!(error("4k3/8/8/8/8/8/8/4K3 w - e9"), FenError::EnPassant("e9".into()));
    assert_eq!(error("4k3/8/8/8/8/8/8/4K3 w - - x 1"), FenError::HalfmoveClock("x".into()));
    assert_eq!(error("4k3/8/8/8/8/8/8/8 w"), SetupError::KingCount(Color::White, 0).into());
    assert_eq!(error("4k3/8/8/8/8/8/4R3/4K3 w"), SetupError::OpponentInCheck(Color::Black).into());
    assert_eq!(
        error("4k3/8/8/8/PPPPPPPP/PPPPPPPP/PPPPPPPP/4K3 w"),
        SetupError::TooManyMen(Color::White, 25).into()
    );
    assert!(matches!(
        error("4k3/8/8/8/8/8/8/P3K3 w"),
        FenError::Setup(SetupError::PawnOnBackRank(_))
    ));
}

#[test]
fn what_a_board_editor_leaves_in_is_dropped() {
    let read = |fen, variant| Position::from_fen_as(fen, variant).unwrap().fen();
    assert_eq!(
        read(" \"4k3/8/8/3P4/8/8/8/R3K3 w KQkq e6 -3 0\" ", Variant::Standard),
        "4k3/8/8/3P4/8/8/8/R3K3 w Q - 0 1"
    );
    assert_eq!(
        read("4k3/8/8/8/8/8/8/3K3R w K", Variant::Standard),
        "4k3/8/8/8/8/8/8/3K3R w - - 0 1"
    );
    assert_eq!(
        read("4k3/8/8/8/8/8/8/3K3R w K - 99999999999999999999", Variant::Chess960),
        "4k3/8/8/8/8/8/8/3K3R w H - 65535 1"
    );
}

#[test]
fn moves_are_read_as_people_write_them() {
    let position = Position::from_fen("4k3/1P6/8/3pP3/8/2N3N1/8/R3K2R w KQ d6").unwrap();
    let read = |text| parse_move(&position, text).map(|mv| lan(mv, Variant::Standard));
    for (texts, expected) in [
        ("e1g1 e1h1 O-O 0-0+", "e1g1"),
        ("exd6 exd6e.p. e5xd6", "e5d6"),
        ("b8=N b8N b7b8n", "b7b8n"),
        ("Nce4 ♘ce4!? Nc3-e4", "c3e4"),
    ] {
        texts.split(' ').for_each(|text| assert_eq!(read(text).as_deref(), Ok(expected), "{text}"));
    }
    assert_eq!(read("Ne4"), Err(MoveError::Ambiguous("Ne4".into())));
    assert_eq!(read("Nf9"), Err(MoveError::Malformed("Nf9".into())));
    assert_eq!(read("e5e7"), Err(MoveError::Illegal("e5e7".into())));
}

#[test]
fn a_game_ends_by_repetition_and_can_be_taken_back() {
    let mut game = Game::default();
    // The double step offers no capture, so its position counts as the first occurrence.
    for text in "e4 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1".split(' ') {
        assert_eq!(game.outcome(), None);
        game.play(parse_move(game.position(), text).unwrap()).unwrap();
    }
    assert_eq!(game.outcome(), Some(Outcome::Repetition));
    let last = game.undo().unwrap();
    assert_eq!((game.outcome(), game.moves().len()), (None, 8));
    assert!(Position::start().play(last).is_err());
}
