//! What a review leaves in a game, and how that is told from the user's own writing.
//!
//! Each note is a PGN command, `[%caponier key=value ...]`, which other programs keep. It lists what
//! was added beside it: an evaluation, a glyph, tags, the words that follow it, or the line that it
//! opens. Words, tags and lines are listed by a checksum, so whatever the user has since changed is
//! theirs, and stays. Nothing is ever recognised by its wording.

use std::collections::HashSet;
use std::fmt::{self, Display};

use super::Mark;
use super::habit::{Finding, Habit};
use crate::chess::{Move, Variant};
use crate::notation::lan;
use crate::notation::pgn::{GameTree, Glyph, Node, NodeId, PgnGame, Tags, comment};

const COMMAND: &str = "caponier";

/// The keys and values of one command.
#[derive(Default)]
pub struct Note(Vec<(String, String)>);

fn checksum(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut hasher = crc32fast::Hasher::new();
    words.into_iter().for_each(|word| hasher.update(format!("{} ", word.as_ref()).as_bytes()));
    format!("{:08x}", hasher.finalize())
}

pub(super) fn line_checksum(moves: impl IntoIterator<Item = Move>) -> String {
    checksum(moves.into_iter().map(|mv| lan(mv, Variant::Chess960)))
}

pub(super) fn tag_checksum(value: &str) -> String {
    checksum([value])
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[%{COMMAND}")?;
        self.0.iter().try_for_each(|(key, value)| write!(f, " {key}={value}"))?;
        f.write_str("]")
    }
}

impl Note {
    fn parse(command: &str) -> Option<Note> {
        let mut words = command.split_whitespace();
        let pair = |word: &str| word.split_once('=').map(|(key, value)| (key.into(), value.into()));
        (words.next()? == COMMAND).then(|| Note(words.filter_map(pair).collect()))
    }

    /// The first in some comments that has this key.
    fn among<'a>(comments: impl IntoIterator<Item = &'a String>, key: &str) -> Option<Note> {
        let commands = comments.into_iter().flat_map(|text| comment::commands(text));
        commands.filter_map(Note::parse).find(|note| note.get(key).is_some())
    }

    /// The verdict on a move.
    pub fn on(node: &Node) -> Option<Note> {
        Note::among(&node.comments, "loss")
    }

    /// That of the line which a move opens. Some programs move it behind the move.
    pub fn opening(node: &Node) -> Option<Note> {
        Note::among(node.introduction.iter().chain(&node.comments), "line")
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub(super) fn with(mut self, key: &str, value: Option<impl Display>) -> Note {
        self.0.extend(value.map(|value| (key.to_owned(), value.to_string())));
        self
    }

    /// The note as a comment, with some words for people after it.
    pub(super) fn saying(self, words: Option<&str>) -> String {
        let Some(text) = words else { return self.to_string() };
        let (count, sum) = (text.split_whitespace().count(), checksum(text.split_whitespace()));
        format!("{} {text}", self.with("words", Some(format!("{count}:{sum}"))))
    }

    pub fn finding(&self) -> Option<Finding> {
        Some(Finding {
            loss: self.get("loss")?.parse().ok().filter(|loss| (0.0..=1.0).contains(loss))?,
            mark: Mark::ALL.into_iter().find(|mark| self.get("mark") == Some(mark.symbol())),
            habit: self.get("habit").and_then(Habit::from_code),
        })
    }

    /// The glyph that the review gave the move, which had none of its own.
    pub fn glyph(&self) -> Option<Glyph> {
        self.get("glyph")?.parse().ok().map(Glyph)
    }

    /// The length of the note's own words at the start of `text`, if they are as they were written.
    fn words_in(&self, text: &str) -> Option<usize> {
        let (count, sum) = self.get("words")?.split_once(':')?;
        let words: Vec<&str> = text.split_whitespace().take(count.parse().ok()?).collect();
        let end = words.last()?.as_bytes().as_ptr_range().end.addr() - text.as_ptr().addr();
        (checksum(words) == sum).then_some(end)
    }
}

/// Some comments taken apart.
#[derive(Default)]
pub struct Parted {
    /// Each with its words.
    pub notes: Vec<(Note, String)>,
    /// All the rest. A comment without a note is exactly as it was.
    pub users: Vec<String>,
}

impl Parted {
    pub fn of(comments: &[String]) -> Parted {
        let mut parted = Parted::default();
        comments.iter().for_each(|text| parted.add(text));
        let added = parted.notes.iter().filter(|(note, _)| note.get("adds") == Some("eval"));
        for value in added.filter_map(|(note, _)| note.get("eval")) {
            remove_evaluation(&mut parted.users, value);
        }
        parted
    }

