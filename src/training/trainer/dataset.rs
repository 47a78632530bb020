//! Training positions, packed small enough to hold them all in memory.

use arrayvec::ArrayVec;

use crate::chess::{Bitboard, Color, Square};
use crate::eval::nnue::{SCORE_SCALE, Viewpoint};
use crate::training::record::{GameRecord, Sample};
use crate::training::sigmoid;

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
    /// Both for the side to move.
    score: i16,
    half_points: u8,
}

const _: () = assert!(size_of::<Example>() == 32);

impl Example {
    pub fn new(sample: &Sample) -> Option<Example> {
        let (position, us) = (&sample.position, sample.position.side_to_move());
        let mut pieces = [0; MOST_MEN / 2];
        for (number, (_, piece)) in position.pieces().enumerate() {
            *pieces.get_mut(number / 2)? |= (piece.index() as u8) << (4 * (number % 2));
        }
        Some(Example {
            occupied: position.board().occupied(),
            pieces,
            viewpoints: [us, !us]
                .map(|color: Color| Viewpoint::new(color, position.board().king(color))),
            score: sample.score.0 as i16,
            half_points: sample.result.half_points(us),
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

    /// The expected result that the network should predict.
    #[inline(always)]
    pub fn target(&self, result_weight: f32) -> f32 {
        let by_score = sigmoid(f32::from(self.score) / SCORE_SCALE as f32);
        by_score + result_weight * (f32::from(self.half_points) / 2.0 - by_score)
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
    pub fn add_game(&mut self, game: &GameRecord) {
        self.games += 1;
        let examples =
            if self.games % HOLD_OUT == 2 { &mut self.held_out } else { &mut self.training };
        examples.extend(game.instructive_samples().filter_map(|sample| Example::new(&sample)));
    }

    /// How many positions are for training, and how many are held out.
    pub fn sizes(&self) -> (usize, usize) {
        (self.training.len(), self.held_out.len())
    }
}
