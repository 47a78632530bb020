//! The layout of the weights: every table that the terms look a weight up in.

/// A run of weights for one kind of feature.
#[derive(Clone, Copy)]
pub struct Table {
    /// The heading that `eval` prints it under.
    pub term: &'static str,
    pub name: &'static str,
    pub start: usize,
    pub length: usize,
}

impl Table {
    /// The place of an entry among all weights. An index past the end means the last entry.
    #[inline(always)]
    pub fn weight(self, index: usize) -> usize {
        self.start + index.min(self.length - 1)
    }
}

macro_rules! tables {
    ($($term:literal { $($(#[$doc:meta])* $name:ident[$length:expr],)+ })+) => {
        tables!(@from 0; $($($(#[$doc])* $term $name $length;)+)+);
        pub const TABLES: &[Table] = &[$($($name,)+)+];
    };
    (@from $start:expr; $(#[$doc:meta])* $term:literal $name:ident $length:expr; $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: Table = Table { term: $term, name: stringify!($name), start: $start, length: $length };
        tables!(@from $name.start + $name.length; $($rest)*);
    };
    (@from $start:expr;) => {
        pub const WEIGHT_COUNT: usize = $start;
    };
}

tables! {
    "Material" {
        MATERIAL[5],
    }
    "Piece squares" {
        /// By piece and square, mirrored so that the owner's king is on the kingside.
        PLACEMENT[6 * 64],
    }
    "Mobility" {
        KNIGHT_MOBILITY[9],
        BISHOP_MOBILITY[14],
        ROOK_MOBILITY[15],
        QUEEN_MOBILITY[22],
    }
    "Centre" {
        /// Attacks on the four central squares, by pawn, knight, bishop, rook and queen.
        CENTRE_ATTACKS[5],
        /// Safe central squares behind our pawns.
        SPACE[1],
        /// For a knight, then a bishop.
        OUTPOST[2],
    }
    "Development" {
        UNDEVELOPED_MINOR[1],
        /// For each minor piece still at home once the queen is out.
        EARLY_QUEEN[1],
        CASTLING_RIGHTS[3],
    }
    "King shelter" {
        /// By file (outer, the king's, inner), then ranks from the king to our nearest pawn.
        SHELTER[3 * 6],
        /// The same for the nearest enemy pawn.
        STORM[3 * 6],
        /// By how many squares a queen could check our king from.
        KING_EXPOSURE[16],
    }
    "King attack" {
        /// Attacks on the squares round the enemy king, by knight, bishop, rook and queen.
        ZONE_ATTACKS[4],
        /// By how many pieces join in: without our queen on the board, then with it.
        KING_ATTACKERS[2 * 5],
        /// By how many attacked squares next to the king only it or the queen defends.
        WEAK_ZONE[2 * 5],
        SAFE_CHECKS[4],
        UNSAFE_CHECKS[4],
    }
    "Pawn structure" {
        /// By distance from the edge.
        ISOLATED[4],
        DOUBLED[4],
        /// On a closed file, then on one that enemy rooks can use.
        BACKWARD[2],
        /// By rank, as are all the tables of length 8.
        PHALANX[8],
        SUPPORTED[8],
    }
    "Passed pawns" {
        PASSED[8],
        PASSED_BLOCKED[8],
        PASSED_SAFE_STEP[8],
        PASSED_FREE_PATH[8],
        /// For each step that a king is from the square in front of the pawn.
        PASSED_OWN_KING[8],
        PASSED_ENEMY_KING[8],
        PASSED_UNSTOPPABLE[1],
    }
    "Bishops" {
        BISHOP_PAIR[1],
        /// For each of our pawns on the bishop's colour: free to move, then blocked.
        BISHOP_PAWNS[2],
    }
    "Rooks" {
        /// On a half-open file, then an open one.
        ROOK_FILE[2],
    }
    "Threats" {
        /// By attacker and victim, when the victim is defended.
        THREAT_DEFENDED[6 * 5],
        THREAT_LOOSE[6 * 5],
        /// Pieces that a cheaper piece attacks: when their owner is to move, then when we are.
        WINNING_THREATS[2],
        PAWN_PUSH_THREAT[1],
    }
    "Tempo" {
        TEMPO[1],
    }
}
