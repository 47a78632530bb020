//! Everything that the page shows of a game, and of one position in it.

use std::time::Duration;

use serde::Serialize;

use super::Document;
use super::diagram::{Diagram, MoveView};
use super::numbering::game_up_to;
use super::play::{self, Side};
use crate::chess::{Color, Game, Move, Position};
use crate::engine::Evaluation;
use crate::notation::pgn::{GameTree, Glyph, Node, NodeId, PgnGame};
use crate::notation::san;
use crate::tools::analysis::accuracy::Accuracy;
use crate::tools::analysis::notes::{Note, prose, remark};
use crate::tools::analysis::{expectation, shapes};
use crate::tools::web::library::format;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StudyView {
    #[serde(flatten)]
    pub document: Document,
    players: BySide<String>,
    ratings: BySide<Option<String>>,
    accuracy: BySide<Option<String>>,
    facts: Vec<String>,
    ending: Option<String>,
    is_reviewed: bool,
    /// Present for a game that is or was played here.
    play: Option<PlayView>,
    /// The number of the main line's last node.
    end: usize,
    nodes: Vec<NodeView>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct BySide<T> {
    white: T,
    black: T,
}

fn by_side<T>(of: impl Fn(Color) -> T) -> BySide<T> {
    BySide { white: of(Color::White), black: of(Color::Black) }
}

/// Times are in milliseconds.
#[derive(Serialize)]
struct PlayView {
    engine: Option<Side>,
    level: u32,
    turn: Side,
    clocks: BySide<Option<u128>>,
    increment: u128,
    #[serde(rename = "canTakeBack")]
    can_take_back: bool,
}

#[derive(Serialize)]
struct NodeView {
    parent: Option<usize>,
    children: Vec<usize>,
    /// Such as "9." or "9...".
    number: String,
    color: Side,
    san: String,
    #[serde(rename = "move")]
    mv: Option<MoveView>,
    /// The glyph that judges the move, and the symbols of the others.
    mark: Option<u8>,
    glyphs: Vec<&'static str>,
    /// Arrows and circles, such as `Ge2e4` and `Rd5`.
    shapes: Vec<String>,
    /// The review's own mark, whatever the glyph says.
    verdict: Option<u8>,
    /// If it opens one of the review's lines.
    line: Option<LineView>,
    introduction: String,
    comment: String,
    epilogue: String,
    remark: Option<String>,
    clock: Option<u128>,
    score: Option<ScoreView>,
}

#[derive(Serialize)]
struct LineView {
    kind: String,
    /// The bad move that it is about.
    uci: String,
}

#[derive(Serialize)]
struct ScoreView {
    text: String,
    expectation: f64,
}

#[derive(Serialize)]
pub struct PositionView {
    #[serde(flatten)]
    diagram: Diagram,
    node: usize,
    clocks: BySide<Option<u128>>,
    /// Those that lead here from the node, and are not in the game.
    pub(super) moves: Vec<String>,
    /// The moves that a typed text may mean.
    typed: Vec<MoveView>,
}

fn milliseconds(clocks: [Option<Duration>; 2]) -> BySide<Option<u128>> {
    by_side(|color| clocks[color].map(|left| left.as_millis()))
}

/// By the review's notes, since the file may have another program's tags.
fn accuracy(game: &PgnGame, color: Color) -> Option<String> {
    let own =
        format::findings(game).skip(usize::from(color != game.start.side_to_move())).step_by(2);
    Some(format!("{:.1}", Accuracy::of(own.flatten().map(|finding| finding.loss)).percent()?))
}

impl StudyView {
    pub fn new(document: Document, game: &PgnGame) -> StudyView {
        let tag = |name: &str| game.tags.known(name).map(str::to_owned);
        StudyView {
            document,
            players: by_side(|color| game.player(color)),
            ratings: by_side(|color| tag(&format!("{color}Elo"))),
            accuracy: by_side(|color| {
                accuracy(game, color).or_else(|| tag(&format!("{color}Accuracy")))
            }),
            facts: [
                tag("Event"),
                tag("Round").filter(|round| round != "-").map(|round| format!("Round {round}")),
                tag("Date"),
            ]
            .into_iter()
            .flatten()
            .collect(),
            ending: play::ending(game),
            is_reviewed: format::is_reviewed(game),
            play: play::is_played_here(game).then(|| PlayView::of(game)),
            end: game.tree.main_line().count(),
            nodes: node_views(game),
        }
    }
}

impl PlayView {
    fn of(game: &PgnGame) -> PlayView {
        let so_far = game_up_to(game, game.tree.end());
        PlayView {
            engine: play::engine_side(game).map(Side::from),
            level: play::level(game),
            turn: so_far.position().side_to_move().into(),
            clocks: milliseconds(play::clocks_at(game, game.tree.end())),
            increment: game.time_control().map_or(0, |[_, increment]| increment.as_millis()),
            can_take_back: super::edits::can_take_back(game),
        }
    }
}

/// In the order of their numbers.
fn node_views(game: &PgnGame) -> Vec<NodeView> {
    let mut views: Vec<NodeView> = Vec::new();
    let mut waiting = vec![(NodeId::ROOT, None, game.start.clone())];
    while let Some((id, parent, before)) = waiting.pop() {
        let number = views.len();
        let after =
            if id == NodeId::ROOT { before.clone() } else { game.tree[id].applied_to(&before) };
        parent.into_iter().for_each(|parent: usize| views[parent].children.push(number));
        views.push(NodeView::new(&game.tree, id, parent, [&before, &after]));
        let children: Vec<NodeId> = game.tree.children(id).collect();
        waiting
            .extend(children.into_iter().rev().map(|child| (child, Some(number), after.clone())));
    }
    views
}

/// Many glyphs come in a row for one symbol: for either colour, or by degrees. One that has no symbol
/// at all is for other programs, and is kept without being shown.
fn shown_symbol(glyph: Glyph) -> Option<&'static str> {
    match glyph.0 {
        9 => Some("✗"),
        146 => Some("N"),
        8 | 11 | 12 | 23..=47 | 133..=139 => {
            (0..=glyph.0).rev().find_map(|number| Glyph(number).symbol())
        }
        _ => glyph.symbol(),
    }
}

