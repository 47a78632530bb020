//! The classical evaluation: a weighted sum of things that a chess player would point at.
//!
//! The terms only count features and hand the counts to a [`Tally`]. Playing, explaining and tuning
//! each bring their own tally, so all three see the very same evaluation.

mod king;
mod pawns;
mod phase;
mod pieces;
mod scaling;
mod survey;
mod tables;
mod threats;
mod trace;
#[rustfmt::skip]
mod weights;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

pub use phase::Phase;
pub use scaling::Scale;
pub use tables::{TABLES, Table, WEIGHT_COUNT};
pub use trace::Trace;
pub use weights::WEIGHTS;

use crate::chess::{Color, Position};
use crate::score::{Score, WinModel};
use phase::Phased;
use survey::Survey;

/// As `caponier wdl` fits it to games of the classical evaluation.
pub const WIN_MODEL: WinModel =
    WinModel { midpoints: [215.5, 96.1, 89.6], spreads: [74.1, 95.6, 126.2] };

/// Receives the features of a position.
pub trait Tally {
    /// `color` has `count` of the feature whose weight is entry `index` of `table`.
    fn add(&mut self, color: Color, table: Table, index: usize, count: usize);
}

/// The weighted sum, from White's side.
#[derive(Default)]
struct Sum(Phased);

static PACKED_WEIGHTS: [Phased; WEIGHT_COUNT] = {
    let mut packed = [Phased::ZERO; WEIGHT_COUNT];
    let mut index = 0;
    while index < WEIGHT_COUNT {
        packed[index] = Phased::pack(WEIGHTS[index]);
        index += 1;
    }
    packed
};

impl Tally for Sum {
    #[inline(always)]
    fn add(&mut self, color: Color, table: Table, index: usize, count: usize) {
        self.0.add(PACKED_WEIGHTS[table.weight(index)], color.sign() * count as i32);
    }
}

/// The score for the side to move.
pub fn evaluate(level: Level, position: &Position) -> Score {
    let for_white = dispatch!(level, simd => weighted_sum(simd, position));
    Score::estimate(for_white * position.side_to_move().sign())
}

/// Compiled for each instruction set, for the sake of the hardware's bit counting.
#[simd]
fn weighted_sum<S: Simd>(_: S, position: &Position) -> i32 {
    let mut sum = Sum::default();
    count_features(position, &mut sum);
    let blended = Phase::of(position.board()).blend(sum.0.unpack());
    Scale::of(position.board(), blended).apply(blended)
}

/// Hands every feature of the position to `tally`.
#[inline(always)]
pub fn count_features(position: &Position, tally: &mut impl Tally) {
    let mut survey = Survey::new(position);
    // The pieces come first, because they map the attacks that the other terms read.
    pieces::count(&mut survey, Color::White, tally);
    pieces::count(&mut survey, Color::Black, tally);
    count_relations(&survey, Color::White, tally);
    count_relations(&survey, Color::Black, tally);
    tally.add(position.side_to_move(), tables::TEMPO, 0, 1);
}

#[inline(always)]
fn count_relations(survey: &Survey, us: Color, tally: &mut impl Tally) {
    pawns::count(survey, us, tally);
    king::count(survey, us, tally);
    threats::count(survey, us, tally);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_plies;
    use crate::chess::{Piece, Setup, Square};

    fn with_colours_swapped(position: &Position) -> Position {
        let flip = |square: Square| square.relative_to(Color::Black);
        let mut setup = Setup::EMPTY;
        for (square, piece) in position.pieces() {
            setup.pieces[flip(square)] = Some(Piece::new(!piece.color, piece.kind));
        }
        setup.side_to_move = !position.side_to_move();
        setup.castling_rooks = position.castling_rooks().relative_to(Color::Black);
        setup.into_position().unwrap()
    }

    #[test]
    fn both_colours_are_judged_alike() {
        for (position, _) in random_plies(40) {
            let swapped = with_colours_swapped(&position);
            assert_eq!(
                evaluate(Level::new(), &position),
                evaluate(Level::new(), &swapped),
                "{position:?}"
            );
        }
    }

    #[test]
    fn the_trace_and_every_instruction_set_give_the_score_that_plays() {
        for (position, _) in random_plies(20) {
            let played = evaluate(Level::new(), &position);
            assert_eq!(evaluate(Level::baseline(), &position), played);
            assert_eq!(Trace::of(&position).for_white() * position.side_to_move().sign(), played.0);
        }
    }
}
