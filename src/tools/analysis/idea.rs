//! What a strong move does when it wins nothing outright, as far as its line shows.

use std::fmt;

use crate::chess::PieceKind::{self, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, Position, Rank, Square, attacks, exchange_value};

/// The point of a move. The more telling kinds come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Idea {
    /// It attacks a piece of this kind on this square, which is then taken.
    Attacks(PieceKind, Square),
    /// The enemy king has to move before it has castled.
    StopsCastling,
    /// The recapture leaves doubled pawns, which were not there before.
    DoublesPawns,
    /// A knight goes on to this square of the sixth rank.
    KnightInvades(Square),
    /// A rook goes to the seventh rank.
    RookInvades,
    /// The queens come off.
    TradesQueens,
    /// It takes a piece of this kind.
    Takes(PieceKind),
    /// It attacks a more valuable piece, which moves away.
    DrivesAway(PieceKind),
    /// It gives check.
    Checks,
    /// A pawn advances to attack a pawn.
    PawnBreak,
    /// The king castles.
    Castles,
}

impl Idea {
    /// Of the first move in a line from `start`.
    pub(super) fn of(start: &Position, line: &[Move]) -> Option<Idea> {
        let outset = Outset { start, first: *line.first()?, line: &line[..line.len().min(4)] };
        let (first, after) = (outset.first, start.after(outset.first));
        let (us, kind) = (start.side_to_move(), start.mover(first).kind);
        let hits_pawn = (attacks::pawn(us, first.to()) & start.board().pieces(!us, Pawn)).any();
        let is_seventh = |square: Square| square.rank().relative_to(!us) == Rank::SECOND;
        let invades = kind == Rook && is_seventh(first.to()) && !is_seventh(first.from());
        [
            outset.target().map(|(kind, square)| Idea::Attacks(kind, square)),
            outset.stops_castling().then_some(Idea::StopsCastling),
            outset.doubles_pawns().then_some(Idea::DoublesPawns),
            outset.knights_goal().map(Idea::KnightInvades),
            (invades && !first.is_castling()).then_some(Idea::RookInvades),
            outset.trades_queens().then_some(Idea::TradesQueens),
            start.victim(first).map(Idea::Takes),
            outset.piece_driven_away().map(Idea::DrivesAway),
            after.in_check().then_some(Idea::Checks),
            (kind == Pawn && hits_pawn).then_some(Idea::PawnBreak),
            first.is_castling().then_some(Idea::Castles),
        ]
        .into_iter()
        .flatten()
        .next()
    }
}

/// The first two moves of each side in a line.
struct Outset<'a> {
    start: &'a Position,
    first: Move,
    line: &'a [Move],
}

