//! Arrows and circles, which stand in comments as `[%cal Ge2e4,Rd2d4]` and `[%csl Ye5]`.

use crate::chess::Square;
use crate::notation::pgn::{Node, comment};

const ARROWS: &str = "cal";
const CIRCLES: &str = "csl";

/// A colour's letter and one square, or two for an arrow.
fn is_shape(text: &str) -> bool {
    let is_square = |at: usize| text.get(at..at + 2).and_then(Square::from_name).is_some();
    text.starts_with(['G', 'R', 'Y', 'B'])
        && is_square(1)
        && (text.len() == 3 || text.len() == 5 && is_square(3))
}

fn entries(node: &Node) -> impl Iterator<Item = &str> {
    let commands = node.comments.iter().flat_map(|text| comment::commands(text));
    let lists = commands.filter_map(|command| command.split_once(char::is_whitespace));
    let lists = lists.filter(|(name, _)| [ARROWS, CIRCLES].contains(name));
    lists.flat_map(|(_, list)| list.split(',')).map(str::trim)
}

pub fn of(node: &Node) -> Vec<String> {
    entries(node).filter(|entry| is_shape(entry)).map(str::to_owned).collect()
}

/// Replaces those that [`of`] gives. One in a colour that only another program has stays.
pub fn set(node: &mut Node, shapes: &[String]) {
    let mut all: Vec<String> =
        entries(node).filter(|entry| !is_shape(entry)).map(str::to_owned).collect();
    for shape in shapes.iter().filter(|shape| is_shape(shape)) {
        all.extend((!all.contains(shape)).then(|| shape.clone()));
    }
    comment::remove_commands(&mut node.comments, &[ARROWS, CIRCLES]);
    let command = |name: &str, is_circle: bool| {
        let listed: Vec<&str> = all
            .iter()
            .map(String::as_str)
            .filter(|entry| (entry.len() == 3) == is_circle)
            .collect();
        if listed.is_empty() { String::new() } else { format!("[%{name} {}]", listed.join(",")) }
    };
    node.comments.extend(
        Some(command(CIRCLES, true) + &command(ARROWS, false)).filter(|text| !text.is_empty()),
    );
}
