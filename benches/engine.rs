//! Move generation, making moves, evaluation, search, and how fast UCI answers. `compare.py` has
//! the comparisons with other programs.

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use caponier::chess::{Counting, Game, Perft, Position};
use caponier::engine::{Engine, Limits};
use criterion::{BenchmarkId, Criterion, Throughput};
use shakmaty::CastlingMode;

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
/// The usual perft positions, each with a depth that takes some milliseconds.
const POSITIONS: [(&str, &str, u8); 4] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5),
    ("kiwipete", KIWIPETE, 4),
    ("position3", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6),
    ("position6", "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4),
];

fn perft(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft");
    let (bulk, every_move) = (Perft::default(), Perft::new(Counting::EveryMove, 1, 0).unwrap());
    for (name, fen, depth) in POSITIONS {
        let ours: Position = fen.parse().unwrap();
        let fen: shakmaty::fen::Fen = fen.parse().unwrap();
        let shakmaty: shakmaty::Chess = fen.into_position(CastlingMode::Standard).unwrap();
        let counters: [(&str, &dyn Fn() -> u64); 3] = [
            ("caponier", &|| bulk.count(&ours, depth)),
            ("caponier-no-bulk", &|| every_move.count(&ours, depth)),
            ("shakmaty", &|| shakmaty::perft(&shakmaty, depth.into())),
        ];
        let expected = bulk.count(&ours, depth);
        group.throughput(Throughput::Elements(expected));
        for (program, count) in counters {
            group.bench_function(BenchmarkId::new(program, name), |bencher| {
                bencher.iter(|| assert_eq!(count(), expected))
            });
        }
    }
}

fn parts(criterion: &mut Criterion) {
    let position: Position = KIWIPETE.parse().unwrap();
    let (moves, game, mut engine) =
        (position.legal_moves(), Game::new(position.clone()), Engine::new().unwrap());
    criterion.bench_function("list 48 legal moves", |bencher| {
        bencher.iter(|| black_box(&position).legal_moves())
    });
    criterion.bench_function("check and make 48 moves", |bencher| {
        bencher.iter(|| moves.iter().filter(|&&mv| black_box(position.play(mv)).is_ok()).count());
    });
    criterion.bench_function("evaluate from scratch", |bencher| {
        bencher.iter(|| engine.evaluate(black_box(&position)))
    });
    criterion.bench_function("search 100000 nodes", |bencher| {
        bencher.iter(|| {
            engine.new_game();
            engine.search(&game, &Limits::nodes(100_000))
        });
    });
}

fn launch() -> Child {
    Command::new(env!("CARGO_BIN_EXE_caponier"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn ask(engine: &mut Child, command: &str, answer: &str) {
    writeln!(engine.stdin.as_mut().unwrap(), "{command}").unwrap();
    let mut lines = BufReader::new(engine.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with(answer)));
}

/// The time from the moment that `exchange` returns until it ends, over fresh engines.
fn time_exchanges(runs: u64, exchange: impl Fn(&mut Child, Instant) -> Instant) -> Duration {
    let run = |_| {
        let (launched, mut engine) = (Instant::now(), launch());
        let time = exchange(&mut engine, launched).elapsed();
        engine.wait().unwrap();
        time
    };
    (0..runs).map(run).sum()
}

fn latency(criterion: &mut Criterion) {
    let handshake = |engine: &mut Child, launched: Instant| {
        ask(engine, "uci", "uciok");
        launched
    };
    let stop = |engine: &mut Child, _: Instant| {
        ask(engine, "go infinite", "info depth 10");
        let asked = Instant::now();
        ask(engine, "stop", "bestmove");
        asked
    };
    criterion.bench_function("launch to uciok", |bencher| {
        bencher.iter_custom(|runs| time_exchanges(runs, handshake))
    });
    criterion.bench_function("stop to bestmove", |bencher| {
        bencher.iter_custom(|runs| time_exchanges(runs, stop))
    });
}

fn main() {
    let (warm_up, measurement) = (Duration::from_millis(200), Duration::from_secs(1));
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(warm_up)
        .measurement_time(measurement)
        .configure_from_args();
    perft(&mut criterion);
    parts(&mut criterion);
    latency(&mut criterion);
    criterion.final_summary();
}
