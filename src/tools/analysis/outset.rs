//! What the first moves of a line do on the board: the facts that an idea is named by.

use super::material::{lead, takes_back, winning_captures};
use super::motifs::{is_trapped, pin_on};
use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, Piece, Position, Rank, Square, attacks, exchange_value};

/// How many squares a piece could go to from there.
pub(super) fn mobility(position: &Position, piece: Piece, square: Square) -> usize {
    let board = position.board();
    (attacks::of(piece, square, board.occupied()) & !board.by_color(piece.color)).count()
}

/// Whether each side has one piece of this kind less, three plies down a line.
pub(super) fn is_traded(start: &Position, line: &[Move], kind: PieceKind) -> bool {
    let end = start.after_line(&line[..line.len().min(3)]);
    let left = |position: &Position, color| position.board().pieces(color, kind).count();
    Color::ALL.into_iter().all(|color| left(&end, color) + 1 == left(start, color))
}

fn is_central(square: Square) -> bool {
    square.file().distance_to_edge() == 3 && (3..=4).contains(&square.rank().index())
}

/// The first two moves of each side in a line.
pub(super) struct Outset<'a> {
    start: &'a Position,
    first: Move,
    /// The position after the first move.
    after: &'a Position,
    line: &'a [Move],
    /// The enemy's pieces and pawns that could then be won, if their owner did nothing.
    winnable: Bitboard,
}

