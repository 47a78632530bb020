//! What the search remembers about the line that it is in, one frame for each ply.

use arrayvec::ArrayVec;

use super::depth::Depth;
use super::ordering::history::{MoveSlots, PieceTo};
use crate::chess::{Bitboard, FIFTY_MOVE_PLIES, Game, Key, Move, Position};
use crate::score::{Ply, Score};

#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The corrected static evaluation. There is none in check.
    pub eval: Option<Score>,
    pub in_check: bool,
    /// The king of the side to move is short of squares, in a search that hunts kings. It is
    /// never set past the horizon.
    pub is_cornered: bool,
    /// The move being searched from here, unless it is a pass.
    pub played: Option<MoveSlots>,
    /// The last quiet move to cause a cut-off at this ply.
    pub killer: Option<Move>,
    /// How many nodes at this ply have been cut off under the present grandparent.
    pub cutoffs: i32,
    pub double_extensions: i32,
    /// How much the move being searched from here is reduced.
    pub reduction: Depth,
    pub pawn_key: u16,
    /// How many plies back a repetition could lie.
    reversible_plies: usize,
}

impl Frame {
    #[inline(always)]
    fn enter(&mut self, position: &Position) {
        self.in_check = position.in_check();
        self.is_cornered = false;
        self.pawn_key = position.structure().group(0);
    }
}

pub struct Stack {
    pub frames: [Frame; Ply::SLOTS],
    /// The keys of the game's last positions, and behind them those of the line.
    keys: Vec<Key>,
    root_index: usize,
    /// The best line found from each ply.
    lines: Vec<ArrayVec<Move, { Ply::LAST.index() + 1 }>>,
}

impl Stack {
    pub fn new(game: &Game) -> Stack {
        let earlier = game.repeatable_keys();
        let mut keys = earlier[earlier.len().saturating_sub(FIFTY_MOVE_PLIES.into())..].to_vec();
        let root_index = keys.len();
        keys.resize(root_index + Ply::SLOTS, game.position().key());
        let mut frames = [Frame::default(); Ply::SLOTS];
        frames[Ply::ROOT].reversible_plies = root_index;
        frames[Ply::ROOT].enter(game.position());
        Stack { frames, keys, root_index, lines: vec![ArrayVec::new(); Ply::LAST.index() + 2] }
    }

    /// Records that the line goes from `ply` to `child` by a move, or by a pass.
    #[inline(always)]
    pub fn descend(&mut self, ply: Ply, played: Option<MoveSlots>, child: &Position) {
        let parent = &mut self.frames[ply];
        parent.played = played;
        let unbroken = if played.is_some() { parent.reversible_plies + 1 } else { 0 };
        let double_extensions = parent.double_extensions;
        let frame = &mut self.frames[ply.next()];
        frame.reversible_plies = unbroken.min(child.halfmove_clock().into());
        frame.double_extensions = double_extensions;
        frame.enter(child);
        self.keys[self.root_index + ply.next().index()] = child.key();
    }

    /// A position that recurs within the search could be repeated again at will, so once is enough.
    /// One from the root or before it must really stand for the third time.
    #[inline(always)]
    pub fn is_repetition(&self, ply: Ply) -> bool {
        let here = self.root_index + ply.index();
        let mut seen_in_game = false;
        let mut back = 4;
        while back <= self.frames[ply].reversible_plies {
            if self.keys[here - back] == self.keys[here] {
                if back < ply.index() || seen_in_game {
                    return true;
                }
                seen_in_game = true;
            }
            back += 2;
        }
        false
    }

    /// Upcoming repetition: whether one move would bring back a position from within the search. For
    /// that the opponent's moves since then must cancel out, and ours leave one piece displaced.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: Ply) -> bool {
        let reach = self.frames[ply].reversible_plies.min(ply.index().saturating_sub(1));
        if reach < 3 {
            return false;
        }
        let mut changed = [Bitboard::EMPTY; 2];
        (1..=reach).any(|back| {
            if let Some(MoveSlots { mv, .. }) = self.frames[ply.back(back as u8)].played {
                changed[back % 2] ^= Bitboard::of(mv.from()) | Bitboard::of(mv.to());
            }
            let ([ours, theirs], earlier) = (changed, self.root_index + ply.index() - back);
            let leads_back = |mv| position.likely_key_after(Some(mv)) == self.keys[earlier];
            back % 2 == 1
                && theirs.is_empty()
                && position.step_between(ours).is_some_and(leads_back)
        })
    }

    /// The piece and target of the move made `plies` before the node at `ply`.
    #[inline(always)]
    pub fn earlier_move(&self, ply: Ply, plies: u8) -> PieceTo {
        self.frames[ply.back(plies)].played.map_or(PieceTo::NONE, |slots| slots.piece_to)
    }

    pub fn line(&self, ply: Ply) -> &[Move] {
        &self.lines[ply.index()]
    }

    #[inline(always)]
    pub fn clear_line(&mut self, ply: Ply) {
        self.lines[ply.index()].clear();
    }

    /// The best line from `ply` is now `mv` followed by the best line from the next ply.
    pub fn extend_line(&mut self, ply: Ply, mv: Move) {
        if let [line, rest, ..] = &mut self.lines[ply.index()..] {
            line.clear();
            line.push(mv);
            line.extend(rest.iter().copied());
        }
    }
}
