//! Ranks the root's moves by the Syzygy tables, so that the search chooses only among those that
//! keep the result, and a win is converted before the fifty moves are up.

use std::cmp::Reverse;

use shakmaty_syzygy::{Dtz, MaybeRounded};

use super::{Syzygy, Verdict};
use crate::chess::{Color, FIFTY_MOVE_PLIES, Game, Move};
use crate::score::{Ply, Score};

/// A stored distance can be one ply short, so a win is left to the search only with time in hand.
const SAFETY_PLIES: i32 = 2;

/// What a move is worth, from worst to best. The numbers are plies to the next capture or pawn move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Loss,
    /// The opponent will run out of moves, or nearly so. The longer the better.
    LongLoss(i32),
    Draw,
    /// A win that must be hurried, or that the fifty-move rule will spoil.
    UrgentWin(Reverse<i32>),
    Win,
}

#[derive(Clone, Copy)]
pub struct RankedMove {
    pub mv: Move,
    pub rank: Rank,
    pub score: Score,
    /// This move included. It may be one short.
    pub plies_to_zero: Option<u32>,
}

impl RankedMove {
    pub fn verdict(&self, mover: Color) -> Verdict {
        let winner = if self.score.is_win() { mover } else { !mover };
        if self.score.is_decisive() {
            Verdict::TablebaseWin { winner, plies_to_zero: self.plies_to_zero }
        } else {
            Verdict::TablebaseDraw
        }
    }
}

pub struct Ranking {
    pub moves: Vec<RankedMove>,
    /// Without distances, only probes during the search can lead it towards a capture or pawn move.
    pub knows_distances: bool,
}

impl Syzygy {
    /// Nothing, unless every legal move could be probed while `has_time` held. Results come first, so
    /// that a slow disk costs only the distances.
    pub fn rank_moves(&self, game: &Game, mut has_time: impl FnMut() -> bool) -> Option<Ranking> {
        self.admit(game.position())?;
        let mut rank_all = |knows_distances| {
            let rank = |mv| has_time().then(|| self.rank_move(game, mv, knows_distances))?;
            let moves = game.position().legal_moves().into_iter().map(rank);
            Some(Ranking { moves: moves.collect::<Option<_>>()?, knows_distances })
        };
        let by_results = rank_all(false)?;
        rank_all(true).or(Some(by_results))
    }

    fn rank_move(&self, game: &Game, mv: Move, knows_distances: bool) -> Option<RankedMove> {
        let (child, win) = (game.position().after(mv), Score::known_win_at(Ply::ROOT));
        let ranked = |rank, score| Some(RankedMove { mv, rank, score, plies_to_zero: Some(1) });
        if child.is_checkmate() {
            return ranked(Rank::Win, win);
        }
        if game.occurrences_of(&child) >= 2
            || self.minds_fifty_moves && child.is_drawn_by_fifty_moves()
        {
            return ranked(Rank::Draw, Score::DRAW);
        }
        let admitted = self.admit(&child)?;
        let wdl = -self.tables.probe_wdl_after_zeroing(&admitted).ok()?;
        let score = self.score(wdl, Ply::ROOT);
        let is_fresh = child.halfmove_clock() == 0;
        let distance = if is_fresh || !knows_distances {
            MaybeRounded::Precise(Dtz(0))
        } else {
            self.tables.probe_dtz(&admitted).ok()?
        };
        let plies = distance.ignore_rounding().0.abs();
        let spare = if self.minds_fifty_moves {
            i32::from(FIFTY_MOVE_PLIES) - i32::from(child.halfmove_clock()) - plies
        } else {
            i32::MAX
        };
        let is_sure = score.is_decisive() && spare >= SAFETY_PLIES;
        // A win that comes too late, even after the next capture or pawn move, ranks below any other.
        let delay =
            if score.is_decisive() { plies } else { plies + 10 * i32::from(FIFTY_MOVE_PLIES) };
        let rank = match wdl.signum() {
            0 => Rank::Draw,
            // Once the search has begun to go round in circles, the shortest way is taken.
            1 if is_sure && !game.has_repeated() => Rank::Win,
            1 => Rank::UrgentWin(Reverse(delay)),
            _ if is_sure => Rank::Loss,
            _ => Rank::LongLoss(delay),
        };
        // No win is claimed that a rounded distance would need its last ply for.
        let is_in_time = spare >= i32::from(distance.precise().is_none());
        let score = if is_in_time { score } else { Score::DRAW };
        Some(RankedMove {
            mv,
            rank,
            score,
            plies_to_zero: knows_distances.then_some(1 + plies.unsigned_abs()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    #[ignore = "needs Syzygy tables"]
    fn a_lack_of_time_costs_the_distances_and_then_the_ranking() {
        let (mut syzygy, game) =
            (Syzygy::default(), Game::new(position("8/8/8/3k4/3r4/8/8/3KQ3 w")));
        syzygy.open(std::env::var("SYZYGY_PATH").unwrap().as_ref());
        let moves = game.position().legal_moves().len();
        let knows_distances = |probes: usize| {
            let mut left = 0..probes;
            syzygy
                .rank_moves(&game, || left.next().is_some())
                .map(|ranking| ranking.knows_distances)
        };
        assert_eq!([1, moves + 1, 2 * moves].map(knows_distances), [None, Some(false), Some(true)]);
    }
}
