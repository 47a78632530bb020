//! The things that a player would name about a move. Each has a weight that depends on the rating.

use super::candidate_move::CandidateMove;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Castling, CastlingSide, Position, attacks};
use crate::score::Score;
use crate::search::Line;

/// Material, in hundredths of a pawn, that counts as a piece or the exchange, and as more than that.
const PIECE: i32 = 180;
const HEAVY_PIECE: i32 = 450;
const DECIDED: Score = Score(600);

type Trait = (&'static str, fn(&CandidateMove) -> bool);
type Amount = (&'static str, fn(&CandidateMove) -> f32);
type Judgement = (&'static str, fn(Shortfall) -> f32);

/// What a move is or is not.
#[rustfmt::skip]
const TRAITS: &[Trait] = &[
    ("captures", |it| it.mv.is_capture()),
    ("recaptures", |it| it.takes_last_mover() && it.their_last.is_some_and(|last| last.is_capture())),
    ("takes the piece or pawn that just moved", |it| it.takes_last_mover()),
    ("takes with the cheapest piece or pawn", |it| it.takes_with_cheapest()),
    ("takes with a pawn", |it| it.mv.is_capture() && it.kind == Pawn),
    ("takes a pawn", |it| it.takes(Pawn)),
    ("wins the queen", |it| it.takes(Queen) && it.gain > 0),
    ("trades queens", |it| it.takes(Queen) && it.is_even_trade()),
    ("wins material", |it| it.gain > 0),
    ("wins a piece", |it| it.gain >= PIECE),
    ("wins a rook or more", |it| it.gain >= HEAVY_PIECE),
    ("trades evenly", |it| it.is_even_trade()),
    ("trades pawns", |it| it.is_even_trade() && it.kind == Pawn),
    ("trades a bishop for a knight", |it| it.is_even_trade() && it.kind == Bishop && it.takes(Knight)),
    ("trades a piece or pawn that was just challenged", |it| it.is_even_trade() && it.takes_last_mover() && it.is_harassed()),
    ("carries out its threat", |it| it.gain > 0 && it.moves_again()),
    ("takes with the queen", |it| it.mv.is_capture() && it.kind == Queen),
    ("takes with the king", |it| it.mv.is_capture() && it.kind == King),
    ("takes with check", |it| it.mv.is_capture() && it.after.in_check()),
    ("trades when ahead", |it| it.is_even_trade() && it.lead >= PIECE),
    ("trades when behind", |it| it.is_even_trade() && it.lead <= -PIECE && !it.takes_last_mover()),
    ("gives material away", |it| it.gain < 0),
    ("gives a piece away", |it| it.gain <= -PIECE),
    ("gives a rook or more away", |it| it.gain <= -HEAVY_PIECE),
    ("takes a guarded piece or pawn at a loss", |it| it.mv.is_capture() && it.gain < 0),
    ("promotes to a queen", |it| it.mv.promotion() == Some(Queen)),
    ("promotes to less", |it| it.mv.promotion().is_some_and(|kind| kind != Queen)),

    ("checks", |it| it.after.in_check()),
    ("checks safely", |it| it.after.in_check() && it.keeps_material()),
    ("mates", |it| it.after.is_checkmate()),
    ("makes a threat", |it| it.keeps_material() && it.new_targets.stake > 0),
    ("threatens a piece", |it| it.keeps_material() && it.new_targets.stake >= PIECE),
    ("attacks the queen", |it| it.keeps_material() && it.attacks_kind(Queen)),
    ("forks", |it| it.keeps_material() && (it.newly_attacked() & (it.new_targets.pieces | it.board().all(King))).has_several()),
    ("pins", |it| it.keeps_material() && it.pins()),
    ("joins an attack on the king", |it| it.joins_attack()),
    ("forms a battery", |it| it.forms_battery()),
    ("attacks the piece or pawn that just moved", |it| it.their_last.is_some_and(|last| it.newly_attacked().contains(last.to()))),
    ("kicks a piece with a pawn", |it| it.steps(Pawn) && (it.newly_attacked() & it.board().non_pawn_pieces(!it.us)).any()),
    ("challenges a pawn with a pawn", |it| it.steps(Pawn) && it.attacks_kind(Pawn)),
    ("offers a trade", |it| it.is_piece() && it.is_quiet() && it.keeps_material() && it.attacks_kind(it.kind)),

    ("moves a threatened piece or pawn", |it| it.is_threatened()),
    ("moves a threatened piece", |it| it.is_threatened() && it.kind != Pawn),
    ("moves the piece or pawn that was just attacked", |it| it.is_harassed()),
    ("guards a threatened piece or pawn", |it| (it.reach & !it.old_reach & it.threatened.pieces & !it.left_loose.pieces).any()),
    ("leaves a piece or pawn hanging", |it| it.left_loose.stake > 0),
    ("leaves a piece hanging", |it| it.left_loose.stake >= PIECE),
    ("leaves a rook or more hanging", |it| it.left_loose.stake >= HEAVY_PIECE),
    ("exposes a piece or pawn that was safe", |it| (it.left_loose.pieces & !it.threatened.pieces).any()),
    ("ignores the last move's threat", |it| it.is_quiet() && it.their_last.is_some_and(|last| it.left_loose.pieces.into_iter().any(|piece| it.after.board().attackers(piece, it.after.board().occupied()).contains(last.to())))),
    ("guards an attacked piece or pawn", |it| it.is_quiet() && (it.reach & !it.old_reach & it.board().by_color(it.us)).into_iter().any(|piece| it.board().is_attacked(piece, !it.us, it.board().occupied()))),
    ("ignores a threat to capture or check", |it| it.left_loose.stake >= PIECE && (it.gain > 0 || it.after.in_check())),
    ("steps out of check", |it| it.position.in_check() && it.kind == King),

    ("develops a knight", |it| it.develops(Knight)),
    ("develops a bishop", |it| it.develops(Bishop)),
    ("brings a knight to f3", |it| it.develops(Knight) && it.lands_on(&["f3"])),
    ("develops a bishop to e2 or d3", |it| it.develops(Bishop) && it.lands_on(&["e2", "d3"])),
    ("develops a bishop to the rim", |it| it.develops(Bishop) && it.to.file().distance_to_edge() == 0),
    ("develops the queen by a step", |it| it.develops(Queen) && it.advance() == 1),
    ("frees a bishop with a pawn", |it| it.steps(Pawn) && (attacks::bishop(it.mv.from(), it.board().occupied()) & it.board().pieces(it.us, Bishop) & Bitboard::BACK_RANKS).any()),
    ("fianchettoes a bishop", |it| it.develops(Bishop) && it.lands_on(&["b2", "g2"])),
    ("blocks a centre pawn", |it| it.is_piece() && it.lands_on(&["d3", "e3"]) && it.board().pieces(it.us, Pawn).contains(it.mv.to().forward(!it.us))),
    ("brings the queen out early", |it| it.is_opening && it.steps(Queen)),
    ("moves a developed piece in the opening", |it| it.is_opening && it.is_minor() && it.is_quiet() && it.from.rank().index() > 0),
    ("castles short", |it| it.mv.is_castling() && Castling::of(it.mv).castling_side() == CastlingSide::King),
    ("castles long", |it| it.mv.is_castling() && Castling::of(it.mv).castling_side() == CastlingSide::Queen),
    ("moves the king before castling", |it| it.kind == King && !it.mv.is_castling() && it.may_castle()),
    ("moves a rook before castling", |it| it.steps(Rook) && it.may_castle()),
    ("opens with e4", |it| it.opens_with(&["e4"])),
    ("opens with d4", |it| it.opens_with(&["d4"])),
    ("opens with e3 or d3", |it| it.opens_with(&["e3", "d3"])),
    ("opens with the c-pawn", |it| it.opens_with(&["c3", "c4"])),
    ("opens with the f-pawn", |it| it.opens_with(&["f3", "f4"])),
    ("opens with b3 or g3", |it| it.opens_with(&["b3", "g3"])),
    ("throws a wing pawn forward early", |it| it.opens_with(&["a4", "b4", "g4", "h4"])),
    ("begins the game with e4", |it| it.position.fullmove_number() == 1 && it.opens_with(&["e4"])),
    ("begins the game with d4", |it| it.position.fullmove_number() == 1 && it.opens_with(&["d4"])),
    ("begins the game with c4", |it| it.position.fullmove_number() == 1 && it.opens_with(&["c4"])),

    ("moves a pawn", |it| it.steps(Pawn)),
    ("moves a pawn in an ending", |it| it.steps(Pawn) && it.is_ending),
    ("nudges a rook's pawn", |it| it.steps(Pawn) && !it.is_ending && it.lands_on(&["a3", "h3"])),
    ("moves a pawn from its king", |it| it.steps(Pawn) && !it.is_ending && it.is_beside_own_king()),
    ("pushes a passed pawn", |it| it.steps(Pawn) && it.keeps_material() && it.is_passer()),
    ("pushes past a pawn", |it| it.steps(Pawn) && (it.old_reach & it.board().pieces(!it.us, Pawn)).any()),
    ("guards a pawn with a pawn", |it| it.steps(Pawn) && (it.reach & it.board().pieces(it.us, Pawn)).any()),
    ("steps a pawn twice", |it| it.steps(Pawn) && it.advance() == 2),
    ("moves a knight", |it| it.steps(Knight)),
    ("puts a knight on the rim", |it| it.steps(Knight) && it.to.file().distance_to_edge() == 0),
    ("moves a bishop", |it| it.steps(Bishop)),
    ("moves a rook", |it| it.steps(Rook)),
    ("brings a rook to an open file", |it| it.steps(Rook) && it.is_on_open_file(it.to) && !it.is_on_open_file(it.from)),
    ("brings a rook to the centre", |it| it.steps(Rook) && it.lands_on(&["d1", "e1"]) && it.from.file().distance_to_edge() < 3),
    ("brings a rook to the seventh", |it| it.steps(Rook) && it.keeps_material() && it.advance() > 0 && it.to.rank().index() == 6),
    ("moves a rook off the back rank", |it| it.steps(Rook) && !it.is_ending && it.from.rank().index() == 0 && it.advance() > 0),
    ("brings a rook out of its corner", |it| it.steps(Rook) && it.from.rank().index() == 0 && it.from.file().distance_to_edge() == 0),
    ("moves the queen", |it| it.steps(Queen)),
    ("moves the king in an ending", |it| it.steps(King) && it.is_ending),
    ("lands where a pawn guards it", |it| it.is_quiet() && it.after.board().attacks_by(it.us, Pawn).contains(it.mv.to())),

    ("retreats", |it| it.is_quiet() && it.advance() < 0),
    ("retreats unprovoked", |it| it.is_piece() && it.is_quiet() && it.advance() < 0 && !it.is_threatened()),
    ("returns a minor piece to the back rank", |it| it.is_minor() && it.is_quiet() && it.to.rank().index() == 0),
    ("moves the same piece or pawn again", |it| it.moves_again()),
    ("undoes the last move", |it| it.our_last.is_some_and(|last| (last.to(), last.from()) == (it.mv.from(), it.mv.to()))),
    ("follows into the square just left", |it| it.our_last.is_some_and(|last| last.from() == it.mv.to())),
    ("repeats a position", |it| it.game.occurrences_of(&it.after) > 0),
    ("repeats a position when ahead", |it| it.lead > 0 && it.game.occurrences_of(&it.after) > 0),
];

/// How much of something a move does.
#[rustfmt::skip]
const AMOUNTS: &[Amount] = &[
    ("improves the position", |it| when(!it.mv.is_noisy(), (it.improvement as f32 / 100.0).clamp(-3.0, 2.0))),
    ("spoils the position", |it| when(it.is_quiet(), (-it.improvement.min(0) as f32 / 30.0).ln_1p())),
    ("captures profitably", |it| when(it.mv.is_noisy(), ((it.improvement - 2 * it.position.immediate_gain(it.mv)) as f32 / 200.0).clamp(-2.0, 2.0))),
    ("advances a piece", |it| when(it.is_piece() && it.is_quiet(), it.advance() as f32 / 2.0)),
    ("advances a pawn far", |it| when(it.steps(Pawn), it.to.rank().index() as f32 / 2.0 - 1.0)),
    ("travels far", |it| when(it.is_piece(), it.from.distance(it.to) as f32 / 3.0)),
    ("centralises a piece", |it| when(it.is_piece() && it.is_quiet(), it.centralisation() / 3.0)),
    ("centralises the king in an ending", |it| when(it.steps(King) && it.is_ending, it.centralisation())),
    ("centralises the king too soon", |it| when(it.steps(King) && !it.is_ending, it.centralisation())),
    ("frees a piece", |it| when(it.is_piece(), it.gained_reach(!it.board().by_color(it.us)) / 5.0)),
    ("attacks more pieces and pawns", |it| it.gained_reach(it.after.board().by_color(!it.us)) / 2.0),
    ("nears the enemy king", |it| when(it.kind != Pawn, it.approach(it.board().king(!it.us)) / 2.0)),
    ("aims at the enemy king", |it| when(it.is_piece(), it.gained_reach(attacks::king(it.board().king(!it.us))) / 2.0)),
    ("starts far from their last move", |it| it.their_last.map_or(0.0, |last| it.mv.from().distance(last.to()) as f32 / 3.0)),
    ("ends far from their last move", |it| it.their_last.map_or(0.0, |last| it.mv.to().distance(last.to()) as f32 / 3.0)),
    ("ends far from our last move", |it| it.our_last.map_or(0.0, |last| it.mv.to().distance(last.to()) as f32 / 3.0)),
];

/// What the search says of a move.
const VERDICTS: &[Judgement] = &[
    ("is the best", |it| f32::from(it.score >= it.best)),
    ("falls short of the best", |it| it.size()),
    ("falls short by a capture or a check", |it| when(it.has_forcing_reply, it.size())),
    ("falls short in a decided game", |it| when(it.is_decided(), it.size())),
];

/// A move that is no candidate has this in place of the verdicts. It matters only to the fit.
const UNSEARCHED: &str = "is not searched";

pub const FEATURE_COUNT: usize = FIRST_VERDICT + VERDICTS.len() + 1;
/// The features before this one need no search.
pub const FIRST_VERDICT: usize = TRAITS.len() + AMOUNTS.len();

/// A value for each feature, in the order of [`feature_names`].
pub type Features = [f32; FEATURE_COUNT];

pub fn feature_names() -> impl Iterator<Item = &'static str> {
    let traits = TRAITS.iter().map(|(name, _)| *name);
    traits
        .chain(AMOUNTS.iter().map(|(name, _)| *name))
        .chain(VERDICTS.iter().map(|(name, _)| *name))
        .chain([UNSEARCHED])
}

pub fn features(candidate_move: &CandidateMove, shortfall: Option<Shortfall>) -> Features {
    let mut features = [0.0; FEATURE_COUNT];
    let values = looks(candidate_move).chain(shortfall.into_iter().flat_map(Shortfall::verdicts));
    features.iter_mut().zip(values).for_each(|(feature, value)| *feature = value);
    features[FEATURE_COUNT - 1] = f32::from(shortfall.is_none());
    features
}

/// The features that need no search.
pub fn looks(candidate_move: &CandidateMove) -> impl Iterator<Item = f32> {
    let traits = TRAITS.iter().map(|(_, holds)| f32::from(holds(candidate_move)));
    traits.chain(AMOUNTS.iter().map(|(_, measure)| measure(candidate_move)))
}

/// A move's score beside the best one.
#[derive(Clone, Copy)]
pub struct Shortfall {
    pub best: Score,
    pub score: Score,
    pub has_forcing_reply: bool,
}

impl Shortfall {
    pub fn of(line: &Line, best: Score, position: &Position) -> Shortfall {
        let has_forcing_reply = line
            .moves
            .get(..2)
            .is_some_and(|moves| moves[1].is_noisy() || position.after_line(moves).in_check());
        Shortfall { best, score: line.score, has_forcing_reply }
    }

    pub fn verdicts(self) -> impl Iterator<Item = f32> {
        VERDICTS.iter().map(move |(_, measure)| measure(self))
    }

    /// The same side is winning after either move.
    fn is_decided(self) -> bool {
        self.score > DECIDED || self.best < -DECIDED
    }

    /// On a logarithmic scale. Mates are spread out, so that a slower one is a real shortfall.
    fn size(self) -> f32 {
        const PER_PLY: i32 = 100;
        let both_mate = self.score.is_win() && self.best.is_win();
        let points = (self.best - self.score) * if both_mate { PER_PLY } else { 1 };
        (points.clamp(0, 3000) as f32 / 80.0).ln_1p()
    }
}

fn when(condition: bool, amount: f32) -> f32 {
    if condition { amount } else { 0.0 }
}