    /// The notes with all that they brought.
    pub fn notes_as_comments(&self) -> impl Iterator<Item = String> {
        self.notes.iter().map(|(note, words)| {
            let evaluation = note.get("adds").and(note.get("eval"));
            let command = evaluation.map_or(String::new(), |value| format!("[%eval {value}] "));
            format!("{command}{note} {words}").trim_end().to_owned()
        })
    }

    /// Other programs join a move's comments into one, so a note may stand anywhere in it.
    fn add(&mut self, text: &str) {
        let (mut kept, mut rest, notes_before) = (String::new(), text, self.notes.len());
        while let Some((before, command, after)) = comment::split_command(rest) {
            let Some(note) = Note::parse(command) else {
                kept += &rest[..rest.len() - after.len()];
                rest = after;
                continue;
            };
            let (words, after) = after.split_at(note.words_in(after).unwrap_or(0));
            kept += before.trim_end();
            self.notes.push((note, words.trim().to_owned()));
            rest = after;
        }
        kept += rest;
        if self.notes.len() == notes_before {
            self.users.push(kept);
        } else if !kept.trim().is_empty() {
            self.users.push(kept.trim().to_owned());
        }
    }
}

/// Takes out the last `[%eval]` that has this value, however its number is spelled.
fn remove_evaluation(comments: &mut Vec<String>, value: &str) {
    let is_same = |found: &str| {
        found == value || found.parse::<f64>().is_ok_and(|number| value.parse() == Ok(number))
    };
    if let Some(index) =
        comments.iter().rposition(|text| comment::command(text, "eval").is_some_and(is_same))
    {
        comments[index] = comment::without_commands(&comments[index], |name| name == "eval");
        if comments[index].is_empty() {
            comments.remove(index);
        }
    }
}

/// What people have said in some comments.
pub fn prose(comments: &[String]) -> Vec<String> {
    let users = Parted::of(comments).users;
    users.iter().map(|text| comment::prose(text)).filter(|text| !text.is_empty()).collect()
}

/// What the review has said in them.
pub fn remark(comments: &[String]) -> Option<String> {
    Parted::of(comments).notes.into_iter().map(|(_, words)| words).find(|words| !words.is_empty())
}

/// Whether a variation is a review's line, with nothing changed or added.
pub fn is_review_line(tree: &GameTree, first: NodeId) -> bool {
    let is_bare = |id: NodeId| {
        let Node { introduction, comments, glyphs, leading_glyphs, .. } = &tree[id];
        [introduction, comments].iter().all(|said| Parted::of(said).users.is_empty())
            && glyphs.is_empty()
            && leading_glyphs.is_empty()
            && tree.children(id).nth(1).is_none()
    };
    Note::opening(&tree[first]).is_some_and(|note| {
        let moves = tree.line_from(first).map_while(|id| tree[id].mv());
        note.get("moves") == Some(&line_checksum(moves))
            && tree.line_from(first).all(|id| tree[id].mv().is_some() && is_bare(id))
    })
}

/// Takes a move's notes out, with all that they added to it and to the tags.
pub fn erase(node: &mut Node, tags: &mut Tags) {
    for comments in [&mut node.introduction, &mut node.comments] {
        let Parted { notes, users } = Parted::of(comments);
        *comments = users;
        for (note, _) in notes {
            if let Some(index) = node.glyphs.iter().position(|&glyph| Some(glyph) == note.glyph()) {
                node.glyphs.remove(index);
            }
            let added = note.0.iter().filter(|(key, _)| key == "tag");
            for (name, sum) in added.filter_map(|(_, entry)| entry.split_once(':')) {
                if tags.get(name).is_some_and(|value| tag_checksum(value) == sum) {
                    tags.remove(name);
                }
            }
        }
    }
}

/// Gives a move's glyph to the user, who has chosen it or taken it away.
pub fn disown_glyph(node: &mut Node) {
    if let Some(Glyph(number)) = Note::on(node).and_then(|note| note.glyph()) {
        let is_noted = |text: &&mut String| Note::among([&**text], "glyph").is_some();
        for text in node.comments.iter_mut().filter(is_noted) {
            *text = text.replacen(&format!(" glyph={number}"), "", 1);
        }
    }
}

/// The game as it was before any review. The nodes that are left keep their ids.
pub fn without_notes(game: &PgnGame) -> PgnGame {
    let mut bare = game.clone();
    for id in game.tree.in_order() {
        // A line that the user has promoted is theirs.
        let lines =
            game.tree.children(id).skip(1).filter(|&first| is_review_line(&game.tree, first));
        let lines: HashSet<NodeId> = lines.collect();
        erase(&mut bare.tree[id], &mut bare.tags);
        if !lines.is_empty() {
            bare.tree.retain_children(id, |child| !lines.contains(&child));
        }
    }
    bare
}
