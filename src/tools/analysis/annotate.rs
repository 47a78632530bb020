//! Writes a review into its game, beside whatever the game already holds.

use super::notes::{Note, line_checksum, tag_checksum, without_notes};
use super::{Criticism, Review, ReviewedMove};
use crate::chess::{Color, Move, Variant};
use crate::engine::{Evaluation, NAME};
use crate::notation::lan;
use crate::notation::pgn::{GameTree, Glyph, NodeId, PgnGame};

impl Review {
    /// The game with evaluations, marks, reasons and lines added. What an earlier review added is
    /// replaced, and nothing else is touched. [`without_notes`] takes it all out again.
    pub fn annotated(&self) -> PgnGame {
        let mut game = without_notes(&self.game);
        let last_in_book =
            self.plies.iter().rposition(|step| step.as_ref().is_some_and(|step| step.is_book));
        for (ply, (id, step)) in self.game.tree.main_line().zip(&self.plies).enumerate() {
            let opening =
                self.opening.filter(|_| Some(ply) == last_in_book).map(|name| format!("{name}."));
            step.iter().for_each(|step| annotate(&mut game.tree, id, step, opening.as_deref()));
        }
        self.variations.iter().for_each(|(id, step)| annotate(&mut game.tree, *id, step, None));
        self.add_tags(&mut game);
        game
    }

    /// Their note goes behind the first move. Some programs set a comment in front of that apart, and
    /// others then take it for a game.
    fn add_tags(&self, game: &mut PgnGame) {
        let Some(first) = game.tree.main_line().next() else { return };
        let [white, black] = Color::ALL.map(|color| Some(format!("{:.1}", self.accuracy(color)?)));
        let mut added = Vec::new();
        for (name, value) in [
            ("Annotator", Some(NAME.to_owned())),
            ("ECO", self.opening.map(|opening| opening.eco.to_owned())),
            ("Opening", self.opening.map(|opening| opening.name.to_owned())),
            ("WhiteAccuracy", white),
            ("BlackAccuracy", black),
        ] {
            if let Some(value) = value.filter(|_| game.tags.get(name).is_none()) {
                game.tags.set(name, &value);
                added.push(format!("{name}:{}", tag_checksum(&value)));
            }
        }
        // Each is a word of its own, since some programs cannot wrap a long one.
        if !added.is_empty() {
            let note = added.iter().fold(Note::default(), |note, tag| note.with("tag", Some(tag)));
            game.tree[first].comments.push(note.to_string());
        }
    }
}

/// A move has one evaluation and one mark that other programs show. Where the file has its own, ours
/// stands only in the note and its words.
fn annotate(tree: &mut GameTree, id: NodeId, step: &ReviewedMove, opening: Option<&str>) {
    let (glyph, words) = match (&step.criticism, step.praise) {
        (Some(criticism), _) => (Some(criticism.mark.glyph()), Some(criticism.sentence())),
        (_, Some(praise)) => (Some(Glyph::GOOD), Some(praise.sentence().to_owned())),
        _ => (None, opening.map(str::to_owned)),
    };
    let (node, finding) = (&mut tree[id], step.finding());
    let glyph = glyph.filter(|_| !node.glyphs.iter().any(|own| own.judges_move()));
    let evaluation = evaluation_after(step).map(|after| after.to_string().replace('+', ""));
    let shown = evaluation.as_ref().filter(|_| node.command("eval").is_none());
    let note = (Note::default().with("eval", evaluation.as_ref()))
        .with("loss", Some((1e4 * finding.loss).round() / 1e4))
        .with("mark", finding.mark.map(|mark| mark.symbol()))
        .with("habit", finding.habit.map(|habit| habit.code()))
        .with("glyph", glyph.map(|glyph| glyph.0))
        .with("adds", shown.map(|_| "eval"));
    let command = shown.map_or(String::new(), |value| format!("[%eval {value}] "));
    node.comments.push(command + &note.saying(words.as_deref()));
    node.glyphs.splice(..0, glyph);
    if let Some((parent, Criticism { better, refutation, .. })) =
        node.parent().zip(step.criticism.as_ref())
    {
        add_line(tree, parent, step.mv, ("better", "Better:"), &better.moves);
        // It starts with the move itself, since PGN has no other way to go on from a game's last move.
        if !refutation.moves.is_empty() {
            let moves = [&[step.mv][..], &refutation.moves].concat();
            add_line(tree, parent, step.mv, ("refutation", "Refutation:"), &moves);
        }
    }
}

fn add_line(
    tree: &mut GameTree,
    parent: NodeId,
    bad: Move,
    (kind, label): (&str, &str),
    moves: &[Move],
) {
    let note = (Note::default().with("line", Some(kind)))
        .with("for", Some(lan(bad, Variant::Chess960)))
        .with("moves", Some(line_checksum(moves.iter().copied())));
    let first = tree.add(parent, Some(moves[0]));
    tree[first].introduction.push(note.saying(Some(label)));
    tree.add_line(first, &moves[1..]);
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
