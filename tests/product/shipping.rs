//! What installers, bots and OpenBench expect. `tests/peers/openbench.py` has the steps that need
//! a build of their own.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use caponier::chess::Position;
use caponier::engine::Engine;

use crate::support::{failure, output, piped};

#[test]
fn the_version_names_the_network_and_the_instructions() {
    let network = fs::read(env!("CAPONIER_NETWORK")).unwrap();
    let checksum = u32::from_le_bytes(*network.last_chunk().unwrap());
    let (version, bench) =
        (output(Path::new("."), &["--version"]), output(Path::new("."), &["bench", "1"]));
    let start = format!("caponier {}\nNetwork: {checksum:08x} ", env!("CARGO_PKG_VERSION"));
    assert!(version.starts_with(&start), "{version}");
    assert!(bench.contains(version.split("Instructions: ").nth(1).unwrap()), "{version}");
}

#[test]
#[cfg(feature = "tools")]
fn every_shell_gets_completions() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(output(Path::new("."), &["completions", shell]).contains("no-bulk"), "{shell}");
    }
}

#[test]
fn it_plays_under_the_defaults_of_lichess_bot() {
    let settings = [
        ("Move Overhead", "100"),
        ("Threads", "4"),
        ("Hash", "512"),
        ("SyzygyPath", "./syzygy/"),
        ("UCI_ShowWDL", "true"),
    ];
    let commands = settings.map(|(name, value)| format!("setoption name {name} value {value}\n"));
    let reply = piped(format!("uci\n{}go wtime 1 btime 1\n", commands.concat()));
    assert!(settings.iter().all(|(name, _)| reply.contains(&format!("option name {name} type"))));
    assert!(reply.lines().all(|line| !line.contains("ERROR") || line.contains("./syzygy/")));
    assert!(
        reply.contains(" wdl ") && reply.contains("bestmove") && !reply.contains("bestmove 0000")
    );
}

#[test]
fn a_library_user_hears_of_a_missing_tablebase_folder() {
    let error = Engine::new().unwrap().set_option("SyzygyPath", "no-such-folder").unwrap_err();
    assert!(error.to_string().contains("no-such-folder"), "{error}");
}

fn openings(folder: &Path, arguments: &[&str]) -> Vec<Position> {
    let text = output(folder, arguments);
    text.lines()
        .map(|line| line.strip_prefix("info string genfens ").unwrap().parse().unwrap())
        .collect()
}

#[test]
fn genfens_depends_on_its_seed_alone() {
    let here = Path::new(".");
    let first = openings(here, &["genfens 5 seed 1 book None", "quit"]);
    assert_eq!(first, openings(here, &["genfens", "5", "seed", "1", "book", "None"]));
    let second = openings(here, &["genfens 5 seed 2 book None", "quit"]);
    assert_eq!(first.iter().chain(&second).map(Position::fen).collect::<HashSet<_>>().len(), 10);
    assert!(failure(here, &["genfens 5 seed -1 book None", "quit"]).contains("\"-1\""));
    assert!(failure(here, &["genfens 5", "quit"]).contains("genfens takes"));
}

#[test]
fn genfens_starts_from_a_book() {
    let folder = tempfile::tempdir().unwrap();
    let (here, line) = (folder.path(), "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 40\r\n");
    fs::write(here.join("my book.epd"), line.repeat(9)).unwrap();
    for count in [3, 12] {
        let found = openings(here, &[&format!("genfens {count} seed 1 book my book.epd"), "quit"]);
        assert!(found.len() == count && found.iter().all(|start| start.fullmove_number() == 44));
    }
    assert!(failure(here, &["genfens 1 seed 1 book absent.epd", "quit"]).contains("absent.epd"));
}
