//! Random endings to start self-play from. Games from the opening seldom reach the rarer ones.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Color, Game, Piece, PieceKind, Position, Setup, Square, exchange_value};
use crate::util::random::Random;

/// Each is drawn evenly from its list, so what stands twice is twice as likely.
const PIECE_COUNTS: [usize; 6] = [0, 1, 1, 1, 2, 2];
const PIECE_KINDS: [PieceKind; 7] = [Knight, Knight, Bishop, Bishop, Rook, Rook, Queen];
const PAWN_COUNTS: [usize; 7] = [0, 0, 1, 1, 2, 3, 4];
/// Enough for a queen against a minor piece, in the units of `exchange_value`.
const LARGEST_LEAD: i32 = 650;
/// The built-in tables know everything smaller.
const MIN_PIECES: usize = 4;

/// A position with no check, no capture to make and no hopeless lead.
pub fn random_ending(random: &mut Random) -> Position {
    loop {
        let armies = Color::ALL.map(|_| random_army(random));
        let [white, black] =
            armies.each_ref().map(|army| army.iter().copied().map(exchange_value).sum::<i32>());
        if (white - black).abs() <= LARGEST_LEAD
            && let Some(position) = scatter(&armies, random).filter(is_worth_playing)
        {
            return position;
        }
    }
}

fn random_army(random: &mut Random) -> Vec<PieceKind> {
    let [pieces, pawns] = [&PIECE_COUNTS[..], &PAWN_COUNTS]
        .map(|counts| counts.choose(random).map_or(0, |&count| count));
    let pieces = (0..pieces).filter_map(|_| PIECE_KINDS.choose(random).copied());
    pieces.chain(std::iter::repeat_n(Pawn, pawns)).chain([King]).collect()
}

fn scatter(armies: &[Vec<PieceKind>; 2], random: &mut Random) -> Option<Position> {
    let mut setup =
        Setup { side_to_move: Color::ALL[usize::from(random.random_bool(0.5))], ..Setup::EMPTY };
    for color in Color::ALL {
        for &kind in &armies[color] {
            let squares = if kind == Pawn { 8..56 } else { 0..64 };
            let square = Square::from_index(random.random_range::<u8, _>(squares).into());
            setup.pieces[square].replace(Piece::new(color, kind)).is_none().then_some(())?;
        }
    }
    setup.into_position().ok()
}

fn is_worth_playing(position: &Position) -> bool {
    position.board().occupied().count() >= MIN_PIECES
        && !position.in_check()
        && !position.legal_moves().iter().any(|mv| mv.is_noisy())
        && Game::new(position.clone()).outcome().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::random_for;

    #[test]
    fn endings_are_calm_and_include_the_textbook_ones() {
        let endings: Vec<_> =
            (0..3000).map(|number| random_ending(&mut random_for(1, number))).collect();
        let has = |material: &str| {
            endings.iter().any(|ending| {
                let mut letters: Vec<_> =
                    ending.pieces().map(|(_, piece)| piece.letter()).collect();
                letters.sort_unstable();
                String::from_iter(letters) == material
            })
        };
        assert!(["KQkr", "KPRkr", "BKPk", "BKRkr"].into_iter().all(has));
        assert!(
            endings.iter().all(|ending| ending.legal_moves().iter().all(|mv| !mv.is_capture()))
        );
    }
}
