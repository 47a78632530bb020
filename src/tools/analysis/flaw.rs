//! What a move itself gives up, where no tactic punishes it.

use std::fmt;

use super::material::{lead, takes_back};
use super::outset::{is_traded, mobility};
use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Board, File, Move, Position, Rank, Square, attacks, exchange_value};

const LAST_OPENING_MOVE: u16 = 14;

/// A fault of a move that the better move does not have. The more telling kinds come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The better move takes on this square too, with another piece.
    TakesWithWrongPiece(Square),
    /// The reply goes to this square, where it could not have stood before.
    GivesUpSquare(Square),
    /// A piece of this kind is traded, and leaves an ending that is worse or lost.
    TradesIntoBadEnding(PieceKind),
    /// A side that is behind in material starts an even trade of pieces.
    TradesWhenBehind,
    /// The queen is traded, or offered for a trade that follows.
    TradesQueens,
    /// A trade clears this file for an enemy rook that stands on it.
    OpensFile(File),
    /// One of two bishops is traded for a knight, against two bishops.
    GivesUpBishopPair,
    /// The last right to castle is lost without need.
    ForfeitsCastling,
    /// A pawn in front of the castled king moves, while the enemy has a queen.
    LoosensKing,
    /// No pawn can guard this square any more, and an enemy piece goes there.
    LeavesHole(Square),
    /// It is a quiet move where castling was best.
    DelaysCastling,
    /// In the opening, it brings out no new piece, though several are still at home.
    DelaysDevelopment,
    /// A piece of this kind retreats to where it has far fewer moves.
    Retreats(PieceKind),
    /// A piece of this kind goes back from a square in the enemy's half, where a pawn guarded it.
    LeavesPost(PieceKind),
    /// A pawn takes a pawn and is taken back, where the better move trades nothing.
    ReleasesTension,
    /// It gives check, and no second check or capture follows.
    IdleCheck,
}

impl Flaw {
    /// Of the first move of `played`, beside that of `best`.
    pub(super) fn of(position: &Position, played: &[Move], best: &[Move]) -> Option<Flaw> {
        if played[0].is_capture()
            && played[0].to() == best[0].to()
            && played[0].from() != best[0].from()
        {
            return Some(Flaw::TakesWithWrongPiece(played[0].to()));
        }
        let (own, betters) = (Flaw::all_of(position, played), Flaw::all_of(position, best));
        let is_true = |flaw: &Flaw| match flaw {
            Flaw::DelaysDevelopment => develops_soon(position, best),
            Flaw::ReleasesTension => !best[0].is_capture(),
            Flaw::DelaysCastling => best[0].is_castling(),
            _ => true,
        };
        own.into_iter().filter(is_true).find(|flaw| !betters.contains(flaw))
    }

