//! The material that changes hands along a line.

use std::fmt;

use crate::chess::PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, Position, exchange_value};

/// A gain that comes later than this many plies is not plainly the first move's doing.
const REACH: usize = 8;
/// It must still be in hand this far down the line.
const HORIZON: usize = 14;
/// What is given back within this many plies of a gain is part of the same exchange.
const SOON: usize = 5;
/// A later gain is named in place of an earlier one only if it is this much larger.
const WORTH_WAITING_FOR: i32 = 150;

/// The pieces that one side takes and gives for them, with equal trades cancelled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Material {
    taken: Vec<PieceKind>,
    given: Vec<PieceKind>,
}

impl Material {
    /// What it comes to by the textbook, in hundredths of a pawn.
    pub fn centipawns(&self) -> i32 {
        let total = |kinds: &[PieceKind]| kinds.iter().copied().map(exchange_value).sum::<i32>();
        total(&self.taken) - total(&self.given)
    }

    pub(super) fn has_piece(&self) -> bool {
        self.taken.iter().any(|&kind| kind != Pawn)
    }

    pub(super) fn includes(&self, kind: PieceKind) -> bool {
        self.taken.contains(&kind)
    }

    /// The piece that is taken and the cheaper one that is given, if there is one of each.
    pub(super) fn as_uneven_trade(&self) -> Option<(PieceKind, PieceKind)> {
        let piece = |kinds: &[PieceKind]| match pieces_among(kinds)[..] {
            [kind] => Some(kind),
            _ => None,
        };
        piece(&self.taken).zip(piece(&self.given)).filter(|(taken, given)| taken > given)
    }

    fn add(&mut self, victim: PieceKind, is_taken: bool) {
        if is_taken { self.taken.push(victim) } else { self.given.push(victim) }
    }

    /// A recapture that is even undoes the capture, so that the piece which is named is the one left over.
    fn add_recapture(&mut self, victim: PieceKind, is_taken: bool) {
        let other = if is_taken { &mut self.given } else { &mut self.taken };
        if other.pop_if(|last| exchange_value(*last) == exchange_value(victim)).is_none() {
            self.add(victim, is_taken);
        }
    }

    /// Like cancels like first, so that a knight's trade does not hide which piece was lost.
    fn net(mut self) -> Material {
        let is_same: fn(PieceKind, PieceKind) -> bool = |one, other| one == other;
        for is_equal in [is_same, |one, other| exchange_value(one) == exchange_value(other)] {
            self.given.retain(|&given| {
                let equal = self.taken.iter().rposition(|&taken| is_equal(taken, given));
                equal.map(|index| self.taken.remove(index)).is_none()
            });
        }
        self
    }
}

fn pieces_among(kinds: &[PieceKind]) -> Vec<PieceKind> {
    kinds.iter().copied().filter(|&kind| kind != Pawn).collect()
}

/// Such as "the knight for a pawn".
impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pawns = |kinds: &[PieceKind]| {
            let count = kinds.iter().filter(|&&kind| kind == Pawn).count();
            ["a pawn", "two pawns", "three pawns", "several pawns"]
                .get(count.min(4).wrapping_sub(1))
                .copied()
        };
        match (&pieces_among(&self.taken)[..], &pieces_among(&self.given)[..]) {
            ([], []) => return f.write_str(pawns(&self.taken).unwrap_or("nothing")),
            ([kind], []) => write!(f, "the {kind}"),
            ([first, second], []) if first != second => write!(f, "{first} and {second}"),
            ([Rook], [Knight | Bishop]) => f.write_str("the exchange"),
            ([Queen], [kind]) => return write!(f, "the queen for a {kind}"),
            ([Knight | Bishop, Knight | Bishop], [Rook]) => {
                return f.write_str("two pieces for a rook");
            }
            ([Queen], [_, _]) => return f.write_str("the queen for two pieces"),
            ([Queen, _, ..] | [_, .., Queen], _) => return f.write_str("the queen"),
            _ => return f.write_str("material"),
        }?;
        pawns(&self.given).map_or(Ok(()), |pawns| write!(f, " for {pawns}"))
    }
}

/// What one side is up, at a point of a line where no capture is pending.
#[derive(Clone)]
pub(super) struct Gain {
    pub material: Material,
    /// Of the line, up to that point.
    pub plies: usize,
}

/// The points of a line where the material can be counted.
#[derive(Clone)]
pub(super) struct Ledger(Vec<Gain>);

/// By how much a side is ahead on the board.
pub(super) fn lead(position: &Position, color: Color) -> i32 {
    let pieces = position.pieces().filter(|(_, piece)| piece.kind != PieceKind::King);
    pieces.map(|(_, piece)| exchange_value(piece.kind) * piece.color.sign() * color.sign()).sum()
}

/// The squares on which the side to move could win material.
pub(super) fn winning_captures(position: &Position) -> Bitboard {
    let wins = |&mv: &Move| mv.is_capture() && position.see_at_least(mv, 1);
    let captures = position.legal_move_list().into_iter().filter(wins);
    captures.fold(Bitboard::EMPTY, |squares, mv| squares | Bitboard::of(mv.to()))
}

/// Whether a move takes something, promotes or gives check.
pub(super) fn is_forcing(position: &Position, mv: Move) -> bool {
    mv.is_capture() || mv.is_noisy() || position.after(mv).in_check()
}

pub(super) fn takes_back(last: Move, mv: Move) -> bool {
    last.is_capture() && mv.to() == last.to()
}

