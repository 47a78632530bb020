//! The one adapter to `shakmaty`, whose types the Syzygy reader takes and which holds the numbers
//! that the Polyglot format prescribes.

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{ByColor, ByRole, CastlingMode, Chess, Role};

use crate::chess::{CastlingSide, Color, Move, PieceKind, Position, Square, attacks};

fn color(color: Color) -> shakmaty::Color {
    shakmaty::Color::from_white(color == Color::White)
}

fn square(square: Square) -> shakmaty::Square {
    shakmaty::Square::new(square.index() as u32)
}

/// The same position, unless `shakmaty` holds that no game could reach it.
pub fn to_shakmaty(position: &Position) -> Option<Chess> {
    let board = position.board();
    let roles =
        ByRole::new_with(|role| shakmaty::Bitboard(board.all(PieceKind::ALL[role as usize - 1]).0));
    let colors =
        ByColor { white: board.by_color(Color::White), black: board.by_color(Color::Black) }
            .map(|pieces| shakmaty::Bitboard(pieces.0));
    let setup = shakmaty::Setup {
        board: shakmaty::Board::try_from_bitboards(roles, colors).ok()?,
        turn: color(position.side_to_move()),
        castling_rights: shakmaty::Bitboard(position.castling_rooks().0),
        ep_square: position.en_passant().map(square),
        ..shakmaty::Setup::empty()
    };
    setup.position(CastlingMode::Chess960).ok()
}

/// The position's key in a Polyglot book. The format counts an en-passant square whenever a pawn
/// attacks it, even a pinned one. A position forgets such a square, so the last move is needed.
pub fn polyglot_key(position: &Position, last_move: Option<Move>) -> u64 {
    let (board, us) = (position.board(), position.side_to_move());
    let mut key = Zobrist64::default();
    for (at, piece) in position.pieces() {
        key ^= Zobrist64::zobrist_for_piece(
            square(at),
            Role::ALL[piece.kind.index()].of(color(piece.color)),
        );
    }
    for owner in Color::ALL {
        for rook in position.castling_rooks() & board.by_color(owner) {
            let side = shakmaty::CastlingSide::from_king_side(
                CastlingSide::of(rook, board.king(owner)) == CastlingSide::King,
            );
            key ^= Zobrist64::zobrist_for_castling_right(color(owner), side);
        }
    }
    let skipped = last_move.and_then(Move::skipped_square).or(position.en_passant());
    if let Some(target) = skipped
        .filter(|&target| (attacks::pawn(!us, target) & board.pieces(us, PieceKind::Pawn)).any())
    {
        key ^= Zobrist64::zobrist_for_en_passant_file(square(target).file());
    }
    if us == Color::White {
        key ^= Zobrist64::zobrist_for_white_turn();
    }
    key.0
}
