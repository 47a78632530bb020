//! Why a move is bad, in words. A reason is given only if the engine's lines show it to be true.

use crate::chess::PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Move, Position, exchange_value};
use crate::engine::{Evaluation, Line};
use crate::notation::san;

/// Material that changes hands later than this is not plainly the move's doing.
const HORIZON: usize = 8;

/// The men that the side to move takes and loses along a line, with equal trades cancelled.
#[derive(Default)]
struct Balance {
    won: Vec<PieceKind>,
    lost: Vec<PieceKind>,
    has_promotion: bool,
}

impl Balance {
    /// The line is followed up to the last point within the horizon where no capture is pending.
    fn along(start: &Position, moves: &[Move]) -> Balance {
        let positions: Vec<Position> = start.along(moves).collect();
        let is_calm = |&plies: &usize| match moves.get(plies) {
            Some(next) => !next.is_capture() && !positions[plies].in_check(),
            None => !has_winning_capture(&positions[plies]),
        };
        let end = (HORIZON.min(moves.len())..=moves.len())
            .find(is_calm)
            .or((0..moves.len()).rfind(is_calm));
        let mut balance = Balance::default();
        for (position, &mv) in positions.iter().zip(moves).take(end.unwrap_or(0)) {
            balance.has_promotion |= mv.promotion().is_some();
            if let Some(victim) = position.victim(mv) {
                balance.add(victim, position.side_to_move() == start.side_to_move());
            }
        }
        balance
    }

    fn add(&mut self, victim: PieceKind, is_won: bool) {
        let (own, other) =
            if is_won { (&mut self.won, &mut self.lost) } else { (&mut self.lost, &mut self.won) };
        match other.iter().rposition(|&kind| exchange_value(kind) == exchange_value(victim)) {
            Some(equal) => drop(other.remove(equal)),
            None => own.push(victim),
        }
    }

    fn net(&self) -> i32 {
        let total = |kinds: &[PieceKind]| kinds.iter().copied().map(exchange_value).sum::<i32>();
        total(&self.won) - total(&self.lost)
    }
}

fn has_winning_capture(position: &Position) -> bool {
    position.legal_moves().into_iter().any(|mv| mv.is_capture() && position.see_at_least(mv, 1))
}

/// What changes hands when `taken` are given for `given`, if it has a simple name.
fn name(taken: &[PieceKind], given: &[PieceKind]) -> Option<String> {
    let non_pawn_pieces = |kinds: &[PieceKind]| {
        kinds.iter().copied().filter(|&kind| kind != Pawn).collect::<Vec<_>>()
    };
    let for_pawns = ["", " for a pawn", " for two pawns"]
        .get(given.iter().filter(|&&kind| kind == Pawn).count())?;
    Some(match (&non_pawn_pieces(taken)[..], &non_pawn_pieces(given)[..]) {
        ([], []) => {
            (*["a pawn", "two pawns", "three pawns"].get(taken.len().checked_sub(1)?)?).to_owned()
        }
        ([kind], []) => format!("the {kind}{for_pawns}"),
        ([Rook], [Knight | Bishop]) => format!("the exchange{for_pawns}"),
        ([Queen], [kind]) if for_pawns.is_empty() => format!("the queen for a {kind}"),
        _ => "material".to_owned(),
    })
}

/// `played` and `best` both start in `position`. `just_taken` is what the opponent's last move took.
pub fn reason(
    position: &Position,
    played: &Line,
    best: &Line,
    just_taken: Option<PieceKind>,
) -> Option<String> {
    match (played.evaluation, best.evaluation) {
        (Evaluation::Mate(..=0), Evaluation::Mate(..=0)) | (Evaluation::Mate(1..), _) => None,
        (Evaluation::Mate(moves), _) => Some(format!("allows mate in {}", -moves)),
        _ if is_stalemate(position, &played.moves) => Some(
            if played.moves.len() == 1 { "gives stalemate" } else { "allows stalemate" }.to_owned(),
        ),
        (_, Evaluation::Mate(moves @ 1..)) => Some(format!("misses mate in {moves}")),
        _ => material_reason(position, &played.moves, &best.moves, just_taken),
    }
}

fn is_stalemate(start: &Position, moves: &[Move]) -> bool {
    start.along(moves).last().is_some_and(|end| !end.in_check() && !end.has_legal_move())
}

