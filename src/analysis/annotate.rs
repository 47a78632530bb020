//! Writes a review into its game, beside whatever the game already holds.

use super::review::{Review, ReviewedMove};
use crate::chess::Color;
use crate::engine::{Evaluation, NAME};
use crate::notation::pgn::{GameTree, NodeId, PgnGame, comment};

/// The glyphs from `!` to `?!`, of which a move has at most one.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

impl Review {
    pub fn annotated(&self) -> PgnGame {
        let mut game = self.game.clone();
        if let Some(opening) =
            self.opening.as_ref().filter(|_| self.game.tags.known("Opening").is_none())
        {
            game.tags.set("Opening", &opening.name);
            opening
                .eco
                .iter()
                .filter(|_| self.game.tags.known("ECO").is_none())
                .for_each(|eco| game.tags.set("ECO", eco));
        }
        if game.tags.get("Annotator").is_none() {
            game.tags.set("Annotator", NAME);
        }
        for color in Color::ALL {
            if let Some(accuracy) = self.accuracy(color) {
                game.tags.set(&format!("{color}Accuracy"), &format!("{accuracy:.1}"));
            }
        }
        let steps = self.game.tree.line_from(NodeId::ROOT).zip(self.game.tree.main_line());
        for ((parent, id), reviewed) in steps.zip(&self.moves) {
            reviewed.iter().for_each(|reviewed| annotate(&mut game.tree, parent, id, reviewed));
        }
        game
    }
}

fn annotate(tree: &mut GameTree, parent: NodeId, id: NodeId, reviewed: &ReviewedMove) {
    let step = &mut tree[id];
    // Readers take the first evaluation that they find, so an old one makes way.
    step.comments
        .iter_mut()
        .for_each(|text| *text = comment::without_commands(text, |name| name == "eval"));
    step.comments.retain(|comment| !comment.is_empty());
    if let Some(command) = evaluation_command(reviewed) {
        step.comments.insert(0, command);
    }
    let Some(criticism) = &reviewed.criticism else { return };
    if !step.glyphs.iter().any(|glyph| MOVE_GLYPHS.contains(&glyph.0)) {
        step.glyphs.insert(0, criticism.mark.glyph());
    }
    // A game that is reviewed twice is not told the same thing twice.
    if !step.comments.contains(&criticism.sentence()) {
        step.comments.push(criticism.sentence());
    }
    let better = &criticism.better.moves;
    let is_better = |first: NodeId| {
        tree.line_from(first).map(|id| tree[id].mv()).eq(better.iter().copied().map(Some))
    };
    if !tree.children(parent).any(is_better) {
        tree.add_line(parent, better);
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
