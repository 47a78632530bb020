//! Where the pieces stand, as bitboards, and who attacks what.

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, Piece, PieceKind, Square, attacks};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Board {
    kinds: [Bitboard; 6],
    colors: [Bitboard; 2],
}

impl Board {
    /// Adds the piece on each of these squares that lacks it, and removes it from the others.
    #[inline(always)]
    pub(super) fn toggle(&mut self, piece: Piece, squares: Bitboard) {
        self.kinds[piece.kind] ^= squares;
        self.colors[piece.color] ^= squares;
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.colors[color]
    }

    #[inline(always)]
    pub fn all(&self, kind: PieceKind) -> Bitboard {
        self.kinds[kind]
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.colors[color] & self.kinds[kind]
    }

    /// Every piece with its square, kind by kind.
    pub fn placements(&self) -> impl Iterator<Item = (Square, Piece)> {
        let pieces = PieceKind::ALL
            .into_iter()
            .flat_map(|kind| Color::ALL.map(|color| Piece::new(color, kind)));
        pieces.flat_map(|piece| {
            self.pieces(piece.color, piece.kind).into_iter().map(move |square| (square, piece))
        })
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, King).lowest()
    }

    /// This side's knights, bishops, rooks and queens.
    #[inline(always)]
    pub fn non_pawn_pieces(&self, color: Color) -> Bitboard {
        self.by_color(color) & !(self.all(Pawn) | self.all(King))
    }

    /// This side's pawns that no enemy pawn can stop or take.
    #[inline(always)]
    pub fn passed_pawns(&self, color: Color) -> Bitboard {
        let enemies = self.pieces(!color, Pawn);
        self.pieces(color, Pawn) & !(enemies | enemies.beside()).ahead(!color)
    }

    pub fn has_bishop_pair(&self, color: Color) -> bool {
        self.pieces(color, Bishop).has_several()
    }

    #[inline(always)]
    pub fn minors(&self) -> Bitboard {
        self.all(Knight) | self.all(Bishop)
    }

    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.all(Bishop) | self.all(Queen)
    }

    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.all(Rook) | self.all(Queen)
    }

    /// The sliders of both sides that reach `square` when `occupied` blocks their way.
    #[inline(always)]
    pub fn slider_attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// The pawns and knights of `color` that attack `square`.
    #[inline(always)]
    pub fn contact_attackers(&self, square: Square, color: Color) -> Bitboard {
        (attacks::pawn(!color, square) & self.all(Pawn)
            | attacks::knight(square) & self.all(Knight))
            & self.by_color(color)
    }

    /// The pieces of both sides that attack `square`.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        self.contact_attackers(square, Color::White)
            | self.contact_attackers(square, Color::Black)
            | attacks::king(square) & self.all(King)
            | self.slider_attackers(square, occupied)
    }

    #[inline(always)]
    pub fn is_attacked(&self, square: Square, by: Color, occupied: Bitboard) -> bool {
        let others =
            attacks::king(square) & self.all(King) | self.slider_attackers(square, occupied);
        (self.contact_attackers(square, by) | others & self.by_color(by)).any()
    }

    /// Everything that this side's pieces of one kind attack.
    #[inline(always)]
    pub fn attacks_by(&self, color: Color, kind: PieceKind) -> Bitboard {
        if kind == Pawn {
            return attacks::pawns(color, self.pieces(color, Pawn));
        }
        let mut attacked = Bitboard::EMPTY;
        for square in self.pieces(color, kind) {
            attacked |= attacks::of(Piece::new(color, kind), square, self.occupied());
        }
        attacked
    }

    /// The pieces that give check to this side's king, and the ones that are pinned against it.
    #[inline(always)]
    pub(super) fn checkers_and_pinned(&self, color: Color, king: Square) -> (Bitboard, Bitboard) {
        let aimed = attacks::bishop_rays(king) & self.diagonal_sliders()
            | attacks::rook_rays(king) & self.straight_sliders();
        let mut checkers = self.contact_attackers(king, !color);
        let mut pinned = Bitboard::EMPTY;
        for slider in aimed & self.by_color(!color) {
            let blockers = attacks::between(king, slider) & self.occupied();
            if blockers.is_empty() {
                checkers |= Bitboard::of(slider);
            } else if !blockers.has_several() {
                pinned |= blockers;
            }
        }
        (checkers, pinned & self.by_color(color))
    }

    /// Whether the pawn on `from` can take en passant on `target` without leaving its king in
    /// check. Two pawns leave one rank at once, so the usual pins do not tell.
    pub(super) fn en_passant_is_safe(&self, color: Color, from: Square, target: Square) -> bool {
        let victim = Bitboard::of(target.forward(!color));
        let occupied = self.occupied() ^ victim ^ Bitboard::of(from) ^ Bitboard::of(target);
        (self.attackers(self.king(color), occupied) & self.by_color(!color) & !victim).is_empty()
    }

    /// How many of this side's pawns can legally take en passant on `target`.
    #[inline(always)]
    pub(super) fn en_passant_captures(&self, color: Color, target: Square) -> usize {
        let takers = attacks::pawn(!color, target) & self.pieces(color, Pawn);
        takers.into_iter().filter(|&from| self.en_passant_is_safe(color, from, target)).count()
    }

    /// Whether this side's pieces could never mate, whatever help they got.
    pub fn lacks_mating_material(&self, color: Color) -> bool {
        let (ours, theirs) =
            (self.by_color(color) & !self.all(King), self.by_color(!color) & !self.all(King));
        let bishops = self.all(Bishop);
        let is_one_colour =
            (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
        // The losing king must be hemmed in by pieces of its own that cannot stop the check.
        let is_lone_knight = ours.count() == 1 && ours == self.pieces(color, Knight);
        let are_bishops = ours == self.pieces(color, Bishop);
        ours.is_empty()
            || is_lone_knight && (theirs & !self.all(Queen)).is_empty()
            || are_bishops
                && is_one_colour
                && (theirs & (self.all(Pawn) | self.all(Knight))).is_empty()
    }

    /// Whether no series of legal moves could end in mate: bare kings, one minor piece, or bishops
    /// all on one colour of square.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        if (self.all(Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let bishops = self.all(Bishop);
        let one_colour =
            (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
        !self.minors().has_several() || self.all(Knight).is_empty() && one_colour
    }
}

/// Where a piece other than the king may go, given the `checkers` of its king: anywhere, onto or in
/// front of a single checker, or nowhere.
#[inline(always)]
pub(super) fn check_mask(king: Square, checkers: Bitboard) -> Bitboard {
    match checkers.first() {
        None => Bitboard::FULL,
        Some(_) if checkers.has_several() => Bitboard::EMPTY,
        Some(checker) => attacks::between(king, checker) | checkers,
    }
}
