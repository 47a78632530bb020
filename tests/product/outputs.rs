//! No way of naming an output, or of ending a command, destroys a file or leaves a partial one.

use std::fs;
use std::path::Path;

use crate::support::{BINARY, failure, output, words};

const GAME: &str = "1. e4 {+2.00} e5 {-2.00} 1-0\n";

fn listing(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .map(|path| (path.display().to_string(), fs::read(&path).unwrap_or_default()))
        .collect();
    files.sort();
    files
}

#[test]
fn a_bad_output_is_refused_before_anything_is_touched() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("g.pgn"), GAME).unwrap();
    fs::write(here.join("kept"), "precious").unwrap();
    fs::hard_link(here.join("g.pgn"), here.join("twin.pgn")).unwrap();
    fs::create_dir(here.join("folder")).unwrap();
    let mut permissions = fs::metadata(here.join("kept")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(here.join("kept"), permissions).unwrap();
    output(here, &words("datagen d.cpg --positions 300 --nodes 10 --threads 1"));
    let before = listing(here);
    for (command, cause) in [
        ("review g.pgn -o twin.pgn", "also an input"),
        ("review g.pgn -o x --html ./x", "same file"),
        ("review g.pgn -o kept", "read-only"),
        ("review g.pgn -o x --html folder", "a folder"),
        ("book build g.pgn -o ./g.pgn", "also an input"),
        ("book build g.pgn missing.pgn -o x", "missing.pgn"),
        ("match a b --state m --pgn ./m", "same file"),
        ("match a b --openings g.pgn --pgn twin.pgn", "also an input"),
        ("match a b --option1 BookFile=g.pgn --state g.pgn", "also an input"),
        ("data i.cpg --import g.pgn folder", "a folder"),
        ("train d.cpg -o folder", "a folder"),
        ("train d.cpg -o d.cpg", "also an input"),
        ("tune d.cpg -o kept", "read-only"),
        ("wdl d.cpg --network d.cpg", "also an input"),
        ("imitate g.pgn -o x --held-out twin.pgn", "also an input"),
        ("datagen folder", "a folder"),
    ] {
        let said = failure(here, &words(command));
        assert!(said.contains(cause) && listing(here) == before, "{command}: {said}");
    }
}

#[test]
fn a_match_adds_its_games_on_a_clean_line() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("m.pgn"), "[Event \"torn\"]\n\n1. e4 { +0.21/2 0").unwrap();
    output(
        folder.path(),
        &[&["match", BINARY, BINARY][..], &words("--tc nodes=10 --games 2 --pgn m.pgn")].concat(),
    );
    let text = fs::read_to_string(folder.path().join("m.pgn")).unwrap();
    assert_eq!(text.lines().filter(|line| line.starts_with("[Event ")).count(), 3);
}

#[cfg(unix)]
mod in_a_shell {
    use std::process::Output;

    use super::*;
    use crate::support::{PATIENCE, start_and_wait};

    /// Runs a script in a folder that holds `g.pgn`. `c` is the program.
    fn shell(folder: &Path, script: &str) -> Output {
        fs::write(folder.join("g.pgn"), GAME).unwrap();
        let mut command = assert_cmd::Command::new("sh");
        let script = format!("c() {{ \"$0\" \"$@\"; }}; {script}");
        command
            .current_dir(folder)
            .args(["-c", &script, BINARY])
            .timeout(PATIENCE)
            .output()
            .unwrap()
    }

    #[test]
    fn redirections_count_as_the_files_that_they_are() {
        let folder = tempfile::tempdir().unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        for script in ["c book build - -o g.pgn < g.pgn", "c review g.pgn >> g.pgn"] {
            assert!(
                !shell(folder.path(), script).status.success() && read("g.pgn") == GAME,
                "{script}"
            );
        }
        shell(
            folder.path(),
            "echo precious > all; c review g.pgn --nodes 10 -o /dev/stdout >> all",
        );
        assert!(read("all").starts_with("precious\n[Event"));
    }

    #[test]
    fn pipes_are_written_and_read_and_a_closed_one_costs_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let here = folder.path();
        shell(
            here,
            "c datagen /dev/stdout --positions 400 --nodes 10 | c train /dev/stdin -o n.nnue --epochs 1",
        );
        shell(
            here,
            "yes '1. e4 e5 1-0' | head -n 600 | c review - --nodes 1 --hash 1 --html r.html | true",
        );
        assert!(here.join("n.nnue").exists());
        assert_eq!(
            fs::read_to_string(here.join("r.html")).unwrap().matches("<details").count(),
            600
        );
    }

    #[test]
    fn an_interruption_leaves_no_partial_file() {
        let folder = tempfile::tempdir().unwrap();
        let here = folder.path();
        fs::write(here.join("g.pgn"), GAME).unwrap();
        for signal in ["INT", "TERM", "HUP"] {
            let command = words("review g.pgn --time 100 --threads 1 -o out.pgn --html out.html");
            let mut child = start_and_wait(here, &command, || listing(here).len() > 1);
            shell(here, &format!("kill -{signal} {}", child.id()));
            assert!(!child.wait().unwrap().success() && listing(here).len() == 1);
        }
    }

    #[test]
    fn a_second_match_on_one_state_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let command = [
            &["match", BINARY, BINARY][..],
            &words("--tc nodes=10 --games 9000 --concurrency 1 --state s.json"),
        ]
        .concat();
        let mut first =
            start_and_wait(folder.path(), &command, || folder.path().join("s.json").exists());
        assert!(failure(folder.path(), &command).contains("another run"));
        first.kill().and_then(|()| first.wait()).unwrap();
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_lack_of_memory_or_threads_is_an_error_and_no_abort() {
        let folder = tempfile::tempdir().unwrap();
        output(folder.path(), &words("datagen g.cpg --positions 500 --nodes 10 --threads 1"));
        for command in [
            "review g.pgn --hash 1 --threads 64",
            "datagen x.cpg --threads 64",
            "perft 5 --hash 0 --threads 200",
            "train g.cpg -o n.nnue --width 2048 --attacks --threads 8",
        ] {
            let run = shell(folder.path(), &format!("ulimit -v 300000; c {command}"));
            assert!(
                run.status.code() == Some(1) && run.stderr.starts_with(b"error: "),
                "{command}: {run:?}"
            );
        }
    }
}
