//! What the library adds to ordinary PGN, beside a review's notes and the tags of `study::play`.

use crate::notation::pgn::{Node, PgnGame, comment};
use crate::tools::analysis::habit::{Finding, Habit};
use crate::tools::analysis::notes::Note;
use crate::tools::analysis::{Mark, Review};

const VERSION_TAG: &str = "CaponierFormat";
const VERSION: u32 = 2;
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
        game.tree[id].comments.retain_mut(|text| {
            let is_old = comment::command(text, VERSION_1_COMMAND).is_some();
            if is_old {
                *text = comment::without_commands(text, |name| name == VERSION_1_COMMAND);
            }
            !(is_old && text.is_empty())
        });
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
