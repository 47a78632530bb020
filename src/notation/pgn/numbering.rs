//! Checks the numbers in front of moves, which are what shows that a move has been left out.

use super::fault::Fault;
use crate::chess::{Color, Position};

#[derive(Clone, Copy, Debug)]
pub(super) struct MoveNumber {
    pub value: u32,
    /// It has the dots that stand for White's move.
    pub is_for_black: bool,
    pub starts_line: bool,
}

/// How far a game's numbers lie from those of its positions. After a FEN that is not known until
/// the first number, since people count from 1 or from the diagram's move, whatever the FEN says.
#[derive(Clone, Copy)]
pub(super) struct Numbering(Option<i64>);

impl Numbering {
    pub const FROM_ONE: Numbering = Numbering(Some(0));
    pub const FREE: Numbering = Numbering(None);

    fn due(self, position: &Position) -> Option<i64> {
        self.0.map(|offset| i64::from(position.fullmove_number()) + offset)
    }

    /// Checks the number of the move to be made in `position`. It gives a warning if only the count
    /// is off, and a fault if the move would be given to the wrong side.
    pub fn check(
        &mut self,
        number: MoveNumber,
        position: &Position,
    ) -> Result<Option<Fault>, Fault> {
        let (side, written) = (position.side_to_move(), i64::from(number.value));
        let due = self.due(position).unwrap_or(written);
        // Black's move may repeat its number with a single dot.
        let is_for_other_side = match side {
            Color::White => number.is_for_black,
            Color::Black => !number.is_for_black && written != due,
        };
        if is_for_other_side {
            let dots = if number.is_for_black { "..." } else { "." };
            return Err(Fault::WrongSide { written: format!("{written}{dots}"), side, due });
        }
        // One mistyped number gives two warnings this way, but a gap gives one and not hundreds.
        self.0 = Some(written - i64::from(position.fullmove_number()));
        // The positions stop counting here.
        let is_checkable = position.fullmove_number() < u16::MAX;
        Ok((written != due && is_checkable)
            .then_some(Fault::WrongNumber { written: number.value, due }))
    }
}
