//! Material, piece squares, mobility, the centre, development, bishops and rooks.

use super::Tally;
use super::survey::Survey;
use super::tables::*;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Board, Color, File, Piece, PieceKind, Rank, attacks};

const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);
/// Files c to f on White's second to fourth ranks.
const OWN_CENTRE: Bitboard = Bitboard(0x0000_0000_3C3C_3C00);
/// White's fourth to sixth ranks.
const OUTPOST_RANKS: Bitboard = Bitboard(0x0000_FFFF_FF00_0000);

#[inline(always)]
pub fn count(survey: &mut Survey, us: Color, tally: &mut impl Tally) {
    // Spelled out, so that each call is compiled for its own kind of piece.
    placement(survey.board, Piece::new(us, Pawn), tally);
    placement(survey.board, Piece::new(us, King), tally);
    non_pawn_pieces(survey, Piece::new(us, Knight), KNIGHT_MOBILITY, tally);
    non_pawn_pieces(survey, Piece::new(us, Bishop), BISHOP_MOBILITY, tally);
    non_pawn_pieces(survey, Piece::new(us, Rook), ROOK_MOBILITY, tally);
    non_pawn_pieces(survey, Piece::new(us, Queen), QUEEN_MOBILITY, tally);
    centre(survey, us, tally);
    development(survey, us, tally);
    bishops(survey.board, us, tally);
    rooks(survey.board, us, tally);
}

#[inline(always)]
fn placement(board: &Board, Piece { color, kind }: Piece, tally: &mut impl Tally) {
    let mirror = board.king(color).file() < File::E;
    if kind != King {
        tally.add(color, MATERIAL, kind.index(), board.pieces(color, kind).count());
    }
    for square in board.pieces(color, kind) {
        let seen = square.relative_to(color).mirrored_if(mirror);
        tally.add(color, PLACEMENT, kind.index() * 64 + seen.index(), 1);
    }
}

#[inline(always)]
fn non_pawn_pieces(survey: &mut Survey, piece: Piece, mobility: Table, tally: &mut impl Tally) {
    let (board, Piece { color: us, kind }) = (survey.board, piece);
    placement(board, piece, tally);
    let stuck = board.pieces(us, Pawn) & board.occupied().forward(!us);
    let usable = !(survey.reach[!us].by_kind[Pawn] | stuck | board.pieces(us, King));
    let occupied = board.occupied() & !transparent_to(board, us, kind);
    for square in board.pieces(us, kind) {
        let attacked = attacks::of(piece, square, occupied);
        let near_king = attacked & survey.reach[!us].king_zone;
        survey.reach[us].add(kind, attacked);
        survey.reach[us].king_attackers += usize::from(near_king.any());
        tally.add(us, mobility, (attacked & usable).count(), 1);
        tally.add(us, ZONE_ATTACKS, kind.index() - Knight.index(), near_king.count());
        tally.add(us, CENTRE_ATTACKS, kind.index(), (attacked & CENTRE).count());
    }
}

/// A bishop or a rook works through the friends that it forms a battery with.
#[inline(always)]
fn transparent_to(board: &Board, us: Color, kind: PieceKind) -> Bitboard {
    match kind {
        Bishop => board.pieces(us, Queen),
        Rook => board.by_color(us) & board.straight_sliders(),
        _ => Bitboard::EMPTY,
    }
}

#[inline(always)]
fn centre(survey: &Survey, us: Color, tally: &mut impl Tally) {
    let board = survey.board;
    let (our_guard, their_guard) =
        (survey.reach[us].by_kind[Pawn], survey.reach[!us].by_kind[Pawn]);
    tally.add(us, CENTRE_ATTACKS, Pawn.index(), (our_guard & CENTRE).count());
    let behind_pawns = board.pieces(us, Pawn).ahead(!us);
    tally.add(us, SPACE, 0, (OWN_CENTRE.relative_to(us) & behind_pawns & !their_guard).count());
    let outposts =
        OUTPOST_RANKS.relative_to(us) & our_guard & !(their_guard | their_guard.ahead(!us));
    tally.add(us, OUTPOST, 0, (outposts & board.pieces(us, Knight)).count());
    tally.add(us, OUTPOST, 1, (outposts & board.pieces(us, Bishop)).count());
}

#[inline(always)]
fn development(survey: &Survey, us: Color, tally: &mut impl Tally) {
    let (board, home) = (survey.board, Bitboard::rank(Rank::FIRST.relative_to(us)));
    let undeveloped = (board.minors() & board.by_color(us) & home).count();
    tally.add(us, UNDEVELOPED_MINOR, 0, undeveloped);
    tally.add(
        us,
        EARLY_QUEEN,
        0,
        undeveloped * usize::from((board.pieces(us, Queen) & !home).any()),
    );
    tally.add(us, CASTLING_RIGHTS, (survey.position.castling_rooks() & home).count(), 1);
}

#[inline(always)]
fn bishops(board: &Board, us: Color, tally: &mut impl Tally) {
    let (bishops, pawns) = (board.pieces(us, Bishop), board.pieces(us, Pawn));
    let (dark, light) = ((bishops & Bitboard::DARK).any(), (bishops & !Bitboard::DARK).any());
    tally.add(us, BISHOP_PAIR, 0, usize::from(dark && light));
    let blocked = board.occupied().forward(!us);
    for (has_bishop, colour) in [(dark, Bitboard::DARK), (light, !Bitboard::DARK)] {
        let in_the_way = if has_bishop { pawns & colour } else { Bitboard::EMPTY };
        tally.add(us, BISHOP_PAWNS, 0, (in_the_way & !blocked).count());
        tally.add(us, BISHOP_PAWNS, 1, (in_the_way & blocked).count());
    }
}

#[inline(always)]
fn rooks(board: &Board, us: Color, tally: &mut impl Tally) {
    let unblocked = board.pieces(us, Rook) & !board.pieces(us, Pawn).whole_files();
    let their_files = board.pieces(!us, Pawn).whole_files();
    tally.add(us, ROOK_FILE, 0, (unblocked & their_files).count());
    tally.add(us, ROOK_FILE, 1, (unblocked & !their_files).count());
}
