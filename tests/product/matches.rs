//! `caponier match`, with real engines and with broken ones.

use std::fs;

use crate::support::{BINARY, failure, output, sample, words};

#[test]
fn a_match_plays_both_colours_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let common = [
        "match",
        BINARY,
        BINARY,
        "--tc",
        "nodes=4000",
        "--tc2",
        "nodes=50",
        "--state",
        "s.json",
        "--pgn",
        "g.pgn",
    ];
    let play = |games| output(folder.path(), &[&common[..], &["--games", games]].concat());
    assert!(play("2").contains("Games: 2 "));
    let resumed = play("6");
    assert!(
        resumed.contains("Games: 6 ") && resumed.contains("Elo: ") && !resumed.contains("lost 6"),
        "{resumed}"
    );
    let pgn = fs::read_to_string(folder.path().join("g.pgn")).unwrap();
    let count = |tag: &str, engine: &str| {
        pgn.lines().filter(|line| line.starts_with(tag) && line.contains(engine)).count()
    };
    assert_eq!((count("[White", "(1)"), count("[Black", "(1)")), (3, 3));
    assert!(
        failure(folder.path(), &[&common[..], &["--chess960"]].concat()).contains("other settings")
    );
}

#[test]
fn a_state_of_format_version_1_still_resumes() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(sample("match-v1.json"), folder.path().join("s.json")).unwrap();
    let result = output(
        folder.path(),
        &[
            "match",
            "new",
            "old",
            "--tc",
            "1+0.01",
            "--option1",
            "Hash=8",
            "--games",
            "4",
            "--state",
            "s.json",
        ],
    );
    assert!(
        result.contains("Games: 4 (won 2, drawn 1, lost 1); pairs [0, 0, 1, 1, 0]"),
        "{result}"
    );
    assert!(result.contains("losses on time 0/1"), "{result}");
}

#[test]
fn a_state_of_format_version_2_still_resumes() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(sample("match-v2.json"), folder.path().join("s.json")).unwrap();
    fs::write(folder.path().join("o.epd"), "4k3/8/8/8/8/8/4P3/4K3 w\n").unwrap();
    let flags = words("--gauntlet --tc depth=3 --games 2 --openings o.epd --state s.json");
    let table = output(
        folder.path(),
        &[&["match", "new --fast name=New", "old", "older"], &flags[..]].concat(),
    );
    let rows: Vec<_> = table
        .lines()
        .map(|line| line.split_whitespace().take(9).collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(
        rows[3..6],
        ["1 New 4 2 1 1 2.5 62.5% 0", "2 Old 2 1 0 1 1.0 50.0% 0", "3 Older 2 0 1 1 0.5 25.0% 1"]
    );
}

#[test]
fn games_count_only_for_the_files_that_played_them() {
    let folder = tempfile::tempdir().unwrap();
    let (here, program) = (folder.path(), format!("./new{}", std::env::consts::EXE_SUFFIX));
    let book = concat!(env!("CARGO_MANIFEST_DIR"), "/book/repertoire.bin");
    let flags = words("--tc nodes=50 --games 2 --state s.json --option1 BookFile=book.bin");
    let command = [&["match", &program, BINARY], &flags[..]].concat();
    for changed in [&program[2..], "book.bin"] {
        let _ = fs::remove_file(here.join("s.json"));
        fs::copy(BINARY, here.join(&program)).and(fs::copy(book, here.join("book.bin"))).unwrap();
        output(here, &command);
        fs::write(
            here.join(changed),
            [fs::read(here.join(changed)).unwrap(), vec![0; 16]].concat(),
        )
        .unwrap();
        assert!(failure(here, &command).contains(&format!("{changed} has changed")));
    }
    let old = fs::read_to_string(sample("match-v1.json"))
        .unwrap()
        .replace("\"new\"", &format!("{program:?}"));
    fs::write(here.join("s.json"), old).unwrap();
    fs::File::options()
        .write(true)
        .open(here.join("s.json"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    let flags = words("old --tc 1+0.01 --option1 Hash=8 --games 4 --state s.json");
    assert!(failure(here, &[&["match", &program], &flags[..]].concat()).contains("has changed"));
}

#[test]
fn a_round_robin_has_a_table_a_log_and_dated_games() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("own")).unwrap();
    let engines = ["name=A", "name=B dir=own 'option.Debug Log File=b.log'", "name=C"]
        .map(|words| format!("'{BINARY}' {words}"));
    let flags = words("--tc depth=1 --games 2 --pgn g.pgn --log uci.log");
    let table = output(
        folder.path(),
        &[&["match"], &engines.each_ref().map(String::as_str)[..], &flags].concat(),
    );
    assert!(
        table.starts_with("Round robin of 6 games") && table.contains("B against C: won"),
        "{table}"
    );
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("g.pgn").matches("[Date \"2").count(), 6);
    assert!(
        read("uci.log").contains("] > go depth 1\n") && read("uci.log").contains("] < bestmove ")
    );
    assert!(read("own/b.log").contains("bestmove"));
}