impl NodeView {
    fn new(
        tree: &GameTree,
        id: NodeId,
        parent: Option<usize>,
        [before, after]: [&Position; 2],
    ) -> NodeView {
        let (node, mover) = (&tree[id], before.side_to_move());
        let mark = node.glyphs.iter().find(|glyph| glyph.judges_move());
        let others =
            node.leading_glyphs.iter().chain(&node.glyphs).filter(|&glyph| Some(glyph) != mark);
        NodeView {
            parent,
            children: Vec::new(),
            number: format!("{}{}", before.fullmove_number(), [".", "..."][mover]),
            color: mover.into(),
            san: node.mv().and_then(|mv| san(before, mv)).unwrap_or_else(|| "--".to_owned()),
            mv: node.mv().map(MoveView::of),
            mark: mark.map(|glyph| glyph.0),
            glyphs: others.filter_map(|&glyph| shown_symbol(glyph)).collect(),
            shapes: shapes::of(node),
            verdict: format::finding(node).and_then(|finding| Some(finding.mark?.glyph().0)),
            line: Note::opening(node).and_then(|note| {
                Some(LineView {
                    kind: note.get("line")?.to_owned(),
                    uci: note.get("for")?.to_owned(),
                })
            }),
            introduction: Vec::from_iter(
                remark(&node.introduction).into_iter().chain(prose(&node.introduction)),
            )
            .join(" "),
            comment: prose(&node.comments).join(" "),
            epilogue: prose(&node.epilogue).join(" "),
            remark: remark(&node.comments),
            clock: node.clock().map(|left| left.as_millis()),
            score: ScoreView::of(node, after),
        }
    }
}

impl ScoreView {
    fn of(node: &Node, after: &Position) -> Option<ScoreView> {
        if after.is_checkmate() {
            let has_white_won = after.side_to_move() == Color::Black;
            return Some(ScoreView {
                text: "Checkmate".to_owned(),
                expectation: f64::from(has_white_won),
            });
        }
        // A depth may follow the comma.
        let note = Note::on(node);
        let ours = note.as_ref().and_then(|note| note.get("eval"));
        let text = ours.or(node.command("eval"))?.split(',').next()?;
        let evaluation = match text.strip_prefix('#') {
            Some(moves) => Evaluation::Mate(moves.parse::<i16>().ok()?.into()),
            None => Evaluation::Centipawns(
                (100.0 * text.parse::<f64>().ok()?.clamp(-999.0, 999.0)).round() as i32,
            ),
        };
        Some(ScoreView { text: evaluation.to_string(), expectation: expectation(evaluation) })
    }
}

impl PositionView {
    /// `shown` is the game up to the node, and perhaps some moves further that are not in the tree.
    pub fn new(
        game: &PgnGame,
        (id, node): (NodeId, usize),
        shown: &Game,
        typed: Vec<Move>,
    ) -> PositionView {
        PositionView {
            diagram: Diagram::of(shown),
            node,
            clocks: milliseconds(play::clocks_at(game, id)),
            moves: Vec::new(),
            typed: typed.into_iter().map(MoveView::of).collect(),
        }
    }
}
