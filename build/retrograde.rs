//! Solves king and queen, king and rook, and king and pawn against king, backwards from the mates.
//!
//! White has the extra piece. A table holds the distance in plies plus one, or zero for a draw.

use crate::geometry::{self, BISHOP_STEPS, KING_STEPS, PAWN_CAPTURES, ROOK_STEPS, squares};
use crate::layout::{self, Placement};

#[derive(Clone, Copy, PartialEq)]
enum ExtraPiece {
    Pawn,
    Rook,
    Queen,
}

/// Unlike the stored tables, this has a slot for both mirror images of a placement.
struct Distances(Vec<u8>);

fn full_index(at: Placement) -> usize {
    ((usize::from(at.strong_moves) * 64 + at.strong_king) * 64 + at.weak_king) * 64 + at.piece
}

impl Distances {
    fn get(&self, at: Placement) -> Option<usize> {
        usize::from(self.0[full_index(at)]).checked_sub(1)
    }
}

fn placements() -> impl Iterator<Item = Placement> {
    (0..2 * 64 * 64 * 64).map(|index: usize| Placement {
        strong_moves: index >> 18 != 0,
        strong_king: index >> 12 & 63,
        weak_king: index >> 6 & 63,
        piece: index & 63,
    })
}

struct Solver {
    piece: ExtraPiece,
    king_steps: Vec<u64>,
    /// By the squares of the piece and of a king that may block it.
    attacks: Vec<u64>,
}

impl Solver {
    fn new(piece: ExtraPiece) -> Solver {
        let attacks = |index: usize| {
            let slides = |steps| geometry::slides(index / 64, steps, 1 << (index % 64));
            match piece {
                ExtraPiece::Pawn => geometry::leaps(index / 64, &PAWN_CAPTURES[0]),
                ExtraPiece::Rook => slides(&ROOK_STEPS),
                ExtraPiece::Queen => slides(&ROOK_STEPS) | slides(&BISHOP_STEPS),
            }
        };
        let king_steps = (0..64).map(|square| geometry::leaps(square, &KING_STEPS)).collect();
        Solver { piece, king_steps, attacks: (0..64 * 64).map(attacks).collect() }
    }

    fn attacked(&self, at: Placement) -> u64 {
        self.attacks[at.piece * 64 + at.strong_king] | self.king_steps[at.strong_king]
    }

    fn in_check(&self, at: Placement) -> bool {
        self.attacked(at) >> at.weak_king & 1 != 0
    }

    fn is_legal(&self, at: Placement) -> bool {
        let are_apart = at.strong_king != at.weak_king
            && at.piece != at.strong_king
            && at.piece != at.weak_king;
        let kings_touch = self.king_steps[at.strong_king] >> at.weak_king & 1 != 0;
        let is_stray_pawn = self.piece == ExtraPiece::Pawn && !(8..56).contains(&at.piece);
        let could_take_king = at.strong_moves && self.in_check(at);
        are_apart && !(kings_touch || is_stray_pawn || could_take_king)
    }

    /// The bare king's legal moves, which may include taking the piece.
    fn flights(&self, at: Placement) -> u64 {
        self.king_steps[at.weak_king] & !self.attacked(at)
    }

    fn is_lost(&self, at: Placement, won: &Distances) -> bool {
        let loses =
            |weak_king| won.get(Placement { weak_king, strong_moves: true, ..at }).is_some();
        squares(self.flights(at)).all(loses)
    }

    /// The legal placements from which one move leads here.
    fn predecessors(&self, at: Placement, with_pawn_moves: bool) -> Vec<Placement> {
        let before = Placement { strong_moves: !at.strong_moves, ..at };
        let mut found = Vec::new();
        if at.strong_moves {
            found.extend(
                squares(self.king_steps[at.weak_king])
                    .map(|weak_king| Placement { weak_king, ..before }),
            );
        } else {
            found.extend(
                squares(self.king_steps[at.strong_king])
                    .map(|strong_king| Placement { strong_king, ..before }),
            );
            if self.piece != ExtraPiece::Pawn || with_pawn_moves {
                found.extend(squares(self.origins(at)).map(|piece| Placement { piece, ..before }));
            }
        }
        found.retain(|&placement| self.is_legal(placement));
        found
    }

    /// Where the piece may have come from. Either king stops a slider, so both must let it pass.
    fn origins(&self, at: Placement) -> u64 {
        if self.piece != ExtraPiece::Pawn {
            let row = &self.attacks[at.piece * 64..];
            return row[at.strong_king] & row[at.weak_king];
        }
        let behind = at.piece - 8;
        let may_have_leapt =
            at.piece / 8 == 3 && behind != at.strong_king && behind != at.weak_king;
        if may_have_leapt { 1 << behind | 1 << (behind - 8) } else { 1 << behind }
    }

    /// Works back one ply at a time from placements whose distance is given.
    fn solve(
        &self,
        seeds: impl Iterator<Item = (Placement, usize)>,
        with_pawn_moves: bool,
    ) -> Distances {
        let mut waiting = vec![Vec::new(); usize::from(u8::MAX)];
        seeds.for_each(|(at, plies)| waiting[plies].push(at));
        let mut distances = Distances(vec![0; 2 * 64 * 64 * 64]);
        for plies in 0..waiting.len() - 1 {
            let mut solved = std::mem::take(&mut waiting[plies]);
            solved.retain(|&at| {
                let slot = &mut distances.0[full_index(at)];
                *slot == 0 && std::mem::replace(slot, plies as u8 + 1) == 0
            });
            // One winning move makes a win, but a loss needs every move to lose.
            let earlier = solved.into_iter().flat_map(|at| self.predecessors(at, with_pawn_moves));
            let is_decided = |&at: &Placement| {
                distances.get(at).is_none() && (at.strong_moves || self.is_lost(at, &distances))
            };
            waiting[plies + 1].extend(earlier.filter(is_decided));
        }
        distances
    }

    fn solve_from_mates(&self) -> Distances {
        let is_mate = |&at: &Placement| {
            self.is_legal(at) && !at.strong_moves && self.in_check(at) && self.flights(at) == 0
        };
        self.solve(placements().filter(is_mate).map(|at| (at, 0)), true)
    }
}

/// The four tables in the order of `layout::Table`, as they are stored.
pub fn tables() -> Vec<u8> {
    let [queen, rook] =
        [ExtraPiece::Queen, ExtraPiece::Rook].map(|piece| Solver::new(piece).solve_from_mates());
    let ending = Solver::new(ExtraPiece::Pawn);
    let promotions = || {
        let ready =
            placements().filter(|&at| at.strong_moves && at.piece >= 48 && ending.is_legal(at));
        ready.filter_map(|at| {
            let promoted = Placement { piece: at.piece + 8, strong_moves: false, ..at };
            Some((at, 1 + queen.get(promoted).into_iter().chain(rook.get(promoted)).min()?))
        })
    };
    let pawn = ending.solve(promotions(), true);

    let after_push = placements().filter(|&at| !at.strong_moves && pawn.get(at).is_some());
    let pushes = after_push.flat_map(|at| {
        ending.predecessors(at, true).into_iter().filter(move |before| before.piece != at.piece)
    });
    let pawn_move =
        ending.solve(pushes.chain(promotions().map(|(at, _)| at)).map(|at| (at, 1)), false);

    let mut stored = vec![0; layout::BYTES];
    for (table, distances) in layout::Table::ALL.into_iter().zip([queen, rook, pawn, pawn_move]) {
        placements().for_each(|at| stored[layout::index(table, at)] = distances.0[full_index(at)]);
    }
    stored
}
