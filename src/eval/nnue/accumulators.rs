//! The accumulators along a search's current line. Making a move only notes what changed; the sums
//! are brought up to date when an evaluation is asked for, which for many nodes is never.

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::{Network, Row, Viewpoint, kernels};
use crate::chess::{Color, Move, Piece, PieceKind, PieceTracker, Position, Square};
use crate::score::{Ply, Score};

/// How the position at one ply differs from its parent.
#[derive(Clone, Copy, Default)]
struct Step {
    added: [u16; 2],
    removed: [u16; 2],
    additions: u8,
    removals: u8,
    viewpoints: [Viewpoint; 2],
    is_summed: [bool; 2],
}

impl PieceTracker for Step {
    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.removed[usize::from(self.removals)] = Viewpoint::plain_feature(piece, square);
        self.removals += 1;
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.added[usize::from(self.additions)] = Viewpoint::plain_feature(piece, square);
        self.additions += 1;
        if piece.kind == PieceKind::King {
            self.viewpoints[piece.color] = Viewpoint::new(piece.color, square);
        }
    }
}

pub struct Accumulators {
    steps: [Step; Ply::SLOTS],
    /// For each ply, White's sum and Black's.
    sums: Vec<[Row; 2]>,
}

impl Accumulators {
    pub fn new() -> Accumulators {
        Accumulators {
            steps: [Step::default(); Ply::SLOTS],
            sums: vec![Zeroable::zeroed(); Ply::LAST.index() + 1],
        }
    }

    pub fn set_root(&mut self, level: Level, network: &Network, root: &Position) {
        let viewpoints = Color::ALL.map(|color| Viewpoint::new(color, root.board().king(color)));
        self.steps[Ply::ROOT] = Step { viewpoints, is_summed: [true; 2], ..Step::default() };
        for color in Color::ALL {
            dispatch!(level, simd => refresh(simd, &mut self.sums[0][color], network, root, viewpoints[color]));
        }
    }

    #[inline(always)]
    pub fn follow(&mut self, ply: Ply, parent: &Position, mv: Option<Move>) {
        let viewpoints = self.steps[ply].viewpoints;
        let step = &mut self.steps[ply.next()];
        *step = Step { viewpoints, ..Step::default() };
        if let Some(mv) = mv {
            parent.move_pieces(mv, step);
        }
    }

    #[inline(always)]
    pub fn evaluate(
        &mut self,
        level: Level,
        network: &Network,
        position: &Position,
        ply: Ply,
    ) -> Score {
        dispatch!(level, simd => evaluate(simd, self, network, position, ply))
    }

    /// Brings one side's sum at `ply` up to date from the nearest ply that has one.
    #[inline(always)]
    fn catch_up<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        position: &Position,
        ply: Ply,
        color: Color,
    ) {
        let viewpoint = self.steps[ply].viewpoints[color];
        let mut known = ply;
        while !self.steps[known].is_summed[color] {
            known = known.back(1);
            // The king has crossed the mirror line since then, which changes every feature.
            if self.steps[known].viewpoints[color] != viewpoint {
                self.steps[ply].is_summed[color] = true;
                return refresh(
                    simd,
                    &mut self.sums[ply.index()][color],
                    network,
                    position,
                    viewpoint,
                );
            }
        }
        while known < ply
            && let [parent, child, ..] = &mut self.sums[known.index()..]
        {
            known = known.next();
            let step = &mut self.steps[known];
            step.is_summed[color] = true;
            let (target, base) = (&mut child[color], &parent[color]);
            let row = |feature| &network.inputs[viewpoint.see(feature)];
            match (step.additions, step.removals) {
                (1, 1) => kernels::combine(
                    simd,
                    target,
                    base,
                    [row(step.added[0])],
                    [row(step.removed[0])],
                ),
                (1, 2) => kernels::combine(
                    simd,
                    target,
                    base,
                    [row(step.added[0])],
                    step.removed.map(row),
                ),
                (2, 2) => {
                    kernels::combine(simd, target, base, step.added.map(row), step.removed.map(row))
                }
                _ => kernels::combine(simd, target, base, [], []),
            }
        }
    }
}

#[simd]
fn evaluate<S: Simd>(
    simd: S,
    accumulators: &mut Accumulators,
    network: &Network,
    position: &Position,
    ply: Ply,
) -> Score {
    accumulators.catch_up(simd, network, position, ply, Color::White);
    accumulators.catch_up(simd, network, position, ply, Color::Black);
    let (sums, us) = (&accumulators.sums[ply.index()], position.side_to_move());
    let output = network.output(position.board().occupied().count());
    output.score(kernels::weighted_squares(simd, [&sums[us], &sums[!us]], &output.weights))
}

#[simd]
fn refresh<S: Simd>(
    simd: S,
    target: &mut Row,
    network: &Network,
    position: &Position,
    viewpoint: Viewpoint,
) {
    let mut sum = network.bias;
    for (square, piece) in position.pieces() {
        kernels::add(simd, &mut sum, &network.inputs[viewpoint.feature(piece, square)]);
    }
    *target = sum;
}
