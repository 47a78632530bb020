//! Solves rook against knight, for the result alone. One `u64` answers for every square of the
//! knight's king at once, and sweeps over the table go on until it stops changing.

use crate::geometry::{self, KING_STEPS, KNIGHT_STEPS, ROOK_STEPS, squares};
use crate::layout::{ROOK_KNIGHT_SETS, RookKnight};

const NOT_A: u64 = !0x0101_0101_0101_0101;
const NOT_H: u64 = !0x8080_8080_8080_8080;
const A1_TO_D4: u64 = 0x0f0f_0f0f;

/// Every set is of squares for the knight's king, and is indexed by `RookKnight::index`.
struct Solver {
    king_steps: Vec<u64>,
    knight_steps: Vec<u64>,
    /// By the squares of the rook and of a piece that may block it.
    rook_attacks: Vec<u64>,
    /// With the rook's side to move, and with the knight's.
    won: Vec<u64>,
    lost: Vec<u64>,
}

/// The squares beside any of these.
fn around(set: u64) -> u64 {
    let beside = set << 1 & NOT_A | set >> 1 & NOT_H;
    beside | (beside | set) << 8 | (beside | set) >> 8
}

/// The placements that need no reflection, with each piece on a square of its own.
fn stored_placements() -> impl Iterator<Item = RookKnight> {
    squares(A1_TO_D4).flat_map(|king| {
        squares(!(1 << king)).flat_map(move |rook| {
            squares(!(1 << king | 1 << rook)).map(move |knight| RookKnight { king, rook, knight })
        })
    })
}

fn look_up(table: &[u64], at: RookKnight) -> u64 {
    at.reflect(table[at.index()])
}

impl Solver {
    fn new() -> Solver {
        let leaps = |steps| (0..64).map(|square| geometry::leaps(square, steps)).collect();
        let slides = |index: usize| geometry::slides(index / 64, &ROOK_STEPS, 1 << (index % 64));
        Solver {
            king_steps: leaps(&KING_STEPS),
            knight_steps: leaps(&KNIGHT_STEPS),
            rook_attacks: (0..64 * 64).map(slides).collect(),
            won: vec![0; ROOK_KNIGHT_SETS],
            lost: vec![0; ROOK_KNIGHT_SETS],
        }
    }

    fn attacked_by_rook(&self, at: RookKnight) -> u64 {
        self.rook_attacks[at.rook * 64 + at.king] & self.rook_attacks[at.rook * 64 + at.knight]
    }

    fn vacant(&self, at: RookKnight) -> u64 {
        !(self.king_steps[at.king] | 1 << at.king | 1 << at.rook | 1 << at.knight)
    }

    fn out_of_check(&self, at: RookKnight) -> u64 {
        self.vacant(at) & !self.attacked_by_rook(at)
    }

    /// The rook's square, unless its king guards it.
    fn loose_rook(&self, at: RookKnight) -> u64 {
        1 << at.rook & !self.king_steps[at.king]
    }

    fn wins(&self, at: RookKnight) -> u64 {
        let mut wins = 0;
        for king in squares(self.king_steps[at.king] & !(1 << at.rook)) {
            wins |= self.after_move(RookKnight { king, ..at });
        }
        for rook in squares(self.attacked_by_rook(at) & !(1 << at.king)) {
            wins |= self.after_move(RookKnight { rook, ..at });
        }
        wins & self.out_of_check(at)
    }

    /// Once the knight is taken, only stalemate or a loose rook saves the king.
    fn after_move(&self, at: RookKnight) -> u64 {
        if at.knight != at.king && at.knight != at.rook {
            return look_up(&self.lost, at);
        }
        let at = RookKnight { knight: at.king, ..at };
        let plays_on = around(self.out_of_check(at)) | self.attacked_by_rook(at);
        self.vacant(at) & plays_on & !around(self.loose_rook(at))
    }

    fn losses(&self, at: RookKnight) -> u64 {
        // The knight must not be giving check, and it draws if it can take the rook.
        if self.knight_steps[at.knight] & (1 << at.king | 1 << at.rook) != 0 {
            return 0;
        }
        let flights = self.out_of_check(at) | self.loose_rook(at);
        let mut can_move = around(flights);
        let mut can_hold = around(flights & !look_up(&self.won, at));
        for knight in squares(self.knight_steps[at.knight]) {
            let next = RookKnight { knight, ..at };
            let is_legal = self.out_of_check(next);
            can_move |= is_legal;
            can_hold |= is_legal & !look_up(&self.won, next);
        }
        self.vacant(at) & !can_hold & (can_move | self.attacked_by_rook(at))
    }

    /// Returns whether it learned anything.
    fn sweep(&mut self) -> bool {
        let mut has_changed = false;
        for at in stored_placements() {
            let index = at.index();
            let before = (self.won[index], self.lost[index]);
            self.won[index] = self.wins(at);
            self.lost[index] = self.losses(at);
            has_changed |= before != (self.won[index], self.lost[index]);
        }
        has_changed
    }
}

/// The sets with the knight's side to move and then those with the rook's, in little-endian bytes.
pub fn rook_against_knight() -> Vec<u8> {
    let mut solver = Solver::new();
    while solver.sweep() {}
    solver.lost.into_iter().chain(solver.won).flat_map(u64::to_le_bytes).collect()
}
