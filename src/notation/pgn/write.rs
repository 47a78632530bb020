//! Writes a game in the standard's export format.

use std::fmt;

use super::{GameTree, NodeId, PgnGame};
use crate::chess::{Color, Position};
use crate::notation::san;

const LINE_WIDTH: usize = 79;

/// The game, followed by the blank line that separates it from the next.
impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.exported_tags() {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
            writeln!(f, "[{name} \"{value}\"]")?;
        }
        let mut text = MoveText { out: f, tree: &self.tree, column: LINE_WIDTH };
        text.comments(&self.tree[NodeId::ROOT].comments)?;
        text.line(NodeId::ROOT, self.start.clone(), true)?;
        text.word(&self.result_text())?;
        f.write_str("\n\n")
    }
}

struct MoveText<'a, 'f> {
    out: &'a mut fmt::Formatter<'f>,
    tree: &'a GameTree,
    column: usize,
}

impl MoveText<'_, '_> {
    fn word(&mut self, word: &str) -> fmt::Result {
        let width = word.chars().count();
        let (joint, column) = match self.column + 1 + width > LINE_WIDTH {
            false => (" ", self.column + 1),
            // At the very start of a line, these would be taken for a tag or an escape.
            true if word.starts_with(['[', '%']) => ("\n ", 1),
            true => ("\n", 0),
        };
        self.column = column + width;
        write!(self.out, "{joint}{word}")
    }

    /// The line that follows `parent`, with its variations.
    fn line(
        &mut self,
        mut parent: NodeId,
        mut position: Position,
        mut needs_number: bool,
    ) -> fmt::Result {
        let tree = self.tree;
        while let Some(main) = tree.children(parent).next() {
            needs_number = self.step(main, &position, needs_number)?;
            for alternative in tree.children(parent).skip(1) {
                self.word("(")?;
                let is_interrupted = self.step(alternative, &position, true)?;
                self.line(alternative, tree[alternative].applied_to(&position), is_interrupted)?;
                self.word(")")?;
                needs_number = true;
            }
            (parent, position) = (main, tree[main].applied_to(&position));
        }
        Ok(())
    }

    /// One move. Returns whether comments come between it and the next.
    fn step(
        &mut self,
        id: NodeId,
        position: &Position,
        needs_number: bool,
    ) -> Result<bool, fmt::Error> {
        let node = &self.tree[id];
        self.comments(&node.introduction)?;
        let text = node.mv().and_then(|mv| san(position, mv)).unwrap_or_else(|| "--".to_owned());
        self.word(&match position.side_to_move() {
            Color::White => format!("{}. {text}", position.fullmove_number()),
            Color::Black if needs_number => format!("{}... {text}", position.fullmove_number()),
            Color::Black => text,
        })?;
        node.glyphs.iter().try_for_each(|glyph| self.word(&format!("${}", glyph.0)))?;
        self.comments(&node.comments).map(|()| !node.comments.is_empty())
    }

    fn comments(&mut self, comments: &[String]) -> fmt::Result {
        for comment in comments {
            // The format has no way to escape a closing brace.
            let (text, mut unit) = (comment.replace('}', ")"), "{".to_owned());
            for word in text.split(is_blank).filter(|word| !word.is_empty()).chain(["}"]) {
                // A brace stays with its neighbour, and a command such as [%clk 0:01:30] stays whole.
                let fits = unit.len() + 1 + word.len() < LINE_WIDTH;
                if fits
                    && (word == "}" || unit == "{" || unit.contains("[%") && !unit.contains(']'))
                {
                    unit = unit + " " + word;
                } else {
                    self.word(&std::mem::replace(&mut unit, word.to_owned()))?;
                }
            }
            self.word(&unit)?;
        }
        Ok(())
    }
}

/// Control characters and byte-order marks are no text, and a reader drops them at a line's ends.
fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || symbol.is_control() || symbol == '\u{FEFF}'
}
