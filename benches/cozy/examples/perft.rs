//! Perft with `cozy-chess`. It takes `DEPTH FEN [--no-bulk]` and answers as `caponier perft` does.

use std::hint::black_box;
use std::time::Instant;

use cozy_chess::Board;

fn perft<const BULK: bool>(board: &Board, depth: u8) -> u64 {
    let mut total = 0;
    board.generate_moves(|moves| {
        if BULK && depth == 1 {
            total += moves.len() as u64;
            return false;
        }
        for mv in moves {
            let mut child = board.clone();
            child.play_unchecked(mv);
            // A position that nothing looks at would not be made at all.
            total += if depth == 1 {
                black_box(&child);
                1
            } else {
                perft::<BULK>(&child, depth - 1)
            };
        }
        false
    });
    total
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let depth = arguments[0].parse().expect("the first argument is a depth");
    let board = arguments[1].parse().expect("the second argument is a FEN");
    let count = if arguments.len() > 2 { perft::<false> } else { perft::<true> };
    let started = Instant::now();
    let nodes = count(&board, depth);
    let seconds = started.elapsed().as_secs_f64();
    println!("Nodes searched: {nodes}");
    eprintln!("{seconds:.3} s, {:.0} nodes a second", nodes as f64 / seconds);
}