fn can_take_piece_back(position: &Position, capture: Move) -> bool {
    let wins_piece =
        |mv: Move| mv.to() == capture.to() && position.see_at_least(mv, exchange_value(Knight));
    position.legal_moves().into_iter().any(wins_piece)
}

/// A line stops short where its result is known, even in the middle of an exchange.
pub(super) fn with_recaptures(start: &Position, line: &[Move]) -> Vec<Move> {
    let (mut moves, mut position) = (line.to_vec(), start.after_line(line));
    while let Some(&last) = moves.last().filter(|last| last.is_capture()) {
        let wins = |mv: &Move| mv.to() == last.to() && position.see_at_least(*mv, 1);
        let captures = position.legal_moves().into_iter().filter(wins);
        let Some(mv) = captures.min_by_key(|&mv| position.mover(mv).kind) else { break };
        position = position.after(mv);
        moves.push(mv);
    }
    moves
}

impl Ledger {
    /// Counted for `color`. `owed` is a piece that the side to move has just lost, and can take back for.
    pub fn of(start: &Position, moves: &[Move], color: Color, owed: Option<PieceKind>) -> Ledger {
        let (mut material, mut points) = (Material::default(), Vec::new());
        owed.into_iter().for_each(|victim| material.add(victim, color != start.side_to_move()));
        let positions: Vec<Position> = start.along(moves).take(HORIZON + 1).collect();
        for (ply, ([before, after], &mv)) in positions.array_windows().zip(moves).enumerate() {
            let is_recapture = ply > 0 && takes_back(moves[ply - 1], mv);
            let add = if is_recapture { Material::add_recapture } else { Material::add };
            if let Some(victim) = before.victim(mv) {
                add(&mut material, victim, before.side_to_move() == color);
            }
            // Once a pawn has queened, a count of captures no longer says who is ahead.
            if mv.promotion().is_some() {
                break;
            }
            let next = moves.get(ply + 1);
            // In a lost game the engine may not trouble to take back, and a person would.
            let declines = |next: &Move| !is_forcing(after, *next);
            let is_loser = after.side_to_move() != color && mv.is_capture();
            if is_loser && next.is_some_and(declines) && can_take_piece_back(after, mv) {
                break;
            }
            let is_pending = next.map_or_else(
                || winning_captures(after).any(),
                |next| next.is_capture() && after.side_to_move() != color,
            );
            if !is_pending && (!after.in_check() || after.side_to_move() != color && next.is_none())
            {
                points.push(Gain { material: material.clone().net(), plies: ply + 1 });
            }
        }
        Ledger(points)
    }

    /// The most that the side gains soon and never gives back, if that is a pawn or more.
    pub fn lasting_gain(&self) -> Option<Gain> {
        let mut best: Option<Gain> = None;
        // An exchange that is under way at the end of the reach is counted out.
        let begun = self.0.iter().take_while(|point| point.plies < REACH).count();
        for (index, point) in self.0.iter().enumerate().take(begun + 1) {
            let least = self.0[index..].iter().min_by_key(|later| later.material.centipawns())?;
            let needed = best.as_ref().map_or(exchange_value(Pawn), |best| {
                best.material.centipawns() + WORTH_WAITING_FOR
            });
            if least.material.centipawns() >= needed {
                let is_decisive = least.material.centipawns() >= 3 * exchange_value(Pawn);
                let named = if is_decisive { self.least_soon_after(index) } else { least };
                best = Some(Gain { material: named.material.clone(), plies: point.plies });
            }
        }
        best
    }

    /// What a winner gives back far down a line is its own choice, and no part of what it has won.
    fn least_soon_after(&self, index: usize) -> &Gain {
        let point = &self.0[index];
        let soon = self.0[index..].iter().take_while(|later| later.plies <= point.plies + SOON);
        soon.min_by_key(|later| later.material.centipawns()).unwrap_or(point)
    }

    pub fn lasting_centipawns(&self) -> i32 {
        self.lasting_gain().map_or(0, |gain| gain.material.centipawns())
    }

    /// How far the side is up at the first point after so many plies.
    pub fn centipawns_after(&self, plies: usize) -> Option<i32> {
        self.0.iter().find(|point| point.plies >= plies).map(|point| point.material.centipawns())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(plies: usize, taken: &[PieceKind], given: &[PieceKind]) -> Gain {
        Gain { material: Material { taken: taken.to_vec(), given: given.to_vec() }, plies }
    }

    fn lasting(points: &[Gain]) -> Option<String> {
        Ledger(points.to_vec()).lasting_gain().map(|gain| gain.material.to_string())
    }

    #[test]
    fn a_decisive_gain_is_named_without_what_is_given_back_much_later() {
        let queen = point(1, &[Queen], &[]);
        let rook_given_at = |plies| lasting(&[queen.clone(), point(plies, &[Queen], &[Rook])]);
        assert_eq!(rook_given_at(1 + SOON).unwrap(), "the queen for a rook");
        assert_eq!(rook_given_at(2 + SOON).unwrap(), "the queen");
    }

    #[test]
    fn a_small_gain_counts_only_for_what_is_kept_to_the_end() {
        let knight = point(1, &[Knight], &[]);
        let ending_with = |taken, given| lasting(&[knight.clone(), point(HORIZON, taken, given)]);
        assert_eq!(ending_with(&[Knight], &[Pawn]).unwrap(), "the knight for a pawn");
        assert_eq!(ending_with(&[], &[]), None);
    }
}
