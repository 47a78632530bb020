//! Writes a game in the standard's export format.

use std::fmt;

use super::{PgnGame, Variation};
use crate::chess::{Color, Position};
use crate::notation::san;

const LINE_WIDTH: usize = 79;

/// The game, followed by the blank line that separates it from the next.
impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.tags {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
            writeln!(f, "[{name} \"{value}\"]")?;
        }
        let mut words = Vec::new();
        add_variation(&mut words, &self.start, &self.main_line);
        words.push(self.result_text());
        let mut column = LINE_WIDTH;
        for word in words {
            // At the start of a line, these would be taken for a tag or an escape.
            let may_start_line = !word.starts_with(['[', '%']);
            let width = word.chars().count();
            let breaks = column + 1 + width > LINE_WIDTH && may_start_line;
            write!(f, "{}{word}", if breaks { '\n' } else { ' ' })?;
            column = if breaks { width } else { column + 1 + width };
        }
        f.write_str("\n\n")
    }
}

fn add_variation(words: &mut Vec<String>, start: &Position, variation: &Variation) {
    add_comments(words, &variation.comments);
    let (mut position, mut needs_number) = (start.clone(), true);
    for step in &variation.moves {
        let text = step.mv.and_then(|mv| san(&position, mv)).unwrap_or_else(|| "--".to_owned());
        words.push(match position.side_to_move() {
            Color::White => format!("{}. {text}", position.fullmove_number()),
            Color::Black if needs_number => format!("{}... {text}", position.fullmove_number()),
            Color::Black => text,
        });
        words.extend(step.glyphs.iter().map(|glyph| format!("${glyph}")));
        add_comments(words, &step.comments);
        for alternative in &step.variations {
            words.push("(".to_owned());
            add_variation(words, &position, alternative);
            words.push(")".to_owned());
        }
        needs_number = !step.comments.is_empty() || !step.variations.is_empty();
        position = step.applied_to(&position);
    }
}

fn add_comments(words: &mut Vec<String>, comments: &[String]) {
    for comment in comments {
        // The format has no way to escape a closing brace.
        let text = comment.replace('}', ")");
        words.push("{".to_owned());
        for word in text.split_whitespace().chain(["}"]) {
            // A brace stays with its neighbour, and a command such as [%clk 0:01:30] stays whole.
            let is_open = |last: &str| last == "{" || last.contains("[%") && !last.contains(']');
            match words.last_mut().filter(|last| word == "}" || is_open(last)) {
                Some(last) => *last += &format!(" {word}"),
                None => words.push(word.to_owned()),
            }
        }
    }
}
