//! A position: everything that decides which moves are legal.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::board::Board;
use super::{Bitboard, Color, File, Key, Move, Piece, PieceKind, Rank, Square, Structure};

/// Half-moves without a capture or a pawn move after which the game is drawn.
pub(crate) const FIFTY_MOVE_PLIES: u16 = 100;

/// Which conventions castling is read and written in. The rules are the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variant {
    /// Castling is written `e1g1`, and `KQkq` in a FEN speaks of kings and rooks at home.
    #[default]
    Standard,
    /// Castling is written as the king taking its rook, and `KQkq` means the outermost rooks.
    Chess960,
}

/// A valid position. Playing a move makes a new one, so there is nothing to undo.
///
/// ```
/// use caponier::chess::Position;
///
/// let position = Position::from_fen("4k3/8/8/8/8/8/8/4K2R w K - 0 1")?;
/// assert_eq!(position.legal_moves().len(), 15);
/// assert_eq!(position.pieces().count(), 3);
/// # Ok::<(), caponier::chess::FenError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Position {
    pub(super) board: Board,
    pub(super) kinds: [Option<PieceKind>; 64],
    /// The rooks that may still castle.
    pub(super) castling_rooks: Bitboard,
    pub(super) checkers: Bitboard,
    pub(super) pinned: Bitboard,
    pub(super) key: Key,
    pub(super) structure: Structure,
    /// Set only when the capture is legal, as the repetition rule demands.
    pub(super) en_passant: Option<Square>,
    pub(super) side_to_move: Color,
    pub(super) halfmove_clock: u16,
    pub(super) fullmove_number: u16,
}

impl Position {
    /// Whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The piece on a square.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let is_white = self.board.by_color(Color::White).contains(square);
        let color = if is_white { Color::White } else { Color::Black };
        self.kinds[square].map(|kind| Piece::new(color, kind))
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// Whether the side to move has been mated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.has_legal_move()
    }

    /// Half-moves since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// The number of the move being played, from 1.
    pub fn fullmove_number(&self) -> u16 {
        self.fullmove_number
    }

    /// The square on which a pawn can legally take en passant.
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    #[inline(always)]
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// Every piece with its square, from a1 to h8.
    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        let squares = self.board.occupied().into_iter();
        squares.filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        self.key
    }

    #[inline(always)]
    pub(crate) fn structure(&self) -> Structure {
        self.structure
    }

    #[inline(always)]
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The piece that makes a move of this position.
    #[inline(always)]
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        Piece::new(self.side_to_move, self.kinds[mv.from()].unwrap_or(PieceKind::Pawn))
    }

    /// What a move of this position takes.
    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Option<PieceKind> {
        // Only en passant captures on an empty square.
        mv.is_capture().then(|| self.kinds[mv.to()].unwrap_or(PieceKind::Pawn))
    }

    /// Mate on the hundredth half-move still wins.
    #[inline(always)]
    pub(crate) fn is_drawn_by_fifty_moves(&self) -> bool {
        self.halfmove_clock >= FIFTY_MOVE_PLIES && !self.is_checkmate()
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key.0);
    }
}

/// Draws the board in text, with White at the bottom.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in Rank::all().rev() {
            write!(f, "{} ", rank.digit())?;
            for file in File::all() {
                write!(
                    f,
                    " {}",
                    self.piece_at(Square::new(file, rank)).map_or('.', Piece::letter)
                )?;
            }
            writeln!(f)?;
        }
        write!(f, "   a b c d e f g h")
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fen())
    }
}
