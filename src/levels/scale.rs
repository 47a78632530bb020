//! What makes each rating: how far it looks, how much it misses, and how it chooses.

use rand::{Rng, RngExt};

use super::ELO_RANGE;
use super::situation::Situation;

/// A few ratings, as matches have placed them. Between two rows, each number changes geometrically.
#[rustfmt::skip]
const SCALE: [Handicap; 8] = [
    Handicap { rating: 500, nodes: 150.0, candidates: 8.0, oversight: 0.58, care: 0.2, sharpness: 1.15 },
    Handicap { rating: 800, nodes: 210.0, candidates: 8.0, oversight: 0.34, care: 0.25, sharpness: 2.05 },
    Handicap { rating: 1100, nodes: 320.0, candidates: 8.0, oversight: 0.118, care: 0.45, sharpness: 3.6 },
    Handicap { rating: 1400, nodes: 650.0, candidates: 8.0, oversight: 0.04, care: 0.8, sharpness: 4.5 },
    Handicap { rating: 1700, nodes: 2000.0, candidates: 6.0, oversight: 0.012, care: 1.15, sharpness: 4.5 },
    Handicap { rating: 2000, nodes: 10_500.0, candidates: 3.6, oversight: 0.003, care: 1.8, sharpness: 4.5 },
    Handicap { rating: 2400, nodes: 40_000.0, candidates: 2.0, oversight: 0.000_8, care: 3.5, sharpness: 4.5 },
    Handicap { rating: 3000, nodes: 1_500_000.0, candidates: 1.0, oversight: 0.000_01, care: 20.0, sharpness: 4.5 },
];

/// A level knows the book's first move, and one more for each so many points of rating.
const ELO_PER_BOOK_MOVE: u32 = 150;
/// People differ most in their openings, so the choice reaches its full sharpness only at this move.
const SETTLED_MOVE: f32 = 6.0;
/// With this lead in material, a level sets about winning.
const WINNING_LEAD: i32 = 250;
/// Its effort doubles in this many plies with no capture and no pawn move, and grows with their square.
const PLIES_OF_PATIENCE: f32 = 10.0;
/// It grows by this much once the opponent has only pawns left.
const EFFORT_AGAINST_PAWNS: f32 = 1.0;
/// A calculated move gets at least this many, which are enough to mate with a rook.
const CALCULATING_NODES: f32 = 2000.0;

#[derive(Clone, Copy)]
pub struct Handicap {
    pub(super) rating: u32,
    /// No iteration is begun after this many.
    pub(super) nodes: f32,
    /// How many of the most natural moves are searched, beside the best one.
    pub(super) candidates: f32,
    /// The chance, on each move and for each enemy piece, of not seeing what it can do.
    pub(super) oversight: f32,
    /// How much the search's scores count, where 1 is as much as they explain of people's moves.
    pub(super) care: f32,
    /// At 1 it varies as all players of a rating do together. One person keeps more to the likeliest move.
    pub(super) sharpness: f32,
}

impl Handicap {
    pub(super) fn at(rating: u32) -> Option<Handicap> {
        let &[low, high] = SCALE.array_windows().find(|[_, high]| rating <= high.rating)?;
        let share = (rating - low.rating) as f32 / (high.rating - low.rating) as f32;
        let blend = |low: f32, high: f32| low * (high / low).powf(share);
        Some(Handicap {
            rating,
            nodes: blend(low.nodes, high.nodes),
            candidates: blend(low.candidates, high.candidates),
            oversight: blend(low.oversight, high.oversight),
            care: blend(low.care, high.care),
            sharpness: blend(low.sharpness, high.sharpness),
        })
    }

    /// How the positions that the policy is fitted to are searched.
    pub(super) fn for_study(rating: u32) -> Handicap {
        Handicap {
            rating,
            nodes: 2000.0,
            candidates: 8.0,
            oversight: 0.0,
            care: 1.0,
            sharpness: 1.0,
        }
    }

    /// The last move number to play from a book.
    pub fn book_depth(self) -> u16 {
        1 + ((self.rating - ELO_RANGE.start()) / ELO_PER_BOOK_MOVE) as u16
    }

    /// As it stands for one move.
    pub(super) fn suited_to(self, situation: &Situation, random: &mut impl Rng) -> Handicap {
        if random.random::<f32>() >= effort(situation).recip() {
            return self.calculating();
        }
        let moves_made = f32::from(situation.position.fullmove_number().saturating_sub(1));
        let settled = if situation.is_opening { moves_made / (SETTLED_MOVE - 1.0) } else { 1.0 };
        Handicap { sharpness: self.sharpness.powf(settled.min(1.0)), ..self }
    }

    /// With no candidates, the search's best move is played.
    fn calculating(self) -> Handicap {
        let nodes = self.nodes.max(CALCULATING_NODES);
        Handicap { nodes, candidates: 0.0, oversight: 0.0, ..self }
    }
}

/// Natural moves do not win a won game, so the side ahead tries harder the longer nothing happens.
/// At an effort of n, it calculates all but one move in n.
fn effort(situation: &Situation) -> f32 {
    let (position, them) = (situation.position, !situation.us);
    if situation.lead < WINNING_LEAD {
        return 1.0;
    }
    if !position.board().by_color(them).has_several() {
        return f32::INFINITY;
    }
    let has_only_pawns = position.board().non_pawn_pieces(them).is_empty();
    1.0 + (f32::from(position.halfmove_clock()) / PLIES_OF_PATIENCE).powi(2)
        + EFFORT_AGAINST_PAWNS * f32::from(has_only_pawns)
}
