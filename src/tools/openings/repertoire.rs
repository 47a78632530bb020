//! A repertoire: the moves that a player means to play with one colour, and where their games left it.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::{Line, PlayedGame, Record};
use crate::chess::{Color, Key, Move, Position};
use crate::notation::pgn::{NodeId, PgnGame};
use crate::notation::{numbered_line, san};
use crate::tools::analysis::notes::is_review_line;

const MAX_GAPS: usize = 20;

pub struct Repertoire {
    color: Color,
    /// Every position of it, with the moves that it has there. The end of a line has none.
    moves: HashMap<Key, Vec<Move>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Leaver {
    Player,
    Opponent,
    /// The game followed a line to its end, or ended on it.
    Nobody,
}

/// Where a game first left the repertoire.
#[derive(Serialize)]
pub struct Departure {
    pub left_by: Leaver,
    /// How many plies were played before it.
    pub ply: usize,
    /// Such as `7... h6`.
    #[serde(rename = "move")]
    pub played: Option<String>,
    /// What the repertoire has there.
    pub expected: Vec<String>,
    /// The game came back by another order of moves.
    pub transposes_back: bool,
}

/// A move of the opponents' that has no answer yet. It ends the line.
#[derive(Serialize)]
pub struct Gap {
    #[serde(flatten)]
    pub line: Line,
    #[serde(flatten)]
    pub record: Record,
}

/// Each move of a chapter with the position before it, a line before its alternatives. What a review
/// has added is no part of it, nor is what follows a null move.
pub fn steps_of(chapter: &PgnGame) -> impl Iterator<Item = (Position, NodeId, Move)> {
    let tree = &chapter.tree;
    let after = |parent: NodeId, position: &Position| {
        let children = tree.children(parent).filter(|&child| !is_review_line(tree, child));
        let steps: Vec<_> =
            children.filter_map(|id| Some((position.clone(), id, tree[id].mv()?))).collect();
        steps.into_iter().rev()
    };
    let mut waiting: Vec<_> = after(NodeId::ROOT, &chapter.start).collect();
    std::iter::from_fn(move || {
        let (position, id, mv) = waiting.pop()?;
        waiting.extend(after(id, &position.after(mv)));
        Some((position, id, mv))
    })
}

/// A repertoire branches where the opponent chooses, and its lines end with the player's answer.
fn evident_color<'a>(chapters: impl IntoIterator<Item = &'a PgnGame>) -> Option<Color> {
    let mut positions = HashMap::<Key, (Color, Vec<Move>)>::new();
    for (position, _, mv) in chapters.into_iter().flat_map(steps_of) {
        let mover = position.side_to_move();
        positions.entry(position.after(mv).key()).or_insert((!mover, Vec::new()));
        let (_, moves) = positions.entry(position.key()).or_insert((mover, Vec::new()));
        moves.extend(Some(mv).filter(|mv| !moves.contains(mv)));
    }
    let count = |color: Color, is_counted: fn(usize) -> bool| {
        positions
            .values()
            .filter(|(mover, moves)| *mover == color && is_counted(moves.len()))
            .count()
    };
    let signs: [fn(usize) -> bool; 2] = [|moves| moves > 1, |moves| moves == 0];
    Color::ALL
        .into_iter()
        .find(|&color| signs.iter().all(|&sign| count(!color, sign) > count(color, sign)))
}

/// The side from which a study's chapter is seen.
pub fn orientation(chapter: &PgnGame) -> Option<Color> {
    let tag = chapter.tags.get("Orientation")?;
    Color::ALL.into_iter().find(|color| tag.eq_ignore_ascii_case(&color.to_string()))
}

/// For each chapter of a file, the colour that it is for, if its tag, its shape or the whole file's shows that.
pub fn colors_of(chapters: &[PgnGame]) -> Vec<Option<Color>> {
    let of_file = evident_color(chapters);
    chapters
        .iter()
        .map(|chapter| orientation(chapter).or_else(|| evident_color([chapter])).or(of_file))
        .collect()
}

impl Repertoire {
    pub fn new<'a>(color: Color, chapters: impl IntoIterator<Item = &'a PgnGame>) -> Repertoire {
        let mut all = HashMap::<Key, Vec<Move>>::new();
        for (position, _, mv) in chapters.into_iter().flat_map(steps_of) {
            all.entry(position.after(mv).key()).or_default();
            let moves = all.entry(position.key()).or_default();
            moves.extend(Some(mv).filter(|mv| !moves.contains(mv)));
        }
        Repertoire { color, moves: all }
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    pub fn moves_at(&self, key: Key) -> &[Move] {
        self.moves.get(&key).map_or(&[], Vec::as_slice)
    }

    fn is_players_move(&self, ply: usize) -> bool {
        Color::ALL[ply % 2] == self.color
    }

    /// The ply at which a game first leaves, and who leaves. A move that leads to a position of the
    /// repertoire does not. There is none for a game that never gets to where the chapters begin.
    pub fn exit(&self, game: &PlayedGame) -> Option<(usize, Leaver)> {
        let keys = &game.course.keys;
        let entry = keys.iter().position(|key| self.moves.contains_key(key))?;
        let ply =
            entry + keys[entry + 1..].iter().take_while(|key| self.moves.contains_key(key)).count();
        let leaver = match self.is_players_move(ply) {
            _ if ply + 1 == keys.len() || self.moves_at(keys[ply]).is_empty() => Leaver::Nobody,
            true => Leaver::Player,
            false => Leaver::Opponent,
        };
        Some((ply, leaver))
    }

    /// The ply of the last position of a game that the repertoire has.
    fn last_known(&self, game: &PlayedGame) -> Option<usize> {
        const LONGEST_LINE: usize = 60;
        let keys = &game.course.keys;
        keys[..keys.len().min(LONGEST_LINE)].iter().rposition(|key| self.moves.contains_key(key))
    }

    pub fn departure(&self, game: &PlayedGame) -> Option<Departure> {
        let (ply, left_by) = self.exit(game)?;
        let position = Position::start().after_line(&game.course.moves[..ply]);
        let expected = self.moves_at(position.key()).iter().filter_map(|&mv| san(&position, mv));
        Some(Departure {
            left_by,
            ply,
            played: game.course.moves.get(ply).map(|&mv| numbered_line(&position, &[mv])),
            expected: expected.collect(),
            transposes_back: self.last_known(game) > Some(ply),
        })
    }

    /// The plies of a game up to the opponent's move that has no answer, unless the player left first.
    fn unanswered(&self, game: &PlayedGame) -> Option<usize> {
        let ply = self.last_known(game)?;
        match self.is_players_move(ply) {
            true => self.moves_at(game.course.keys[ply]).is_empty().then_some(ply),
            false => Some(ply + 1).filter(|&plies| plies <= game.course.moves.len()),
        }
    }

    /// The most frequent first.
    pub fn gaps(&self, games: &[PlayedGame]) -> Vec<Gap> {
        let mut met = HashMap::<Key, (Record, &PlayedGame, usize)>::new();
        for (game, plies) in games.iter().filter_map(|game| Some((game, self.unanswered(game)?))) {
            met.entry(game.course.keys[plies])
                .or_insert((Record::default(), game, plies))
                .0
                .add(game);
        }
        let mut met: Vec<_> = met.into_values().collect();
        met.sort_by_key(|&(record, game, plies)| (Reverse(record.games), plies, game.number));
        let gap = |(record, game, plies): (Record, &PlayedGame, usize)| Gap {
            line: Line::of(&game.first_plies(plies)),
            record,
        };
        met.into_iter().take(MAX_GAPS).map(gap).collect()
    }
}
