//! The UCI protocol, as GUIs and scripts use it.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{BINARY, Dialogue, piped};

fn best_move(reply: &str) -> &str {
    assert_eq!(reply.matches("bestmove").count(), 1, "{reply}");
    reply.split("bestmove ").nth(1).unwrap().split_whitespace().next().unwrap()
}

#[test]
fn nothing_is_said_before_the_handshake_and_no_line_of_it_is_blank() {
    assert_eq!(piped(""), "");
    let reply = piped("uci\n");
    assert!(
        reply.starts_with("id name Caponier")
            && reply.ends_with("\nuciok\n")
            && !reply.contains("\n\n")
    );
    assert!(reply.contains("\nid author the Caponier project\n"));
    assert!(reply.contains("\noption name Debug Log File type string default <empty>\n"));
}

#[test]
fn a_piped_search_finishes_and_its_move_heads_the_last_line() {
    let reply = piped("\u{FEFF}position\tstartpos  moves e4 e7e5 2. Nf3\r\ngo depth 9\r\n");
    let info = reply.lines().nth_back(1).unwrap();
    assert!(
        info.starts_with("info depth 9 seldepth ")
            && info.contains(&format!(" pv {} ", best_move(&reply))),
        "{info}"
    );
    assert!(
        ["multipv 1", "score cp", "nodes", "nps", "hashfull", "time"]
            .iter()
            .all(|field| info.contains(field))
    );
}

#[test]
fn closed_input_and_quit_end_a_search_that_would_never_end() {
    for input in [
        "go infinite\n",
        "go\n",
        "go ponder wtime 9 btime 9\n",
        "go depth 99\nsetoption name Hash value 2\nquit\n",
    ] {
        assert_eq!(best_move(&piped(input)).len(), 4, "{input}");
    }
}

#[test]
fn closed_output_ends_the_engine_quietly() {
    let mut child = Command::new(BINARY)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "go infinite").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn an_endless_search_holds_its_move_even_when_it_has_nothing_left_to_do() {
    let mut engine = Dialogue::start();
    for (go, release) in
        [("go infinite", "stop"), ("go ponder depth 5 wtime 1 btime 1", "ponderhit")]
    {
        let mut heard =
            engine.ask(&format!("position fen k7/1Q6/1K6/8/8/8/8/8 b\n{go}"), "info depth 0");
        heard += &engine.ask("isready", "readyok");
        assert!(heard.contains("score mate 0") && !heard.contains("bestmove"), "{heard}");
        let reply = engine.ask(release, "bestmove");
        assert!(reply.contains("score mate 0") && reply.ends_with("\nbestmove 0000\n"), "{reply}");
    }
}

#[test]
fn commands_sent_during_a_search_wait_their_turn() {
    let mut engine = Dialogue::start();
    let during = engine.ask(
        "go infinite\nsetoption name MultiPV value 3\nposition startpos moves e4\nisready",
        "readyok",
    );
    let stopped = during + &engine.ask("stop\ngo depth 4", "bestmove");
    assert!(!stopped.contains("multipv 2") && best_move(&stopped).contains(['1', '2']));
    let next = engine.ask("", "bestmove");
    assert!(next.contains("multipv 3") && best_move(&next).contains(['7', '8']), "{next}");
}

#[test]
fn a_refused_position_is_never_replaced_by_the_one_before() {
    let overlong = format!("position startpos moves {}", "Nf3 Nf6 Ng1 Ng8 ".repeat(70_000));
    for (bad, cause) in [
        ("position startpos moves e2e4 e7e4", "move 2 of the list: e7e4 is not legal"),
        ("position fen 8/8/8/8/8/8/8/4k3 w", "White has 0 kings"),
        ("position startpos e2e4", "expected moves"),
        ("position", "position takes"),
        (&overlong, "over 1048576 bytes"),
    ] {
        let reply = piped(format!(
            "position startpos\n{bad}\ngo depth 2\nposition startpos\ngo depth 2 searchmoves a3 e2e5\n"
        ));
        let (refused, recovered) = reply.split_once("bestmove 0000\n").unwrap();
        assert!(refused.starts_with("info string ERROR ") && refused.contains(cause), "{refused}");
        assert_eq!(best_move(recovered), "a2a3");
    }
}

#[test]
fn a_very_long_game_is_played_on() {
    let reply = piped(format!(
        "position startpos moves {} e4\ngo depth 3\n",
        "Nf3 Nf6 Ng1 Ng8 ".repeat(20_000)
    ));
    assert!(!reply.contains("ERROR") && best_move(&reply).contains(['7', '8']));
}

#[test]
fn castling_is_read_in_any_form_and_printed_in_the_modes_own() {
    for (mode, printed) in [("false", "e1g1"), ("true", "e1h1")] {
        for form in ["e1g1", "e1h1", "O-O"] {
            let input = format!(
                "setoption name UCI_Chess960 value {mode}\nposition fen 4k3/7p/8/8/8/8/7P/4K2R w K\ngo depth 2 searchmoves {form}\n"
            );
            assert_eq!(best_move(&piped(input)), printed);
        }
    }
}

#[test]
fn odd_clocks_and_limits_all_get_a_move() {
    for limits in [
        "wtime 0 btime 0",
        "wtime -5 winc 9999",
        "wtime 30 btime -170 movestogo -5",
        "movetime 0",
        "depth 0",
        "nodes 0",
        "depth x",
        "wtime 1e30 nodes 500",
        "mate 0 depth 3",
    ] {
        let reply = piped(format!("go {limits}\n"));
        assert!(reply.contains(&format!(" pv {}", best_move(&reply))), "{limits}: {reply}");
    }
}

