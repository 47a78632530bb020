//! The bookkeeping of the root: which moves may be searched, and what each has cost.

use std::cmp::Reverse;

use super::Variation;
use crate::chess::{Key, Move, Position};
use crate::endgame::{Rank, RankedMove, Ranking};
use crate::score::Ply;
use crate::search::Limits;

struct RootMove {
    mv: Move,
    nodes: u64,
    ranked: Option<RankedMove>,
    /// It heads a better line of this iteration, or the tables rank another move higher.
    is_left_out: bool,
}

impl RootMove {
    fn rank(&self) -> Option<Rank> {
        self.ranked.map(|ranked| ranked.rank)
    }
}

pub struct RootMoves {
    moves: Vec<RootMove>,
    legal_count: usize,
    /// The last line to raise alpha in the present search of the root.
    pub leader: Option<Variation>,
    /// The previous best line, each move with the key of the position that it is played in.
    previous_pv: Vec<(Key, Move)>,
}

impl RootMoves {
    pub fn new(position: &Position, limits: &Limits, ranking: Option<&Ranking>) -> RootMoves {
        let legal_count = position.legal_move_list().len();
        let ranked = |mv| ranking?.moves.iter().find(|ranked| ranked.mv == mv).copied();
        let mut moves: Vec<_> = limits
            .allowed_moves(position)
            .into_iter()
            .map(|mv| RootMove { mv, nodes: 0, ranked: ranked(mv), is_left_out: false })
            .collect();
        moves.sort_by_key(|root_move| Reverse(root_move.rank()));
        RootMoves { moves, legal_count, leader: None, previous_pv: Vec::new() }
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Move> {
        self.moves.iter().map(|root_move| root_move.mv)
    }

    pub fn allows(&self, mv: Move) -> bool {
        self.moves.iter().any(|root_move| root_move.mv == mv && !root_move.is_left_out)
    }

    /// Whether some legal move is being left out.
    pub fn is_partial(&self) -> bool {
        self.moves.iter().filter(|root_move| !root_move.is_left_out).count() < self.legal_count
    }

    /// Leaves out the first moves of these lines, any that is no candidate once there is a line, and
    /// of the rest all but the best ranked. Returns whether a move is left.
    pub fn exclude(&mut self, better: &[Variation], candidates: &[Move]) -> bool {
        let is_narrowed = !better.is_empty() && !candidates.is_empty();
        let is_taken = |root_move: &RootMove| {
            better.iter().any(|line| line.moves[0] == root_move.mv)
                || is_narrowed && !candidates.contains(&root_move.mv)
        };
        let best_rank =
            self.moves.iter().find(|root_move| !is_taken(root_move)).and_then(RootMove::rank);
        for root_move in &mut self.moves {
            root_move.is_left_out = is_taken(root_move) || root_move.rank() < best_rank;
        }
        self.moves.iter().any(|root_move| !root_move.is_left_out)
    }

    fn ranked(&self, line: &Variation) -> Option<RankedMove> {
        self.moves.iter().find(|root_move| line.moves.first() == Some(&root_move.mv))?.ranked
    }

    pub fn sort(&self, lines: &mut [Variation]) {
        lines
            .sort_by_key(|line| Reverse((self.ranked(line).map(|ranked| ranked.rank), line.score)));
    }

    /// The tables know better than the search, unless that has found a mate.
    pub fn looked_up(&self, line: &Variation) -> Option<RankedMove> {
        self.ranked(line).filter(|_| line.score.plies_to_mate().is_none())
    }

    /// Has the next search try this line first.
    pub fn follow(&mut self, root: &Position, line: &[Move]) {
        self.previous_pv.clear();
        self.previous_pv
            .extend(root.along(line).zip(line).map(|(position, &mv)| (position.key(), mv)));
    }

    /// The previous best line's move, if the search is still on that line.
    #[inline(always)]
    pub fn previous_pv_move(&self, position: &Position, ply: Ply) -> Option<Move> {
        self.previous_pv
            .get(ply.index())
            .filter(|(key, _)| *key == position.key())
            .map(|&(_, mv)| mv)
    }

    pub fn charge(&mut self, mv: Move, nodes: u64) {
        if let Some(root_move) = self.moves.iter_mut().find(|root_move| root_move.mv == mv) {
            root_move.nodes += nodes;
        }
    }

    /// The share of all nodes that went into this move.
    pub fn effort(&self, mv: Move) -> f64 {
        let own = self
            .moves
            .iter()
            .find(|root_move| root_move.mv == mv)
            .map_or(0, |root_move| root_move.nodes);
        own as f64 / self.moves.iter().map(|root_move| root_move.nodes).sum::<u64>().max(1) as f64
    }
}
