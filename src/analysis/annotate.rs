//! Writes a review into its game, beside whatever the game already holds.

use super::review::{Review, ReviewedMove};
use crate::chess::Color;
use crate::engine::{Evaluation, NAME};
use crate::notation::pgn::{PgnGame, PgnMove, Variation};

/// The glyphs from `!` to `?!`, of which a move has at most one.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

impl Review {
    pub fn annotated(&self) -> PgnGame {
        let mut game = self.game.clone();
        let known_opening = self
            .opening
            .as_ref()
            .filter(|_| self.game.tag("Opening").is_none_or(|name| name == "?"));
        if let Some(opening) = known_opening {
            game.set_tag("Opening", &opening.name);
            opening
                .eco
                .iter()
                .filter(|_| self.game.tag("ECO").is_none())
                .for_each(|eco| game.set_tag("ECO", eco));
        }
        if game.tag("Annotator").is_none() {
            game.set_tag("Annotator", NAME);
        }
        for color in Color::ALL {
            if let Some(accuracy) = self.accuracy(color) {
                game.set_tag(&format!("{color}Accuracy"), &format!("{accuracy:.1}"));
            }
        }
        for (step, reviewed) in game.main_line.moves.iter_mut().zip(&self.moves) {
            reviewed.iter().for_each(|reviewed| annotate(step, reviewed));
        }
        game.complete_roster();
        game
    }
}

fn annotate(step: &mut PgnMove, reviewed: &ReviewedMove) {
    // Readers take the first evaluation that they find, so an old one makes way.
    step.comments.iter_mut().for_each(|comment| *comment = without_evaluation(comment));
    step.comments.retain(|comment| !comment.is_empty());
    if let Some(command) = evaluation_command(reviewed) {
        step.comments.insert(0, command);
    }
    let Some(criticism) = &reviewed.criticism else { return };
    if !step.glyphs.iter().any(|glyph| MOVE_GLYPHS.contains(glyph)) {
        step.glyphs.insert(0, criticism.mark.glyph());
    }
    let better = Variation {
        moves: criticism.better.moves.iter().map(|&mv| PgnMove::new(Some(mv))).collect(),
        ..Variation::default()
    };
    // A game that is reviewed twice is not told the same thing twice.
    if !step.comments.contains(&criticism.sentence()) {
        step.comments.push(criticism.sentence());
    }
    if !step.variations.contains(&better) {
        step.variations.push(better);
    }
}

/// The position after the move, from White's side. There is none to give after mate.
fn evaluation_command(reviewed: &ReviewedMove) -> Option<String> {
    let value = match reviewed.standing.evaluation {
        Evaluation::Centipawns(centipawns) => format!("{:.2}", f64::from(centipawns) / 100.0),
        Evaluation::Mate(moves) => {
            // The count included this move if it is the mover who mates.
            let mover = reviewed.position.side_to_move().sign();
            format!(
                "#{}",
                Some(if moves.signum() == mover { moves - mover } else { moves })
                    .filter(|&moves| moves != 0)?
            )
        }
    };
    Some(format!("[%eval {value}]"))
}

fn without_evaluation(comment: &str) -> String {
    let parts = comment
        .split_once("[%eval ")
        .and_then(|(before, rest)| Some((before, rest.split_once(']')?.1)));
    parts.map_or_else(
        || comment.to_owned(),
        |(before, after)| format!("{} {}", before.trim(), after.trim()).trim().to_owned(),
    )
}