#[test]
fn the_manual_lists_every_option_with_its_default() {
    let manual = include_str!("../../docs/protocols.md");
    let listed: Vec<_> = manual.lines().filter(|line| line.starts_with("| `")).collect();
    let reply = piped("uci\n");
    // The search's parameters, which only the `tune` feature adds, are in lower case.
    let offered = reply
        .lines()
        .filter_map(|line| line.strip_prefix("option name "))
        .filter(|line| line.starts_with(char::is_uppercase));
    let row = |line: &str| {
        let default = line
            .split(' ')
            .skip_while(|&word| word != "default")
            .nth(1)
            .filter(|&word| word != "<empty>");
        format!(
            "| `{}` |{} |",
            line.split(" type ").next().unwrap(),
            default.map_or(String::new(), |value| format!(" {value}"))
        )
    };
    let rows: Vec<_> = offered.map(row).collect();
    assert_eq!(rows.len(), listed.len());
    rows.iter()
        .zip(listed)
        .for_each(|(row, line)| assert!(line.starts_with(row), "{row} against {line}"));
}

#[test]
fn chances_follow_the_score_only_when_asked_for() {
    let search = "position fen r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w\ngo mate 2\n";
    assert!(!piped(search).contains("wdl"));
    assert!(
        piped(format!("setoption name UCI_ShowWDL value true\n{search}"))
            .contains("score mate 2 wdl 1000 0 0 nodes")
    );
}

#[test]
fn go_mate_ends_at_the_mate() {
    let reply = piped("position fen r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 w\ngo mate 2\n");
    assert!(
        reply.lines().nth_back(1).unwrap().contains("score mate 2") && best_move(&reply) == "d2d8",
        "{reply}"
    );
}

#[test]
fn a_bad_option_is_named_and_the_engine_plays_on() {
    for (setting, cause) in [
        ("Hash value lots", "Hash must be a whole number from 1"),
        ("Threads value 0", "Threads must be"),
        ("Hash value 1048576", "Hash could not be set"),
        ("Ponder value maybe", "true or false"),
        ("Contempt value 3", "no option named \"Contempt\""),
        ("Debug Log File value no/such/folder/log", "no/such/folder/log"),
    ] {
        let reply = piped(format!("setoption name {setting}\ngo depth 2\n"));
        assert!(
            reply.starts_with("info string ERROR")
                && reply.contains(cause)
                && best_move(&reply) != "0000",
            "{reply}"
        );
    }
}

#[test]
fn the_log_goes_to_a_path_with_spaces_and_accents() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my  value é.log");
    let mut engine = Dialogue::start();
    engine.ask(
        &format!("setoption name debug log file value {}\nisready", path.display()),
        "readyok",
    );
    engine.ask("go depth 1", "bestmove");
    let log = std::fs::read_to_string(path).unwrap();
    assert!(log.contains("> go depth 1") && log.contains("< bestmove"), "{log}");
}

#[test]
fn the_commands_for_people_answer() {
    let reply = piped("position startpos moves e4\nd\neval\nhelp\ngo perft 2\nperft 0\nquit\n");
    for expected in [
        "4  . . . . P . . .",
        "Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b",
        "Mobility",
        "ponderhit",
        "\ng8f6: 30\n",
        "\nNodes searched: 600\n",
        "Nodes searched: 1\n",
    ] {
        assert!(reply.contains(expected), "{expected}: {reply}");
    }
    assert_eq!(piped("perft 20\nstop\n"), "info string perft was stopped\n");
}

#[test]
fn random_bytes_do_not_end_the_engine() {
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut input: Vec<u8> = (0..50_000).map(|_| random.random::<u8>()).collect();
    input.extend(b"\nisready\n");
    assert!(piped(input).ends_with("\nreadyok\n"));
}

#[test]
fn a_search_that_ended_before_ponderhit_gives_its_score_again() {
    let mut engine = Dialogue::start();
    engine.ask("position startpos\ngo ponder depth 2", "info depth 2");
    let reply = engine.ask("ponderhit", "bestmove");
    assert!(reply.starts_with("info depth 2") && reply.lines().count() == 2, "{reply}");
}

#[test]
fn the_corners_of_the_rules_are_searched_right() {
    for (position, score, moves) in [
        ("fen 8/R7/7r/1k6/3KB3/8/8/8 w - - 101 112", "cp 0 ", ""),
        ("fen 8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "mate 1 ", "g3h3"),
        ("fen 8/8/3K1p1p/2N2pbr/2B1k2p/2P2p1P/2P2P2/8 b - -", "mate -2 ", ""),
        ("fen 3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - - 0 1", "mate 1 ", ""),
        ("fen 4rkr1/4p1p1/8/8/8/8/8/5K1R w H - 0 100", "mate 1 ", "f1h1 f1g1"),
        // An en-passant square that cannot be used does not keep a position from repeating.
        (
            "fen 6k1/6rp/8/6P1/8/6K1/8/1Q3R2 b - - 0 1 moves h7h5 b1c1 g8h8 c1b1 h8g8 b1c1 g8h8 c1b1",
            "cp 0 ",
            "h8g8",
        ),
    ] {
        let reply = piped(format!("position {position}\ngo depth 10\n"));
        assert!(reply.rsplit("score ").next().unwrap().starts_with(score), "{position}: {reply}");
        assert!(moves.is_empty() || moves.contains(best_move(&reply)), "{position}: {reply}");
    }
    let twofold =
        "position startpos moves e2e4 b8c6 d2d4 c6b8 d4d5 b8c6 g1f3 c6b8 f3g1\ngo depth 6\n";
    assert_ne!(best_move(&piped(twofold)), "b8c6", "a second occurrence is no draw");
}
