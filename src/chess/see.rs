//! Static exchange evaluation (SEE): what a move wins if both sides then capture on its square, always
//! with their cheapest piece, for as long as it pays.

use super::{Bitboard, Color, Move, PieceKind, Position};

/// The textbook worth of a piece in hundredths of a pawn. A king is never traded.
#[inline(always)]
pub(crate) fn exchange_value(kind: PieceKind) -> i32 {
    [100, 320, 320, 500, 950, 0][kind]
}

impl Position {
    /// The material that a move gains before any recapture.
    #[inline(always)]
    pub(crate) fn immediate_gain(&self, mv: Move) -> i32 {
        let promoted = |kind| exchange_value(kind) - exchange_value(PieceKind::Pawn);
        self.victim(mv).map_or(0, exchange_value) + mv.promotion().map_or(0, promoted)
    }

    /// Whether the exchange that `mv` begins gains `threshold` or more. Pins are not considered.
    pub(crate) fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        if mv.is_castling() {
            return threshold <= 0;
        }
        let mut surplus = self.immediate_gain(mv) - threshold;
        if surplus < 0 {
            return false;
        }
        // From here on `surplus` is what the side that took last keeps if it loses the taker.
        surplus -= exchange_value(mv.promotion().unwrap_or(self.mover(mv).kind));
        if surplus >= 0 {
            return true;
        }
        let (board, square) = (&self.board, mv.to());
        let mut occupied =
            board.occupied() & !Bitboard::of(mv.from()) & !Bitboard::of(mv.capture_square());
        let mut attackers = board.attackers(square, occupied) & occupied;
        let mut took_last = self.side_to_move;
        while let Some((kind, taker)) = self.cheapest(attackers, !took_last) {
            if kind == PieceKind::King && (attackers & board.by_color(took_last)).any() {
                break;
            }
            took_last = !took_last;
            // One less, because a tie goes to the side that began the exchange.
            surplus = -surplus - 1 - exchange_value(kind);
            if surplus >= 0 {
                break;
            }
            occupied ^= taker;
            attackers = (attackers | board.slider_attackers(square, occupied)) & occupied;
        }
        took_last == self.side_to_move
    }

    #[inline(always)]
    fn cheapest(&self, attackers: Bitboard, color: Color) -> Option<(PieceKind, Bitboard)> {
        let own = attackers & self.board.by_color(color);
        if own.is_empty() {
            return None;
        }
        PieceKind::ALL.into_iter().find_map(|kind| {
            (own & self.board.all(kind)).first().map(|square| (kind, Bitboard::of(square)))
        })
    }
}
