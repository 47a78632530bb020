//! The attack inputs: what one layer of neurons could hardly work out from the pieces alone. Each
//! says something about one piece: that it is attacked, that its king can be checked or is under
//! pressure, or how the way of a passed pawn is contested.
//!
//! Only a handful are set at once, so they are found afresh for each evaluation.

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u64x8};

use super::attack_maps::{AttackMap, attack_maps};
use super::kernels::which_contain;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Board, Color, MAX_PIECES_PER_SIDE, Square, attacks};

/// A piece's place is known to within two squares by two. Exact squares predict no better, and their
/// rows would not fit in the cache.
pub const ZONES: usize = 16;
/// A set has inputs for six cases, such as the kinds of piece, with each owner and in each zone.
const CASES: usize = 6;
const SET: usize = CASES * 2 * ZONES;

/// A threat comes from each kind of piece, or from a pawn's next step.
const THREATS: usize = 7;
/// The sets: a threat to a loose piece, and to a defended one. The case is the victim's kind, and a
/// "threat" to a king is a check from a safe square.
const LOOSE: usize = 0;
const DEFENDED: usize = LOOSE + THREATS;
/// By how many squares beside the king are weak; the case is how many kinds attack those squares.
const KING_PRESSURE: usize = DEFENDED + THREATS;
/// By the state of the square in front of the pawn; the case is its rank.
const PASSED_PAWN: usize = KING_PRESSURE + 3;
pub const ATTACK_INPUTS: usize = (PASSED_PAWN + 4) * SET;

const CAPACITY: usize = (2 * MAX_PIECES_PER_SIDE * (THREATS + 1)).next_power_of_two();
/// The threats to one piece are written as one vector.
const LANES: usize = 8;

/// For each combination of threats, how far the input of each lies from the first threat's.
static THREAT_OFFSETS: [[u16; LANES]; 1 << THREATS] = {
    let (mut offsets, mut combination) = ([[0; LANES]; 1 << THREATS], 0);
    while combination < offsets.len() {
        let (mut rest, mut lane) = (combination, 0);
        while rest != 0 {
            offsets[combination][lane] = (rest.trailing_zeros() as usize * SET) as u16;
            (rest, lane) = (rest & (rest - 1), lane + 1);
        }
        combination += 1;
    }
    offsets
};

#[inline(always)]
pub(super) fn zone(square: Square) -> usize {
    square.index() >> 2 & 12 | square.index() >> 1 & 3
}

/// An input's number as White sees it with its king on the kingside.
#[inline(always)]
fn input(set: usize, case: usize, is_black: bool, square: Square) -> usize {
    set * SET + (2 * case + usize::from(is_black)) * ZONES + zone(square)
}

/// The input for a check to this side's king by one of the threats.
#[inline(always)]
fn safe_check(threat: usize, color: Color, king: Square) -> usize {
    input(LOOSE + threat, King.index(), color == Color::Black, king)
}

/// The attack inputs of a position, as plain numbers for a `Viewpoint` to turn into its own.
pub struct AttackList {
    inputs: [u16; CAPACITY + LANES],
    length: usize,
}

/// Which inputs are set is hard to predict, so each is written and then kept or not, with no branch.
struct Writer<'a> {
    inputs: &'a mut [u16; CAPACITY + LANES],
    length: usize,
}

impl AttackList {
    pub fn new() -> AttackList {
        AttackList { inputs: [0; _], length: 0 }
    }

    #[inline(always)]
    pub fn inputs(&self) -> &[u16] {
        &self.inputs[..self.length % CAPACITY]
    }

    /// In how many ways this side's king can be checked from a safe square.
    pub fn safe_checks_against(&self, board: &Board, color: Color) -> usize {
        let checks = (0..THREATS).map(|threat| safe_check(threat, color, board.king(color)) as u16);
        checks.filter(|check| self.inputs().contains(check)).count()
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, board: &Board) {
        let [white, black] = &attack_maps(simd, board);
        let mut writer = Writer { inputs: &mut self.inputs, length: 0 };
        let by_white = safe_pawn_steps(board, Color::White, white, black);
        let by_black = safe_pawn_steps(board, Color::Black, black, white);
        writer.add_threats(simd, board, [white, black], [by_white, by_black]);
        writer.add_king_danger(board, Color::White, [white, black], by_black);
        writer.add_king_danger(board, Color::Black, [black, white], by_white);
        writer.add_passed_pawns(board, [white, black]);
        self.length = writer.length;
    }
}

/// What this side's pawns would attack after a step to a square where they are not simply lost.
#[inline(always)]
fn safe_pawn_steps(board: &Board, color: Color, ours: &AttackMap, theirs: &AttackMap) -> Bitboard {
    let is_safe = !theirs.by_kind[Pawn] & (ours.all | !theirs.all);
    let steps =
        board.pieces(color, Pawn).forward(color) & !(board.occupied() | Bitboard::BACK_RANKS);
    attacks::pawns(color, steps & is_safe)
}

