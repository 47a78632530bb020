//! Writes a review into its game, beside whatever the game already holds.

use super::{Criticism, Mark, Praise, Review, ReviewedMove};
use crate::chess::{Color, Move};
use crate::engine::{Evaluation, NAME};
use crate::notation::pgn::{GameTree, Glyph, NodeId, PgnGame, comment};

/// The comments that open a review's two variations. The second starts with the move itself, since
/// PGN has no other way to show what could follow a game's last move.
pub const BETTER: &str = "Better:";
pub const REFUTATION: &str = "Refutation:";
pub const BOOK: &str = "Book.";
/// The command in which the board's library keeps what a move gave away.
pub const LOSS_COMMAND: &str = "loss";

impl Review {
    /// The game with evaluations, marks, reasons and lines added. What an earlier review said is
    /// replaced, and everything else is kept.
    pub fn annotated(&self) -> PgnGame {
        let mut game = self.game.clone();
        if let Some(opening) = self.opening {
            for (name, value) in [("Opening", opening.name), ("ECO", opening.eco)] {
                if game.tags.known(name).is_none() {
                    game.tags.set(name, value);
                }
            }
        }
        if game.tags.get("Annotator").is_none() {
            game.tags.set("Annotator", NAME);
        }
        for color in Color::ALL {
            if let Some(accuracy) = self.accuracy(color) {
                game.tags.set(&format!("{color}Accuracy"), &format!("{accuracy:.1}"));
            }
        }
        for (id, reviewed) in self.game.tree.main_line().zip(&self.plies) {
            reviewed.iter().for_each(|reviewed| annotate(&mut game.tree, id, reviewed));
        }
        game
    }
}

/// What an earlier review said of a move. A person may write "Blunder: ..." too, so the words are not
/// enough: the review's comment is the last, behind an evaluation, and a criticism has a line beside it.
pub fn remark_on(tree: &GameTree, id: NodeId) -> Option<&str> {
    let (node, parent) = (&tree[id], tree[id].parent()?);
    let text = node.comments.last()?.as_str();
    let is_ours = match glyph_beside(text) {
        Some(Glyph::GOOD) => node.command("eval").is_some(),
        Some(_) => node.command("eval").is_some() && tree.children(parent).count() > 1,
        None => text == BOOK && node.command("eval").is_some(),
    };
    is_ours.then_some(text)
}

/// What people have said of a move.
pub fn prose_on(tree: &GameTree, id: NodeId) -> Vec<String> {
    let comments = &tree[id].comments;
    let own = &comments[..comments.len() - usize::from(remark_on(tree, id).is_some())];
    own.iter().map(|text| comment::prose(text)).filter(|text| !text.is_empty()).collect()
}

/// The glyph that a review gives with a comment of this form.
fn glyph_beside(text: &str) -> Option<Glyph> {
    let is_sentence = |mark: &Mark| {
        text.strip_prefix(mark.name()).is_some_and(|rest| {
            rest.starts_with([':', '.']) && rest.ends_with('.') && !rest.contains(". ")
        })
    };
    let is_praise =
        [Praise::OnlyMove, Praise::Sacrifice].iter().any(|praise| praise.sentence() == text);
    Mark::ALL.into_iter().find(is_sentence).map(Mark::glyph).or(is_praise.then_some(Glyph::GOOD))
}

fn erase_earlier_review(tree: &mut GameTree, id: NodeId) {
    if let Some(given) = remark_on(tree, id).map(glyph_beside) {
        tree[id].comments.pop();
        tree[id].glyphs.retain(|&glyph| Some(glyph) != given);
    }
    // Readers take the first evaluation that they find, so an old one makes way.
    let comments = &mut tree[id].comments;
    for text in comments.iter_mut() {
        *text = comment::without_commands(text, |name| name == "eval" || name == LOSS_COMMAND);
    }
    comments.retain(|text| !text.is_empty());
}

fn annotate(tree: &mut GameTree, id: NodeId, reviewed: &ReviewedMove) {
    erase_earlier_review(tree, id);
    let step = &mut tree[id];
    step.comments.splice(..0, evaluation_command(reviewed));
    let (glyph, remark) = match (&reviewed.criticism, reviewed.praise) {
        (Some(criticism), _) => (Some(criticism.mark.glyph()), Some(criticism.sentence())),
        (_, Some(praise)) => (Some(Glyph::GOOD), Some(praise.sentence().to_owned())),
        _ => (None, reviewed.is_book.then(|| BOOK.to_owned())),
    };
    if !step.glyphs.iter().any(|glyph| glyph.judges_move()) {
        step.glyphs.splice(..0, glyph);
    }
    step.comments.retain(|text| Some(text) != remark.as_ref());
    step.comments.extend(remark);
    replace_lines(tree, id, reviewed.mv, reviewed.criticism.as_ref());
}

fn replace_lines(tree: &mut GameTree, id: NodeId, mv: Move, criticism: Option<&Criticism>) {
    let Some(parent) = tree[id].parent() else { return };
    // A line that the user has since added to is theirs.
    let is_bare = |id: NodeId| {
        tree[id].comments.is_empty() && tree[id].glyphs.is_empty() && tree.children(id).count() <= 1
    };
    let is_ours = |&first: &NodeId| {
        matches!(&tree[first].introduction[..], [text] if text == BETTER || text == REFUTATION)
            && tree.line_from(first).all(is_bare)
    };
    let old: Vec<NodeId> = tree.children(parent).skip(1).filter(is_ours).collect();
    old.into_iter().for_each(|first| tree.remove(first));
    let Some(Criticism { better, refutation, .. }) = criticism else { return };
    for (introduction, moves) in
        [(BETTER, better.moves.clone()), (REFUTATION, [&[mv][..], &refutation.moves].concat())]
    {
        if introduction == BETTER || moves.len() > 1 {
            let first = tree.add(parent, Some(moves[0]));
            tree[first].introduction.push(introduction.to_owned());
            tree.add_line(first, &moves[1..]);
        }
    }
}

/// The position after the move, from White's side. There is none to give after mate.
pub(super) fn evaluation_after(reviewed: &ReviewedMove) -> Option<Evaluation> {
    let Evaluation::Mate(moves) = reviewed.standing.evaluation else {
        return Some(reviewed.standing.evaluation);
    };
    // The count included this move if it is the mover who mates.
    let mover = reviewed.position.side_to_move().sign();
    Some(if moves.signum() == mover { moves - mover } else { moves })
        .filter(|&moves| moves != 0)
        .map(Evaluation::Mate)
}

fn evaluation_command(reviewed: &ReviewedMove) -> Option<String> {
    Some(format!("[%eval {}]", evaluation_after(reviewed)?.to_string().trim_start_matches('+')))
}
