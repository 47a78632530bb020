//! The review as one self-contained web page, written a game at a time.

use super::review::{Criticism, Mark, Review, ReviewedMove};
use crate::chess::{Castling, Color, Move, Position, Square};
use crate::notation::numbered_line;
use crate::notation::pgn::{NodeId, comment};

/// Symbols named `K`, `Q`, `R`, `B`, `N` and `P`, coloured through `--fill` and `--line`.
pub const PIECES: &str = include_str!("pieces.svg");
const STYLE: &str = include_str!("report.css");
const GRAPH_WIDTH: f64 = 720.0;
const GRAPH_HEIGHT: f64 = 140.0;

pub const FOOT: &str = "</body>\n</html>\n";

pub fn head() -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Game review</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{PIECES}"
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A game that could not be read.
pub fn skipped(cause: &str) -> String {
    format!("<section><p class=\"Blunder\">Skipped: {}</p></section>\n", escape(cause))
}

pub fn section(review: &Review) -> String {
    let tag = |name: &str| review.game.tags.known(name).map(escape);
    let [white, black] =
        Color::ALL.map(|color| tag(&color.to_string()).unwrap_or_else(|| color.to_string()));
    let result = review.game.result.map(|result| result.to_string());
    let facts = [
        tag("Event"),
        tag("Date"),
        review.opening.as_ref().map(|name| escape(&name.to_string())),
        result,
    ];
    let row = |color: Color, name: &str| {
        let accuracy =
            review.accuracy(color).map_or("–".to_owned(), |accuracy| format!("{accuracy:.1}%"));
        let counts =
            Mark::ALL.map(|mark| format!("<td>{}</td>", review.count(color, mark))).concat();
        format!("<tr><th>{name}</th><td>{accuracy}</td>{counts}</tr>\n")
    };
    let figure = |(id, step): (NodeId, &Option<ReviewedMove>)| {
        let step = step.as_ref()?;
        Some(mistake(step, step.criticism.as_ref()?, &review.game.tree[id].comments))
    };
    format!(
        "<section>\n<h2>{white} – {black}</h2>\n<p>{}</p>\n<table>\n\
         <tr><td></td><th>Accuracy</th><th>?!</th><th>?</th><th>??</th></tr>\n{}{}</table>\n{}\n<div class=\"mistakes\">\n{}</div>\n</section>\n",
        facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        row(Color::White, &white),
        row(Color::Black, &black),
        graph(review),
        review.game.tree.main_line().zip(&review.moves).filter_map(figure).collect::<String>(),
    )
}

/// White's expected result after each move, with a dot on each marked one.
fn graph(review: &Review) -> String {
    let moves: Vec<_> = review.moves.iter().flatten().collect();
    let (mut area, mut dots) =
        (format!("0,{GRAPH_HEIGHT} 0,{}", GRAPH_HEIGHT / 2.0), String::new());
    for (index, step) in moves.iter().enumerate() {
        let (x, y) = (
            GRAPH_WIDTH * (index + 1) as f64 / moves.len() as f64,
            GRAPH_HEIGHT * (1.0 - step.standing.expectation()),
        );
        area += &format!(" {x:.1},{y:.1}");
        if let Some(criticism) = &step.criticism {
            let title = numbered_line(&step.position, &[step.mv]) + criticism.mark.symbol();
            dots += &format!(
                "<circle class=\"{}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4.5\"><title>{title}</title></circle>",
                criticism.mark.name()
            );
        }
    }
    format!(
        "<svg class=\"graph\" viewBox=\"0 0 {GRAPH_WIDTH} {GRAPH_HEIGHT}\" role=\"img\" aria-label=\"White's expected result, move by move\">\
         <polygon points=\"{area} {GRAPH_WIDTH},{GRAPH_HEIGHT}\"/><path d=\"M0 {}H{GRAPH_WIDTH}\"/>{dots}</svg>",
        GRAPH_HEIGHT / 2.0
    )
}

fn mistake(step: &ReviewedMove, criticism: &Criticism, comments: &[String]) -> String {
    let remarks: String = comments
        .iter()
        .map(|text| comment::prose(text))
        .filter(|text| !text.is_empty())
        .map(|text| format!("<br><q>{}</q>", escape(&text)))
        .collect();
    format!(
        "<figure>{}<figcaption><b class=\"{}\">{}{}</b> ({}) {}<br>Better: {}{remarks}</figcaption></figure>\n",
        diagram(&step.position, step.mv, criticism.better.moves[0]),
        criticism.mark.name(),
        numbered_line(&step.position, &[step.mv]),
        criticism.mark.symbol(),
        step.standing.evaluation,
        criticism.sentence(),
        numbered_line(&step.position, &criticism.better.moves),
    )
}

/// The board from the mover's side, with an arrow for the played move and one for the better.
fn diagram(position: &Position, played: Move, better: Move) -> String {
    let place = |square: Square| {
        let seen = square
            .relative_to(position.side_to_move())
            .mirrored_if(position.side_to_move() == Color::Black);
        (seen.file().index(), 7 - seen.rank().index())
    };
    let mut svg = format!(
        "<svg class=\"board\" viewBox=\"0 0 8 8\" role=\"img\" aria-label=\"{}\">",
        position.fen()
    );
    for (square, piece) in position.pieces() {
        let (x, y) = place(square);
        svg += &format!(
            "<use href=\"#{}\" class=\"{}\" x=\"{x}\" y=\"{y}\" width=\"1\" height=\"1\"/>",
            piece.kind.letter(),
            piece.color
        );
    }
    for (class, mv) in [("played", played), ("better", better)] {
        let to = if mv.is_castling() { Castling::of(mv).king_to } else { mv.to() };
        let ((x1, y1), (x2, y2)) = (place(mv.from()), place(to));
        svg += &format!(
            "<path class=\"{class}\" d=\"M{x1}.5 {y1}.5L{x2}.5 {y2}.5\" marker-end=\"url(#{class})\"/>"
        );
    }
    svg + "</svg>"
}
