//! Writes a game in the standard's export format.

use std::fmt;

use super::{GameTree, Glyph, NodeId, PgnGame};
use crate::chess::{Color, Position};
use crate::notation::san;

const LINE_WIDTH: usize = 79;

/// The game, followed by the blank line that separates it from the next.
impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.exported_tags() {
            let value =
                value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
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
        let width = |line: &str| line.chars().count();
        let fits = self.column + 1 + word.lines().next().map_or(0, width) <= LINE_WIDTH;
        self.column = match word.rsplit_once('\n') {
            Some((_, last_line)) => width(last_line),
            None if fits => self.column + 1 + width(word),
            None => width(word),
        };
        write!(self.out, "{}{word}", if fits { ' ' } else { '\n' })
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
            needs_number =
                self.step(main, &position, needs_number)? || !tree[main].epilogue.is_empty();
            self.comments(&tree[main].epilogue)?;
            for alternative in tree.children(parent).skip(1) {
                self.word("(")?;
                let is_interrupted = self.step(alternative, &position, true)?;
                self.line(alternative, tree[alternative].applied_to(&position), is_interrupted)?;
                self.word(")")?;
                self.comments(&tree[alternative].epilogue)?;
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
        self.glyphs(&node.leading_glyphs)?;
        let text = node.mv().and_then(|mv| san(position, mv)).unwrap_or_else(|| "--".to_owned());
        self.word(&match position.side_to_move() {
            Color::White => format!("{}. {text}", position.fullmove_number()),
            Color::Black if needs_number => format!("{}... {text}", position.fullmove_number()),
            Color::Black => text,
        })?;
        self.glyphs(&node.glyphs)?;
        self.comments(&node.comments).map(|()| !node.comments.is_empty())
    }

    fn glyphs(&mut self, glyphs: &[Glyph]) -> fmt::Result {
        glyphs.iter().try_for_each(|glyph| self.word(&format!("${}", glyph.0)))
    }

    /// A comment is never wrapped, since its line breaks are its author's.
    fn comments(&mut self, comments: &[String]) -> fmt::Result {
        for comment in comments {
            let clean = comment.replace(is_no_text, " ");
            let lines: Vec<&str> = clean.trim().lines().map(str::trim_end).collect();
            if comment.contains('}') {
                // Only a comment that runs to the end of its line can hold a closing brace.
                for line in lines {
                    self.word(format!("; {}", line.trim_start()).trim_end())?;
                    self.column = LINE_WIDTH;
                }
            } else {
                // At the start of a line, this would be taken for the next game.
                let text = lines.join("\n").replace("\n[Event \"", "\n [Event \"");
                self.word(&if text.is_empty() {
                    "{ }".to_owned()
                } else {
                    format!("{{ {text} }}")
                })?;
            }
        }
        Ok(())
    }
}

/// A reader would not give these back.
fn is_no_text(symbol: char) -> bool {
    symbol.is_control() && !matches!(symbol, '\n' | '\t') || symbol == '\u{FEFF}'
}
