//! What the library adds to ordinary PGN, beside a review's notes and the tags of `study::play`.

use crate::chess::Color;
use crate::notation::pgn::{Node, PgnGame, comment};
use crate::tools::analysis::habit::{Finding, Habit};
use crate::tools::analysis::notes::Note;
use crate::tools::analysis::{Mark, Review};
use crate::tools::web::study::play;

const VERSION_TAG: &str = "CaponierFormat";
const VERSION: u32 = 2;
const REPERTOIRE_TAG: &str = "CaponierRepertoire";
/// Version 1 kept a move's finding in a command such as `[%loss 0.31 hanging_pieces]`.
const VERSION_1_COMMAND: &str = "loss";

/// For a game that holds anything of ours.
pub fn stamp(game: &mut PgnGame) {
    game.tags.set(VERSION_TAG, &VERSION.to_string());
}

pub fn check_version(game: &PgnGame) -> Result<(), String> {
    match game.tags.get(VERSION_TAG).and_then(|text| text.parse::<u32>().ok()) {
        Some(version) if version > VERSION => {
            Err(format!("format version {version} needs a newer Caponier"))
        }
        _ => Ok(()),
    }
}

pub fn with_review(review: &Review) -> PgnGame {
    let mut game = review.annotated();
    stamp(&mut game);
    for id in review.game.tree.main_line() {
        comment::remove_commands(&mut game.tree[id].comments, &[VERSION_1_COMMAND]);
    }
    game
}

pub fn finding(node: &Node) -> Option<Finding> {
    Note::on(node).map_or_else(|| version_1_finding(node), |note| note.finding())
}

fn version_1_finding(node: &Node) -> Option<Finding> {
    let mut words = node.command(VERSION_1_COMMAND)?.split_whitespace();
    let loss = words.next()?.parse().ok().filter(|loss| (0.0..=1.0).contains(loss))?;
    let habit = words.next().and_then(Habit::from_code);
    Some(Finding { loss, mark: habit.and(Mark::for_loss(loss)), habit })
}

/// One for each ply of the main line.
pub fn findings(game: &PgnGame) -> impl Iterator<Item = Option<Finding>> {
    game.tree.main_line().map(|id| finding(&game.tree[id]))
}

pub fn is_reviewed(game: &PgnGame) -> bool {
    findings(game).any(|finding| finding.is_some())
}

/// Whether it is over, and has a move that no review has seen.
pub fn awaits_review(game: &PgnGame) -> bool {
    let mut nodes = game.tree.main_line().map(|id| &game.tree[id]);
    play::Status::of(game) != play::Status::Live
        && nodes.any(|node| node.mv().is_some() && finding(node).is_none())
}

/// The colour whose repertoire it is a chapter of.
pub fn repertoire(game: &PgnGame) -> Option<Color> {
    Color::ALL.into_iter().find(|color| game.tags.get(REPERTOIRE_TAG) == Some(&color.to_string()))
}

pub fn join_repertoire(game: &mut PgnGame, color: Color) {
    game.tags.set(REPERTOIRE_TAG, &color.to_string());
    stamp(game);
}