impl Writer<'_> {
    #[inline(always)]
    fn add_if(&mut self, is_set: bool, input: usize) {
        self.inputs[self.length % CAPACITY] = input as u16;
        self.length += usize::from(is_set);
    }

    #[inline(always)]
    fn add_threats<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        [by_white, by_black]: [&AttackMap; 2],
        steps: [Bitboard; 2],
    ) {
        let (white, black) = (board.by_color(Color::White), board.by_color(Color::Black));
        let by_steps = (steps[0] & black | steps[1] & white) & !board.all(Pawn);
        let mut threats = [0; LANES];
        for (kind, threatened) in threats[..THREATS - 1].iter_mut().enumerate() {
            *threatened = (by_white.by_kind[kind] & black | by_black.by_kind[kind] & white).0;
        }
        threats[THREATS - 1] = by_steps.0;
        let threats = u64x8::load_array(simd, threats);
        let victims = by_white.all & black | by_black.all & white | by_steps;
        let defended = by_white.all & white | by_black.all & black;
        let kind_bits = [
            board.all(Knight) | board.all(Rook),
            board.all(Bishop) | board.all(Rook),
            board.all(Queen),
        ];
        for square in victims & !board.all(King) {
            let bit = |set: Bitboard| usize::from(set.contains(square));
            let kind = bit(kind_bits[0]) | bit(kind_bits[1]) << 1 | bit(kind_bits[2]) << 2;
            let first =
                input(LOOSE + DEFENDED * bit(defended), kind, black.contains(square), square);
            let combination = which_contain(threats, square) % (1 << THREATS);
            let inputs = u16x8::load_array_ref(simd, &THREAT_OFFSETS[combination]) + first as u16;
            inputs.store_slice(&mut self.inputs[self.length % CAPACITY..][..LANES]);
            self.length += combination.count_ones() as usize;
        }
    }

    #[inline(always)]
    fn add_king_danger(
        &mut self,
        board: &Board,
        us: Color,
        [ours, theirs]: [&AttackMap; 2],
        their_steps: Bitboard,
    ) {
        let (king, is_black) = (board.king(us), us == Color::Black);
        let check_by = |threat: usize| safe_check(threat, us, king);
        let (diagonal, straight) =
            (attacks::bishop(king, board.occupied()), attacks::rook(king, board.occupied()));
        let safe = !ours.all & !board.by_color(!us);
        self.add_if(their_steps.contains(king), check_by(THREATS - 1));
        for (kind, from) in [
            (Knight, attacks::knight(king)),
            (Bishop, diagonal),
            (Rook, straight),
            (Queen, diagonal | straight),
        ] {
            self.add_if((from & safe & theirs.by_kind[kind]).any(), check_by(kind.index()));
        }
        let (ring, mut kinds) = (ours.by_kind[King], 0);
        for attacked in &theirs.by_kind[..King.index()] {
            kinds += usize::from((*attacked & ring).any());
        }
        let weak = (ring & theirs.all & !ours.without_king).count().min(2);
        self.add_if(kinds + weak >= 2, input(KING_PRESSURE + weak, kinds.min(3), is_black, king));
    }

    /// The square in front is blocked, the enemy's, contested, or free.
    #[inline(always)]
    fn add_passed_pawns(&mut self, board: &Board, maps: [&AttackMap; 2]) {
        let black = board.by_color(Color::Black);
        for square in board.passed_pawns(Color::White) | board.passed_pawns(Color::Black) {
            let us = Color::ALL[usize::from(black.contains(square))];
            let ahead = square.forward(us);
            let control = if maps[!us].all.contains(ahead) {
                1 + usize::from(maps[us].all.contains(ahead))
            } else {
                3
            };
            let state = control * usize::from(!board.occupied().contains(ahead));
            let rank = square.rank().relative_to(us).index() - 1;
            self.add_if(true, input(PASSED_PAWN + state, rank, us == Color::Black, square));
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::chess::PieceKind;
    use crate::chess::testing::{position, random_plies};

    #[test]
    fn the_maps_are_what_the_magics_give() {
        for (position, _) in random_plies(8) {
            let maps = dispatch!(Level::new(), simd => attack_maps(simd, position.board()));
            for color in Color::ALL {
                let expected = PieceKind::ALL.map(|kind| position.board().attacks_by(color, kind));
                assert_eq!(maps[color].by_kind, expected, "{position:?}");
            }
        }
    }

    #[test]
    fn each_fact_of_a_position_sets_one_input() {
        let (position, mut list) =
            (position("6k1/5ppp/2n5/8/1P6/7r/P5P1/3Q2K1 w"), AttackList::new());
        dispatch!(Level::new(), simd => list.fill(simd, position.board()));
        let at = |name| Square::from_name(name).unwrap();
        let expected = [
            input(LOOSE + Pawn.index(), Rook.index(), true, at("h3")),
            input(LOOSE + Knight.index(), Pawn.index(), false, at("b4")),
            input(LOOSE + THREATS - 1, Knight.index(), true, at("c6")),
            input(KING_PRESSURE + 2, 1, false, at("g1")),
            input(PASSED_PAWN + 1, 0, false, at("a2")),
            input(PASSED_PAWN + 3, 2, false, at("b4")),
        ];
        assert_eq!(list.inputs(), expected.map(|input| input as u16));
    }
}