impl Outset<'_> {
    fn us(&self) -> Color {
        self.start.side_to_move()
    }

    /// What a quiet first move attacks anew, and the next one takes with no answer on that square.
    fn target(&self) -> Option<(PieceKind, Square)> {
        let &[first, answer, capture, ref rest @ ..] = self.line else { return None };
        let victim = self.start.after_line(&[first, answer]).victim(capture)?;
        let attacks_from = |position: &Position, from: Square| {
            let board = position.board();
            board.attackers(capture.to(), board.occupied()).contains(from)
        };
        let is_new = attacks_from(&self.start.after(first), first.to())
            && !attacks_from(self.start, first.from());
        let is_free = answer.to() != capture.to()
            && rest.first().is_some_and(|next| next.to() != capture.to());
        (!first.is_capture() && is_new && is_free).then_some((victim, capture.to()))
    }

    fn stops_castling(&self) -> bool {
        let after = self.start.after(self.first);
        let may_castle = (after.castling_rooks() & after.board().by_color(!self.us())).any();
        let king_moves = self.line.get(1).is_some_and(|&answer| after.mover(answer).kind == King);
        after.in_check() && may_castle && king_moves
    }

    fn doubles_pawns(&self) -> bool {
        let doubled = |position: &Position| {
            let pawns = position.board().pieces(!self.us(), Pawn);
            (pawns & pawns.ahead(!self.us())).count()
        };
        let is_piece_trade = self.start.victim(self.first).is_some_and(|victim| victim != Pawn);
        let traded = self.line.get(..2).filter(|_| is_piece_trade);
        traded.is_some_and(|moves| doubled(&self.start.after_line(moves)) > doubled(self.start))
    }

    fn knights_goal(&self) -> Option<Square> {
        let onward = self.line.get(2).filter(|mv| mv.from() == self.first.to());
        let is_invasion =
            |mv: &&Move| mv.to().rank().relative_to(self.us()) == Rank::SIXTH && !mv.is_capture();
        let invasion = [&self.first].into_iter().chain(onward).find(is_invasion)?;
        (self.start.mover(self.first).kind == Knight).then(|| invasion.to())
    }

    fn trades_queens(&self) -> bool {
        let is_offer = self.start.mover(self.first).kind == Queen;
        let end = self.start.after_line(&self.line[..self.line.len().min(3)]);
        is_offer && self.start.board().all(Queen).has_several() && end.board().all(Queen).is_empty()
    }

    fn piece_driven_away(&self) -> Option<PieceKind> {
        let (after, &answer) = (self.start.after(self.first), self.line.get(1)?);
        let (board, fleeing) = (after.board(), after.mover(answer).kind);
        let attackers = board.attackers(answer.from(), board.occupied());
        let is_cheaper =
            exchange_value(self.start.mover(self.first).kind) < exchange_value(fleeing);
        let is_hit = (attackers & Bitboard::of(self.first.to())).any();
        (is_hit && is_cheaper && fleeing != King && !answer.is_capture()).then_some(fleeing)
    }
}

/// What follows "which" in a sentence about the move.
impl fmt::Display for Idea {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Idea::Attacks(kind, square) => write!(f, "goes for the {kind} on {square}"),
            Idea::StopsCastling => f.write_str("stops the king from castling"),
            Idea::DoublesPawns => f.write_str("leaves doubled pawns"),
            Idea::KnightInvades(square) => write!(f, "brings the knight to {square}"),
            Idea::RookInvades => f.write_str("puts the rook on the seventh rank"),
            Idea::TradesQueens => f.write_str("trades queens"),
            Idea::Takes(kind) => write!(f, "takes a {kind}"),
            Idea::DrivesAway(kind) => write!(f, "drives the {kind} away"),
            Idea::Checks => f.write_str("gains time with a check"),
            Idea::PawnBreak => f.write_str("strikes at the pawns"),
            Idea::Castles => f.write_str("gets the king to safety"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;
    use crate::notation::pgn::read_moves;

    #[test]
    fn the_point_of_a_move_is_what_its_line_shows() {
        for (fen, line, point) in [
            ("6k1/p7/8/8/8/8/8/1R2K3 w", "Ra1 Kg7 Rxa7+ Kg6", "goes for the pawn on a7"),
            ("3qk2r/8/8/8/8/8/8/3QK3 w k", "Qxd8+ Kxd8", "stops the king from castling"),
            ("3qk2r/8/8/8/8/8/8/3QK3 w -", "Qxd8+ Kxd8", "trades queens"),
            ("6k1/5ppp/5n2/4B3/8/8/8/4K3 w", "Bxf6 gxf6", "leaves doubled pawns"),
            ("6k1/6pp/5n2/4B3/8/8/8/4K3 w", "Bxf6 gxf6", "takes a knight"),
            ("6k1/7p/8/8/8/2N5/7P/4K3 w", "Ne4 Kg7 Nd6", "brings the knight to d6"),
            ("6k1/7p/8/8/8/8/8/R3K3 w", "Ra7", "puts the rook on the seventh rank"),
            ("6k1/8/8/8/1n6/8/P7/4K3 w", "a3 Nc6", "drives the knight away"),
            ("6k1/8/4p3/8/5P2/8/8/4K3 w", "f5", "strikes at the pawns"),
            ("6k1/8/4p3/8/5P2/8/8/4K3 w", "Ke2", ""),
        ] {
            let start = position(fen);
            let idea = Idea::of(&start, read_moves(start.clone(), line).unwrap().moves());
            assert_eq!(idea.map_or(String::new(), |idea| idea.to_string()), point, "{line}");
        }
    }
}
