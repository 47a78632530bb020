//! What a strong move does when it wins nothing outright, as far as its line shows.

use std::cmp::Ordering;
use std::fmt;
use std::mem::discriminant;

use super::outset::Outset;
use crate::chess::PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Color, File, Move, Position, Rank, Square, exchange_value};

/// The point of a move. The more telling kinds come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Idea {
    /// It threatens mate in one.
    ThreatensMate,
    /// It attacks a piece of this kind on this square, which is pinned.
    AttacksPinned(PieceKind, Square),
    /// It attacks a piece of this kind on this square, which has nowhere to go.
    Traps(PieceKind, Square),
    /// It attacks two pieces at once, and could win either.
    Forks(PieceKind, PieceKind),
    /// It takes a piece of this kind, for which there is no recapture.
    Takes(PieceKind),
    /// It wins a piece of the first kind, and gives only one of the second for it.
    TakesCheaply(PieceKind, PieceKind),
    /// It attacks a piece of this kind on this square, which is then taken.
    Attacks(PieceKind, Square),
    /// Further down its line, a piece of this kind is won on this square.
    LeadsToWin(PieceKind, Square),
    /// It trades a piece that guarded this square, which the next move goes to.
    RemovesGuard(Square),
    /// The enemy king has to move before it has castled.
    StopsCastling,
    /// The recapture leaves doubled pawns, which were not there before.
    DoublesPawns,
    /// The queens come off, for a side that is ahead in material.
    TradesQueens,
    /// A pair of rooks comes off, for such a side.
    TradesRooks,
    /// It lines up with the enemy king, behind a piece of its own side that can step away.
    ThreatensDiscoveredCheck,
    /// A pawn advances to be exchanged for one that shelters the enemy king, by a side with a queen.
    BreaksShelter,
    /// A rook or a queen joins another on this file, where no pawn of its side stands.
    DoublesOnFile(File),
    /// A knight goes to this square of the sixth rank, or of the fifth if no pawn can drive it off.
    KnightInvades(Square),
    /// A bishop goes to such a square.
    BishopInvades(Square),
    /// A rook goes to the seventh rank.
    RookInvades,
    /// A pawn of this file advances, and is a passed one.
    AdvancesPassedPawn(File),
    /// It threatens to win a piece of this kind, which moves away.
    DrivesAway(PieceKind),
    /// It makes ready to win a piece of this kind on this square.
    Threatens(PieceKind, Square),
    /// It keeps a piece of this kind from going to this square, as it does in the other line.
    Stops(PieceKind, Square),
    /// It takes a pawn with no answer on that square, though the line gives one back.
    PicksUpPawn,
    /// A pawn advances on the enemy's castled king, while its own king is on the other wing.
    StormsKing,
    /// It pins a piece of this kind to the king or the queen.
    Pins(PieceKind),
    /// A knight is traded for one of two bishops, by a side that keeps both.
    WinsBishopPair,
    /// It takes a rook or a queen with one of the same kind, and is taken back.
    Trades(PieceKind),
    /// It gives check, and the king has to move.
    Checks,
    /// The king castles.
    Castles,
    /// In an ending, the king heads for the centre.
    ActivatesKing,
    /// A rook goes to a file that has no pawns.
    TakesOpenFile(File),
    /// A pawn advances to attack a pawn, and lines are opened.
    PawnBreak,
    /// A pawn advances to attack one of the four central squares, on which an enemy pawn stands.
    StrikesAtCentre,
    /// A piece of this kind goes to where it has far more moves.
    Activates(PieceKind),
    /// A pawn goes to one of the four central squares.
    TakesCentre,
    /// A knight goes there.
    CentralisesKnight,
    /// With many pieces on the board, a pawn goes into the enemy's half and stays there.
    GainsSpace,
}

/// Whether the side that has just moved would mate if it could move again.
pub(super) fn threatens_mate(after: &Position) -> bool {
    threatens_mate_in(1, after)
}

pub(super) fn threatens_mate_in(moves: u32, after: &Position) -> bool {
    !after.in_check() && mates_in(moves, &after.after_null_move())
}

/// The moves that threaten mate in two, and neither take, check nor give anything away.
pub(super) fn quiet_mate_threats(position: &Position) -> Vec<Move> {
    let mut moves = position.legal_moves();
    moves.retain(|&mv| {
        !mv.is_noisy() && position.see_at_least(mv, 0) && threatens_mate_in(2, &position.after(mv))
    });
    moves
}

