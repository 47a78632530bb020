//! Playing from the opening book.

use std::io;
use std::path::Path;

use rand::seq::IndexedRandom;

use super::Limits;
use crate::book::Book;
use crate::chess::{Game, Move};

pub(super) const DEFAULT_BOOK_DEPTH: u16 = 20;

/// A book with the options that say when and how to play from it.
pub(super) struct Opening {
    pub is_enabled: bool,
    /// Absent after a file was refused, so that no other book is played in its place.
    book: Option<Book>,
    /// The last move number to play from the book.
    pub depth: u16,
    pub plays_best: bool,
}

impl Default for Opening {
    fn default() -> Opening {
        Opening {
            is_enabled: false,
            book: Some(Book::built_in()),
            depth: DEFAULT_BOOK_DEPTH,
            plays_best: false,
        }
    }
}

impl Opening {
    /// An empty path means the built-in book.
    pub fn open(&mut self, path: &Path) -> io::Result<()> {
        self.book = None;
        self.book = Some(if path == "" { Book::built_in() } else { Book::open(path)? });
        Ok(())
    }

    /// The moves that the book recommends. A weight of zero means "do not play".
    pub fn moves(&self, game: &Game) -> io::Result<Vec<(Move, u16)>> {
        let mut moves = self.book.as_ref().map_or(Ok(Vec::new()), |book| book.moves(game))?;
        moves.retain(|&(mv, weight)| {
            weight > 0 && game.occurrences_of(&game.position().after(mv)) == 0
        });
        Ok(moves)
    }

    /// A weak level knows the book only up to move `known_depth`.
    pub fn choose(
        &self,
        game: &Game,
        limits: &Limits,
        known_depth: u16,
    ) -> io::Result<Option<Move>> {
        if !self.is_enabled || game.position().fullmove_number() > self.depth.min(known_depth) {
            return Ok(None);
        }
        let mut moves = self.moves(game)?;
        moves.retain(|(mv, _)| limits.root_moves.is_empty() || limits.root_moves.contains(mv));
        moves.truncate(if self.plays_best { 1 } else { usize::MAX });
        Ok(moves
            .choose_weighted(&mut rand::rng(), |&(_, weight)| u32::from(weight))
            .ok()
            .map(|&(mv, _)| mv))
    }
}
