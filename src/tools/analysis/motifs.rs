//! Finds the tactics in a line. A pattern counts only if the line goes on to profit from it.

use super::{Motif, Tactic};
use crate::chess::PieceKind::{self, Bishop, King, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, Position, Rank, Square, attacks, exchange_value};
use crate::notation::san;

/// A line in which the side to move at its start is the attacker.
struct Combination<'a> {
    /// The position before each move, and the last one.
    positions: Vec<Position>,
    moves: &'a [Move],
    attacker: Color,
}

/// Looks at the attacker's move at one ply.
type Finder<'a> = fn(&Combination<'a>, usize) -> Option<Motif>;

/// The tactics of the side to move, earliest first. The line must end where it has won something.
pub(super) fn tactics_in(start: &Position, moves: &[Move]) -> Vec<Tactic> {
    let line = Combination {
        positions: start.along(moves).collect(),
        moves,
        attacker: start.side_to_move(),
    };
    let finders: [Finder<'_>; 8] = [
        Combination::hanging_piece,
        Combination::fork,
        Combination::skewer,
        Combination::discovered_attack,
        Combination::pin,
        Combination::trapped_piece,
        Combination::back_rank_mate,
        Combination::promotion,
    ];
    let mut tactics: Vec<Tactic> =
        finders.into_iter().filter_map(|finder| line.first(finder)).collect();
    tactics.sort_by_key(|tactic| tactic.ply);
    tactics
}

fn worth(kind: PieceKind) -> i32 {
    if kind == King { i32::MAX } else { exchange_value(kind) }
}

fn kind_at(position: &Position, square: Square) -> Option<PieceKind> {
    position.piece_at(square).map(|piece| piece.kind)
}

/// What the piece on a square attacks.
fn reach(position: &Position, square: Square) -> Bitboard {
    position
        .piece_at(square)
        .map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, position.board().occupied()))
}

fn attackers(position: &Position, square: Square, color: Color) -> Bitboard {
    let board = position.board();
    board.attackers(square, board.occupied()) & board.by_color(color)
}

/// A defender that stands behind an attacker, on the same line, counts.
fn is_defended(position: &Position, square: Square, owner: Color) -> bool {
    let board = position.board();
    (board.attackers(square, board.occupied() & !attackers(position, square, !owner))
        & board.by_color(owner))
    .any()
}

/// Whether the piece on a square is attacked, and either loose or worth more than its attacker.
fn is_en_prise(position: &Position, square: Square) -> bool {
    position.piece_at(square).is_some_and(|piece| {
        let enemies = attackers(position, square, !piece.color);
        let is_cheaper =
            |from| kind_at(position, from).is_some_and(|kind| worth(kind) < worth(piece.kind));
        enemies.any()
            && (!is_defended(position, square, piece.color) || enemies.into_iter().any(is_cheaper))
    })
}

/// The slider that pins the piece on a square, and the more valuable piece behind it.
pub(super) fn pin_on(position: &Position, square: Square) -> Option<(Square, PieceKind)> {
    let (board, piece) = (position.board(), position.piece_at(square)?);
    let sliders = board.slider_attackers(square, board.occupied()) & board.by_color(!piece.color);
    sliders.into_iter().find_map(|slider| {
        let through = attacks::of(
            position.piece_at(slider)?,
            slider,
            board.occupied() ^ Bitboard::of(square),
        );
        let behind = kind_at(
            position,
            (through & !reach(position, slider) & board.by_color(piece.color)).first()?,
        )?;
        let is_prize =
            worth(behind) > worth(piece.kind) && worth(behind) > worth(kind_at(position, slider)?);
        (is_prize && matches!(behind, King | Queen)).then_some((slider, behind))
    })
}