impl<'a> Outset<'a> {
    pub fn new(start: &'a Position, after: &'a Position, line: &'a [Move]) -> Outset<'a> {
        let passed = (!after.in_check()).then(|| after.after_null_move());
        let winnable = passed.as_ref().map_or(Bitboard::EMPTY, winning_captures);
        Outset { start, first: line[0], after, line, winnable }
    }

    fn us(&self) -> Color {
        self.start.side_to_move()
    }

    /// The piece that has moved is not taken at once.
    pub fn survives(&self) -> bool {
        self.line.get(1).is_none_or(|answer| answer.to() != self.first.to())
    }

    pub fn king_moves(&self) -> bool {
        self.line.get(1).is_some_and(|&answer| self.after.mover(answer).kind == King)
    }

    /// The enemy pieces that the moved one attacks, and did not before.
    fn newly_attacked(&self) -> Bitboard {
        let (mover, after) = (self.start.mover(self.first), self.after);
        let before = attacks::of(mover, self.first.from(), self.start.board().occupied());
        let now = attacks::of(mover, self.first.to(), after.board().occupied());
        now & !before & after.board().non_pawn_pieces(!self.us())
    }

    pub fn fork(&self) -> Option<[PieceKind; 2]> {
        let targets = (self.newly_attacked() & self.winnable).into_iter();
        let mut kinds: Vec<_> =
            targets.filter_map(|square| Some(self.start.piece_at(square)?.kind)).collect();
        kinds.sort_by(|one, other| other.cmp(one));
        kinds.first_chunk().copied().filter(|_| self.survives())
    }

    /// The most that could be won next which could not be won before, by any piece.
    pub fn threat(&self) -> Option<(PieceKind, Square)> {
        let targets = (self.winnable & !winning_captures(self.start)).into_iter();
        let most =
            targets.filter_map(|square| Some((self.start.piece_at(square)?.kind, square))).max();
        most.filter(|_| self.survives())
    }

    pub fn picks_up_pawn(&self) -> bool {
        self.start.victim(self.first) == Some(Pawn) && self.survives()
    }

    pub fn pin(&self) -> Option<PieceKind> {
        let after = self.after;
        let is_pinned = |&square: &Square| {
            pin_on(after, square).is_some_and(|(pinner, _)| pinner == self.first.to())
                && pin_on(self.start, square).is_none()
        };
        let square = self.newly_attacked().into_iter().find(is_pinned)?;
        after.piece_at(square).filter(|_| self.survives()).map(|piece| piece.kind)
    }

    pub fn wins_bishop_pair(&self) -> bool {
        let end = self.start.after_line(self.line);
        let takes_bishop = |(position, mv): (Position, &Move)| {
            position.victim(*mv) == Some(Bishop) && [mv.from(), mv.to()].contains(&self.first.to())
        };
        self.start.mover(self.first).kind == Knight
            && self.start.along(self.line).zip(self.line).step_by(2).any(takes_bishop)
            && self.start.board().has_bishop_pair(!self.us())
            && !end.board().has_bishop_pair(!self.us())
            && end.board().has_bishop_pair(self.us())
    }

    pub fn activates(&self) -> bool {
        let (piece, after) = (self.start.mover(self.first), self.after);
        let [before, now] = [
            mobility(self.start, piece, self.first.from()),
            mobility(after, piece, self.first.to()),
        ];
        let is_quiet = !self.first.is_capture() && !self.start.in_check();
        is_quiet
            && ![Pawn, King].contains(&piece.kind)
            && 2 * now >= 3 * before + 3
            && self.survives()
    }

    pub fn gains_space(&self) -> bool {
        let stays = self
            .start
            .after_line(self.line)
            .board()
            .pieces(self.us(), Pawn)
            .contains(self.first.to());
        stays
            && !self.first.is_capture()
            && self.start.board().non_pawn_pieces(!self.us()).count() >= 4
    }

    pub fn pinned_target(&self) -> Option<(PieceKind, Square)> {
        let after = self.after;
        let is_pinned =
            |square| pin_on(after, square).is_some_and(|(pinner, _)| pinner != self.first.to());
        let square = (self.newly_attacked().into_iter())
            .find(|&square| is_pinned(square) && self.winnable.contains(square))?;
        let breaks_pin = self.line.get(1).is_some_and(|answer| answer.from() == square);
        let kind = after.piece_at(square)?.kind;
        (self.survives() || breaks_pin).then_some((kind, square))
    }

    /// A piece that a cheaper one attacks, with no safe square and nothing put in between.
    pub fn trapped_target(&self) -> Option<(PieceKind, Square)> {
        let cost = exchange_value(self.start.mover(self.first).kind);
        let is_caught = |&(kind, square): &(PieceKind, Square)| {
            let is_shielded =
                |answer: &Move| attacks::between(self.first.to(), square).contains(answer.to());
            exchange_value(kind) > cost
                && is_trapped(self.after, square)
                && !self.line.get(1).is_some_and(is_shielded)
        };
        let targets = (self.newly_attacked() & self.winnable).into_iter();
        (targets.filter_map(|square| Some((self.after.piece_at(square)?.kind, square))))
            .find(is_caught)
            .filter(|_| self.survives())
    }

    /// The first move trades a minor piece, and the next one makes use of a square that it guarded.
    pub fn unguarded_square(&self) -> Option<Square> {
        let &[first, answer, next, last] = self.line else { return None };
        let guard = self
            .start
            .piece_at(first.to())
            .filter(|piece| matches!(piece.kind, Knight | Bishop))?;
        let guarded = attacks::of(guard, first.to(), self.start.board().occupied());
        let is_forward = next.to().rank().relative_to(self.us()).index() >= 4;
        let is_knight = self.start.after_line(&[first, answer]).mover(next).kind == Knight;
        let is_worth_having =
            next.is_capture() || is_knight && (is_forward || is_central(next.to()));
        let is_freed = guarded.contains(next.to()) && last.to() != next.to();
        (takes_back(first, answer) && is_freed && is_worth_having).then_some(next.to())
    }

    /// An even trade is no gain, and neither is a capture that is answered by as large a one elsewhere.
    pub fn free_capture(&self, line: &[Move]) -> Option<PieceKind> {
        let victim = self.start.victim(self.first)?;
        let gain = |plies: usize| {
            let end = self.start.after_line(&line[..line.len().min(plies)]);
            lead(&end, self.us()) - lead(self.start, self.us())
        };
        // A capture that is taken back at once is counted a ply later, when the exchange is over.
        let at_first = gain(if self.survives() { 2 } else { 3 });
        let is_kept = at_first.min(gain(4)).min(gain(6).max(gain(7))) >= exchange_value(victim);
        let is_safe =
            line.len() >= 4 || self.start.see_at_least(self.first, exchange_value(victim));
        (is_kept && is_safe).then_some(victim)
    }

    /// What a quiet first move attacks anew, and the next one takes with no answer on that square.
    pub fn target(&self) -> Option<(PieceKind, Square)> {
        let &[first, answer, capture, ref rest @ ..] = self.line else { return None };
        let victim = self.start.after_line(&[first, answer]).victim(capture)?;
        let attacks_from = |position: &Position, from: Square| {
            let board = position.board();
            board.attackers(capture.to(), board.occupied()).contains(from)
        };
        let is_new =
            attacks_from(self.after, first.to()) && !attacks_from(self.start, first.from());
        let is_free = !answer.is_capture()
            && answer.to() != capture.to()
            && rest.first().is_some_and(|next| next.to() != capture.to());
        (!first.is_capture() && is_new && is_free).then_some((victim, capture.to()))
    }

    pub fn activates_king(&self) -> bool {
        let off_centre = |square: Square| {
            [square.file().index(), square.rank().index()]
                .map(|at| (2 * at).abs_diff(7))
                .iter()
                .sum::<usize>()
        };
        let board = self.start.board();
        let is_ending =
            board.all(Queen).is_empty() && board.non_pawn_pieces(!self.us()).count() <= 2;
        let is_free_step =
            !self.start.in_check() && !self.first.is_capture() && !self.first.is_castling();
        is_ending
            && is_free_step
            && self.start.mover(self.first).kind == King
            && off_centre(self.first.to()) < off_centre(self.first.from())
    }

    pub fn takes_open_file(&self) -> bool {
        let is_open = |square: Square| {
            (Bitboard::file(square.file()) & self.start.board().all(Pawn)).is_empty()
        };
        let has_pawns = self.start.board().all(Pawn).count() >= 8;
        self.start.mover(self.first).kind == Rook
            && !self.first.is_capture()
            && has_pawns
            && is_open(self.first.to())
            && !is_open(self.first.from())
    }

    /// The enemy pawns that the first move attacks, if it is a pawn's advance.
    fn pawns_challenged(&self) -> Bitboard {
        let is_advance = self.start.mover(self.first).kind == Pawn && !self.first.is_capture();
        let reach = attacks::pawn(self.us(), self.first.to());
        if is_advance {
            reach & self.start.board().pieces(!self.us(), Pawn)
        } else {
            Bitboard::EMPTY
        }
    }

    pub fn is_pawn_break(&self, line: &[Move]) -> bool {
        let targets = self.pawns_challenged();
        let exchanges = |mv: &Move| {
            mv.from() == self.first.to() && targets.contains(mv.to())
                || mv.to() == self.first.to() && targets.contains(mv.from())
        };
        line.iter().take(7).any(exchanges)
    }

    pub fn strikes_at_centre(&self) -> bool {
        self.pawns_challenged().into_iter().any(is_central)
    }

    pub fn challenges_shelter(&self) -> bool {
        let (board, them) = (self.start.board(), !self.us());
        let king = board.king(them);
        let shelters = |pawn: Square| {
            pawn.file().index().abs_diff(king.file().index()) <= 1 && pawn.distance(king) <= 2
        };
        board.pieces(self.us(), Queen).any()
            && king.file().distance_to_edge() <= 2
            && king.rank().relative_to(them) <= Rank::SECOND
            && self.pawns_challenged().into_iter().any(shelters)
    }

    pub fn doubles_on_file(&self) -> bool {
        let (board, us, to) = (self.after.board(), self.us(), self.first.to());
        let (file, heavy) =
            (Bitboard::file(to.file()), board.pieces(us, Rook) | board.pieces(us, Queen));
        let is_quiet = !self.first.is_capture() && !self.start.in_check();
        is_quiet
            && heavy.contains(to)
            && self.first.from().file() != to.file()
            && (attacks::rook(to, board.occupied()) & file & heavy).any()
            && (file & board.pieces(us, Pawn)).is_empty()
            && self.survives()
    }

    pub fn stops_castling(&self) -> bool {
        let after = self.after;
        let may_castle = (after.castling_rooks() & after.board().by_color(!self.us())).any();
        after.in_check() && may_castle && self.king_moves()
    }

    pub fn doubles_pawns(&self) -> bool {
        let doubled = |position: &Position| {
            let pawns = position.board().pieces(!self.us(), Pawn);
            (pawns & pawns.ahead(!self.us())).count()
        };
        let is_piece_trade = self.start.victim(self.first).is_some_and(|victim| victim != Pawn);
        let traded = self.line.get(..2).filter(|_| is_piece_trade);
        traded.is_some_and(|moves| doubled(&self.start.after_line(moves)) > doubled(self.start))
    }

    pub fn outpost(&self, kind: PieceKind) -> Option<Square> {
        let onward = self.line.get(2).filter(|mv| mv.from() == self.first.to());
        let their_pawns = self.start.board().pieces(!self.us(), Pawn);
        let can_be_chased =
            |square| (Bitboard::of(square).beside().ahead(self.us()) & their_pawns).any();
        let is_invasion = |mv: &&Move| match mv.to().rank().relative_to(self.us()).index() {
            _ if mv.is_capture() || mv.to().file().distance_to_edge() == 0 => false,
            4 => !can_be_chased(mv.to()) && their_pawns.count() >= 4,
            rank => rank == 5,
        };
        let invasion = [&self.first].into_iter().chain(onward).find(is_invasion)?;
        (self.start.mover(self.first).kind == kind && self.survives()).then(|| invasion.to())
    }

    /// The piece that moves is of this kind, and it and one of the enemy's are soon off the board.
    pub fn trades_when_ahead(&self, kind: PieceKind) -> bool {
        self.start.mover(self.first).kind == kind
            && lead(self.start, self.us()) >= 2 * exchange_value(Pawn)
            && is_traded(self.start, self.line, kind)
    }

    /// A rook or a queen takes one of its own kind, and is taken back.
    pub fn trades_major_piece(&self) -> bool {
        let kind = self.start.mover(self.first).kind;
        kind >= Rook && self.start.victim(self.first) == Some(kind) && !self.survives()
    }

    pub fn threatens_discovered_check(&self) -> bool {
        let (board, to) = (self.after.board(), self.first.to());
        let (king, mover) = (board.king(!self.us()), self.start.mover(self.first));
        let in_the_way = attacks::between(to, king) & board.occupied();
        attacks::of(mover, to, Bitboard::EMPTY).contains(king)
            && !attacks::line(to, king).contains(self.first.from())
            && in_the_way.count() == 1
            && (in_the_way & board.non_pawn_pieces(self.us())).any()
            && self.survives()
    }

    pub fn storms_king(&self) -> bool {
        let (board, us, to) = (self.start.board(), self.us(), self.first.to());
        let king = board.king(!us);
        let files_to_king = |square: Square| square.file().index().abs_diff(king.file().index());
        let is_castled =
            king.file().distance_to_edge() <= 2 && king.rank().relative_to(!us) <= Rank::SECOND;
        self.start.mover(self.first).kind == Pawn
            && !self.first.is_capture()
            && is_castled
            && files_to_king(to) <= 2
            && files_to_king(board.king(us)) >= 4
            && to.rank().relative_to(us).index() >= 3
            && board.pieces(us, Queen).any()
    }

    /// A piece or a pawn goes to one of the four central squares, and stays there for now.
    pub fn centralises(&self) -> bool {
        let is_quiet = !self.first.is_capture() && !self.start.in_check();
        is_quiet && is_central(self.first.to()) && !is_central(self.first.from()) && self.survives()
    }

    pub fn piece_driven_away(&self) -> Option<PieceKind> {
        let (after, &answer) = (self.after, self.line.get(1)?);
        let is_hit =
            self.newly_attacked().contains(answer.from()) && self.winnable.contains(answer.from());
        let kind = after.mover(answer).kind;
        let offers_trade = kind == self.start.mover(self.first).kind;
        (is_hit && !answer.is_capture() && !offers_trade).then_some(kind)
    }
}
