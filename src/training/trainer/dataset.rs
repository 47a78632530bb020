//! Training positions, packed small enough to hold them all in memory.

use arrayvec::ArrayVec;

use super::{Recipe, targets};
use crate::chess::{Bitboard, Color, Position, Square};
use crate::eval::nnue::Viewpoint;
use crate::training::record::GameRecord;

const MOST_MEN: usize = 32;
/// One game in this many is held out.
const HOLD_OUT: u64 = 64;

pub(super) type Features = ArrayVec<usize, MOST_MEN>;

#[derive(Clone, Copy)]
pub(super) struct Example {
    occupied: Bitboard,
    /// Four bits for each occupied square.
    pieces: [u8; MOST_MEN / 2],
    /// Of the side to move, and of the other one.
    viewpoints: [Viewpoint; 2],
    /// The expected result of the side to move, which the network should predict.
    pub target: f32,
}

const _: () = assert!(size_of::<Example>() == 32);

impl Example {
    pub fn new(position: &Position, target: f32) -> Option<Example> {
        let us = position.side_to_move();
        let mut pieces = [0; MOST_MEN / 2];
        for (number, (_, piece)) in position.pieces().enumerate() {
            *pieces.get_mut(number / 2)? |= (piece.index() as u8) << (4 * (number % 2));
        }
        Some(Example {
            occupied: position.board().occupied(),
            pieces,
            viewpoints: [us, !us]
                .map(|color: Color| Viewpoint::new(color, position.board().king(color))),
            target,
        })
    }

    /// Those of the side to move, and those of the other one.
    #[inline(always)]
    pub fn features(&self) -> [Features; 2] {
        let (mut features, mut pieces) =
            ([Features::new(), Features::new()], u128::from_le_bytes(self.pieces));
        for square in self.occupied {
            let plain = (pieces as u16 & 15) * 64 + Square::index(square) as u16;
            features[0].push(self.viewpoints[0].see(plain));
            features[1].push(self.viewpoints[1].see(plain));
            pieces >>= 4;
        }
        features
    }
}

#[derive(Default)]
pub struct Dataset {
    pub(super) training: Vec<Example>,
    pub(super) held_out: Vec<Example>,
    games: u64,
}

impl Dataset {
    /// A game is held out whole, since its positions are too alike to test each other.
    pub fn add_game(&mut self, game: &GameRecord, recipe: &Recipe) {
        self.games += 1;
        let examples =
            if self.games % HOLD_OUT == 2 { &mut self.held_out } else { &mut self.training };
        let samples = game.samples().zip(targets::of_game(game, recipe));
        let instructive = samples.filter(|(sample, _)| sample.is_instructive());
        examples.extend(
            instructive.filter_map(|(sample, target)| Example::new(&sample.position, target)),
        );
    }

    /// How many positions are for training, and how many are held out.
    pub fn sizes(&self) -> (usize, usize) {
        (self.training.len(), self.held_out.len())
    }
}
