//! Adds to a game whatever another copy of it has to say. Nothing that the game has is changed or dropped.

use super::format;
use crate::notation::pgn::{GameTree, Node, NodeId, PgnGame, comment};
use crate::tools::analysis::notes::{Note, Parted, disown_glyph, is_review_line, without_notes};
use crate::tools::analysis::shapes;
use crate::tools::web::study::play;

pub fn merge(game: &mut PgnGame, other: &PgnGame) {
    // Two reviews of one game would say everything twice.
    let other = &if format::is_reviewed(game) { without_notes(other) } else { other.clone() };
    let old_end = game.tree.end();
    let mut waiting = vec![(NodeId::ROOT, NodeId::ROOT)];
    while let Some((own, theirs)) = waiting.pop() {
        merge_node(&mut game.tree[own], &other.tree[theirs]);
        waiting.extend(pair_children(&mut game.tree, own, &other.tree, theirs));
    }
    if game.tree.end() != old_end {
        play::reopen(game);
    }
    let ends_alike = super::has_same_moves(game, other);
    if ends_alike && game.result.is_none() {
        game.set_result(other.result);
    }
    for (name, value) in other.tags.iter() {
        let is_fit = name != "Result" && (ends_alike || name != play::TERMINATION_TAG);
        if is_fit && game.tags.known(name).is_none() && other.tags.known(name).is_some() {
            game.tags.set(name, value);
        }
    }
}

/// Each move after `theirs` with its place after `own`, which is made if need be. A move may stand
/// there twice, and a review's line matches none of the user's.
fn pair_children(
    tree: &mut GameTree,
    own: NodeId,
    other: &GameTree,
    theirs: NodeId,
) -> Vec<(NodeId, NodeId)> {
    let mut free: Vec<NodeId> =
        tree.children(own).filter(|&child| !is_review_line(tree, child)).collect();
    let pair = |child: NodeId| {
        let mv = other[child].mv();
        let known = free
            .iter()
            .position(|&id| tree[id].mv() == mv)
            .filter(|_| !is_review_line(other, child));
        (known.map_or_else(|| tree.add(own, mv), |index| free.remove(index)), child)
    };
    other.children(theirs).map(pair).collect()
}

fn merge_node(node: &mut Node, other: &Node) {
    let said = [&node.introduction, &node.comments, &node.epilogue]
        .map(|comments| comments.join(" "))
        .join(" ");
    let drawn = [shapes::of(node), shapes::of(other)];
    for (own, theirs) in [
        (&mut node.introduction, &other.introduction),
        (&mut node.comments, &other.comments),
        (&mut node.epilogue, &other.epilogue),
    ] {
        let parted = Parted::of(theirs);
        own.extend(parted.users.iter().filter_map(|text| news_in(text, &said)));
        own.extend(parted.notes_as_comments().filter(|note| !said.contains(note)));
    }
    if !drawn[0].is_empty() && drawn[1].iter().any(|shape| !drawn[0].contains(shape)) {
        shapes::set(node, &drawn.concat());
    }
    let is_reviews =
        |node: &Node, glyph| Note::on(node).and_then(|note| note.glyph()) == Some(glyph);
    for &glyph in &other.glyphs {
        if !node.glyphs.contains(&glyph) {
            node.glyphs.push(glyph);
        } else if is_reviews(node, glyph) {
            disown_glyph(node);
        }
    }
    let leading = other.leading_glyphs.iter().filter(|glyph| !node.leading_glyphs.contains(glyph));
    node.leading_glyphs.extend(leading.copied().collect::<Vec<_>>());
}

/// What a comment has that is not `said` already. A move has only one clock, and one of each other command.
fn news_in(text: &str, said: &str) -> Option<String> {
    let spaced = |text: &str| {
        format!(" {} ", comment::prose(text).split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let rest = comment::without_commands(text, |name| comment::command(said, name).is_some());
    let news = match spaced(said).contains(&spaced(text)) {
        true => comment::commands(&rest)
            .map(|command| format!("[%{command}]"))
            .collect::<Vec<_>>()
            .join(" "),
        false => rest,
    };
    Some(news).filter(|news| {
        !news.is_empty() && !said.contains(&format!("[%{}", news.trim_start_matches("[%")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(own: &str, other: &str) -> String {
        let mut game: PgnGame = own.parse().unwrap();
        merge(&mut game, &other.parse().unwrap());
        let once = game.to_string();
        merge(&mut game, &other.parse().unwrap());
        assert_eq!(game.to_string(), once, "a second time changes nothing");
        once.split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_notes_of_both_are_kept_and_none_twice() {
        assert_eq!(
            merged(
                "1. e4 { Best by test [%clk 0:03:00] [%cal Ge2e4] } e5 (1... c5) *",
                "1. e4! { Best\nby test } { [%clk 0:03:00.0] [%cal Rd2d4] New } e5 (1... c5 2. c3) (1... e6) 1-0"
            ),
            "1. e4 $1 { Best by test [%clk 0:03:00] } { New } { [%cal Ge2e4,Rd2d4] } 1... e5 ( 1... c5 2. c3 ) ( 1... e6 ) 1-0"
        );
    }

    #[test]
    fn moves_that_were_deleted_come_back_with_their_result() {
        assert_eq!(
            merged("1. e4 { Mine } *", "1. e4 e5 2. Nf3 0-1"),
            "1. e4 { Mine } 1... e5 2. Nf3 0-1"
        );
        assert_eq!(merged("1. d4 *", "1. e4 e5 0-1"), "1. d4 ( 1. e4 e5 ) *");
    }
}