fn mates_in(moves: u32, position: &Position) -> bool {
    let is_helpless = |child: Position| {
        if moves == 1 && !child.in_check() {
            return false;
        }
        let replies = child.legal_move_list();
        let loses = |&reply: &Move| moves > 1 && mates_in(moves - 1, &child.after(reply));
        if replies.is_empty() { child.in_check() } else { replies.iter().all(loses) }
    };
    position.legal_move_list().into_iter().any(|mv| is_helpless(position.after(mv)))
}

impl Idea {
    /// Of the first move in a line from `start`, the most telling first.
    pub(super) fn all_of(start: &Position, line: &[Move]) -> Vec<Idea> {
        let Some(&first) = line.first() else { return Vec::new() };
        let (after, us, kind) =
            (&start.after(first), start.side_to_move(), start.mover(first).kind);
        let outset = Outset::new(start, after, &line[..line.len().min(4)]);
        let is_seventh = |square: Square| square.rank().relative_to(!us) == Rank::SECOND;
        let invades = kind == Rook && is_seventh(first.to()) && !is_seventh(first.from());
        let is_passed = after.board().passed_pawns(us).contains(first.to());
        let has_run = first.to().rank().relative_to(us).index() >= 4;
        [
            threatens_mate(after).then_some(Idea::ThreatensMate),
            outset.pinned_target().map(|(kind, square)| Idea::AttacksPinned(kind, square)),
            outset.trapped_target().map(|(kind, square)| Idea::Traps(kind, square)),
            outset.fork().map(|[first, second]| Idea::Forks(first, second)),
            outset.free_capture(line).map(Idea::Takes),
            outset.target().map(|(kind, square)| Idea::Attacks(kind, square)),
            outset.unguarded_square().map(Idea::RemovesGuard),
            outset.stops_castling().then_some(Idea::StopsCastling),
            outset.doubles_pawns().then_some(Idea::DoublesPawns),
            outset.trades_when_ahead(Queen).then_some(Idea::TradesQueens),
            outset.trades_when_ahead(Rook).then_some(Idea::TradesRooks),
            outset.threatens_discovered_check().then_some(Idea::ThreatensDiscoveredCheck),
            (outset.challenges_shelter() && outset.is_pawn_break(line))
                .then_some(Idea::BreaksShelter),
            outset.doubles_on_file().then_some(Idea::DoublesOnFile(first.to().file())),
            outset.outpost(Knight).map(Idea::KnightInvades),
            outset.outpost(Bishop).map(Idea::BishopInvades),
            (invades && outset.survives()).then_some(Idea::RookInvades),
            (is_passed && has_run && outset.survives())
                .then_some(Idea::AdvancesPassedPawn(first.to().file())),
            outset.piece_driven_away().map(Idea::DrivesAway),
            outset.threat().map(|(kind, square)| Idea::Threatens(kind, square)),
            outset.picks_up_pawn().then_some(Idea::PicksUpPawn),
            outset.storms_king().then_some(Idea::StormsKing),
            outset.pin().map(Idea::Pins),
            outset.wins_bishop_pair().then_some(Idea::WinsBishopPair),
            outset.trades_major_piece().then_some(Idea::Trades(kind)),
            (after.in_check() && outset.king_moves() && outset.survives()).then_some(Idea::Checks),
            first.is_castling().then_some(Idea::Castles),
            outset.activates_king().then_some(Idea::ActivatesKing),
            outset.takes_open_file().then_some(Idea::TakesOpenFile(first.to().file())),
            outset.is_pawn_break(line).then_some(Idea::PawnBreak),
            outset.strikes_at_centre().then_some(Idea::StrikesAtCentre),
            outset.activates().then_some(Idea::Activates(kind)),
            (kind == Pawn && outset.centralises()).then_some(Idea::TakesCentre),
            (kind == Knight && outset.centralises()).then_some(Idea::CentralisesKnight),
            (kind == Pawn && has_run && outset.gains_space()).then_some(Idea::GainsSpace),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The more telling comes first, and of two of a kind the one about the dearer piece.
    pub(super) fn by_weight(&self, other: &Idea) -> Ordering {
        if discriminant(self) == discriminant(other) { other.cmp(self) } else { self.cmp(other) }
    }

    /// A capture that wins a piece or the exchange on its own square, and how much.
    pub(super) fn of_capture(position: &Position, mv: Move) -> Option<(i32, Idea)> {
        let (victim, taker) =
            (position.victim(mv).filter(|&kind| kind != Pawn)?, position.mover(mv).kind);
        let (whole, net) = (exchange_value(victim), exchange_value(victim) - exchange_value(taker));
        if position.see_at_least(mv, whole) {
            return Some((whole, Idea::Takes(victim)));
        }
        (net > exchange_value(Pawn)).then_some((net, Idea::TakesCheaply(victim, taker)))
    }

    /// Whether it is a blow that wins something, and so counts even some moves down a line.
    pub(super) fn is_sharp(self) -> bool {
        matches!(self, Idea::AttacksPinned(..) | Idea::Traps(..) | Idea::Forks(..))
    }

    /// Whether a side gets this anyway, within so many plies of a line.
    pub(super) fn comes_in(
        self,
        start: &Position,
        line: &[Move],
        color: Color,
        plies: usize,
    ) -> bool {
        let turns = start.along(line).enumerate().take(plies);
        let mut own_turns = turns.filter(|(_, now)| now.side_to_move() == color);
        own_turns.any(|(ply, now)| Idea::all_of(&now, &line[ply..]).contains(&self))
    }
}

/// What follows "which" in a sentence about the move.
impl fmt::Display for Idea {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Idea::ThreatensMate => f.write_str("threatens mate"),
            Idea::AttacksPinned(kind, square) => write!(f, "attacks the pinned {kind} on {square}"),
            Idea::Traps(kind, square) => write!(f, "traps the {kind} on {square}"),
            Idea::RemovesGuard(square) => write!(f, "trades off a guard of {square}"),
            Idea::Forks(first, second) if first == second => write!(f, "forks two {first}s"),
            Idea::Forks(first, second) => write!(f, "forks {first} and {second}"),
            Idea::LeadsToWin(Pawn, square) => write!(f, "leads to the fall of {square}"),
            Idea::LeadsToWin(kind, square) => {
                write!(f, "leads to the fall of the {kind} on {square}")
            }
            Idea::Threatens(kind, square) => write!(f, "threatens the {kind} on {square}"),
            Idea::Stops(Pawn, square) => write!(f, "stops {square}"),
            Idea::Stops(kind, square) => write!(f, "keeps the {kind} out of {square}"),
            Idea::Activates(kind) => write!(f, "brings the {kind} into play"),
            Idea::BreaksShelter => f.write_str("breaks up the pawns round the king"),
            Idea::DoublesOnFile(file) => write!(f, "doubles on the {}-file", file.letter()),
            Idea::Trades(kind) => write!(f, "takes the {kind}s off"),
            Idea::PicksUpPawn => f.write_str("picks up a pawn"),
            Idea::Pins(kind) => write!(f, "pins the {kind}"),
            Idea::WinsBishopPair => f.write_str("wins the bishop pair"),
            Idea::GainsSpace => f.write_str("gains space"),
            Idea::Takes(kind) => write!(f, "takes a {kind} for nothing"),
            Idea::TakesCheaply(Rook, Knight | Bishop) => f.write_str("wins the exchange"),
            Idea::TakesCheaply(victim, taker) => write!(f, "wins a {victim} for a {taker}"),
            Idea::Attacks(kind, square) => write!(f, "goes for the {kind} on {square}"),
            Idea::StopsCastling => f.write_str("stops the king from castling"),
            Idea::DoublesPawns => f.write_str("leaves doubled pawns"),
            Idea::TradesQueens => f.write_str("trades queens with material in hand"),
            Idea::KnightInvades(square) => write!(f, "gives the knight a strong post on {square}"),
            Idea::BishopInvades(square) => write!(f, "gives the bishop a strong post on {square}"),
            Idea::TradesRooks => f.write_str("trades rooks with material in hand"),
            Idea::ThreatensDiscoveredCheck => f.write_str("threatens a discovered check"),
            Idea::StormsKing => f.write_str("is a pawn storm against the king"),
            Idea::TakesCentre => f.write_str("takes a hold of the centre"),
            Idea::CentralisesKnight => f.write_str("puts the knight in the centre"),
            Idea::RookInvades => f.write_str("puts the rook on the seventh rank"),
            Idea::AdvancesPassedPawn(file) => write!(f, "pushes a passed {}-pawn", file.letter()),
            Idea::DrivesAway(kind) => write!(f, "gains time by attacking the {kind}"),
            Idea::Checks => f.write_str("drives the king off with check"),
            Idea::Castles => f.write_str("gets the king to safety"),
            Idea::ActivatesKing => f.write_str("brings the king into the ending"),
            Idea::TakesOpenFile(file) => write!(f, "takes the open {}-file", file.letter()),
            Idea::StrikesAtCentre => f.write_str("strikes at the centre"),
            Idea::PawnBreak => f.write_str("is a break that opens lines"),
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
            ("3qk3/8/8/8/8/8/8/3QK2R w -", "Qxd8+ Kxd8", "trades queens with material in hand"),
            ("3qk2r/8/8/8/8/8/8/3QK3 w -", "Qxd8+ Kxd8", "takes the queens off"),
            ("6k1/5p1p/6p1/8/5P2/8/8/3Q2K1 w", "f5 gxf5", "breaks up the pawns round the king"),
            ("6k1/7p/8/8/8/2R5/7P/5R1K w", "Rfc1 Kg7", "doubles on the c-file"),
            ("6k1/7p/8/8/2P5/2R5/7P/5R1K w", "Rfc1 Kg7", ""),
            ("6k1/5ppp/5n2/4B3/8/8/8/4K3 w", "Bxf6 gxf6", "leaves doubled pawns"),
            ("6k1/6pp/5n2/4B3/8/8/8/4K3 w", "Bxf6 gxf6", ""),
            ("6k1/7p/5n2/4B3/8/8/8/4K3 w", "Bxf6 Kf7", "takes a knight for nothing"),
            ("4k3/8/4n3/8/3P4/8/8/4RK2 w", "d5 Kd7", "attacks the pinned knight on e6"),
            ("4k3/8/8/8/8/1P6/b1P5/2KR4 w", "Kb2 Ke7", "traps the bishop on a2"),
            ("4k3/8/8/8/8/8/b1P5/2KR4 w", "Kb2 Be6", "gains time by attacking the bishop"),
            ("3q2k1/7p/5n2/6B1/8/2N5/7P/4K3 w", "Bxf6 Qxf6 Nd5 Qf7", "trades off a guard of d5"),
            ("6k1/7p/8/8/8/2N5/7P/4K3 w", "Ne4 Kg7 Nd6", "gives the knight a strong post on d6"),
            ("3q2k1/7p/8/8/8/4P3/7P/4K3 w", "e4 Kg7", "takes a hold of the centre"),
            ("6k1/7p/8/8/8/5N2/7P/4K3 w", "Nd4 Kg7", "puts the knight in the centre"),
            ("3r2k1/8/8/8/8/8/1B6/3RK3 w", "Rxd8+ Kf7", "takes a rook for nothing"),
            ("3rk3/8/8/8/8/8/1B6/3RK3 w", "Rxd8+ Kxd8", "trades rooks with material in hand"),
            ("4k3/8/8/8/4N3/8/8/R5K1 w", "Re1 Kf8", "threatens a discovered check"),
            ("4k3/8/8/8/4P3/8/P7/R5K1 w", "Re1 Kf8", ""),
            ("6k1/5p1p/6p1/8/8/8/7P/1K1Q4 w", "h4 Kg7", "is a pawn storm against the king"),
            ("6k1/5p1p/6p1/8/8/8/7P/3Q2K1 w", "h4 Kg7", ""),
            ("6k1/7p/8/8/8/8/8/R3K3 w", "Ra7", "puts the rook on the seventh rank"),
            ("6k1/8/8/8/1n6/8/P7/4K3 w", "a3 Nc6", "gains time by attacking the knight"),
            ("6k1/8/4p3/8/5P2/8/8/4K3 w", "f5 exf5", "is a break that opens lines"),
            ("6k1/8/4p3/8/5P2/8/8/4K3 w", "Ke2", "brings the king into the ending"),
            ("6k1/8/4p3/8/5P2/8/8/4K3 w", "Kf1", ""),
            ("6k1/8/2n1b3/8/3P4/2P5/8/3RK3 w", "d5 Bg4", "forks bishop and knight"),
            ("6k1/8/8/8/8/2P5/1B6/R3K3 w", "Ba3 Kf7", "brings the bishop into play"),
            ("6k1/1p6/8/8/8/8/8/3QK3 w", "Qf3 b6", "threatens the pawn on b7"),
            ("3qk3/6p1/5n2/8/7P/8/8/2B1K3 w", "Bg5 Kf7", "pins the knight"),
            ("5bk1/7p/6b1/4N3/8/8/8/2B1KB2 w", "Nxg6 hxg6", "wins the bishop pair"),
        ] {
            let start = position(fen);
            let idea = Idea::all_of(&start, read_moves(start.clone(), line).unwrap().moves());
            assert_eq!(
                idea.first().map_or(String::new(), |idea| idea.to_string()),
                point,
                "{line}"
            );
        }
    }
}
