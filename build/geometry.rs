//! Slow, obvious board geometry. The build script makes the fast tables from it.
//!
//! Squares are numbered from a1 = 0 along the ranks to h8 = 63, and a set of squares is a `u64`.

/// A displacement in files and ranks.
pub type Direction = (i32, i32);

pub const ROOK_STEPS: [Direction; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
pub const BISHOP_STEPS: [Direction; 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
pub const KING_STEPS: [Direction; 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
pub const KNIGHT_STEPS: [Direction; 8] =
    [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];
/// White's, then Black's.
pub const PAWN_CAPTURES: [[Direction; 2]; 2] = [[(-1, 1), (1, 1)], [(-1, -1), (1, -1)]];

fn shifted(square: usize, (files, ranks): Direction) -> Option<usize> {
    let (file, rank) = (square as i32 % 8 + files, square as i32 / 8 + ranks);
    ((0..8).contains(&file) && (0..8).contains(&rank)).then(|| (rank * 8 + file) as usize)
}

fn ray(square: usize, step: Direction) -> impl Iterator<Item = usize> {
    std::iter::successors(shifted(square, step), move |&last| shifted(last, step))
}

fn set_of(squares: impl Iterator<Item = usize>) -> u64 {
    squares.fold(0, |set, square| set | 1 << square)
}

pub fn squares(set: u64) -> impl Iterator<Item = usize> {
    let remainders = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    remainders.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// The squares one step away.
pub fn leaps(square: usize, steps: &[Direction]) -> u64 {
    set_of(steps.iter().filter_map(|&step| shifted(square, step)))
}

/// The squares along each ray, up to and including the first occupied one.
pub fn slides(square: usize, steps: &[Direction], occupied: u64) -> u64 {
    let mut reached = 0;
    for &step in steps {
        for next in ray(square, step) {
            reached |= 1 << next;
            if occupied & 1 << next != 0 {
                break;
            }
        }
    }
    reached
}

/// The squares that can block a slider. The last one of a ray hides nothing, so it is left out.
pub fn blockers(square: usize, steps: &[Direction]) -> u64 {
    let inner = |&step| ray(square, step).filter(move |&next| shifted(next, step).is_some());
    set_of(steps.iter().flat_map(inner))
}

fn direction(from: usize, to: usize) -> Option<Direction> {
    KING_STEPS.into_iter().find(|&step| ray(from, step).any(|square| square == to))
}

/// The squares strictly between two squares on one line, or none.
pub fn between(from: usize, to: usize) -> u64 {
    direction(from, to).map_or(0, |step| set_of(ray(from, step).take_while(|&next| next != to)))
}

/// The whole line through two squares, from edge to edge, or nothing.
pub fn line(from: usize, to: usize) -> u64 {
    direction(from, to).map_or(0, |(files, ranks)| {
        1 << from | slides(from, &[(files, ranks), (-files, -ranks)], 0)
    })
}
