//! Whole commands: reading PGN, a review, the library's list, and training. `memory.py` has their memory.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use caponier::chess::Game;
use caponier::engine::{Engine, Limits};
use caponier::notation::san;
use criterion::{Criterion, SamplingMode, Throughput};

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_caponier"));
    command.current_dir(folder).args(line.split(' '));
    command
}

fn run(folder: &Path, line: &str) {
    assert!(command(folder, line).output().unwrap().status.success());
}

/// Forty moves with a club player's share of mistakes, which are what a review spends its time on.
fn weak_game() -> String {
    let (mut engine, mut game, mut text) = (Engine::new().unwrap(), Game::default(), String::new());
    while game.moves().len() < 80 {
        let (position, plies) = (game.position(), game.moves().len());
        let mv = engine.search(&game, &Limits::depth(2)).best_move().unwrap();
        if plies % 2 == 0 {
            text += &format!("{}. ", position.fullmove_number());
        }
        text += &format!("{} ", san(position, mv).unwrap());
        game.play(mv).unwrap();
        if game.outcome().is_some() {
            break;
        }
    }
    format!("[Event \"Bench\"]\n[White \"A\"]\n[Black \"B\"]\n[Result \"*\"]\n\n{text}*\n\n")
}

/// Bare moves are the slowest kind of PGN for their size, since each has to be checked.
fn reading(criterion: &mut Criterion) {
    let (folder, file) = (tempfile::tempdir().unwrap(), weak_game().repeat(20_000));
    fs::write(folder.path().join("games.pgn"), &file).unwrap();
    let mut group = criterion.benchmark_group("pgn");
    group.throughput(Throughput::Bytes(file.len() as u64)).bench_function("read", |bencher| {
        bencher.iter(|| run(folder.path(), "book build games.pgn -o book.bin --plies 1"))
    });
}

fn review(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.pgn"), weak_game()).unwrap();
    criterion.bench_function("review a game on one core", |bencher| {
        bencher.iter(|| run(folder.path(), "review game.pgn --threads 1"))
    });
}

/// The time that a fresh server takes to give its list, for which it reads every file.
fn time_first_list(folder: &Path) -> Duration {
    let mut play = command(folder, "play --no-open --port 0 --library .");
    let mut server = play.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let greeting = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let address = greeting.split('/').nth(2).unwrap();
    let (started, mut stream) = (Instant::now(), TcpStream::connect(address).unwrap());
    let (body, mut answer) = (r#"{"count":100}"#, String::new());
    let head = format!(
        "POST /api/library/list HTTP/1.0\r\nHost: {address}\r\nContent-Type: application/json"
    );
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    let time = started.elapsed();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(answer.contains(r#""total":2000"#), "{answer}");
    time
}

fn library(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game"), weak_game()).unwrap();
    run(folder.path(), "review game --nodes 2000 -o reviewed");
    for number in 0..2000 {
        let copy = folder.path().join(format!("{number}.pgn"));
        fs::copy(folder.path().join("reviewed"), copy).unwrap();
    }
    criterion.bench_function("list 2000 reviewed games", |bencher| {
        bencher.iter_custom(|runs| (0..runs).map(|_| time_first_list(folder.path())).sum())
    });
}

/// Whole runs, with the reading of the games and the saving of each epoch.
fn training(criterion: &mut Criterion) {
    const POSITIONS: u64 = 2_000_000;
    const COPIES: usize = 20;
    let folder = tempfile::tempdir().unwrap();
    let mut group = criterion.benchmark_group("train");
    group.throughput(Throughput::Elements(POSITIONS)).sampling_mode(SamplingMode::Flat);
    group.bench_function("width 256 with attacks", |bencher| {
        if !folder.path().join("games.cpg").exists() {
            run(
                folder.path(),
                &format!(
                    "datagen games.cpg --positions {} --nodes 30 --seed 1",
                    POSITIONS / COPIES as u64
                ),
            );
        }
        let shape = "--width 256 --attacks --pawn-states=false --gate=false --king-buckets 1";
        let command = format!(
            "train {}-o n.nnue --warm-start {shape} --epochs 1 --batch 16384 --threads 1",
            "games.cpg ".repeat(COPIES)
        );
        bencher.iter(|| run(folder.path(), &command))
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    reading(&mut criterion);
    review(&mut criterion);
    library(&mut criterion);
    training(&mut criterion);
    criterion.final_summary();
}
