//! What the library adds to ordinary PGN, beside the tags of `study::play`: a version, and what the
//! coach needs to know of each reviewed move.

use crate::notation::pgn::{Node, PgnGame};
use crate::tools::analysis::Review;
use crate::tools::analysis::annotate::LOSS_COMMAND;
use crate::tools::analysis::habit::{Finding, Habit};

const VERSION_TAG: &str = "CaponierFormat";
const VERSION: u32 = 1;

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

/// The annotated game, with a command such as `[%loss 0.31 hanging_pieces]` on each move.
pub fn with_review(review: &Review) -> PgnGame {
    let mut game = review.annotated();
    stamp(&mut game);
    for (id, step) in review.game.tree.main_line().zip(&review.plies) {
        if let Some(Finding { loss, habit }) = step.as_ref().map(|step| step.finding()) {
            let habit = habit.map_or(String::new(), |habit| format!(" {}", habit.code()));
            let command = format!("[%{LOSS_COMMAND} {loss:.4}{habit}]");
            match game.tree[id].comments.first_mut() {
                Some(first) if first.starts_with("[%eval") => *first = format!("{first} {command}"),
                _ => game.tree[id].comments.insert(0, command),
            }
        }
    }
    game
}

fn finding(node: &Node) -> Option<Finding> {
    let mut words = node.command(LOSS_COMMAND)?.split_whitespace();
    let loss = words.next()?.parse().ok().filter(|loss| (0.0..=1.0).contains(loss))?;
    Some(Finding { loss, habit: words.next().and_then(Habit::from_code) })
}

/// One for each ply of the main line.
pub fn findings(game: &PgnGame) -> impl Iterator<Item = Option<Finding>> {
    game.tree.main_line().map(|id| finding(&game.tree[id]))
}

pub fn is_reviewed(game: &PgnGame) -> bool {
    findings(game).any(|finding| finding.is_some())
}