/// Whether a piece of the side to move is in danger and has no safe square, though no check or pin holds it.
pub(super) fn is_trapped(position: &Position, square: Square) -> bool {
    let is_fair_trade =
        |taken| kind_at(position, square).is_some_and(|own| worth(taken) >= worth(own));
    let escapes = |mv: Move| {
        mv.from() == square
            && (position.victim(mv).is_some_and(is_fair_trade)
                || !is_en_prise(&position.after(mv), mv.to()))
    };
    !position.in_check()
        && pin_on(position, square).is_none_or(|(_, behind)| behind != King)
        && is_en_prise(position, square)
        && !position.legal_moves().into_iter().any(escapes)
}

impl<'a> Combination<'a> {
    fn first(&self, finder: Finder<'a>) -> Option<Tactic> {
        let mut plies = (0..self.moves.len()).step_by(2);
        let (ply, motif) = plies.find_map(|ply| Some((ply, finder(self, ply)?)))?;
        Some(Tactic { motif, san: san(&self.positions[ply], self.moves[ply])?, ply })
    }

    fn after(&self, ply: usize) -> &Position {
        &self.positions[ply + 1]
    }

    /// The attacker's moves after this one that take something, with what they take.
    fn later_captures(&self, ply: usize) -> impl Iterator<Item = (Move, PieceKind)> {
        let plies = (ply + 2..self.moves.len()).step_by(2);
        plies
            .filter_map(|ply| Some((self.moves[ply], self.positions[ply].victim(self.moves[ply])?)))
    }

    /// The defender's reply, and the attacker's capture straight after it.
    fn follow_up(&self, ply: usize) -> Option<(Move, Move, PieceKind)> {
        let (&reply, &capture) = (self.moves.get(ply + 1)?, self.moves.get(ply + 2)?);
        Some((reply, capture, self.positions[ply + 2].victim(capture)?))
    }

    fn hanging_piece(&self, ply: usize) -> Option<Motif> {
        let (position, mv) = (&self.positions[ply], self.moves[ply]);
        let victim = position.victim(mv).filter(|&kind| ply == 0 && kind != Pawn)?;
        (!is_defended(position, mv.to(), !self.attacker)).then_some(Motif::HangingPiece(victim))
    }

    fn fork(&self, ply: usize) -> Option<Motif> {
        let (after, square) = (self.after(ply), self.moves[ply].to());
        let forker = kind_at(after, square).filter(|&kind| kind != King)?;
        let is_target = |&(at, kind): &(Square, PieceKind)| {
            kind != Pawn
                && (worth(kind) > worth(forker)
                    || !is_defended(after, at, !self.attacker)
                        && !reach(after, at).contains(square))
        };
        let attacked = (reach(after, square) & after.board().by_color(!self.attacker)).into_iter();
        let mut targets: Vec<_> =
            attacked.filter_map(|at| Some((at, kind_at(after, at)?))).filter(is_target).collect();
        targets.sort_by_key(|&(_, kind)| std::cmp::Reverse(kind));
        match targets[..] {
            [(_, first), (_, second), ..] if self.fork_pays(ply, forker, &targets) => {
                Some(Motif::Fork(first, second))
            }
            _ => None,
        }
    }

    /// One of the targets falls, or the king later on, or else the dearer piece that takes the forker.
    fn fork_pays(&self, ply: usize, forker: PieceKind, targets: &[(Square, PieceKind)]) -> bool {
        let square = self.moves[ply].to();
        if self.moves.get(ply + 1).is_some_and(|reply| reply.to() == square) {
            return self.follow_up(ply).is_some_and(|(_, capture, victim)| {
                capture.to() == square && worth(victim) > worth(forker)
            });
        }
        let is_target = |mv: Move, victim| {
            targets
                .iter()
                .any(|&(at, kind)| kind == victim && (at == mv.to() || mv.from() == square))
        };
        let leads_to_mate = self.positions[ply + 1..].iter().skip(1).any(Position::is_checkmate);
        // A forker that cannot be taken only for some other tactic is that tactic's doing.
        !is_en_prise(self.after(ply), square)
            && (leads_to_mate || self.later_captures(ply).any(|(mv, victim)| is_target(mv, victim)))
    }

