//! Opening books and endgame tables, through the commands and UCI.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Dialogue, failure, output, piped};

const FROM_BOOK: &str = "info string Book move";

fn with_book(path: &Path, commands: &str) -> String {
    piped(format!(
        "setoption name OwnBook value true\nsetoption name BookFile value {}\n{}\n",
        path.display(),
        commands.replace("; ", "\n")
    ))
}

#[test]
fn the_book_is_for_play_and_not_for_analysis() {
    let built_in = |commands| with_book(Path::new(""), commands);
    assert!(
        built_in("setoption name Best Book Move value true; go depth 9").contains("bestmove e2e4")
    );
    assert!(
        built_in("position startpos moves e4 e6; go depth 9")
            .contains(&format!("Opening: French Defense (C00)\n{FROM_BOOK}"))
    );
    for commands in [
        "go infinite",
        "go depth 2 searchmoves a2a3",
        "setoption name UCI_AnalyseMode value true; go depth 2",
        "setoption name Skill Level value 0; position startpos moves e4 e5; go depth 2",
        "setoption name Book Depth value 1; position startpos moves e4 e5; go depth 2",
    ] {
        assert!(!built_in(commands).contains(FROM_BOOK), "{commands}");
    }
    assert!(!piped("go depth 2\n").contains(FROM_BOOK));
    let mut engine = Dialogue::start();
    engine.ask("setoption name OwnBook value true\ngo ponder wtime 9000 btime 9000", FROM_BOOK);
    assert!(!engine.ask("isready", "readyok").contains("bestmove"));
}

#[test]
#[cfg(feature = "tools")]
fn a_built_book_is_played_but_not_into_a_repetition_or_with_no_weight() {
    let folder = tempfile::tempdir().unwrap();
    let (here, book) = (folder.path(), folder.path().join("my book.bin"));
    fs::write(here.join("games.pgn"), "1. Nf3 Nf6 2. Ng1 Ng8 *").unwrap();
    output(here, &["book", "build", "games.pgn", "-o", "my book.bin"]);
    assert!(
        output(here, &["book", "probe", "my book.bin"]).contains("Nf3     g1f3        1  100.0%")
    );
    assert!(
        with_book(&book, "position startpos moves Nf3 Nf6; go depth 1").contains("bestmove f3g1")
    );
    assert!(
        !with_book(&book, "position startpos moves Nf3 Nf6 Ng1; go depth 1").contains(FROM_BOOK)
    );

    let mut bytes = fs::read(&book).unwrap();
    bytes.chunks_mut(16).for_each(|entry| entry[11] = 0);
    fs::write(&book, &bytes).unwrap();
    assert!(!with_book(&book, "go depth 1").contains(FROM_BOOK));
    fs::write(&book, &bytes[..23]).unwrap();
    let reply = with_book(&book, "go depth 1; go depth 1");
    assert!(
        reply.matches("my book.bin").count() == 1
            && !reply.contains(FROM_BOOK)
            && reply.contains("bestmove"),
        "{reply}"
    );

    assert!(
        failure(here, &["book", "build", "games.pgn", "absent.pgn", "-o", "my book.bin"])
            .contains("absent.pgn")
    );
    assert_eq!(fs::read(&book).unwrap(), bytes[..23], "a failed run leaves the old file");
}

#[test]
fn three_pieces_are_played_perfectly_at_depth_one() {
    let reply = piped("position fen 8/8/8/8/8/2k5/1R6/K7 w\ngo depth 1\n");
    let line = reply.lines().next().unwrap().split(" pv ").nth(1).unwrap();
    assert!(reply.contains("score mate 16 ") && line.split(' ').count() == 31, "{reply}");
}

#[test]
fn a_missing_syzygy_folder_is_named_and_play_goes_on() {
    let reply = piped("setoption name SyzygyPath value no-such-folder\ngo depth 2\n");
    assert!(
        reply.contains("Found 0 WDL")
            && reply.contains("no-such-folder")
            && reply.contains("bestmove"),
        "{reply}"
    );
}

/// These need the tables for up to four pieces, in the folder that `SYZYGY_PATH` names.
mod syzygy {
    use super::*;

    fn tables() -> PathBuf {
        std::env::var_os("SYZYGY_PATH").expect("SYZYGY_PATH is set").into()
    }

