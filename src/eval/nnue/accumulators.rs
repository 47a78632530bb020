//! The accumulators along a search's current line. Making a move only notes what changed; the sums
//! are brought up to date when an evaluation is asked for, which for many nodes is never.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use super::kernels::{Registers, combine};
use super::pawn_table::{PawnTable, Slot};
use super::refresh_cache::{RefreshCache, refresh};
use super::{AttackList, Network, Rows, TILE, Viewpoint, WeightedSums};
use crate::chess::{Board, Color, Move, Piece, PieceKind, PieceTracker, Position, Square};
use crate::score::{Ply, Score};

/// How the position at one ply differs from its parent.
#[derive(Clone, Copy, Default)]
struct Update {
    added: [u16; 2],
    removed: [u16; 2],
    additions: u8,
    removals: u8,
    viewpoints: [Viewpoint; 2],
    is_summed: [bool; 2],
}

/// Notes a move in an update.
struct Recorder<'a> {
    update: &'a mut Update,
    king_buckets: usize,
}

impl PieceTracker for Recorder<'_> {
    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.update.removed[usize::from(self.update.removals)] = Viewpoint::plain(piece, square);
        self.update.removals += 1;
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.update.added[usize::from(self.update.additions)] = Viewpoint::plain(piece, square);
        self.update.additions += 1;
        if piece.kind == PieceKind::King {
            self.update.viewpoints[piece.color] =
                Viewpoint::new(piece.color, square, self.king_buckets);
        }
    }
}

pub struct Accumulators {
    pub network: Arc<Network>,
    updates: [Update; Ply::SLOTS],
    /// White's and Black's, each with a row for every ply.
    sums: [Rows<i16>; 2],
    cache: RefreshCache,
    pawns: PawnTable,
    attacks: AttackList,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Accumulators {
        Accumulators {
            updates: [Update::default(); Ply::SLOTS],
            sums: Color::ALL
                .map(|_| Rows::zeroed(Ply::LAST.index() + 1, network.architecture.width)),
            cache: RefreshCache::new(&network),
            pawns: PawnTable::new(network.architecture.width),
            attacks: AttackList::new(),
            network,
        }
    }

    pub fn set_root(&mut self, level: Level, root: &Position) {
        let viewpoints = Color::ALL.map(|color| self.network.viewpoint(root.board(), color));
        self.updates[Ply::ROOT] = Update { viewpoints, ..Update::default() };
        for color in Color::ALL {
            dispatch!(level, simd => self.refresh(simd, root.board(), Ply::ROOT, color));
        }
    }

    #[inline(always)]
    pub fn follow(&mut self, ply: Ply, parent: &Position, mv: Option<Move>) {
        let viewpoints = self.updates[ply].viewpoints;
        let update = &mut self.updates[ply.next()];
        *update = Update { viewpoints, ..Update::default() };
        if let Some(mv) = mv {
            let king_buckets = self.network.architecture.king_buckets;
            parent.move_pieces(mv, &mut Recorder { update, king_buckets });
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, level: Level, position: &Position, ply: Ply) -> Score {
        dispatch!(level, simd => evaluate(simd, self, position, ply))
    }

    #[inline(always)]
    fn refresh<S: Simd>(&mut self, simd: S, board: &Board, ply: Ply, color: Color) {
        let (update, target) = (&mut self.updates[ply], self.sums[color].row_mut(ply.index()));
        update.is_summed[color] = true;
        refresh(simd, &mut self.cache, &self.network, board, update.viewpoints[color], target);
    }

    /// Brings one side's sum at `ply` up to date from the nearest ply that has one.
    #[inline(always)]
    fn catch_up<S: Simd>(&mut self, simd: S, board: &Board, ply: Ply, color: Color) {
        let viewpoint = self.updates[ply].viewpoints[color];
        let mut known = ply;
        while !self.updates[known].is_summed[color] {
            known = known.back(1);
            if self.updates[known].viewpoints[color] != viewpoint {
                return self.refresh(simd, board, ply, color);
            }
        }
        while known < ply {
            let sums = self.sums[color].row_and_next(known.index());
            known = known.next();
            let update = &mut self.updates[known];
            update.is_summed[color] = true;
            let row = |plain: u16| self.network.pieces.row(viewpoint.piece_input(plain));
            let (added, removed) = (update.added, update.removed);
            match (update.additions, update.removals) {
                (1, 1) => combine(simd, sums, [row(added[0])], [row(removed[0])]),
                (1, 2) => combine(simd, sums, [row(added[0])], [row(removed[0]), row(removed[1])]),
                (2, 2) => combine(simd, sums, added.map(row), removed.map(row)),
                _ => combine(simd, sums, [], []),
            }
        }
    }

    /// The pawns' sums and the attacks' rows are added on the way, and never stored.
    #[inline(always)]
    fn weigh<S: Simd>(
        &self,
        simd: S,
        ply: Ply,
        us: Color,
        pawns: Slot,
        output: usize,
    ) -> WeightedSums {
        let (network, [mut total, mut gate]) = (&*self.network, [S::i32s::splat(simd, 0); 2]);
        let (viewpoints, them) = (self.updates[ply].viewpoints, !us);
        for tile in 0..network.architecture.width / TILE {
            let mut ours = Registers::load(simd, self.sums[us].tile(ply.index(), tile));
            let mut theirs = Registers::load(simd, self.sums[them].tile(ply.index(), tile));
            ours.add(self.pawns.tile(pawns, us, tile));
            theirs.add(self.pawns.tile(pawns, them, tile));
            for &attack in self.attacks.inputs() {
                ours.add_bytes(network.attacks.tile(viewpoints[us].attack_input(attack), tile));
                theirs.add_bytes(network.attacks.tile(viewpoints[them].attack_input(attack), tile));
            }
            total += ours.screlu_dot(network.outputs.tile(2 * output, tile));
            gate += ours.screlu_dot(network.gate.tile(0, tile));
            total += theirs.screlu_dot(network.outputs.tile(2 * output + 1, tile));
            gate += theirs.screlu_dot(network.gate.tile(1, tile));
        }
        WeightedSums { output: total.reduce_sum(), gate: gate.reduce_sum() }
    }
}

#[simd]
fn evaluate<S: Simd>(simd: S, line: &mut Accumulators, position: &Position, ply: Ply) -> Score {
    let (board, architecture) = (position.board(), line.network.architecture);
    let pawns = match architecture.has_pawn_states {
        true => line.pawns.probe(simd, &line.network, board, line.updates[ply].viewpoints),
        false => Slot::default(),
    };
    // The sums wait for memory and the attacks do not, so in this order the two overlap.
    line.catch_up(simd, board, ply, Color::White);
    line.catch_up(simd, board, ply, Color::Black);
    if architecture.has_attacks {
        line.attacks.fill(simd, board);
    }
    let output = architecture.output_for(board.occupied().count());
    line.network.score(output, line.weigh(simd, ply, position.side_to_move(), pawns, output))
}
