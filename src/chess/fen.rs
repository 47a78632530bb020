//! Reading and writing Forsyth–Edwards Notation, with Shredder and X-FEN castling.

use std::str::FromStr;

use super::PieceKind::{King, Rook};
use super::{
    Bitboard, Castling, CastlingSide, Color, File, Piece, Position, Rank, Setup, SetupError,
    Square, Variant,
};

/// Why a FEN could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There are fewer than two fields, or more than six.
    #[error("a FEN has two to six fields, and this has {0}")]
    FieldCount(usize),
    /// The board does not have eight ranks.
    #[error("the board field has {0} ranks, and must have 8")]
    RankCount(usize),
    /// A rank does not have eight squares.
    #[error("rank {rank} of the board field has {1} squares, and must have 8", rank = .0.digit())]
    RankLength(Rank, usize),
    /// The board holds a character that is neither a piece nor a count of empty squares.
    #[error("the board field holds {0:?}, which is not a piece")]
    Piece(char),
    /// The second field is not `w` or `b`.
    #[error("the side to move is {0:?}, and must be w or b")]
    SideToMove(String),
    /// The castling field holds a character that names no rook.
    #[error("the castling field holds {0:?}, which is neither KQkq nor a file")]
    Castling(char),
    /// The fourth field is not a square or `-`.
    #[error("the en-passant field is {0:?}, and must be a square or -")]
    EnPassant(String),
    /// The fifth field is not a number.
    #[error("the halfmove clock is {0:?}, and must be a number")]
    HalfmoveClock(String),
    /// The sixth field is not a number.
    #[error("the move number is {0:?}, and must be a number")]
    FullmoveNumber(String),
    /// The text is well formed, but the position cannot be played.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl Position {
    /// Reads a FEN of two to six fields, for standard chess or Chess960. Quotes and spaces around
    /// it are ignored, and rights that the board cannot bear are dropped.
    pub fn from_fen(fen: &str) -> Result<Position, FenError> {
        Position::from_fen_as(fen, Variant::Chess960)
    }

    /// As [`Position::from_fen`], but in standard chess `KQkq` grants nothing to a king or a rook
    /// that is not on its usual square.
    pub fn from_fen_as(fen: &str, variant: Variant) -> Result<Position, FenError> {
        let fields = fields_of(fen);
        if !(2..=6).contains(&fields.len()) {
            return Err(FenError::FieldCount(fields.len()));
        }
        let field = |index: usize| fields.get(index).copied().unwrap_or("-");
        let pieces = read_board(field(0))?;
        let setup = Setup {
            pieces,
            side_to_move: read_side(field(1))?,
            castling_rooks: read_castling(field(2), &pieces, variant)?,
            en_passant: read_en_passant(field(3))?,
            halfmove_clock: read_counter(field(4), FenError::HalfmoveClock)?,
            fullmove_number: read_counter(field(5), FenError::FullmoveNumber)?,
        };
        Ok(setup.into_position()?)
    }

    /// The letters of the castling field in this position's `fen` that the board could not bear.
    pub(crate) fn dropped_rights(&self, fen: &str) -> String {
        let fields = fields_of(fen);
        let [board, side, rights, ..] = fields[..] else { return String::new() };
        let is_dropped = |letter: &char| {
            let alone = Position::from_fen(&format!("{board} {side} {letter}"));
            alone.is_ok_and(|alone| (alone.castling_rooks & self.castling_rooks).is_empty())
        };
        rights.chars().filter(|&letter| !is_dash(letter)).filter(is_dropped).collect()
    }

    /// The position as a six-field FEN. A castling right is written `KQkq` where king and rook
    /// stand as in standard chess, and otherwise by the rook's file.
    pub fn fen(&self) -> String {
        let ranks: Vec<String> = Rank::all().rev().map(|rank| self.rank_field(rank)).collect();
        format!(
            "{} {} {} {} {} {}",
            ranks.join("/"),
            ['w', 'b'][self.side_to_move],
            self.castling_field(),
            self.en_passant.map_or_else(|| "-".to_owned(), |square| square.to_string()),
            self.halfmove_clock,
            self.fullmove_number
        )
    }

    /// Whether a castling right exists that standard chess does not have.
    pub(crate) fn needs_chess960(&self) -> bool {
        Color::ALL
            .into_iter()
            .any(|color| self.castlings(color).any(|castling| !castling.is_standard()))
    }

    /// The variant whose notation can tell this position's castling moves from its king moves.
    pub(crate) fn plainest_variant(&self) -> Variant {
        if self.needs_chess960() { Variant::Chess960 } else { Variant::Standard }
    }

    /// The castling rights of one side, the kingside first.
    fn castlings(&self, color: Color) -> impl Iterator<Item = Castling> {
        let rooks = self.castling_rooks & self.board.by_color(color);
        let squares = Square::all().rev().filter(move |&square| rooks.contains(square));
        squares.map(move |rook| Castling::new(self.board.king(color), rook))
    }

    fn rank_field(&self, rank: Rank) -> String {
        let mut field = String::new();
        let squares: Vec<_> =
            File::all().map(|file| self.piece_at(Square::new(file, rank))).collect();
        for run in squares.chunk_by(|a, b| a.is_none() && b.is_none()) {
            field.push(run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter));
        }
        field
    }

    fn castling_field(&self) -> String {
        let by_file = self.needs_chess960();
        let mut field = String::new();
        for color in Color::ALL {
            for castling in self.castlings(color) {
                let letter = match castling.castling_side() {
                    _ if by_file => castling.rook_from.file().letter(),
                    CastlingSide::King => 'k',
                    CastlingSide::Queen => 'q',
                };
                field.push([letter.to_ascii_uppercase(), letter][color]);
            }
        }
        if field.is_empty() { "-".to_owned() } else { field }
    }
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Position, FenError> {
        Position::from_fen(fen)
    }
}