    fn all_of(position: &Position, line: &[Move]) -> Vec<Flaw> {
        let (mv, reply, us) = (line[0], line.get(1).copied(), position.side_to_move());
        let (board, kind, after) = (position.board(), position.mover(mv).kind, position.after(mv));
        let swapped = (position.victim(mv))
            .filter(|&victim| exchange_value(victim) == exchange_value(kind))
            .filter(|_| reply.is_some_and(|reply| takes_back(mv, reply)));
        let traded = swapped.filter(|&victim| victim != Pawn);
        let may_castle =
            |position: &Position| (position.castling_rooks() & position.board().by_color(us)).any();
        let at_home =
            board.minors() & board.by_color(us) & Bitboard::rank(Rank::FIRST).relative_to(us);
        let is_idle = !mv.is_capture() && !position.in_check() && !develops(position, mv);
        let frees_bishop = kind == Pawn
            && mv.from().file().distance_to_edge() == 3
            && mv.from().rank().relative_to(us) == Rank::SECOND;
        [
            reply
                .filter(|&reply| was_guarded(position, mv, reply))
                .map(|reply| Flaw::GivesUpSquare(reply.to())),
            (traded.is_some() && lead(position, us) < 0 && lead(&after, us) < exchange_value(kind))
                .then_some(Flaw::TradesWhenBehind),
            (kind == Queen && is_traded(position, line, Queen)).then_some(Flaw::TradesQueens),
            opened_file(position, line).map(Flaw::OpensFile),
            (kind == Bishop
                && traded == Some(Knight)
                && board.has_bishop_pair(us)
                && board.has_bishop_pair(!us))
            .then_some(Flaw::GivesUpBishopPair),
            (may_castle(position)
                && !may_castle(&after)
                && !mv.is_castling()
                && board.pieces(!us, Queen).any())
            .then_some(Flaw::ForfeitsCastling),
            loosens_king(position, mv).then_some(Flaw::LoosensKing),
            hole(position, line).map(Flaw::LeavesHole),
            is_idle.then_some(Flaw::DelaysCastling),
            (is_idle
                && !frees_bishop
                && at_home.has_several()
                && position.fullmove_number() <= LAST_OPENING_MOVE)
                .then_some(Flaw::DelaysDevelopment),
            retreats(position, mv).then_some(Flaw::Retreats(kind)),
            leaves_post(position, mv).then_some(Flaw::LeavesPost(kind)),
            (swapped == Some(Pawn)).then_some(Flaw::ReleasesTension),
            is_idle_check(position, line).then_some(Flaw::IdleCheck),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

fn develops(position: &Position, mv: Move) -> bool {
    let is_from_home = mv.from().rank().relative_to(position.side_to_move()) == Rank::FIRST;
    let start = (position.mover(mv).kind, mv.from().file().distance_to_edge());
    mv.is_castling() || is_from_home && matches!(start, (Knight, 1) | (Bishop, 2))
}

/// At once, or straight after a trade.
fn develops_soon(position: &Position, line: &[Move]) -> bool {
    match *line {
        [take, back, next, ..] if takes_back(take, back) => {
            develops(&position.after(take).after(back), next)
        }
        _ => develops(position, line[0]),
    }
}

/// The piece that has moved was what kept the reply out.
fn was_guarded(position: &Position, mv: Move, reply: Move) -> bool {
    let guarded = attacks::of(position.mover(mv), mv.from(), position.board().occupied());
    let passed = (!position.in_check()).then(|| position.after_null_move());
    reply.to() != mv.to()
        && guarded.contains(reply.to())
        && position.after(mv).see_at_least(reply, i32::from(reply.is_capture()))
        && passed.is_some_and(|passed| passed.is_legal(reply) && !passed.see_at_least(reply, 0))
}

fn hole(position: &Position, line: &[Move]) -> Option<Square> {
    let us = position.side_to_move();
    let guardable = |position: &Position| position.board().pieces(us, Pawn).beside().ahead(us);
    let holes = guardable(position) & !guardable(&position.after(line[0]));
    let mut their_moves = position.along(line).zip(line).skip(1).step_by(2).take(4);
    let settles = |(now, mv): &(Position, &Move)| {
        let is_minor = matches!(now.mover(**mv).kind, Knight | Bishop);
        is_minor && !mv.is_capture() && holes.contains(mv.to())
    };
    their_moves.find(settles).map(|(_, mv)| mv.to())
}

fn opened_file(position: &Position, line: &[Move]) -> Option<File> {
    let (them, &[mv, reply]) = (!position.side_to_move(), line.first_chunk()?);
    let (before, end) = (position.board(), *position.after(mv).after(reply).board());
    let is_cleared = |&file: &File| {
        let own = |board: &Board, kind| (board.pieces(them, kind) & Bitboard::file(file)).any();
        own(before, Pawn) && !own(&end, Pawn) && own(&end, Rook)
    };
    [mv.to().file(), reply.from().file()]
        .into_iter()
        .find(is_cleared)
        .filter(|_| takes_back(mv, reply))
}

fn leaves_post(position: &Position, mv: Move) -> bool {
    let (board, us) = (position.board(), position.side_to_move());
    let is_forward = |square: Square| square.rank().relative_to(us).index() >= 4;
    let has_pawn_on = |color| attacks::pawns(color, board.pieces(color, Pawn)).contains(mv.from());
    matches!(position.mover(mv).kind, Knight | Bishop)
        && !mv.is_capture()
        && is_forward(mv.from())
        && !is_forward(mv.to())
        && has_pawn_on(us)
        && !has_pawn_on(!us)
}

fn is_idle_check(position: &Position, line: &[Move]) -> bool {
    line.first_chunk().is_some_and(|&[check, reply, next]| {
        let is_quiet = [check, reply, next].iter().all(|mv| !mv.is_noisy());
        is_quiet && position.after(check).in_check() && !position.after_line(&line[..3]).in_check()
    })
}

fn loosens_king(position: &Position, mv: Move) -> bool {
    let (board, us) = (position.board(), position.side_to_move());
    let (king, is_double_step) = (board.king(us), mv.skipped_square().is_some());
    let is_castled =
        king.rank().relative_to(us) == Rank::FIRST && !(3..=5).contains(&king.file().index());
    // One step of a rook's pawn only makes air for the king.
    let is_air = [File::A, File::H].contains(&mv.from().file()) && !is_double_step;
    position.mover(mv).kind == Pawn
        && is_castled
        && !is_air
        && !mv.is_capture()
        && attacks::king(king).contains(mv.from())
        && board.pieces(!us, Queen).any()
}

fn retreats(position: &Position, mv: Move) -> bool {
    let (piece, after) = (position.mover(mv), position.after(mv));
    let goes_back =
        mv.to().rank().relative_to(piece.color) < mv.from().rank().relative_to(piece.color);
    goes_back
        && piece.kind != King
        && !mv.is_capture()
        && 2 * mobility(&after, piece, mv.to()) <= mobility(position, piece, mv.from())
}

/// What follows the move in a sentence.
impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Flaw::TakesWithWrongPiece(square) => {
                write!(f, "takes on {square} with the wrong piece")
            }
            Flaw::GivesUpSquare(square) => write!(f, "gives up the guard of {square}"),
            Flaw::LeavesHole(square) => write!(f, "leaves a hole on {square}"),
            Flaw::DelaysCastling => f.write_str("puts off castling"),
            Flaw::TradesIntoBadEnding(kind) => write!(f, "trades the {kind} into a bad ending"),
            Flaw::TradesWhenBehind => f.write_str("trades pieces while behind in material"),
            Flaw::TradesQueens => f.write_str("lets the queens come off"),
            Flaw::OpensFile(file) => {
                write!(f, "opens the {}-file for the enemy rook", file.letter())
            }
            Flaw::LeavesPost(kind) => write!(f, "takes the {kind} away from a strong post"),
            Flaw::ReleasesTension => f.write_str("releases the tension between the pawns too soon"),
            Flaw::IdleCheck => f.write_str("gives a check that leads nowhere"),
            Flaw::GivesUpBishopPair => f.write_str("gives up the bishop pair"),
            Flaw::ForfeitsCastling => f.write_str("gives up the right to castle"),
            Flaw::LoosensKing => f.write_str("loosens the pawns in front of the king"),
            Flaw::DelaysDevelopment => f.write_str("puts off development"),
            Flaw::Retreats(kind) => write!(f, "retreats the {kind} to a passive square"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;
    use crate::notation::pgn::read_moves;

    #[test]
    fn a_flaw_is_named_only_if_the_better_move_is_free_of_it() {
        const START: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq";
        for (fen, played, best, flaw) in [
            (START, "a3", "Nf3", "puts off development"),
            (START, "a3", "d4", ""),
            (START, "Ke2", "d4", "gives up the right to castle"),
            ("3q2k1/8/8/8/8/8/5PPP/R5K1 w", "g4", "h3", "loosens the pawns in front of the king"),
            ("3q2k1/8/8/8/8/8/5PPP/R5K1 w", "g4", "f4", ""),
            ("2r3k1/8/8/8/8/8/8/3R2K1 w", "Rd7 Rc1+", "Kf2", "gives up the guard of c1"),
            (
                "r2r2k1/8/8/8/8/8/8/3R2K1 w",
                "Rxd8+ Rxd8",
                "Rf1",
                "trades pieces while behind in material",
            ),
            ("6k1/8/6n1/4p3/8/2Q5/8/6K1 b", "Ne7 Qxe5", "Kf7", "gives up the guard of e5"),
            (START, "d3", "Nf3", ""),
            ("3qk3/8/8/8/8/8/8/3QK3 w", "Qxd8+ Kxd8", "Qh5+", "lets the queens come off"),
            (
                "4k2r/8/8/7p/6p1/7P/8/6K1 w",
                "hxg4 hxg4",
                "h4",
                "opens the h-file for the enemy rook",
            ),
            (
                "r3k3/8/8/7p/6p1/7P/8/6K1 w",
                "hxg4 hxg4",
                "h4",
                "releases the tension between the pawns too soon",
            ),
            ("6k1/8/8/4N3/3P4/8/8/6K1 w", "Nf3", "Kf2", "takes the knight away from a strong post"),
            ("6k1/8/5p2/4N3/3P4/8/8/6K1 w", "Nf3", "Nd7", ""),
            ("6k1/8/8/8/8/8/8/1R4K1 w", "Rb8+ Kg7 Kf2", "Rb7", "gives a check that leads nowhere"),
            ("6k1/8/8/8/8/8/8/1R4K1 w", "Rb8+ Kg7 Rb7+", "Rb7", ""),
            ("6k1/8/8/8/3N4/8/8/6K1 w", "Nc2", "Kf2", ""),
            ("6k1/8/8/8/8/6N1/8/6K1 w", "Nh1", "Kf2", "retreats the knight to a passive square"),
        ] {
            let start = position(fen);
            let [played, best] =
                [played, best].map(|line| read_moves(start.clone(), line).unwrap());
            let found = Flaw::of(&start, played.moves(), best.moves());
            assert_eq!(found.map_or(String::new(), |flaw| flaw.to_string()), flaw, "{fen}");
        }
    }
}
