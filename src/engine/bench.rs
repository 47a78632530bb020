//! The bench: a fixed search of fixed positions. Its node count is the signature of the search, so
//! a change that should not alter play can be checked without a game.

use std::time::Duration;

use super::{Engine, Limits};
use crate::chess::{Game, Position};

pub(crate) const BENCH_DEPTH: u32 = 13;

const POSITIONS: [&str; 12] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "rn1q1rk1/1p2bppp/p2pbn2/4p3/4P3/1NN1BP2/PPPQ2PP/2KR1B1R b - - 4 10",
    "r1bq1rk1/pppnn1bp/3p4/3Pp1p1/2P1Pp2/2N2P2/PP2BBPP/R2QNRK1 w - - 0 13",
    "r2q1rk1/pp2bppp/2n1bn2/3p4/3N4/2N1B1P1/PP2PPBP/R2Q1RK1 w - - 3 12",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "2r2rk1/1b2qppp/p3pn2/1p6/3P4/P1NB1Q1P/1P3PP1/3RR1K1 w - - 2 21",
    "3r2k1/pp3pbp/2n3p1/8/2P1N3/1P2B1P1/P4P1P/4R1K1 b - - 1 25",
    "6k1/5pp1/1q2p2p/3pP3/1p1P3P/1P1Q2P1/5PK1/8 w - - 4 39",
    "8/5pk1/R5p1/P6p/7P/r5P1/5PK1/8 b - - 6 47",
    "8/p4k2/1p2p1p1/3pP1P1/P2P1K2/1P6/8/8 w - - 1 44",
    "nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/BRNQKBRN w GBgb - 0 1",
];

impl Engine {
    /// The nodes searched and the time taken.
    pub(crate) fn bench(&mut self, depth: u32) -> (u64, Duration) {
        let mut total = (0, Duration::ZERO);
        for fen in POSITIONS {
            self.new_game();
            let game = Game::new(Position::from_fen(fen).expect("the bench positions are valid"));
            let report = self.search(&game, &Limits::depth(depth));
            total = (total.0 + report.nodes, total.1 + report.time);
        }
        total
    }
}
