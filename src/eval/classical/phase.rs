//! Each weight has a value for the opening, the middlegame and the endgame. The pieces left on the
//! board decide the blend.

use crate::chess::Board;
use crate::chess::PieceKind::{Queen, Rook};

/// The three values of a weight in one integer, so that one addition sums them all.
#[derive(Clone, Copy, Default)]
pub struct Phased(i64);

impl Phased {
    pub const ZERO: Phased = Phased(0);
    const LANE_BITS: u32 = 21;

    pub const fn pack([opening, middlegame, endgame]: [i16; 3]) -> Phased {
        Phased(
            ((((endgame as i64) << Self::LANE_BITS) + middlegame as i64) << Self::LANE_BITS)
                + opening as i64,
        )
    }

    #[inline(always)]
    pub fn add(&mut self, weight: Phased, count: i32) {
        self.0 += weight.0 * i64::from(count);
    }

    #[inline(always)]
    pub fn unpack(self) -> [i32; 3] {
        let signed_lane = |packed: i64| packed << (64 - Self::LANE_BITS) >> (64 - Self::LANE_BITS);
        let opening = signed_lane(self.0);
        let rest = (self.0 - opening) >> Self::LANE_BITS;
        let middlegame = signed_lane(rest);
        [opening as i32, middlegame as i32, ((rest - middlegame) >> Self::LANE_BITS) as i32]
    }
}

/// How much of each stage of the game a position has, in sixteenths.
#[derive(Clone, Copy)]
pub struct Phase(pub [u8; 3]);

impl Phase {
    pub const WHOLE: u8 = 16;

    /// A minor piece counts 1, a rook 2 and a queen 4. All 24 make a pure opening, 16 a pure
    /// middlegame, and none a pure endgame.
    #[inline(always)]
    pub fn of(board: &Board) -> Phase {
        let force =
            board.minors().count() + 2 * board.all(Rook).count() + 4 * board.all(Queen).count();
        let force = force.min(24) as u8;
        let (opening, endgame) = (2 * force.saturating_sub(16), 16_u8.saturating_sub(force));
        Phase([opening, Phase::WHOLE - opening - endgame, endgame])
    }

    #[inline(always)]
    pub fn blend(self, values: [i32; 3]) -> i32 {
        let [opening, middlegame, endgame] = self.0.map(i32::from);
        (values[0] * opening + values[1] * middlegame + values[2] * endgame)
            / i32::from(Phase::WHOLE)
    }
}
