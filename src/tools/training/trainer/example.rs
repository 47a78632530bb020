//! A training position, packed into half a cache line.

use bytemuck::Zeroable;

use super::{TrainingConfig, targets};
use crate::chess::{Bitboard, Board, Color, Piece, PieceKind, PieceTracker, Position, Square};
use crate::tools::training::record::{GameRecord, Sample};

const MAX_PIECES: usize = 32;

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Example {
    occupied: u64,
    /// Four bits for each occupied square.
    pieces: [u8; MAX_PIECES / 2],
    is_black_to_move: bool,
    /// How many times its loss counts.
    pub weight: u8,
    /// The expected result of the side to move, which the network should predict.
    pub target: f32,
}

const _: () = assert!(size_of::<Example>() == 32);

impl Example {
    pub fn can_hold(sample: &Sample) -> bool {
        sample.is_instructive() && sample.position.board().occupied().count() <= MAX_PIECES
    }

    pub fn of_game(game: &GameRecord, config: &TrainingConfig) -> impl Iterator<Item = Example> {
        let samples: Vec<Sample> = game.samples().collect();
        let (targets, weight) = (targets::of_game(game, &samples, config), targets::weight(game));
        let held = samples.into_iter().zip(targets).filter(|(sample, _)| Example::can_hold(sample));
        held.map(move |(sample, target)| Example {
            weight,
            ..Example::new(&sample.position, target)
        })
    }

    pub fn new(position: &Position, target: f32) -> Example {
        let codes = position
            .pieces()
            .enumerate()
            .map(|(number, (_, piece))| (piece.index() as u128) << (4 * number));
        Example {
            occupied: position.board().occupied().0,
            pieces: codes.sum::<u128>().to_le_bytes(),
            is_black_to_move: position.side_to_move() == Color::Black,
            weight: 1,
            target,
        }
    }

    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        Color::ALL[usize::from(self.is_black_to_move)]
    }

    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        let mut codes = u128::from_le_bytes(self.pieces);
        Bitboard(self.occupied).into_iter().map(move |square| {
            let code = codes as usize & 15;
            codes >>= 4;
            (square, Piece::new(Color::ALL[code % 2], PieceKind::ALL[code / 2]))
        })
    }

    #[inline(always)]
    pub fn board(&self) -> Board {
        let mut board = Board::default();
        self.pieces().for_each(|(square, piece)| board.put(piece, square));
        board
    }
}
