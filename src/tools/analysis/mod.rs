//! The review of whole games: what each move was worth, and why a bad one is bad.
//!
//! ```
//! use caponier::analysis::{Mark, Reason, Review};
//! use caponier::engine::{Engine, Limits};
//! use caponier::notation::pgn::PgnGame;
//!
//! let game: PgnGame = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0".parse()?;
//! let review = Review::of(game, &mut Engine::new()?, &Limits::nodes(5000));
//! let last = review.moves().filter_map(|step| step.criticism.as_ref()).last().unwrap();
//! assert_eq!((last.mark, &last.reason), (Mark::Blunder, &Reason::AllowsMate { moves: 1, tactic: None }));
//! assert!(review.annotated().to_string().contains("Nf6 $4"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod accuracy;
mod annotate;
pub(crate) mod batch;
mod diagnosis;
mod flaw;
pub(crate) mod habit;
mod idea;
pub(crate) mod json;
mod losses;
mod material;
mod motifs;
pub(crate) mod notes;
mod outset;
pub(crate) mod parallel;
mod positional;
pub(crate) mod puzzles;
mod reason;
pub(crate) mod report;
mod review;
pub(crate) mod reviewer;
pub(crate) mod shapes;
mod standing;
pub(crate) mod suite;
pub(crate) mod summary;
mod tactic;

#[cfg(test)]
mod note_tests;
#[cfg(test)]
mod tests;

pub use flaw::Flaw;
pub use idea::Idea;
pub use material::Material;
pub use notes::without_notes;
pub use reason::{Outlook, Reason};
pub use review::{Criticism, Mark, Praise, Review, ReviewedMove};
pub use standing::Standing;

pub(crate) use standing::expectation;
pub use tactic::{Motif, Tactic};

use crate::chess::Game;

/// The game in which the side to move has passed, which shows what the other side threatens.
pub(crate) fn after_pass(game: &Game) -> Option<Game> {
    let position = game.position();
    (!position.in_check() && position.has_legal_move())
        .then(|| Game::new(position.after_null_move()))
}
