//! Scores, lines and reviews as JSON. `docs/analysis.md` and `docs/review.md` describe the fields.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Mark, Review, ReviewedMove, Standing};
use crate::chess::{Color, Position};
use crate::endgame::Verdict;
use crate::engine::{Chances, Evaluation, Line};
use crate::notation::pgn::Node;
use crate::notation::{lan, numbered_line, san};

fn thousandths(share: f64) -> f64 {
    (share * 1000.0).round() / 1000.0
}

#[derive(Serialize)]
pub struct ScoreJson {
    cp: Option<i32>,
    mate: Option<i32>,
    wdl: [u32; 3],
    pub text: String,
    expectation: f64,
}

impl From<Standing> for ScoreJson {
    fn from(standing: Standing) -> ScoreJson {
        let (cp, mate) = match standing.evaluation {
            Evaluation::Centipawns(centipawns) => (Some(centipawns), None),
            Evaluation::Mate(moves) => (None, Some(moves)),
        };
        let Chances { win, draw, loss } = standing.chances;
        ScoreJson {
            cp,
            mate,
            wdl: [win, draw, loss],
            text: standing.evaluation.to_string(),
            expectation: thousandths(standing.expectation()),
        }
    }
}

#[derive(Serialize)]
pub struct LineJson {
    score: ScoreJson,
    verdict: Option<String>,
    dtz: Option<u32>,
    uci: Vec<String>,
    san: Vec<String>,
    text: String,
}

impl LineJson {
    /// A line of play from `start`, with its score from White's side.
    pub fn new(start: &Position, line: &Line) -> LineJson {
        let (mut score, mut dtz) =
            (ScoreJson::from(Standing::of(line, start.side_to_move())), None);
        if let Some(verdict @ Verdict::TablebaseWin { plies_to_zero, .. }) = line.verdict {
            (score.text, dtz) = (verdict.to_string(), plies_to_zero);
        }
        LineJson {
            score,
            verdict: line.verdict.map(|verdict| verdict.to_string()),
            dtz,
            uci: line.moves.iter().map(|&mv| lan(mv, start.plainest_variant())).collect(),
            san: start
                .along(&line.moves)
                .zip(&line.moves)
                .filter_map(|(position, &mv)| san(&position, mv))
                .collect(),
            text: numbered_line(start, &line.moves),
        }
    }
}

#[derive(Serialize)]
struct MoveJson {
    ply: usize,
    fen: String,
    san: String,
    uci: String,
    clock: Option<f64>,
    score: ScoreJson,
    loss: f64,
    book: bool,
    praise: Option<&'static str>,
    mark: Option<&'static str>,
    reason: Option<String>,
    reason_code: Option<&'static str>,
    material: Option<i32>,
    motifs: Vec<&'static str>,
    better: Option<LineJson>,
    refutation: Option<LineJson>,
}

impl MoveJson {
    fn new(ply: usize, step: &ReviewedMove, node: &Node) -> MoveJson {
        let (position, criticism) = (&step.position, step.criticism.as_ref());
        MoveJson {
            ply,
            fen: position.fen(),
            san: step.san(),
            uci: lan(step.mv, position.plainest_variant()),
            clock: node.clock().map(|clock| clock.as_secs_f64()),
            score: step.standing.into(),
            loss: thousandths(step.loss),
            book: step.is_book,
            praise: step.praise.map(|praise| praise.code()),
            mark: criticism.map(|criticism| criticism.mark.symbol()),
            reason: criticism.map(|criticism| criticism.explanation()),
            reason_code: criticism.map(|criticism| criticism.reason.code()),
            material: criticism
                .and_then(|criticism| Some(criticism.reason.material()?.centipawns())),
            motifs: criticism
                .iter()
                .flat_map(|criticism| &criticism.tactics)
                .map(|tactic| tactic.motif.theme())
                .collect(),
            better: criticism.map(|criticism| LineJson::new(position, &criticism.better)),
            refutation: criticism
                .map(|criticism| LineJson::new(&position.after(step.mv), &criticism.refutation)),
        }
    }
}

#[derive(Serialize)]
struct PlayerJson<'a> {
    name: Option<&'a str>,
    accuracy: Option<f64>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

#[derive(Serialize)]
pub struct ReviewJson<'a> {
    white: PlayerJson<'a>,
    black: PlayerJson<'a>,
    result: Option<String>,
    opening: Option<String>,
    eco: Option<&'static str>,
    fen: String,
    tags: BTreeMap<&'a str, &'a str>,
    moves: Vec<MoveJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<SideMoveJson>,
}

#[derive(Serialize)]
struct SideMoveJson {
    /// The moves that lead to it.
    after: String,
    #[serde(flatten)]
    step: MoveJson,
}

impl ReviewJson<'_> {
    pub fn new(review: &Review) -> ReviewJson<'_> {
        let game = &review.game;
        let [white, black] = Color::ALL.map(|color| {
            let [inaccuracies, mistakes, blunders] =
                Mark::ALL.map(|mark| review.count(color, mark));
            PlayerJson {
                name: game.tags.get(&color.to_string()),
                accuracy: review.accuracy(color),
                inaccuracies,
                mistakes,
                blunders,
            }
        });
        let steps = (1..).zip(&review.plies).zip(game.tree.main_line());
        ReviewJson {
            white,
            black,
            result: game.result.map(|result| result.to_string()),
            opening: review.opening.map(|opening| opening.to_string()),
            eco: review.opening.map(|opening| opening.eco),
            fen: game.start.fen(),
            tags: game.tags.iter().collect(),
            variations: (review.variations.iter())
                .map(|&(id, ref step)| SideMoveJson {
                    after: review.line_before(id),
                    step: MoveJson::new(game.tree.path_to(id).len(), step, &game.tree[id]),
                })
                .collect(),
            moves: steps
                .filter_map(|((ply, step), id)| {
                    Some(MoveJson::new(ply, step.as_ref()?, &game.tree[id]))
                })
                .collect(),
        }
    }
}