#[test]
fn a_match_that_cannot_be_what_was_asked_does_not_start() {
    let here = std::path::Path::new(".");
    assert!(failure(here, &["match", BINARY, "./no-such-engine"]).contains("no-such-engine"));
    assert!(
        failure(here, &["match", BINARY, BINARY, "--option2", "Hsah=8"])
            .contains("no option \"Hsah\"")
    );
    assert!(
        failure(here, &["match", BINARY, BINARY, "--option2", "Hash=0"]).contains("Hash must be")
    );
}

#[test]
fn a_clock_may_have_periods_and_openings_may_be_games() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("o.pgn"), "1. f3 e5 2. g4 *").unwrap();
    let flags = words("--tc 40/1:00 --games 2 --openings o.pgn --pgn g.pgn");
    assert!(
        output(folder.path(), &[&["match", BINARY, BINARY][..], &flags].concat())
            .contains("won 1, drawn 0, lost 1")
    );
    let pgn = fs::read_to_string(folder.path().join("g.pgn")).unwrap();
    assert!(pgn.contains("40/60+0 v") && pgn.contains("2... Qh4#"), "{pgn}");
}

#[cfg(unix)]
mod broken_engines {
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::process::{Command, Stdio};
    use std::time::Instant;

    use super::*;
    use crate::support::PATIENCE;

    /// Writes an engine that shakes hands properly, and runs `on_go` when asked to move.
    fn write_engine(folder: &Path, on_go: &str) {
        let script = format!(
            "#!/bin/sh\nwhile read -r word rest; do case $word in\nuci) echo uciok;;\nisready) echo readyok;;\ngo) {on_go};;\nesac; done\n"
        );
        fs::write(folder.join("broken"), script).unwrap();
        fs::set_permissions(folder.join("broken"), fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[test]
    fn each_fault_is_counted_apart_and_the_match_goes_on() {
        for (on_go, counted) in [
            ("exit 3", "crashes 0/2"),
            ("echo bestmove a1a1", "illegal moves 0/2"),
            ("sleep 0.2; echo bestmove e2e4", "losses on time 0/2"),
            ("sleep 100", "hangs 0/2"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            write_engine(folder.path(), on_go);
            let time_control = if counted.starts_with(['l', 'h']) { "0.05" } else { "60" };
            let result = output(
                folder.path(),
                &[
                    "match",
                    BINARY,
                    "./broken",
                    "--tc",
                    "nodes=50",
                    "--tc2",
                    time_control,
                    "--games",
                    "2",
                    "--concurrency",
                    "1",
                ],
            );
            assert!(result.contains("won 2") && result.contains(counted), "{result}");
        }
    }

    #[test]
    fn a_flag_against_a_side_that_cannot_mate_is_a_draw_and_still_a_fault() {
        let folder = tempfile::tempdir().unwrap();
        write_engine(folder.path(), "sleep 0.2; echo bestmove e1e2");
        fs::write(folder.path().join("o.epd"), "4k1n1/8/8/8/8/8/8/Q3K3 w").unwrap();
        let result = output(
            folder.path(),
            &words("match ./broken ./broken --tc 0.05 --games 2 --openings o.epd"),
        );
        assert!(result.contains("drawn 2") && result.contains("losses on time 1/1"), "{result}");
    }

    #[test]
    fn a_crash_leaves_its_position_last_words_and_replay_and_cannot_lose_to_a_bare_king() {
        let folder = tempfile::tempdir().unwrap();
        write_engine(folder.path(), "echo info depth 7; echo out of cheese >&2; exit 3");
        fs::write(folder.path().join("o.epd"), "4k3/8/8/8/8/8/8/Q3K3 w").unwrap();
        let mut command = assert_cmd::Command::new(BINARY);
        let run = command
            .current_dir(&folder)
            .args(words("match ./broken ./broken --tc nodes=9 --games 2 --openings o.epd"))
            .unwrap();
        let [result, report] =
            [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(result.contains("drawn 2") && result.contains("crashes 1/1"), "{result}");
        for part in [
            "FEN: 4k3/8/8/8/8/8/8/Q3K3 w",
            "< info depth 7",
            "! out of cheese",
            "status: 3",
            "    go nodes 9",
        ] {
            assert!(report.contains(part), "{part}: {report}");
        }
    }

    #[test]
    fn ctrl_c_prints_the_result_and_leaves_no_child() {
        let folder = tempfile::tempdir().unwrap();
        write_engine(folder.path(), "echo $$ > pid.new; mv pid.new pid; exec sleep 100");
        let arguments = ["match", "./broken", "./broken", "--tc", "500", "--concurrency", "1"];
        let child = Command::new(BINARY)
            .current_dir(folder.path())
            .args(arguments)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let started = Instant::now();
        while !folder.path().join("pid").exists() && started.elapsed() < PATIENCE {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let signal = |name: &str, pid: &str| {
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {pid}")])
                .output()
                .unwrap()
                .status
                .success()
        };
        assert!(signal("INT", &child.id().to_string()));
        assert!(
            String::from_utf8(child.wait_with_output().unwrap().stdout)
                .unwrap()
                .contains("Games: 0 ")
        );
        assert!(!signal("0", &fs::read_to_string(folder.path().join("pid")).unwrap()));
    }
}