    fn skewer(&self, ply: usize) -> Option<Motif> {
        let (reply, capture, behind) = self.follow_up(ply)?;
        let front = kind_at(self.after(ply), reply.from())?;
        let is_slider = matches!(kind_at(self.after(ply), capture.from())?, Bishop | Rook | Queen);
        let steps_aside = attacks::between(capture.from(), capture.to()).contains(reply.from())
            && reply.to() != capture.to();
        (is_slider
            && steps_aside
            && worth(front) > worth(behind)
            && is_en_prise(&self.positions[ply + 2], capture.to()))
        .then_some(Motif::Skewer(front, behind))
    }

    fn discovered_attack(&self, ply: usize) -> Option<Motif> {
        let (after, mv) = (self.after(ply), self.moves[ply]);
        let checkers = attackers(after, after.board().king(!self.attacker), self.attacker);
        if checkers.has_several() {
            return Some(Motif::DoubleCheck);
        }
        if !mv.is_castling() && (checkers & !Bitboard::of(mv.to())).any() {
            return Some(Motif::DiscoveredAttack(King));
        }
        let (reply, capture, victim) = self.follow_up(ply)?;
        let was_in_the_way = attacks::between(capture.from(), capture.to()).contains(mv.from());
        (was_in_the_way
            && self.positions[ply + 2].see_at_least(capture, 1)
            && capture.from() != mv.to()
            && capture.to() != mv.to()
            && capture.to() != reply.to())
        .then_some(Motif::DiscoveredAttack(victim))
    }

    fn pin(&self, ply: usize) -> Option<Motif> {
        let (after, mv) = (self.after(ply), self.moves[ply]);
        let pieces = after.board().by_color(!self.attacker) & !after.board().all(King);
        pieces.into_iter().find_map(|square| {
            let (kind, (pinner, behind)) = (kind_at(after, square)?, pin_on(after, square)?);
            let is_on_the_line = attacks::line(pinner, square).contains(mv.to());
            // It cannot take the piece that has just moved, or it cannot run from an attack.
            let cannot_take = behind == King
                && reach(after, square).contains(mv.to())
                && !is_on_the_line
                && is_en_prise(after, mv.to());
            let is_broken = self.moves.get(ply + 1).is_some_and(|reply| reply.to() == pinner);
            let is_dearer = worth(kind) > worth(kind_at(after, pinner)?) + worth(Pawn);
            let is_doomed = behind == King
                && pinner == mv.to()
                && is_dearer
                && is_defended(after, pinner, self.attacker)
                && (!is_broken || self.follow_up(ply).is_some());
            let falls = kind != Pawn
                && !is_broken
                && reach(after, mv.to()).contains(square)
                && self.later_captures(ply).any(|(capture, victim)| {
                    victim == kind && attacks::line(pinner, square).contains(capture.to())
                });
            (cannot_take || is_doomed || falls && (behind == King || ply == 0))
                .then_some(Motif::Pin(kind))
        })
    }

    fn trapped_piece(&self, ply: usize) -> Option<Motif> {
        let (after, (reply, capture, victim)) = (self.after(ply), self.follow_up(ply)?);
        let square = if reply.to() == capture.to() { reply.from() } else { capture.to() };
        (victim != Pawn && is_trapped(after, square)).then_some(Motif::TrappedPiece(victim))
    }

    fn back_rank_mate(&self, ply: usize) -> Option<Motif> {
        let (after, defender) =
            (Some(self.after(ply)).filter(|after| after.is_checkmate())?, !self.attacker);
        let (king, home) =
            (after.board().king(defender), Bitboard::rank(Rank::FIRST.relative_to(defender)));
        // Where an attacker covers a way out as well, the mate is not the back rank's doing alone.
        let is_shut_in = (attacks::king(king) & !home).into_iter().all(|square| {
            after.board().by_color(defender).contains(square)
                && attackers(after, square, self.attacker).is_empty()
        });
        (home.contains(king) && is_shut_in && (attackers(after, king, self.attacker) & home).any())
            .then_some(Motif::BackRankMate)
    }

    fn promotion(&self, ply: usize) -> Option<Motif> {
        self.moves[ply].promotion().map(|_| Motif::Promotion)
    }
}