fn material_reason(
    position: &Position,
    played: &[Move],
    best: &[Move],
    just_taken: Option<PieceKind>,
) -> Option<String> {
    let (after_played, mut after_best) =
        (Balance::along(position, played), Balance::along(position, best));
    if after_played.has_promotion
        || after_best.has_promotion
        || after_best.net() - after_played.net() < exchange_value(Pawn)
    {
        return None;
    }
    if after_played.net() < 0 {
        // What the best line loses as well is not this move's fault.
        let refutation =
            san(&position.after(played[0]), *played.get(1)?).filter(|_| after_best.net() >= 0)?;
        return Some(format!(
            "loses {} to {refutation}",
            name(&after_played.lost, &after_played.won)?
        ));
    }
    // Taking back what has just been taken wins nothing.
    just_taken.into_iter().for_each(|victim| after_best.add(victim, false));
    let prize = name(&after_best.won, &after_best.lost)
        .filter(|_| after_best.net() > 0 && after_played.net() == 0)?;
    Some(format!("misses a win of {prize}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::chess::testing::position;
    use crate::engine::Chances;
    use crate::engine::Evaluation::{Centipawns, Mate};
    use crate::notation::play_moves;

    fn line(start: &Position, moves: &str, evaluation: Evaluation) -> Line {
        let mut game = Game::new(start.clone());
        play_moves(&mut game, moves.split(' ')).unwrap();
        Line {
            moves: game.moves().to_vec(),
            evaluation,
            chances: Chances::DRAW,
            bound: crate::engine::Bound::Exact,
            score: Default::default(),
            verdict: None,
        }
    }

    fn judged(fen: &str, played: (&str, Evaluation), best: (&str, Evaluation)) -> Option<String> {
        let start = position(fen);
        reason(&start, &line(&start, played.0, played.1), &line(&start, best.0, best.1), None)
    }

    fn by_material(fen: &str, played: &str, best: &str) -> Option<String> {
        judged(fen, (played, Centipawns(-300)), (best, Centipawns(0)))
    }

    #[test]
    fn a_mate_is_allowed_only_if_it_could_be_avoided() {
        let (fen, mated) = ("r5k1/5ppp/8/8/8/8/1P3PPP/6K1 w", ("b3 Ra1#", Mate(-1)));
        assert_eq!(judged(fen, mated, ("Kf1", Centipawns(-500))).unwrap(), "allows mate in 1");
        assert_eq!(judged(fen, mated, ("Kf1", Mate(-20))), None);
    }

    #[test]
    fn a_mate_is_missed_only_if_the_move_has_none() {
        let (fen, mate) = ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w", ("Ra8#", Mate(1)));
        assert_eq!(judged(fen, ("Kf1 Kf8", Centipawns(500)), mate).unwrap(), "misses mate in 1");
        assert_eq!(judged(fen, ("Kf1 Kf8", Mate(20)), mate), None);
    }

    #[test]
    fn stalemate_is_named_only_if_it_is_on_the_board() {
        let fen = "k7/8/1K6/8/8/8/8/2Q5 w";
        assert_eq!(by_material(fen, "Qc7", "Qc6+ Kb8").unwrap(), "gives stalemate");
        assert_eq!(by_material(fen, "Qc2 Kb8", "Qc6+ Kb8"), None);
    }

    #[test]
    fn a_piece_is_lost_only_if_it_is_not_paid_for_or_lost_anyway() {
        let fen = "4k3/5ppp/5n2/8/8/3P4/5PPP/3QK3 b";
        assert_eq!(
            by_material(fen, "Ng4 Qa4+ Kf8 Qxg4 g6", "Kf8 Kf1").unwrap(),
            "loses the knight to Qa4+"
        );
        assert_eq!(by_material(fen, "Ng4 Qa4+ Kf8 Qxg4 g6", "Ne4 dxe4 g6"), None);
        let traded = "4k3/8/4p3/3n4/8/2N5/8/4K3 b";
        assert_eq!(by_material(traded, "Ke7 Nxd5+ exd5 Kd2", "Nf6 Kd2"), None);
        assert_eq!(
            by_material(traded, "Ke7 Nxd5+", "Nf6 Kd2"),
            None,
            "the line ends before the recapture"
        );
    }

    #[test]
    fn a_win_is_missed_only_if_the_better_line_keeps_more() {
        let fen = "4k3/2p5/3r4/8/4N3/8/8/4K3 w";
        assert_eq!(
            by_material(fen, "Ke2 Rd8", "Nxd6+ cxd6 Ke2").unwrap(),
            "misses a win of the exchange"
        );
        assert_eq!(by_material(fen, "Ke2 Rd8", "Nf2 Rd8"), None);
        let start = position(fen);
        let [played, best] =
            ["Ke2 Rd8", "Nxd6+ cxd6 Ke2"].map(|moves| line(&start, moves, Centipawns(0)));
        assert_eq!(reason(&start, &played, &best, Some(Rook)), None, "it would only take back");
    }
}