type Pieces = [Option<Piece>; 64];

fn fields_of(fen: &str) -> Vec<&str> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"'`“”‘’".contains(c);
    fen.trim_matches(is_wrapping).split_whitespace().collect()
}

fn read_board(field: &str) -> Result<Pieces, FenError> {
    let rows: Vec<&str> = field.trim_end_matches('/').split('/').collect();
    if rows.len() != 8 {
        return Err(FenError::RankCount(rows.len()));
    }
    let mut pieces = [None; 64];
    for (rank, row) in Rank::all().rev().zip(rows) {
        let mut length = 0;
        for letter in row.chars() {
            if let Some(gap @ 1..) = letter.to_digit(10) {
                length += gap as usize;
                continue;
            }
            let piece = Piece::from_letter(letter).ok_or(FenError::Piece(letter))?;
            if let Some(file) = File::all().nth(length) {
                pieces[Square::new(file, rank)] = Some(piece);
            }
            length += 1;
        }
        if length != 8 {
            return Err(FenError::RankLength(rank, length));
        }
    }
    Ok(pieces)
}

fn read_side(field: &str) -> Result<Color, FenError> {
    match field {
        "w" | "W" => Ok(Color::White),
        "b" | "B" => Ok(Color::Black),
        _ => Err(FenError::SideToMove(field.to_owned())),
    }
}

/// Word processors turn a hyphen into a dash.
fn is_dash(letter: char) -> bool {
    "-–—".contains(letter)
}

fn read_castling(field: &str, pieces: &Pieces, variant: Variant) -> Result<Bitboard, FenError> {
    let mut rooks = Bitboard::EMPTY;
    for letter in field.chars().filter(|&letter| !is_dash(letter)) {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let rook = match letter.to_ascii_lowercase() {
            'k' => outermost_rook(pieces, color, CastlingSide::King, variant),
            'q' => outermost_rook(pieces, color, CastlingSide::Queen, variant),
            small => {
                let file = File::from_letter(small).ok_or(FenError::Castling(letter))?;
                Some(Square::new(file, Rank::FIRST.relative_to(color)))
            }
        };
        rooks |= rook.map_or(Bitboard::EMPTY, Bitboard::of);
    }
    Ok(rooks)
}

fn outermost_rook(
    pieces: &Pieces,
    color: Color,
    castling_side: CastlingSide,
    variant: Variant,
) -> Option<Square> {
    let find = |kind| {
        let home = File::all().map(move |file| Square::new(file, Rank::FIRST.relative_to(color)));
        home.filter(move |&square| pieces[square] == Some(Piece::new(color, kind)))
    };
    let rook = if castling_side == CastlingSide::King {
        find(Rook).next_back()
    } else {
        find(Rook).next()
    }?;
    let castling = Castling::new(find(King).next()?, rook);
    (castling.castling_side() == castling_side
        && (variant == Variant::Chess960 || castling.is_standard()))
    .then_some(rook)
}

fn read_en_passant(field: &str) -> Result<Option<Square>, FenError> {
    if field.chars().all(is_dash) {
        return Ok(None);
    }
    let square = Square::from_name(&field.to_ascii_lowercase());
    square.map(Some).ok_or_else(|| FenError::EnPassant(field.to_owned()))
}

/// Board editors write counters that are missing, negative or huge, so all of those are clamped.
fn read_counter(field: &str, error: fn(String) -> FenError) -> Result<u16, FenError> {
    let digits = field.strip_prefix(['-', '+']).unwrap_or(field);
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(error(field.to_owned()));
    }
    Ok(if field.starts_with('-') || digits.is_empty() {
        0
    } else {
        digits.parse().unwrap_or(u16::MAX)
    })
}
