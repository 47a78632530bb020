//! One self-play game with its scores, and its bytes. `docs/formats.md` gives the layout.

use crate::chess::GameResult;
use crate::chess::{Bitboard, Color, Move, Piece, PieceKind, Position, Setup, Square};
use crate::endgame::against_bare_king;
use crate::eval::nnue::Fingerprint;
use crate::score::Score;

/// In the start position, a rook that may castle is written as a seventh kind of piece.
const CASTLING_ROOK: u8 = 6;
const NO_SQUARE: u8 = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct GameRecord {
    pub start: Position,
    /// Each move, with the search's score for the side that played it.
    pub plies: Vec<(Move, Score)>,
    pub result: GameResult,
    /// The evaluation that gave the scores. Format version 1 does not know it.
    pub teacher: Option<Fingerprint>,
}

/// A position of a game, with what is known about it.
pub struct Sample {
    pub position: Position,
    pub best_move: Move,
    pub score: Score,
    pub result: GameResult,
}

impl Sample {
    /// Whether an evaluation can learn from it. It is never asked about a position in check, cannot
    /// see a capture coming, and has no say where a king is bare. Mates count, or it would learn only
    /// from the attacks that failed.
    pub fn is_instructive(&self) -> bool {
        !self.position.in_check()
            && !self.best_move.is_noisy()
            && against_bare_king(self.position.board()).is_none()
    }
}

impl GameRecord {
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        let mut position = self.start.clone();
        self.plies.iter().map(move |&(best_move, score)| {
            let next = position.after(best_move);
            Sample {
                position: std::mem::replace(&mut position, next),
                best_move,
                score,
                result: self.result,
            }
        })
    }

    pub fn instructive_samples(&self) -> impl Iterator<Item = Sample> {
        self.samples().filter(Sample::is_instructive)
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let start = &self.start;
        let code = |(square, piece): (Square, Piece)| {
            let kind = if start.castling_rooks().contains(square) {
                CASTLING_ROOK
            } else {
                piece.kind as u8
            };
            kind * 2 + piece.color as u8
        };
        let codes: Vec<u8> = start.pieces().map(code).collect();
        let mut bytes = self.teacher.map_or(0, |teacher| teacher.0).to_le_bytes().to_vec();
        bytes.extend(start.board().occupied().0.to_le_bytes());
        bytes.extend(codes.chunks(2).map(|pair| pair[0] | pair.get(1).unwrap_or(&0) << 4));
        bytes.push(start.side_to_move() as u8 | self.result.half_points(Color::White) << 1);
        bytes.push(start.en_passant().map_or(NO_SQUARE, |square| square.index() as u8));
        bytes.extend(start.halfmove_clock().to_le_bytes());
        bytes.extend(start.fullmove_number().to_le_bytes());
        for (mv, score) in &self.plies {
            bytes.extend(mv.code().to_le_bytes());
            bytes.extend((score.0 as i16).to_le_bytes());
        }
        bytes
    }

    /// Fails unless the bytes hold a valid position and legal moves.
    pub(super) fn decode(version: u8, bytes: &[u8]) -> Option<GameRecord> {
        let (&teacher, rest) =
            if version == 1 { (&[0; 4], bytes) } else { bytes.split_first_chunk()? };
        let (&occupied, rest) = rest.split_first_chunk()?;
        let occupied = Bitboard(u64::from_le_bytes(occupied));
        let (codes, rest) = rest.split_at_checked(occupied.count().div_ceil(2))?;
        let (&[flags, en_passant, clock_low, clock_high, move_low, move_high], rest) =
            rest.split_first_chunk()?;
        let start = Setup {
            side_to_move: Color::ALL[usize::from(flags & 1)],
            en_passant: (en_passant < NO_SQUARE).then(|| Square::from_index(en_passant.into())),
            halfmove_clock: u16::from_le_bytes([clock_low, clock_high]),
            fullmove_number: u16::from_le_bytes([move_low, move_high]),
            ..decode_pieces(occupied, codes)?
        };
        let start = start.into_position().ok()?;
        let results =
            [GameResult::Win(Color::Black), GameResult::Draw, GameResult::Win(Color::White)];
        Some(GameRecord {
            plies: decode_plies(&start, rest)?,
            result: *results.get(usize::from(flags >> 1))?,
            start,
            teacher: (teacher != [0; 4]).then(|| Fingerprint(u32::from_le_bytes(teacher))),
        })
    }
}

fn decode_pieces(occupied: Bitboard, codes: &[u8]) -> Option<Setup> {
    let mut setup = Setup::EMPTY;
    for (square, code) in
        occupied.into_iter().zip(codes.iter().flat_map(|pair| [pair & 15, pair >> 4]))
    {
        let kind = if code / 2 == CASTLING_ROOK {
            setup.castling_rooks |= Bitboard::of(square);
            PieceKind::Rook
        } else {
            *PieceKind::ALL.get(usize::from(code / 2))?
        };
        setup.pieces[square] = Some(Piece::new(Color::ALL[usize::from(code % 2)], kind));
    }
    Some(setup)
}

fn decode_plies(start: &Position, bytes: &[u8]) -> Option<Vec<(Move, Score)>> {
    let (plies, []) = bytes.as_chunks() else { return None };
    let mut position = start.clone();
    let decode = |&[move_low, move_high, score_low, score_high]: &[u8; 4]| {
        let mv = Move::from_code(u16::from_le_bytes([move_low, move_high]))?;
        position = position.play(mv).ok()?;
        Some((mv, Score(i16::from_le_bytes([score_low, score_high]).into())))
    };
    plies.iter().map(decode).collect()
}