    /// The last lines of a search.
    fn search(folder: &Path, setup: &str, fen: &str) -> String {
        let reply = piped(format!(
            "setoption name SyzygyPath value {}\n{setup}\nposition fen {fen}\ngo depth 6\n",
            folder.display()
        ));
        reply
            .lines()
            .filter(|line| !line.starts_with("info depth") || line.starts_with("info depth 6"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn copy_of(keep: impl Fn(&str) -> bool) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for entry in fs::read_dir(tables())
            .unwrap()
            .flatten()
            .filter(|entry| keep(entry.file_name().to_str().unwrap()))
        {
            fs::write(folder.path().join(entry.file_name()), fs::read(entry.path()).unwrap())
                .unwrap();
        }
        folder
    }

    const QUEEN_AGAINST_ROOK: &str = "8/8/8/3rk3/8/8/8/KQ6 w - - 0 1";

    #[test]
    #[ignore = "needs Syzygy tables"]
    fn the_tables_score_the_root_and_are_probed_in_the_search() {
        assert!(search(&tables(), "", QUEEN_AGAINST_ROOK).contains("score cp 20000"));
        assert!(search(&tables(), "", "8/8/8/3rk3/8/8/8/KQ6 w - - 90 80").contains("score cp 0"));
        assert!(
            search(
                &tables(),
                "setoption name Syzygy50MoveRule value false",
                "8/8/8/3rk3/8/8/8/KQ6 w - - 90 80"
            )
            .contains("score cp 20000")
        );
        assert!(
            search(&tables(), "setoption name SyzygyProbeLimit value 3", QUEEN_AGAINST_ROOK)
                .contains("tbhits 0")
        );
        assert!(search(&tables(), "", "8/8/8/3rk3/8/8/1n6/KQ6 w").contains("score cp 1999"));
    }

    #[test]
    #[ignore = "needs Syzygy tables"]
    fn what_the_tables_cannot_hold_is_not_probed() {
        let castling = piped(format!(
            "setoption name SyzygyPath value {}\nposition fen r3k3/8/8/8/8/8/8/4K2R w Kq\ngo depth 1\n",
            tables().display()
        ));
        assert!(castling.contains("tbhits 0"), "{castling}");
        // No game has two pawns giving check. The rook could take one, but only the king may move.
        assert!(search(&tables(), "", "8/8/8/8/8/1k5p/2R2p1p/6K1 w").contains("bestmove g1"));
        // The root is not ranked, so the loss is found further down and is worth a little less.
        let four_pieces = search(&tables(), "", "8/8/8/8/8/1k6/5p1p/6K1 w");
        assert!(
            four_pieces.contains("score cp -1999") || four_pieces.contains("score mate -"),
            "{four_pieces}"
        );
    }

    #[test]
    #[ignore = "needs Syzygy tables"]
    fn two_lines_are_shown_even_if_only_one_move_wins() {
        let reply = search(
            &tables(),
            "setoption name MultiPV value 2",
            "8/8/6k1/7q/3N4/8/1BK5/8 b - - 0 1",
        );
        assert!(reply.contains("multipv 2"), "{reply}");
        let reply = search(&tables(), "setoption name MultiPV value 2", "8/8/8/3k4/8/1r6/8/KR6 w");
        assert!(
            reply.contains("multipv 1 score mate") && reply.contains("multipv 2 score cp 0"),
            "{reply}"
        );
    }

    #[test]
    #[ignore = "needs Syzygy tables"]
    fn missing_and_damaged_tables_never_make_a_draw() {
        assert!(
            search(copy_of(|name| name.ends_with("rtbw")).path(), "", QUEEN_AGAINST_ROOK)
                .contains("score cp 20000")
        );
        let damaged = copy_of(|_| true);
        let path = damaged.path().join("KQvKR.rtbw");
        let bytes = fs::read(&path).unwrap();
        let (cut, half) = (bytes[..bytes.len() - 5].to_vec(), bytes.len() / 2);
        let half_zeros = [&bytes[..half], &vec![0; bytes.len() - half]].concat();
        for broken in [cut, vec![0; bytes.len()], half_zeros] {
            fs::write(&path, broken).unwrap();
            let reply = search(damaged.path(), "", QUEEN_AGAINST_ROOK);
            assert!(
                reply.contains("ERROR")
                    && reply.contains("KQvKR.rtbw")
                    && !reply.contains("score cp 0 ")
                    && reply.contains("bestmove"),
                "{reply}"
            );
        }
    }
}
